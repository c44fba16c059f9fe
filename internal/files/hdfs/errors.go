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
	case strings.Contains(message, "SIMPLE authentication is not enabled"):
		return errors.New("the cluster needs Kerberos; point HADOOP_CONF_DIR at its configuration, and run kinit")
	default:
		return fmt.Errorf("%s (%s)", message, class)
	}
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
