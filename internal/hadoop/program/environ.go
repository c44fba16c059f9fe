package program

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/property"
	"unskew/internal/storage/files"
)

// A Task is what the environment of its programs is made from.
type Task struct {
	Config  conf.Config       // the job's properties
	Own     map[string]string // those that the task sets for itself
	Env     []string          // as in -cmdenv
	Dir     string
	Shorten func(value string) string // may be nil
}

// Environ returns the environment. Later entries win: this process's own, the
// job's properties, -cmdenv, TMPDIR (PipeMapRed).
func (t Task) Environ() []string {
	values := maps.Clone(t.Config)
	for name, value := range t.Own {
		values.Set(name, value)
	}
	names := values.Names()
	// Only what a task sets for itself appears under its deprecated name too.
	for old, current := range property.Renamed() {
		if _, ok := t.Own[current]; ok {
			names = append(names, old)
		}
	}

	phase := "reduce"
	if t.Own["mapreduce.task.ismap"] == "true" {
		phase = "map"
	}
	env := append(os.Environ(), "PWD="+t.Dir)
	env = append(env, containerEnvironment(values, "mapreduce."+phase+".env")...)
	for _, name := range names {
		value := values.Get(name)
		if t.Shorten != nil {
			value = t.Shorten(value)
		}
		env = append(env, property.Variable(name)+"="+value)
	}
	for _, pair := range t.Env {
		if strings.Contains(pair, "=") {
			env = append(env, values.Expand(pair))
		}
	}
	return append(env, "TMPDIR="+filepath.Join(t.Dir, TempDir))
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

// URI spells a name as Hadoop's qualified Path does.
func URI(name string) string {
	if !files.IsLocal(name) {
		return name
	}
	path := files.Parse(name).Path
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return "file:" + path
}
