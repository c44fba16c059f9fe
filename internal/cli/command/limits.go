package command

import (
	"errors"
	"fmt"
	"syscall"

	"unskew/internal/memory"
)

// checkSpace refuses a ulimit under which Go's runtime would end with a stack dump.
func checkSpace() error {
	if memory.Allowed() < leastBudget {
		return errors.New("ulimit -v leaves too little memory; raise it to 2000000 or more, most of which Go only reserves, and bound the memory in use with --memory")
	}
	return nil
}

// explainHandles replaces an error that comes of having no file handle left,
// since the work that happened to need one, and its advice, are beside the point.
func explainHandles(err error) error {
	var limit syscall.Rlimit
	if !errors.Is(err, syscall.EMFILE) || syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return err
	}
	return fmt.Errorf("%w: this process may have %d; raise that with ulimit -n, or pass fewer --threads or more --memory", syscall.EMFILE, limit.Cur)
}
