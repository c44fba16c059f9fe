package files

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Programs give a file one of these endings until they have written all of it.
var (
	// Those of hadoop fs -put, WinSCP, Chrome, Opera and gsutil mean nothing else.
	copyingSuffixes = []string{"._copying_", ".filepart", ".crdownload", ".opdownload", ".gstmp"}
	// Those of Flume, Firefox, rclone and Spark may also end the name of a whole file.
	draftSuffixes = []string{".tmp", ".part", ".partial", ".inprogress"}
)

// checkCopied refuses a file whose name says that more of it is to come. To
// skip it would lose its records.
func checkCopied(file File, named bool) error {
	switch suffix := strings.ToLower(path.Ext(file.Path)); {
	case slices.Contains(copyingSuffixes, suffix):
		return fmt.Errorf("%s is still being copied, or its copy has failed; wait for the copy, or remove the file", file.Path)
	case slices.Contains(draftSuffixes, suffix) && !named:
		return fmt.Errorf("%s is named like a file that is still being written; wait for it or move it away, or if it is whole, rename it", file.Path)
	}
	return nil
}

// checkFinished refuses a file or directory inside the output of an unfinished job.
func (l *Listing) checkFinished(entry Entry) error {
	dir, name := Locate(entry.Path)
	if dir == "" {
		return nil
	}
	if slices.Contains(strings.Split(Join(dir, name), "/"), temporaryName) {
		return fmt.Errorf("%s is unfinished work of a job, which keeps it in %s; wait for that job or run it again, and then name its output directory",
			entry.Path, temporaryName)
	}
	// A directory of its own may lie beside a job's parts, but one named
	// column=value is a partition of the job's output.
	if entry.IsDir && !isPartition(name) {
		return nil
	}
	for ; dir != "" && !l.finished[dir]; dir = parent(dir) {
		if exists(Join(dir, temporaryName)) && !exists(Join(dir, successName)) {
			return errUnfinished(strings.TrimSuffix(dir, "/"))
		}
		l.finished[dir] = true
		if !isPartition(path.Base(dir)) {
			break
		}
	}
	return nil
}

func isPartition(name string) bool { return strings.Contains(name, "=") }

func exists(name string) bool {
	_, err := Stat(name)
	return err == nil
}

func errUnfinished(dir string) error {
	return fmt.Errorf("%s holds %s but no %s, so the job that writes it is running or has failed; wait for that job, or run it again",
		dir, temporaryName, successName)
}
