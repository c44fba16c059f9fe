package race

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
)

// cleanupTime is how long an interrupted script may take to end, as when it kills its cluster job.
const cleanupTime = time.Minute

// A Shell runs scripts in one directory, with our commands first on the PATH.
type Shell struct {
	Dir  string
	Vars map[string]string
	bin  string
}

// NewShell returns a shell that takes our commands from the directory bin. It adds
// the working directory to vars, as CHECKOUT.
func NewShell(bin, dir string, vars map[string]string) (*Shell, error) {
	bin, err := filepath.Abs(bin)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(filepath.Join(bin, "unskew")); err != nil {
		return nil, fmt.Errorf("%s holds no unskew; run make first", bin)
	}
	if vars["CHECKOUT"], err = os.Getwd(); err != nil {
		return nil, err
	}
	return &Shell{Dir: dir, Vars: vars, bin: bin}, nil
}

// Run runs a script with some more variables, each NAME=VALUE, and returns its standard output.
func (s *Shell) Run(ctx context.Context, script string, env ...string) (string, error) {
	stdout, _, err := s.run(ctx, script, env...)
	return stdout, err
}

func (s *Shell) run(ctx context.Context, script string, env ...string) (string, *os.ProcessState, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", script)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = s.Dir, &stderr, cleanupTime
	cmd.Env = slices.Concat(os.Environ(), []string{"LC_ALL=C", "PATH=" + s.bin + ":" + os.Getenv("PATH")}, env)
	for name, value := range s.Vars {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	stdout, err := cmd.Output()
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w\n%s", script, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(stdout), cmd.ProcessState, nil
}

// List prints the races' commands, after the lines that prepare another shell for them.
func (s *Shell) List(races []Race) {
	fmt.Printf("cd %s\n", shellescape.Quote(s.Dir))
	fmt.Printf(`export LC_ALL=C PATH=%s:"$PATH" OUT="$(mktemp -d)/out"`, shellescape.Quote(s.bin))
	for _, name := range slices.Sorted(maps.Keys(s.Vars)) {
		fmt.Printf(" %s=%s", name, shellescape.Quote(s.Vars[name]))
	}
	fmt.Println()
	for _, r := range races {
		fmt.Printf("\n# %s\n%s\n", r.Name, r.Ours.Script)
		for _, peer := range r.Peers {
			fmt.Println(peer.Script)
		}
	}
}
