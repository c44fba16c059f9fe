package job

import (
	"errors"
	"strings"
)

// Programs are the commands of a user's own Streaming job, as they were typed.
type Programs struct {
	Mapper, Combiner, Reducer string
	// Merge reduces what the reducer prints for the shares of a key. If it is empty
	// no key is split, and if it is MergeNone what the reducer prints is final.
	Merge   string
	Files   []string // lists such as A,B#NAME
	Env     []string // NAME=VALUE
	Shuffle Shuffle
	NoCheck bool // keys are split with no test that this keeps the answer
	Verbose bool // the programs' standard error is shown
}

// MergeNone is the Merge of a job whose shares need no merging.
const MergeNone = "none"

// Splits reports whether the user lets hot keys be split.
func (p Programs) Splits() bool { return p.Merge != "" }

// Merges reports whether Merge is a command.
func (p Programs) Merges() bool { return p.Splits() && p.Merge != MergeNone }

// mergeOf takes Hadoop's spelling of none too.
func mergeOf(text string) string {
	if text == "NONE" {
		return MergeNone
	}
	return text
}

// ReplicatedSource is the place in Sources of the inputs of --replicate, in a job with Programs.
const ReplicatedSource = 1

// Replicated returns the inputs whose mapped records reach every share of their key.
func (j Job) Replicated() []string {
	if j.Programs.Mapper == "" || len(j.Sources) <= ReplicatedSource {
		return nil
	}
	return j.Sources[ReplicatedSource].Inputs
}

var replicatedInputs = binding{
	Takes: Many,
	set: func(j *Job, inputs []string) error {
		j.Sources = append(j.Sources, Source{Inputs: inputs})
		return nil
	},
	get: func(j *Job) []string { return j.Replicated() },
}

// parseVariable refuses what Hadoop would cut in two, or drop.
func parseVariable(pair string) (string, error) {
	if strings.Index(pair, "=") < 1 || strings.Contains(pair, " ") {
		return "", errors.New("takes NAME=VALUE, with no space; for a value that has one, use -D")
	}
	return pair, nil
}

func (j Job) validatePrograms() error {
	switch own := j.Programs; {
	case own.Mapper == "" || own.Splits():
		return nil
	case j.Replicated() != nil:
		return errors.New("--replicate is for keys that are split; add --merge none if what the reducer prints is final, as in a join")
	case own.NoCheck:
		return errors.New("--no-check needs --merge: without it no key is split, and there is nothing to check")
	case j.Hot != nil:
		return errors.New("--hot splits a key, which needs --merge; without both, whole keys are placed")
	}
	return nil
}
