package local

import (
	"strconv"

	"unskew/internal/hadoop/program"
)

// environment returns that of the attempt's processes.
func (a *attempt) environment() []string {
	own := map[string]string{
		"mapreduce.job.id":          "job_" + a.runner.id,
		"mapreduce.job.local.dir":   a.sharedDir(),
		"mapreduce.task.id":         "task_" + a.task.id,
		"mapreduce.task.attempt.id": a.id,
		"mapreduce.task.ismap":      strconv.FormatBool(a.task.split != nil),
		"mapreduce.task.partition":  strconv.Itoa(a.task.index),
		"mapreduce.task.output.dir": program.URI(a.outputDir),
	}
	if s := a.task.split; s != nil {
		own["mapreduce.map.input.file"] = program.URI(s.file.Path)
		own["mapreduce.map.input.start"] = strconv.FormatInt(s.start, 10)
		own["mapreduce.map.input.length"] = strconv.FormatInt(s.length, 10)
	}
	task := program.Task{Config: a.props.values, Own: own, Env: a.env, Dir: a.workDir}
	if a.envSize >= 0 {
		task.Shorten = func(value string) string { return truncate(value, a.envSize) }
	}
	return task.Environ()
}
