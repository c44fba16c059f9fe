package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"unskew/internal/cli/command"
	"unskew/internal/run/engine"
	"unskew/internal/storage/files"
)

// statsStart is how every file of --stats starts.
const statsStart = "{\n  \"records_read\": "

// checkStats refuses, before the job runs, a name that writeStats should not write to.
func checkStats(name, dir string, inputs *files.Listing) error {
	switch {
	case name == "":
		return nil
	case name == "-" && dir == "":
		return command.Usagef("--stats - would mix the figures with the rows; give it a file, or add -o DIR")
	case name == "-":
		return nil
	case dir != "" && files.WouldShow(dir, name):
		return fmt.Errorf("--stats %s would pass for a part of %s; write it somewhere else, or start its name with _", name, dir)
	}
	entry, err := files.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot write --stats: %w", err)
	case inputs.Holds(entry.File):
		return fmt.Errorf("--stats %s is an input; give it another name", name)
	case entry.IsDir || entry.Size > 0 && !holdsStats(entry.File):
		return fmt.Errorf("%s exists, and is not the figures of an earlier run; remove it, or give --stats another name", name)
	}
	return nil
}

func holdsStats(file files.File) bool {
	r, err := file.Open(0)
	if err != nil {
		return false
	}
	defer r.Close()
	start, _ := io.ReadAll(io.LimitReader(r, int64(len(statsStart))))
	return string(start) == statsStart
}

// writeStats writes the figures of a run, in the place of an earlier run's.
func writeStats(name string, stats engine.Stats, stdout io.Writer) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(stats); err != nil {
		return err
	}
	write := func(w io.Writer) error {
		_, err := text.WriteTo(w)
		return err
	}
	if name == "-" {
		return write(stdout)
	}
	if entry, err := files.Stat(name); err == nil && entry.Size < 0 {
		stream, err := os.OpenFile(entry.Path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(stream), stream.Close())
	}
	return files.ReplaceFile(name, write)
}
