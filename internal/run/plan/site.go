package plan

import (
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

// A Cluster is what a plan needs to know of one.
type Cluster struct {
	DataNodes int    // 0 if the NameNode did not tell
	LightJVM  string // the options of a JVM that starts quickly
}

// The directories in Scratch.
const (
	inputsDir  = "in"
	uploadsDir = "files"
)
