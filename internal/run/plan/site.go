package plan

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/property"
	"unskew/internal/hadoop/yarn"
	"unskew/internal/memory"
	"unskew/internal/storage/files"
)

// A Site is where jobs run.
type Site struct {
	Cluster  *yarn.Cluster                // nil for the local runner
	Config   conf.Config                  // the cluster's site files
	Submit   func(args []string) []string // the command that runs a job
	Slots    int                          // tasks that run at once
	Scratch  string                       // a new directory, for all that is not a result
	Programs string                       // the directory of the executables for tasks
	Driver   string                       // the path of unskew itself
}

// The directories in Scratch.
const (
	inputsDir  = "in"
	uploadsDir = "files"
)

// Dirs returns the directories to make in Scratch.
func (s Site) Dirs() []string {
	return []string{files.Join(s.Scratch, inputsDir), files.Join(s.Scratch, uploadsDir)}
}

// reducers returns how many to start: on a cluster, where each costs a JVM, no
// more than the shuffle needs.
func (r *Request) reducers() int {
	switch {
	case r.Reducers > 0:
		return r.Reducers
	case r.Cluster == nil:
		return command.DefaultReducers
	}
	inputEach := int64(2 << 30)
	if r.shufflesRecords() {
		inputEach = 128 << 20
	}
	return int(max(min(ceilDiv(r.size(), inputEach), int64(r.Slots)), 2))
}

// shufflesRecords reports whether mappers may write as much as they read.
func (r *Request) shufflesRecords() bool {
	return r.Own != nil || r.NoCombine || !r.Query.Combines()
}

// memoryArgs never raises a stage's budget on a cluster, where it must fit its container.
func (r *Request) memoryArgs() []string {
	if r.Memory == 0 || r.Cluster != nil && r.Memory >= memory.Task {
		return nil
	}
	return []string{"--memory", strconv.FormatInt(r.Memory>>10, 10) + "k"}
}

// ship adds the files that job's commands need.
func (r *Request) ship(p *Plan, job *Job) {
	var needed []Shipped
	commands := [][]string{job.Mapper, job.Reducer, argv.Split(Join(job.Mapper)), argv.Split(Join(job.Reducer))}
	if r.Own != nil {
		needed, commands = slices.Clone(r.Own.Files), append(commands, r.Own.Mapper, r.Own.Reducer)
	}
	for _, name := range Programs {
		if slices.ContainsFunc(commands, func(words []string) bool { return len(words) > 0 && words[0] == name }) {
			needed = append(needed, Shipped{Path: files.Join(r.Programs, name), Name: name})
		}
	}
	for _, file := range needed {
		job.Needs = append(job.Needs, file)
		if r.Cluster == nil {
			job.Files = append(job.Files, FileURI(file.Path, file.Name))
			continue
		}
		// Hadoop's client is slower at this, and confuses files of one base name.
		upload := Upload{file, files.Join(r.Scratch, uploadsDir, file.Name)}
		job.Files = append(job.Files, FileURI(upload.To, file.Name))
		if !slices.Contains(p.Uploads, upload) {
			p.Uploads = append(p.Uploads, upload)
		}
	}
}

// Programs lists the names that users' files cannot have in a task's directory.
var Programs = []string{Unskew, Saltmapper, Sumreducer, Desaltmapper}

// FileURI writes an entry of -files.
func FileURI(path, name string) string {
	uri := files.Parse(path)
	uri.Path = escapePath(uri.Path)
	if strings.HasSuffix(path, "/"+name) {
		return uri.String()
	}
	return uri.String() + "#" + url.PathEscape(name)
}

// configure sets job's properties. The user's come last, and so win.
func (r *Request) configure(job *Job) error {
	if r.Cluster == nil {
		r.configureLocal(job)
	} else {
		r.configureCluster(job)
	}
	job.Properties = append(job.Properties, r.Properties...)
	keepCompressed := job.Output == r.Dir && r.WantsCompression()
	if !keepCompressed && r.setting(compressProperty) != "" {
		job.set(compressProperty, false)
	}
	return r.pinReserved(job)
}

const compressProperty = "mapreduce.output.fileoutputformat.compress"

// WantsCompression reports whether the user has asked for compressed part files.
// A cluster can force them on a job all the same.
func (o Options) WantsCompression() bool {
	value, _ := o.given(compressProperty)
	return strings.EqualFold(strings.TrimSpace(value), "true")
}

func (r *Request) configureLocal(job *Job) {
	// With no other machine to try, a task would only fail again.
	job.set("mapreduce.map.maxattempts", 1)
	job.set("mapreduce.reduce.maxattempts", 1)
	if r.Tasks > 0 {
		job.set("unskew.local.parallelism", r.Tasks)
	}
	if r.Memory > 0 {
		job.set("unskew.local.memory.mb", ceilDiv(r.Memory, 1<<20))
	}
}

// maxLoadCounters leaves most of a job's 120 counters to users' programs.
const maxLoadCounters = 50

func (r *Request) configureCluster(job *Job) {
	prefer := func(name string, value any) {
		if r.setting(name) == "" {
			job.set(name, value)
		}
	}
	job.set("mapreduce.job.name", "unskew "+job.Name)
	if r.size() <= Modest { // a bad record fails every attempt, and few tasks seldom fail twice by chance
		prefer("mapreduce.map.maxattempts", 2)
		prefer("mapreduce.reduce.maxattempts", 2)
	}
	if job.Reducers > 1 && job.Reducers <= maxLoadCounters {
		job.set("unskew.count.loads", true)
	}
	// Hadoop runs a small job in its master's container, which saves starting
	// others, but then it tries each task only once.
	if job.Maps <= 1 && job.Reducers <= 1 && !slices.ContainsFunc(r.Properties, setsAttempts) {
		prefer("mapreduce.job.ubertask.enable", true)
	}
	if r.size() <= Modest {
		r.lighten(job, "yarn.app.mapreduce.am.command-opts", "-Xmx1024m", "yarn.app.mapreduce.am.admin-command-opts")
	}
	small, taskOptions := r.size() <= 64<<20, r.setting("mapred.child.java.opts")
	if small || job.Maps > 0 && !r.shufflesRecords() {
		r.lighten(job, "mapreduce.map.java.opts", taskOptions, "mapreduce.admin.map.child.java.opts")
	}
	if small && job.Reducers > 0 {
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
	job.set(name, strings.TrimSpace(yarn.LightJVM+" "+options))
}

func setsAttempts(pair string) bool { return strings.Contains(pair, "attempts=") }

// setting returns a property as the user or else the cluster sets it.
func (r *Request) setting(name string) string {
	if value, found := r.given(name); found {
		return value
	}
	return r.Config.Trimmed(name)
}

// given returns a property as the user sets it.
func (o Options) given(name string) (value string, found bool) {
	for _, pair := range slices.Backward(o.Properties) {
		spelling, value, _ := strings.Cut(pair, "=")
		if property.CurrentName(spelling) == name {
			return value, true
		}
	}
	return "", false
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
