package conf

// Defaults returns the configuration of a job that sets nothing, as far as it matters here.
func Defaults() Config { return New(defaults) }

// defaults are the values of mapred-default.xml that the local runner acts on or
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
