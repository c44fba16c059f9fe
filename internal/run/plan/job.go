package plan

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/task"
	"unskew/internal/storage/files"
)

// A Job is one Streaming job.
type Job struct {
	Name       string
	Properties []string // name=value; of two for one name the later wins
	Files      []string // as -files takes them
	Inputs     []string // Hadoop's patterns
	Output     string
	Env        []string // as -cmdenv takes them

	Mapper, Reducer []string // as words
	Maps            int      // how many mappers read ranges, if they do
	Reducers        int
	Reports         bool // each reducer leaves one at ReportPath
	Peeked          bool // its CSV was cut with no pass over it
	OnDriver        bool // the local runner runs it, though the plan is for a cluster

	isPlaced    bool // its ranges go with Hadoop's own splits; see OwnRanges
	writesRows  bool // its parts become the output
	writesParts bool // its last tasks do, and not Hadoop
	hasSums     bool // its tasks count checksums
}

// checkSums has a job whose salts follow position fail unless each line arrives exactly once.
func (j *Job) checkSums() {
	j.hasSums = true
	j.set(task.SumsProperty, true)
}

func (j Job) readsRanges() bool { return j.Maps > 0 }

func (r *Request) newJob(number int) Job {
	return Job{Name: fmt.Sprint("job ", number), Output: files.Join(r.Scratch, fmt.Sprint("job", number))}
}

func (j *Job) set(name string, value any) {
	j.Properties = append(j.Properties, fmt.Sprint(name, "=", value))
}

// Args returns what follows "hadoop jar hadoop-streaming.jar": pairs of an option and its value, and perhaps one switch.
func (j Job) Args() (args []string) {
	for _, pair := range j.Properties {
		args = append(args, "-D", pair)
	}
	if len(j.Files) > 0 {
		args = append(args, "-files", strings.Join(j.Files, ","))
	}
	if j.isPlaced {
		args = append(args, "-inputreader", idleReader)
	} else if j.readsRanges() {
		args = append(args, "-inputformat", "org.apache.hadoop.mapred.lib.NLineInputFormat")
	}
	for _, input := range j.Inputs {
		args = append(args, "-input", input)
	}
	for _, pair := range j.Env {
		args = append(args, "-cmdenv", pair)
	}
	args = append(args, "-output", j.Output, "-mapper", Join(j.Mapper))
	if j.Reducers > 0 {
		args = append(args, "-reducer", Join(j.Reducer))
	}
	args = append(args, "-numReduceTasks", strconv.Itoa(j.Reducers))
	if j.writesParts {
		args = append(args, "-lazyOutput")
	}
	return args
}

// Join makes a command that gives a task these words, none of them empty.
//
// Streaming cannot quote a word that holds both kinds of quote, and its JVMs
// garble all but ASCII under the usual locale of a daemon. Such a command goes
// through "unskew unescape".
func Join(words []string) string {
	if !slices.ContainsFunc(words, func(word string) bool {
		return !isPrintable(word) || strings.Contains(word, `'`) && strings.Contains(word, `"`)
	}) {
		return argv.Join(words)
	}
	command := Unskew + " " + Unescape
	for _, word := range words {
		command += " " + url.QueryEscape(word)
	}
	return command
}

// Unescaped returns the words that Join has put after "unskew unescape".
func Unescaped(escaped []string) (words []string, err error) {
	words = make([]string, len(escaped))
	for i := 0; i < len(words) && err == nil; i++ {
		words[i], err = url.QueryUnescape(escaped[i])
	}
	return words, err
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
