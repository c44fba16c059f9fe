// Package property knows the names of Hadoop's properties: their deprecated
// aliases, and their form in a task's environment.
package property

import (
	"cmp"
	"iter"
	"maps"
	"strings"
)

// CurrentName returns the name under which Hadoop keeps a property: without the
// spaces around it, and never a deprecated one.
func CurrentName(name string) string {
	name = strings.TrimFunc(name, func(r rune) bool { return r <= ' ' }) // as Java's String.trim
	return cmp.Or(renamed[name], name)
}

// Renamed yields each deprecated name with its current one.
func Renamed() iter.Seq2[string, string] { return maps.All(renamed) }

// Variable returns the environment variable in which Streaming gives a property
// to a task (PipeMapRed.safeEnvVarName).
func Variable(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

// renamed holds those of Hadoop's deprecations (ConfigUtil, Configuration,
// HdfsConfiguration) that concern a property which unskew acts on.
var renamed = map[string]string{
	"dfs.http.address":                     "dfs.namenode.http-address",
	"dfs.https.address":                    "dfs.namenode.https-address",
	"dfs.umaskmode":                        "fs.permissions.umask-mode",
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
	"mapred.map.child.java.opts":           "mapreduce.map.java.opts",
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
	"mapred.reduce.child.java.opts":        "mapreduce.reduce.java.opts",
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
