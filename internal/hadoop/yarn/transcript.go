package yarn

import (
	"bufio"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// Progress is how far a submitted job has come.
type Progress struct {
	JobID          string
	TrackingURL    string
	Map, Reduce    int // percent done
	FailedAttempts int // of tasks that Hadoop tries again
}

// Counters holds a job's totals by group and name, spelled as Hadoop's client
// shows them: counters["Map-Reduce Framework"]["Map input records"].
type Counters map[string]map[string]int64

type jobState int

const (
	preparing jobState = iota
	submitted          // or about to be: the client logs this before it asks YARN
	succeeded
	failed // or killed
)

// A transcript is what Hadoop's client has told of a job so far.
type transcript struct {
	Progress
	progress   func(Progress)
	state      jobState
	staging    string   // the directory that holds the job's files
	verdict    []string // why the job failed, in Hadoop's words
	complaints []string // the last errors of the client itself
	counters   Counters

	continued func(line string) // takes the further lines of the current message
}

var (
	logMessage = regexp.MustCompile(`^(?:[\d/:, -]+ )?(TRACE|DEBUG|INFO|WARN|ERROR|FATAL) \S+: (.*)`)

	// The messages of JobSubmitter and Job.
	configuring   = regexp.MustCompile(`^Configuring job (job_\w+) with (.+/job_\w+) as the submit dir`)
	submitting    = regexp.MustCompile(`^Submitting tokens for job: (job_\w+)`)
	tracking      = regexp.MustCompile(`^The url to track the job: (\S+)`)
	percentages   = regexp.MustCompile(`^ ?map (\d+)% reduce (\d+)%`)
	attemptFailed = regexp.MustCompile(`^Task Id : \w+, Status : FAILED`)
	jobSucceeded  = regexp.MustCompile(`^Job \w+ completed successfully`)
	jobFailed     = regexp.MustCompile(`^Job \w+ failed with state (\w+) due to: (.*)`)
	counterCount  = regexp.MustCompile(`^Counters: \d+`)
	counterValue  = regexp.MustCompile(`^\t\t(.*)=(-?\d+)$`)
)

func (t *transcript) add(line string) {
	parts := logMessage.FindStringSubmatch(line)
	switch {
	case parts == nil && t.continued != nil:
		t.continued(line)
	case parts == nil:
		t.complain(line)
	case parts[1] == "ERROR" || parts[1] == "FATAL":
		t.continued = nil
		t.complain(parts[2])
	default:
		before := t.Progress
		t.continued = nil
		t.note(parts[2])
		if t.Progress != before && t.TrackingURL != "" && t.progress != nil {
			t.progress(t.Progress)
		}
	}
}

func (t *transcript) note(message string) {
	var found []string
	is := func(pattern *regexp.Regexp) bool {
		found = pattern.FindStringSubmatch(message)
		return found != nil
	}
	switch {
	case is(configuring):
		t.JobID, t.staging = found[1], found[2]
	case is(submitting):
		t.JobID, t.state = found[1], submitted
	case is(tracking):
		t.TrackingURL = found[1]
	case is(percentages):
		t.Map, _ = strconv.Atoi(found[1])
		t.Reduce, _ = strconv.Atoi(found[2])
	case is(attemptFailed):
		t.FailedAttempts++
		t.continued = func(string) {}
	case is(jobSucceeded):
		t.state = succeeded
	case is(jobFailed):
		t.state, t.verdict = failed, []string{found[1] + ": " + found[2]}
		t.continued = func(line string) { t.verdict = append(t.verdict, line) }
	case is(counterCount):
		t.counters = Counters{}
		t.continued = t.counters.parser()
	}
}

func (t *transcript) complain(line string) {
	if !isNoise(line) {
		t.complaints = lastLines(append(t.complaints, line))
	}
}

// parser returns a function that takes the lines of AbstractCounters.toString.
func (c Counters) parser() func(line string) {
	group := map[string]int64{}
	return func(line string) {
		if found := counterValue.FindStringSubmatch(line); found != nil {
			group[found[1]], _ = strconv.ParseInt(found[2], 10, 64)
		} else if name, ok := strings.CutPrefix(line, "\t"); ok {
			group = map[string]int64{}
			c[strings.TrimSpace(name)] = group
		}
	}
}

// eachLine reads r to its end, and cuts lines that are too long to show.
func eachLine(r io.Reader, use func(line string)) {
	lines := bufio.NewReaderSize(r, 4096)
	for midLine := false; ; {
		line, more, err := lines.ReadLine()
		if err != nil {
			return
		}
		if !midLine {
			use(string(line))
		}
		midLine = more
	}
}

// noise is what JVMs print that helps nobody to find a cause.
var noise = regexp.MustCompile(`^(\s*$|\tat |\t\.\.\. \d+ more|log4j:|SLF4J:|Picked up \w+:|.* VM warning: Options -Xverify|Streaming Command Failed!)`)

func isNoise(line string) bool { return noise.MatchString(line) }

// lastLines keeps as many lines as an error message can bear.
func lastLines(lines []string) []string { return lines[max(0, len(lines)-30):] }

// indented sets lines under the first line of an error.
func indented(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n    " + line)
	}
	return text.String()
}
