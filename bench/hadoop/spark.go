package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"unskew/bench/race"
)

const requirementsFile = "bench/hadoop/requirements.txt"

// spark is a job of spark.py. It runs under the cluster's Java.
func spark(arguments string) race.Side {
	return onYARN("Spark", `eval "export $(hadoop envvars | grep ^JAVA_HOME=)"; `+
		`"$PYTHON" "$CHECKOUT/bench/hadoop/spark.py" `+arguments+` "$REMOTE$OUT"`)
}

// uses reports whether the script of some peer holds a text.
func uses(races []race.Race, text string) bool {
	return slices.ContainsFunc(races, func(r race.Race) bool {
		return slices.ContainsFunc(r.Peers, func(s race.Side) bool { return strings.Contains(s.Script, text) })
	})
}

// installSpark makes a virtual environment in dir, unless it exists.
func installSpark(ctx context.Context, shell *race.Shell, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), "scratch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return race.Cache{Shell: shell, Scratch: scratch}.Install(ctx, dir, requirementsFile)
}
