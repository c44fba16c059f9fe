package local

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const lazyOutputProperty = "mapreduce.output.lazyoutputformat.outputformat"

// defaults are the values of mapred-default.xml that this package acts on or
// that tasks commonly read.
var defaults = map[string]string{
	"mapreduce.job.maps":                               "2",
	"mapreduce.job.reduces":                            "1",
	"mapreduce.job.name":                               "streamjob",
	"mapreduce.job.heap.memory-mb.ratio":               "0.8",
	"mapreduce.job.counters.max":                       "120",
	"mapreduce.map.cpu.vcores":                         "1",
	"mapreduce.map.maxattempts":                        "4",
	"mapreduce.map.memory.mb":                          "-1",
	"mapreduce.map.sort.spill.percent":                 "0.80",
	"mapreduce.reduce.cpu.vcores":                      "1",
	"mapreduce.reduce.maxattempts":                     "4",
	"mapreduce.reduce.memory.mb":                       "-1",
	"mapreduce.task.io.sort.mb":                        "100",
	"mapreduce.task.timeout":                           "600000",
	"mapreduce.input.fileinputformat.split.minsize":    "0",
	"mapreduce.input.lineinputformat.linespermap":      "1",
	"mapreduce.output.fileoutputformat.compress":       "false",
	"mapreduce.output.fileoutputformat.compress.codec": "org.apache.hadoop.io.compress.DefaultCodec",
}

// renamed maps deprecated names to current ones (ConfigUtil). Either sets the
// property.
var renamed = map[string]string{
	"fs.default.name":                      "fs.defaultFS",
	"io.sort.mb":                           "mapreduce.task.io.sort.mb",
	"io.sort.spill.percent":                "mapreduce.map.sort.spill.percent",
	"job.local.dir":                        "mapreduce.job.local.dir",
	"key.value.separator.in.input.line":    "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
	"map.input.file":                       "mapreduce.map.input.file",
	"map.input.length":                     "mapreduce.map.input.length",
	"map.input.start":                      "mapreduce.map.input.start",
	"map.output.key.field.separator":       "mapreduce.map.output.key.field.separator",
	"mapred.cache.archives":                "mapreduce.job.cache.archives",
	"mapred.cache.files":                   "mapreduce.job.cache.files",
	"mapred.input.dir":                     "mapreduce.input.fileinputformat.inputdir",
	"mapred.input.dir.recursive":           "mapreduce.input.fileinputformat.input.dir.recursive",
	"mapred.input.pathFilter.class":        "mapreduce.input.pathFilter.class",
	"mapred.job.id":                        "mapreduce.job.id",
	"mapred.job.map.memory.mb":             "mapreduce.map.memory.mb",
	"mapred.job.name":                      "mapreduce.job.name",
	"mapred.job.reduce.memory.mb":          "mapreduce.reduce.memory.mb",
	"mapred.line.input.format.linespermap": "mapreduce.input.lineinputformat.linespermap",
	"mapred.linerecordreader.maxlength":    "mapreduce.input.linerecordreader.line.maxlength",
	"mapred.map.child.env":                 "mapreduce.map.env",
	"mapred.map.max.attempts":              "mapreduce.map.maxattempts",
	"mapred.map.tasks":                     "mapreduce.job.maps",
	"mapred.mapoutput.key.class":           "mapreduce.map.output.key.class",
	"mapred.mapoutput.value.class":         "mapreduce.map.output.value.class",
	"mapred.max.map.failures.percent":      "mapreduce.map.failures.maxpercent",
	"mapred.max.reduce.failures.percent":   "mapreduce.reduce.failures.maxpercent",
	"mapred.min.split.size":                "mapreduce.input.fileinputformat.split.minsize",
	"mapred.output.compress":               "mapreduce.output.fileoutputformat.compress",
	"mapred.output.compression.codec":      "mapreduce.output.fileoutputformat.compress.codec",
	"mapred.output.dir":                    "mapreduce.output.fileoutputformat.outputdir",
	"mapred.output.key.class":              "mapreduce.job.output.key.class",
	"mapred.output.key.comparator.class":   "mapreduce.job.output.key.comparator.class",
	"mapred.output.value.class":            "mapreduce.job.output.value.class",
	"mapred.output.value.groupfn.class":    "mapreduce.job.output.group.comparator.class",
	"mapred.reduce.child.env":              "mapreduce.reduce.env",
	"mapred.reduce.max.attempts":           "mapreduce.reduce.maxattempts",
	"mapred.reduce.tasks":                  "mapreduce.job.reduces",
	"mapred.skip.map.max.skip.records":     "mapreduce.map.skip.maxrecords",
	"mapred.skip.reduce.max.skip.groups":   "mapreduce.reduce.skip.maxgroups",
	"mapred.task.id":                       "mapreduce.task.attempt.id",
	"mapred.task.is.map":                   "mapreduce.task.ismap",
	"mapred.task.partition":                "mapreduce.task.partition",
	"mapred.task.timeout":                  "mapreduce.task.timeout",
	"mapred.text.key.comparator.options":   "mapreduce.partition.keycomparator.options",
	"mapred.text.key.partitioner.options":  "mapreduce.partition.keypartitioner.options",
	"mapred.textoutputformat.separator":    "mapreduce.output.textoutputformat.separator",
	"mapred.tip.id":                        "mapreduce.task.id",
	"mapred.work.output.dir":               "mapreduce.task.output.dir",
	"mapreduce.job.counters.limit":         "mapreduce.job.counters.max",
	"min.num.spills.for.combine":           "mapreduce.map.combine.minspills",
}

