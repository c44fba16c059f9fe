// Hadoop races unskew against Java, Streaming and Spark jobs on one cluster, checks that all gave
// the same rows, and prints the results as Markdown. Build bin/ first, and run it
// from the root of the checkout:
//
//	go run ./bench/hadoop -prepare                                        # install Spark
//	scripts/with-cluster.sh go run ./bench/hadoop                         # everything
//	scripts/with-cluster.sh go run ./bench/hadoop -only zipf -scale 0.01  # a quick look
//
// The races are in races.go and the peers in FirstWords.java and spark.py.
package main

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"unskew/bench/race"
)

var (
	scale       = flag.Float64("scale", 1, "multiply the lines of each input by this; the targets are set for 1")
	slots       = flag.Int("slots", 2, "how many tasks the cluster runs at once, for the tuned Java job, the Python one and Spark")
	prepareOnly = flag.Bool("prepare", false, "install Spark if a race needs it, and run nothing")
)

//go:embed FirstWords.java
var peersSource []byte

func main() {
	race.Main(race.Options{Runs: 1}, run)
}

func run(ctx context.Context, o race.Options) (err error) {
	if *scale < 0.0001 || *slots < 1 {
		return errors.New("-scale must be at least 0.0001, and -slots at least 1")
	}
	chosen, err := o.Choose(races)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "unskew-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cache, err := race.CacheDir()
	if err != nil {
		return err
	}
	venv := filepath.Join(cache, "spark")
	shell, err := race.NewShell(o.Bin, scratch, map[string]string{
		"REMOTE": "hdfs:///tmp/unskew-bench-" + rand.Text(),
		"PYTHON": filepath.Join(venv, "bin", "python"),
		"SLOTS":  strconv.Itoa(*slots),
	})
	if err != nil {
		return err
	}
	if o.List {
		shell.List(chosen)
		return nil
	}
	if uses(chosen, "$PYTHON") {
		if err := installSpark(ctx, shell, venv); err != nil {
			return fmt.Errorf("installing Spark, for which -prepare needs a network: %w", err)
		}
	}
	if *prepareOnly {
		return nil
	}
	if _, err := shell.Run(ctx, `hadoop fs -mkdir -p "$REMOTE"`); err != nil {
		return fmt.Errorf("no cluster answers (make bench-hadoop starts one): %w", err)
	}
	defer func() {
		_, removeErr := shell.Run(context.WithoutCancel(ctx), `hadoop fs -rm -r -f -skipTrash "$REMOTE"`)
		err = errors.Join(err, removeErr)
	}()
	if uses(chosen, "peers.jar") {
		if err := buildPeers(ctx, shell); err != nil {
			return err
		}
	}
	for _, name := range race.Inputs(chosen) {
		if err := writeInput(ctx, shell, name); err != nil {
			return err
		}
	}
	fmt.Printf("Inputs at scale %g, %d task slots, best of %d.\n", *scale, *slots, o.Runs)
	track := race.Track{Shell: shell, Scratch: scratch, Runs: o.Runs}
	return track.Report(ctx, os.Stdout, chosen)
}

func buildPeers(ctx context.Context, shell *race.Shell) error {
	if _, err := exec.LookPath("javac"); err != nil {
		return errors.New("the Java peers need javac; put a JDK on the PATH")
	}
	if err := os.WriteFile(filepath.Join(shell.Dir, "FirstWords.java"), peersSource, 0o666); err != nil {
		return err
	}
	_, err := shell.Run(ctx, `javac -nowarn -proc:none -source 8 -target 8 -cp "$(hadoop classpath)" FirstWords.java && jar cf peers.jar *.class`)
	return err
}

func writeInput(ctx context.Context, shell *race.Shell, name string) error {
	log.Printf("making %s", name)
	in := inputs[name]
	command := "unskew gen " + in.flags
	for name, count := range in.scaled {
		command += fmt.Sprintf(" --%s %.0f", name, math.Round(count**scale))
	}
	_, err := shell.Run(ctx, fmt.Sprintf(`%s -o "$REMOTE/%s" && sync`, command, name))
	return err
}
