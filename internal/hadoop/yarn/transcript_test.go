package yarn

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The lines are those of Hadoop 3.2.4's client, here with a site's time stamps.
func TestTranscriptOfAFailedJob(t *testing.T) {
	var reports []Progress
	log := transcript{progress: func(p Progress) { reports = append(reports, p) }}
	eachLine(strings.NewReader(`SLF4J: Class path contains multiple SLF4J bindings.
2027-01-02 10:21:42,072 INFO mapreduce.JobSubmitter: Submitting tokens for job: job_17_0002
2027-01-02 10:21:42,215 INFO mapreduce.Job: The url to track the job: http://rm:8088/proxy/application_17_0002/
2027-01-02 10:21:45,332 INFO mapreduce.Job:  map 0% reduce 0%
2027-01-02 10:21:49,228 INFO mapreduce.Job:  map 50% reduce 0%
2027-01-02 10:21:50,323 INFO mapreduce.Job: Job job_17_0002 failed with state FAILED due to: Task failed task_17_0002_m_000000
Job failed as tasks failed. failedMaps:1 failedReduces:0 killedMaps:0 killedReduces: 0
2027-01-02 10:21:50,358 INFO mapreduce.Job: Counters: 2
	Job Counters `+`
		Failed map tasks=1
		Total time spent by all map tasks (ms)=7552
2027-01-02 10:21:50,358 ERROR streaming.StreamJob: Job not successful!
Streaming Command Failed!`), log.add)

	if log.state != failed || len(log.verdict) != 2 || !slices.Equal(log.complaints, []string{"Job not successful!"}) {
		t.Errorf("got %+v", log)
	}
	if len(reports) != 2 || reports[1] != (Progress{JobID: "job_17_0002", TrackingURL: "http://rm:8088/proxy/application_17_0002/", Map: 50}) {
		t.Errorf("got the reports %+v", reports)
	}
	want := Counters{"Job Counters": {"Failed map tasks": 1, "Total time spent by all map tasks (ms)": 7552}}
	if !reflect.DeepEqual(log.counters, want) {
		t.Errorf("got the counters %v", log.counters)
	}
}

func TestUnframe(t *testing.T) {
	const start, end = "LogType:stderr\nLogContents:\n", "End of LogType:stderr.\n*****\n\n"
	long := strings.Repeat("x", 4096)
	for reply, want := range map[string][]string{
		start + "a\nb\n" + end:               {"a", "b"},
		start + "no line break" + end:        {"no line break"},
		strings.Repeat(start+"a\n"+end, 2):   {"a"},
		start + long + long + "x\nb\n" + end: {long, "b"},
		end:                                  nil,
	} {
		var got []string
		if found := unframe(strings.NewReader(reply), "stderr", func(line string) { got = append(got, line) }); !found || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", reply, got, found)
		}
	}
	if unframe(strings.NewReader("Can not find the logs\n"), "stderr", func(line string) { t.Errorf("got %q", line) }) {
		t.Error("found a log in an error message")
	}
}

func TestMemoryKillsInBothWordings(t *testing.T) {
	const usage = " Current usage: 1.1 GB of 1 GB physical memory used; 4.3 GB of 2.1 GB virtual memory used. Killing container."
	for diagnostics, want := range map[string]string{
		"is running beyond virtual memory limits.":           "virtual memory (4.3 GB of 2.1 GB)",
		"is running 15B beyond the 'VIRTUAL' memory limit.":  "virtual memory (4.3 GB of 2.1 GB)",
		"is running beyond physical memory limits.":          "its memory (1.1 GB of 1 GB)",
		"is running 15B beyond the 'PHYSICAL' memory limit.": "its memory (1.1 GB of 1 GB)",
	} {
		wantError(t, &JobError{Diagnostics: []string{"subprocess failed with code 143", diagnostics + usage}}, want)
	}
}

// The wordings are those of TaskHeartbeatHandler in 3.2 and 3.4.
func TestTimeOutsInBothWordings(t *testing.T) {
	for diagnostics, want := range map[string]string{
		"Timed out after 3 secs": "reported nothing for 3 s",
		"task timeout set: 3s, taskTimedOut: true; task stuck timeout set: 600s, taskStuck: false":   "reported nothing for 3 s",
		"task timeout set: 900s, taskTimedOut: false; task stuck timeout set: 600s, taskStuck: true": "had not started after 600 s",
	} {
		wantError(t, &JobError{Diagnostics: []string{"AttemptID:attempt_17_0002_m_000000_0 " + diagnostics}}, want)
	}
}
