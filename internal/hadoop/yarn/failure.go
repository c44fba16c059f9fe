package yarn

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A JobError tells why a job failed on the cluster.
type JobError struct {
	JobID       string
	TrackingURL string
	Attempt     string   // the task attempt that failed it, if one did
	Stderr      []string // the last lines of that attempt's standard error
	Diagnostics []string // Hadoop's own account
	LogsErr     error    // why the attempt's logs could not be had
}

// explanations turn Hadoop's diagnostics into cause and cure. The first match counts.
var explanations = []struct {
	pattern *regexp.Regexp
	text    string // expands the pattern's groups
}{
	{
		regexp.MustCompile(`(?i)beyond (?:the ')?virtual'? memory limit.*?(\S+ \w+ of \S+ \w+) virtual memory used`),
		"YARN killed it for its virtual memory ($1). That is address space, which the JVM and Go programs reserve but do not use. " +
			"Set yarn.nodemanager.vmem-check-enabled=false on the NodeManagers, or ask for larger containers: " +
			"-D mapreduce.map.memory.mb=4096 -D mapreduce.reduce.memory.mb=4096 -D yarn.app.mapreduce.am.resource.mb=4096, " +
			"with -D mapreduce.job.heap.memory-mb.ratio=0.2 so that the JVM does not grow with them",
	},
	{
		regexp.MustCompile(`(?i)beyond (?:the ')?physical'? memory limit.*?(\S+ \w+ of \S+ \w+) physical memory used`),
		"YARN killed it for its memory ($1), which the JVM and the task's program share. " +
			"Raise -D mapreduce.map.memory.mb and -D mapreduce.reduce.memory.mb, or lower the program's own budget",
	},
	{
		regexp.MustCompile(`Timed out after (\d+) secs|task timeout set: (\d+)s, taskTimedOut: true`), // before Hadoop 3.3, and since
		"it read, wrote and reported nothing for $1$2 s. Raise -D mapreduce.task.timeout, or have it write reporter:status: lines to standard error",
	},
	{
		regexp.MustCompile(`task stuck timeout set: (\d+)s, taskStuck: true`),
		"its container had not started after $1 s. Look at its NodeManager, or raise -D mapreduce.task.stuck.timeout-ms",
	},
	{regexp.MustCompile(`subprocess failed with code (\d+)`), "its program exited with code $1"},
	{regexp.MustCompile(`IOException: (Broken pipe|Stream closed)`), "its program ended before it had read all its input"},
	{
		regexp.MustCompile(`Cannot run program "(?:[^"]*/)?([^"]*)".*error=\d+, (.*)`),
		"it could not start $1: $2. Ship the program with -files, and see that its interpreter is on every node",
	},
}

func (e *JobError) Error() string {
	text := e.JobID + " failed"
	if e.Attempt != "" {
		text = "task " + e.Attempt + " failed"
	}
	if cause := e.cause(); cause != "" {
		text += ": " + cause
	} else {
		text += ":" + indented(lastLines(e.Diagnostics))
	}
	text += indented(e.Stderr)
	if e.LogsErr != nil {
		text += fmt.Sprintf("\n  the task's own message could not be fetched (%v); try: yarn logs -applicationId %s", e.LogsErr, applicationOf(e.JobID))
	}
	return text + "\n  the job's page is " + e.TrackingURL
}

func (e *JobError) cause() string {
	diagnostics := strings.Join(e.Diagnostics, "\n")
	for _, explanation := range explanations {
		if match := explanation.pattern.FindStringSubmatchIndex(diagnostics); match != nil {
			return string(explanation.pattern.ExpandString(nil, explanation.text, diagnostics, match))
		}
	}
	return ""
}

var failedTask = regexp.MustCompile(`Task failed task_(\w+)`)

// explain finds what Hadoop's client never shows: the verdict names only a
// task, the master's log leads from there to a container, and that
// container's log holds the program's message.
func (c *Client) explain(ctx context.Context, log *transcript) *JobError {
	failure := &JobError{JobID: log.JobID, TrackingURL: log.TrackingURL, Diagnostics: slices.DeleteFunc(log.verdict, isNoise)}
	task := failedTask.FindStringSubmatch(strings.Join(failure.Diagnostics, "\n"))
	if task == nil {
		return failure
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	app := applicationOf(log.JobID)
	history := taskHistory{prefix: "attempt_" + task[1] + "_", attempts: map[string]*attempt{}}
	failure.LogsErr = c.readLog(ctx, app, c.master(ctx, app), "syslog", history.add)
	if failure.LogsErr != nil {
		return failure
	}
	last := history.lastFailed
	if last == nil || last.container.id == "" {
		failure.LogsErr = fmt.Errorf("the master's log names no container for task_%s", task[1])
		return failure
	}
	failure.Attempt = last.id
	if len(last.diagnostics) > 0 {
		failure.Diagnostics = last.diagnostics
	}
	last.container.web = c.webOfNode(ctx, last.node)
	failure.LogsErr = c.readLog(ctx, app, last.container, "stderr", func(line string) {
		if !isNoise(line) {
			failure.Stderr = lastLines(append(failure.Stderr, line))
		}
	})
	return failure
}

type attempt struct {
	id          string
	container   container
	node        string
	diagnostics []string
}

// A taskHistory gathers one task's attempts from the master's log.
type taskHistory struct {
	prefix     string // of the attempts' ids
	attempts   map[string]*attempt
	lastFailed *attempt
	reporting  *attempt // whose diagnostics the next line may continue
}

// The messages of TaskAttemptImpl.
var (
	masterMessage = regexp.MustCompile(`^\d{4}-\d\d-\d\d `)
	placed        = regexp.MustCompile(`TaskAttempt: \[(\w+)\] using containerId: \[(\w+) on NM: \[(\S+)\]`)
	diagnosed     = regexp.MustCompile(`TaskAttemptImpl: Diagnostics report from (\w+): (.*)`)
	failing       = regexp.MustCompile(`(attempt_\w+) (?:TaskAttempt Transitioned from|transitioned from state) (?:ASSIGNED|RUNNING|COMMIT_PENDING|SUCCE\w+) to FAIL`)
)

func (h *taskHistory) add(line string) {
	if !masterMessage.MatchString(line) {
		h.diagnose(line)
		return
	}
	h.reporting = nil
	if !strings.Contains(line, h.prefix) {
		return
	}
	if found := placed.FindStringSubmatch(line); found != nil {
		h.attempts[found[1]] = &attempt{id: found[1], container: container{id: found[2]}, node: found[3]}
	} else if found := diagnosed.FindStringSubmatch(line); found != nil {
		h.reporting = h.attempts[found[1]]
		h.diagnose(found[2])
	} else if found := failing.FindStringSubmatch(line); found != nil {
		h.lastFailed = h.attempts[found[1]]
	}
}

func (h *taskHistory) diagnose(line string) {
	if h.reporting != nil && !isNoise(line) {
		h.reporting.diagnostics = append(h.reporting.diagnostics, line)
	}
}
