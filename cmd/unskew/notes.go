package main

import (
	"fmt"
	"slices"

	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/storage/files"
)

func noteRepeats(run *engine.Run, repeats []files.Repeat) {
	if len(repeats) == 0 {
		return
	}
	more := ""
	if len(repeats) > 1 {
		more = fmt.Sprintf(", as are the files of %d more such name(s)", len(repeats)-1)
	}
	run.Notef("%s is the same file as %s, and is read once%s", repeats[0].Path, repeats[0].SameAs, more)
}

// conclude tells what a job that has succeeded has read.
func conclude(run *engine.Run, tally record.Tally) error {
	noteDropped(run, tally)
	noteNoInput(run, tally.Read())
	if run.Output.Stats == "" {
		return nil
	}
	if err := writeStats(run.Output.Stats, run.Stats(tally), run.Stdout); err != nil {
		return fmt.Errorf("the rows are whole, but --stats could not be written: %w", err)
	}
	return nil
}

func noteNoInput(run *engine.Run, records int64) {
	switch {
	case records == 0 && run.Pruned:
		run.Notef("there was no input: --where rules out every partition that has records")
	case !slices.ContainsFunc(run.Inputs, func(in engine.Input) bool { return len(in.Files) > 0 }):
		run.Notef("there was no input: the directories hold no files, or only hidden ones")
	case records == 0:
		run.Notef("there was no input: no records were found")
	}
}

func noteDropped(run *engine.Run, tally record.Tally) {
	noteLayouts(run)
	if tally.Blank > 0 {
		run.Notef("dropped %d blank line(s); --keep-blank counts them under the empty key", tally.Blank)
	}
	if tally.Filtered > 0 && tally.Records == 0 {
		run.Notef("none of the %d record(s) passed --where", tally.Filtered)
	}
	if tally.Bad > 0 {
		run.Notef("skipped %d bad record(s)", tally.Bad)
	}
}

func noteLayouts(run *engine.Run) {
	for _, in := range run.Inputs {
		if note := in.Reading.Survey.Note(); note != "" {
			run.Notef("%s", note)
		}
	}
}
