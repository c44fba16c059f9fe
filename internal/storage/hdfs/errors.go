package hdfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"
	"syscall"

	gohdfs "github.com/colinmarc/hdfs/v2"
)

// explain gives an error of the client the user's name for the file, and a
// cause that reads without Java at hand.
func explain(op, name string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // Only the client's own outer layer goes.
		err = inner.Err
	}
	var remote gohdfs.Error
	if errors.As(err, &remote) {
		err = explainRemote(remote)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection was lost") // It must not pass for the end of the file.
	} else if err == fs.ErrPermission { //nolint:errorlint // The bare value is HDFS's; a local file's is wrapped.
		err = fmt.Errorf("%w; check the rights with hdfs dfs -ls, and who you are with klist or HADOOP_USER_NAME", err)
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

func explainRemote(remote gohdfs.Error) error {
	message, _, _ := strings.Cut(remote.Message(), "\n") // A stack trace follows.
	switch class := remote.Exception(); {
	case strings.HasSuffix(class, ".ParentNotDirectoryException"):
		return syscall.ENOTDIR
	case strings.HasSuffix(class, ".SafeModeException"):
		return errors.New("HDFS is in safe mode, and takes no writes; wait for it with hdfs dfsadmin -safemode wait")
	default:
		return fmt.Errorf("%s (%s)", message, class)
	}
}

// explainContact words a failure of the first call. The client gives these causes only as text.
func explainContact(addresses []string, err error) error {
	nameNode, cause := "the NameNode at "+strings.Join(addresses, " or "), err.Error()
	switch {
	case strings.Contains(cause, "unexpected sequence number"): // It answered the greeting, not the call.
		return fmt.Errorf("%s refused the connection, as one that needs Kerberos does; point HADOOP_CONF_DIR at its configuration, and run kinit", nameNode)
	case strings.Contains(cause, "StandbyException"):
		return fmt.Errorf("%s is on standby; wait for one to become active, or use the cluster's name service", nameNode)
	case strings.Contains(cause, "does not offer qop"):
		return fmt.Errorf("%s sets hadoop.rpc.protection above authentication, which is supported with a Kerberos ticket but not with a task's token; let Hadoop read the input for its tasks", nameNode)
	case strings.Contains(cause, "SASL"):
		return fmt.Errorf("cannot log in to %s (%s); check the ticket with klist, and renew it with kinit", nameNode, cause)
	case errors.As(err, new(gohdfs.Error)):
		return err
	}
	return fmt.Errorf("cannot reach %s (%s); check the address and that HDFS is running (a name service needs HADOOP_CONF_DIR)", nameNode, cause)
}

// isConnectionLost tells a NameNode that did not answer from one that refused.
func isConnectionLost(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(err.Error(), "no available namenodes")
}

// refuseErasureCoding keeps the client from striped files, which it would take for plain ones.
func refuseErasureCoding(info fs.FileInfo, cure string) error {
	if status(info).GetEcPolicy() != nil {
		return fmt.Errorf("erasure coding is not supported; %s", cure)
	}
	return nil
}
