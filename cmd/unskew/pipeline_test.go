package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"unskew/internal/oracle"
)

func TestThePipelineAndRunGiveTheReferenceRows(t *testing.T) {
	const (
		byKey  = `LC_ALL=C sort -t "$(printf '\t')" -k1,1`
		salted = `saltmapper "$@" | LC_ALL=C sort | sumreducer | desaltmapper | LC_ALL=C sort | sumreducer --final`
	)
	pipelines := []string{
		salted,
		`saltmapper --no-combine "$@" | ` + byKey + ` | sumreducer --sorted | desaltmapper | sumreducer --final --memory 1m`,
		`saltmapper --no-salt "$@" | LC_ALL=C sort -r | sumreducer --final`,
		`saltmapper --hot 5 --hot '' --salts 3 "$@" | desaltmapper | sumreducer | sumreducer --final`,
	}
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			job, rng := oracle.New(t, seed), rand.New(rand.NewPCG(seed, 2))
			args := slices.Concat(job.Paths, job.Flags)
			pipeline := pipelines[rng.IntN(len(pipelines))]
			if got := shell(t, pipeline, append(args, "--reducers", strconv.Itoa(rng.IntN(40)))...); got != job.Want {
				t.Errorf("%s with %q:\n got %q\nwant %q", pipeline, args, got, job.Want)
			}
			if got := shell(t, `unskew run "$@"`, append(args, "--threads", strconv.Itoa(1+rng.IntN(4)))...); got != job.Want {
				t.Errorf("unskew run %q:\n got %q\nwant %q", args, got, job.Want)
			}
		})
	}
}

func TestSaltmapperDoesNotDependOnHowAPipeCutsItsInput(t *testing.T) {
	file := t.TempDir() + "/zipf"
	shell(t, `unskew gen --kind zipf --records 300000 -o "$1"`, file)
	for _, flags := range []string{"--memory 2m", "--no-combine"} {
		whole := shell(t, `saltmapper $2 <"$1" | cksum`, file, flags)
		if pieces := shell(t, `dd if="$1" bs=997 2>/dev/null | saltmapper $2 | cksum`, file, flags); pieces != whole {
			t.Errorf("%s: the checksum is %s from a pipe and %s from the file", flags, pieces, whole)
		}
	}
}
