package plan

import (
	"cmp"
	"slices"
	"strings"

	"unskew/internal/hadoop/property"
)

// configure sets job's properties. The user's come last, and so win.
func (r *Request) configure(job *Job) error {
	if r.Cluster == nil {
		r.configureLocal(job)
	} else {
		r.configureCluster(job)
	}
	for _, pair := range r.Properties {
		if feedsMerge := job.Reports && r.Programs.Merges(); !feedsMerge || !isOfRows(pair) {
			job.Properties = append(job.Properties, pair)
		}
	}
	r.askForTokens(job)
	keepCompressed := job.writesRows && WantsCompression(r.Properties)
	if !keepCompressed && r.setting(compressProperty) != "" {
		job.set(compressProperty, false)
	}
	return r.pinReserved(job)
}

const compressProperty = "mapreduce.output.fileoutputformat.compress"

// WantsCompression reports whether the user has asked for compressed part files.
// A cluster can force them on a job all the same.
func WantsCompression(properties []string) bool {
	value, _ := given(properties, compressProperty)
	return strings.EqualFold(strings.TrimSpace(value), "true")
}

func (r *Request) configureLocal(job *Job) {
	// With no other machine to try, a task would only fail again.
	job.set("mapreduce.map.maxattempts", 1)
	job.set("mapreduce.reduce.maxattempts", 1)
	if r.Threads > 0 {
		job.set("unskew.local.parallelism", r.Threads)
	}
	if r.Memory > 0 {
		job.set("unskew.local.memory.mb", ceilDiv(r.Memory, 1<<20))
	}
}

// maxLoadCounters stays well below a job's limit of 120. A user's own job has none: see Job.Loads.
const maxLoadCounters = 50

// lightInput is so little that no task's JVM gains from its optimizing compiler.
const lightInput = 64 << 20

func (r *Request) configureCluster(job *Job) {
	prefer := func(name string, value any) {
		if r.setting(name) == "" {
			job.set(name, value)
		}
	}
	job.set("mapreduce.job.name", "unskew "+job.Name)
	if !r.isBig() { // a bad record fails every attempt, and few tasks seldom fail twice by chance
		prefer("mapreduce.map.maxattempts", 2)
		prefer("mapreduce.reduce.maxattempts", 2)
	}
	if r.Own == nil && !job.Reports && job.Reducers > 1 && job.Reducers <= maxLoadCounters {
		job.set("unskew.count.loads", true)
	}
	// Hadoop runs a small job in its master's container, which saves starting
	// others, but then it tries each task only once.
	if job.Maps <= 1 && job.Reducers <= 1 && !slices.ContainsFunc(r.Properties, setsAttempts) {
		prefer("mapreduce.job.ubertask.enable", true)
	}
	if !r.isBig() {
		r.lighten(job, "yarn.app.mapreduce.am.command-opts", "-Xmx1024m", "yarn.app.mapreduce.am.admin-command-opts")
	}
	small := r.size() <= lightInput
	taskOptions := r.setting("mapred.child.java.opts")
	bundles := r.Joining != nil || r.Query.Shape().HasSets() // whose mappers put many records in a line
	if small || job.readsRanges() && (bundles || !r.shufflesRecords()) {
		r.lighten(job, "mapreduce.map.java.opts", taskOptions, "mapreduce.admin.map.child.java.opts")
	}
	if (small || job.writesParts) && job.Reducers > 0 {
		r.lighten(job, "mapreduce.reduce.java.opts", taskOptions, "mapreduce.admin.reduce.child.java.opts")
	}
}

// lighten adds options for a quick start to a JVM's own, which are in the
// setting name or else are fallback. Hadoop adds those of the setting admin.
func (r *Request) lighten(job *Job, name, fallback, admin string) {
	options := cmp.Or(r.setting(name), fallback)
	if !strings.Contains(options+r.setting(admin), "GC") { // a JVM refuses two collectors
		options = "-XX:+UseSerialGC " + options
	}
	job.set(name, strings.TrimSpace(r.Cluster.LightJVM+" "+options))
}

func setsAttempts(pair string) bool { return strings.Contains(pair, "attempts=") }

// setting returns a property as the user or else the cluster sets it.
func (r *Request) setting(name string) string {
	if value, found := given(r.Properties, name); found {
		return value
	}
	return r.Config.Trimmed(name)
}

// given returns a property as the user sets it.
func given(properties []string, name string) (value string, found bool) {
	for _, pair := range slices.Backward(properties) {
		spelling, value, _ := strings.Cut(pair, "=")
		if property.CurrentName(spelling) == name {
			return value, true
		}
	}
	return "", false
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
