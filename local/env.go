package local

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/property"
	"unskew/internal/storage/files"
)

// taskTempDir is the task's TMPDIR, inside its working directory.
const taskTempDir = "tmp"

// environment returns that of the attempt's processes. Later entries win: this
// process's own, the job's properties, -cmdenv, TMPDIR (PipeMapRed).
func (a *attempt) environment() []string {
	own := map[string]string{
		"mapreduce.job.id":          "job_" + a.runner.id,
		"mapreduce.job.local.dir":   a.sharedDir(),
		"mapreduce.task.id":         "task_" + a.task.id,
		"mapreduce.task.attempt.id": a.id,
		"mapreduce.task.ismap":      strconv.FormatBool(a.task.split != nil),
		"mapreduce.task.partition":  strconv.Itoa(a.task.index),
		"mapreduce.task.output.dir": uriOf(a.outputDir),
	}
	if s := a.task.split; s != nil {
		own["mapreduce.map.input.file"] = uriOf(s.file.Path)
		own["mapreduce.map.input.start"] = strconv.FormatInt(s.start, 10)
		own["mapreduce.map.input.length"] = strconv.FormatInt(s.length, 10)
	}
	values := maps.Clone(a.props.values)
	for name, value := range own {
		values.Set(name, value)
	}
	names := values.Names()
	// Only what a task sets for itself appears under its deprecated name too.
	for old, current := range property.Renamed() {
		if _, ok := own[current]; ok {
			names = append(names, old)
		}
	}

	env := append(os.Environ(), "PWD="+a.workDir)
	env = append(env, containerEnvironment(values, "mapreduce."+a.task.phase()+".env")...)
	for _, name := range names {
		value := values.Get(name)
		if a.envSize >= 0 {
			value = truncate(value, a.envSize)
		}
		env = append(env, property.Variable(name)+"="+value)
	}
	for _, pair := range a.env {
		if strings.Contains(pair, "=") {
			env = append(env, values.Expand(pair))
		}
	}
	return append(env, "TMPDIR="+filepath.Join(a.workDir, taskTempDir))
}

// containerEnvironment reads a list such as mapreduce.map.env=A=1,B=$B:2 and
// single variables such as mapreduce.map.env.C=3.
func containerEnvironment(values conf.Config, listName string) []string {
	pairs := strings.Split(cmp.Or(values.Get(listName), values.Get("mapred.child.env")), ",")
	for _, name := range values.Names() {
		if variable, ok := strings.CutPrefix(name, listName+"."); ok {
			pairs = append(pairs, variable+"="+values.Get(name))
		}
	}
	var env []string
	for _, pair := range pairs {
		if strings.Contains(pair, "=") {
			env = append(env, os.ExpandEnv(strings.TrimSpace(pair)))
		}
	}
	return env
}

// uriOf spells a name as Hadoop's qualified Path does.
func uriOf(name string) string {
	if !files.IsLocal(name) {
		return name
	}
	path := files.Parse(name).Path
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return "file:" + path
}