func currentName(name string) string {
	name = strings.TrimSpace(name)
	return cmp.Or(renamed[name], name)
}

// properties is a job's configuration under current names. Its methods keep
// the first value that they could not accept in err.
type properties struct {
	values map[string]string
	err    error
}

func newProperties(given map[string]string) *properties {
	p := &properties{values: maps.Clone(defaults)}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p.set(currentName(name), given[name])
	}
	return p
}

// set ignores an empty value, which Hadoop loses on the way to the tasks.
func (p *properties) set(name, value string) {
	if value != "" {
		p.values[name] = value
	}
}

func (p *properties) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *properties) text(name, fallback string) string {
	return cmp.Or(expand(p.values, p.values[name]), fallback)
}

func (p *properties) integer(name string, fallback, least int64) int64 {
	text := strings.TrimSpace(p.text(name, ""))
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least {
		p.failf("%s is %q; it must be a whole number, at least %d", name, text, least)
		return max(fallback, least)
	}
	return n
}

// boolean takes anything but true and false for the fallback, as Hadoop does.
func (p *properties) boolean(name string, fallback bool) bool {
	text := strings.ToLower(strings.TrimSpace(p.text(name, "")))
	return text == "true" || text != "false" && fallback
}

// choice returns a property that must be unset or one of the emulated values.
func (p *properties) choice(name string, emulated ...string) string {
	value := strings.TrimSpace(p.text(name, ""))
	switch {
	case value == "" || slices.Contains(emulated, value):
	case len(emulated) == 0:
		p.failf("%s=%s is not emulated; leave it out, or run the job on Hadoop", name, value)
	default:
		p.failf("%s=%s is not emulated; use %s", name, value, strings.Join(emulated, " or "))
	}
	return value
}

var variable = regexp.MustCompile(`\$\{[^}$ ]+\}`)

// expand replaces ${name} and ${env.NAME:-fallback} from the left. Like
// Configuration.substituteVars, it stops at the first that has no value.
func expand(values map[string]string, text string) string {
	const maxSubstitutions = 20
	for range maxSubstitutions {
		reference := variable.FindString(text)
		if reference == "" {
			break
		}
		name := reference[2 : len(reference)-1]
		value, found := values[currentName(name)]
		if name, isEnv := strings.CutPrefix(name, "env."); isEnv {
			name, fallback, hasFallback := strings.Cut(name, "-")
			name, alsoIfEmpty := strings.CutSuffix(name, ":")
			if value, found = os.LookupEnv(name); hasFallback && (!found || alsoIfEmpty && value == "") {
				value, found = fallback, true
			}
		} else if name == "user.name" {
			value, found = userName(), true
		}
		if !found {
			break
		}
		text = strings.Replace(text, reference, value, 1)
	}
	return text
}
