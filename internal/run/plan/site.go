package plan

import (
	"os"
	"path/filepath"

	"unskew/internal/hadoop/conf"
)

// A Site is where jobs run.
type Site struct {
	Cluster   *Cluster                     // nil for the local runner
	Config    conf.Config                  // the cluster's site files
	Submit    func(args []string) []string // the command that runs a job
	Slots     int                          // tasks that run at once
	Scratch   string                       // a new directory, for all that is not a result
	StagesDir string                       // the directory of the executables for tasks
	Self      string                       // the path of unskew itself
}

// Self returns the path of this executable, past any symbolic links. The stages
// are beside it.
func Self() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// LocalCommand returns the command that runs a job under the local runner.
func LocalCommand(self string, args []string) []string {
	return append([]string{self, "streaming"}, args...)
}

// A Cluster is what a plan needs to know of one.
type Cluster struct {
	DataNodes       int    // 0 if the NameNode did not tell
	SlotsAreGuessed bool   // the ResourceManager did not tell
	LightJVM        string // the options of a JVM that starts quickly
}

// The directories in Scratch.
const (
	inputsDir  = "in"
	uploadsDir = "files"
)
