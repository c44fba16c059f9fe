package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"unskew/internal/hadoop/property"
)

const (
	// The driver merges parts of up to this fraction of a big input, for up to so many
	// reducers. That takes it less time than a cluster needs to start a job.
	driverMergeDivisor = 64
	driverMergeMost    = 200
)

// storageProperties holds the starts of those that say how a cluster stores part files.
var storageProperties = []string{"dfs.", "fs.", "io.", "mapred.output.", "mapreduce.output.", "mapreduce.fileoutputcommitter."}

// canMergeOnDriver reports whether job 2 is sure to write the same parts under the local runner
// as on the cluster. A user's program is not: here it may find another interpreter, locale or time zone.
func (r *Request) canMergeOnDriver() bool {
	if r.Cluster == nil || r.Own == nil || !isOnlySumreducer(r.Own.Merge) {
		return false
	}
	return r.reducers() <= driverMergeMost && !r.Config[compressProperty].Final && !slices.ContainsFunc(r.Properties, isOfStorage)
}

// isOnlySumreducer reports whether a command is ours, and names no file.
func isOnlySumreducer(words []string) bool {
	isOperand := func(word string) bool { return !strings.HasPrefix(word, "--") }
	return len(words) > 0 && words[0] == Sumreducer && !slices.ContainsFunc(words[1:], isOperand)
}

func isOfStorage(pair string) bool {
	spelling, _, _ := strings.Cut(pair, "=")
	name := property.CurrentName(spelling)
	return !isOfRows(pair) && slices.ContainsFunc(storageProperties, func(start string) bool { return strings.HasPrefix(name, start) })
}

// onDriver returns job 2 for the local runner, with this machine's programs and none of the cluster's settings.
func (r *Request) onDriver(second Job) (Job, error) {
	here := Request{Job: r.Job, Site: Site{StagesDir: filepath.Dir(r.Self)}, Own: &Own{Merge: r.Own.Merge}}
	here.Properties = slices.DeleteFunc(slices.Clone(r.Properties), func(pair string) bool { return !isOfRows(pair) })
	second.OnDriver, second.Env, second.Properties = true, nil, slices.Clone(second.Properties)
	(&Plan{Request: &here}).ship(&second, nil)
	err := here.configure(&second)
	return second, err
}
