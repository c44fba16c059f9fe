package program

import (
	"fmt"
	"os/exec"
	"syscall"
)

// A Group is a process group for a program and all that it starts, which does not
// outlive this process, even after kill -9. Its leader is a shell that waits for
// the end of a pipe from this process, and then kills the group.
type Group struct{ leader *exec.Cmd }

// NewGroup returns a Group that has no program yet. It must be closed.
func NewGroup() (*Group, error) {
	leader := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := leader.StdinPipe() // open until Wait
	if err == nil {
		err = leader.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a process: %w", err)
	}
	return &Group{leader}, nil
}

// Member returns the attributes that start a command in the group.
func (g *Group) Member() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
}

// Kill ends all of its processes. It fails if they have gone already.
func (g *Group) Kill() error { return syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL) }

// Close kills the group, whose number may then be given to another.
func (g *Group) Close() {
	_ = g.Kill()
	_ = g.leader.Wait() // it has been killed
}
