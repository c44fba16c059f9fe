package hdfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"

	gohdfs "github.com/colinmarc/hdfs/v2"

	"unskew/internal/storage/files"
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
	case isStandby(err):
		return fmt.Errorf("%s is on standby; wait for one to become active, or use the cluster's name service", nameNode)
	case strings.Contains(cause, tokenLogin):
		return fmt.Errorf("cannot log in to %s (%s); check that the job's mapreduce.job.hdfs-servers names it", nameNode, cause)
	case strings.Contains(cause, "SASL"):
		return fmt.Errorf("cannot log in to %s (%s); check the ticket with klist, and renew it with kinit", nameNode, cause)
	case errors.As(err, new(gohdfs.Error)):
		return err
	}
	return fmt.Errorf("cannot reach %s (%s); check the address and that HDFS is running (a name service needs HADOOP_CONF_DIR)", nameNode, cause)
}

func isStandby(err error) bool { return strings.Contains(err.Error(), "StandbyException") }

// isAbsent reports whether a first call found nothing at the address.
func isAbsent(err error) bool { return strings.Contains(err.Error(), "dial tcp") }

// mayYetAnswer reports whether a first call met a NameNode that is paused, starting, or about to take over from a twin.
func mayYetAnswer(err error, hasTwin bool) bool {
	isSilent := !isAbsent(err) && strings.Contains(err.Error(), os.ErrDeadlineExceeded.Error())
	return isSilent || isPassing(err) || hasTwin && isStandby(err)
}

// isPassing reports whether a NameNode has done nothing, and asks to be called again: it is busy, or has just started.
func isPassing(err error) bool {
	text := err.Error()
	var remote gohdfs.Error
	if errors.As(err, &remote) {
		text = remote.Exception() + remote.Message()
	}
	return strings.Contains(text, "RetriableException") || strings.Contains(text, "Safe mode will be turned off automatically") || errors.Is(err, errRecovering)
}

// isLasting reports whether neither time nor other DataNodes can help a read or a write.
func isLasting(err error) bool {
	var remote gohdfs.Error
	if errors.As(err, &remote) && !isPassing(err) {
		class := remote.Exception()
		return strings.HasSuffix(class, "QuotaExceededException") || strings.HasSuffix(class, ".SafeModeException")
	}
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, errReplaced) ||
		errors.Is(err, files.ErrChanged) || errors.Is(err, files.ErrCutShort) || strings.Contains(err.Error(), noAnswer)
}

// isDataNodeLost reports whether a DataNode did not answer. A link leaves no such error of a NameNode.
func isDataNodeLost(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// refuseErasureCoding keeps the client from striped files, which it would take for plain ones.
func refuseErasureCoding(info fs.FileInfo, cure string) error {
	if status(info).GetEcPolicy() != nil {
		return fmt.Errorf("erasure coding is not supported here, since %w; %s", files.ErrForeign, cure)
	}
	return nil
}
