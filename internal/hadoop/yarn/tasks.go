package yarn

import (
	"context"
	"slices"
	"strings"
)

// Tasks counts those of a job.
type Tasks struct{ MapsCompleted, MapsTotal, ReducesCompleted, ReducesTotal int }

// Tasks asks a running job's master, which may not answer yet, or only to those with credentials.
func (c *Client) Tasks(ctx context.Context, job Progress) (_ Tasks, answered bool) {
	var reply struct{ Job Tasks }
	scheme, address, _ := strings.Cut(strings.TrimSuffix(job.TrackingURL, "/"), "://")
	answered = ask(ctx, c, scheme, []string{address}, "/ws/v1/mapreduce/jobs/"+job.JobID, &reply)
	return reply.Job, answered && reply.Job.MapsTotal > 0
}

// Stderr passes on what the tasks of a job that has ended wrote to standard error, one
// attempt after another. Those that ran in their master's container all go by the first one's id.
func (c *Client) Stderr(ctx context.Context, jobID string, use func(attempt, line string)) error {
	app := applicationOf(jobID)
	var attempts []attempt
	err := c.readLog(ctx, app, c.master(ctx, app), "syslog", func(line string) {
		found := placed.FindStringSubmatch(line)
		if found != nil && !slices.ContainsFunc(attempts, func(a attempt) bool { return a.container.id == found[2] }) {
			attempts = append(attempts, attempt{id: found[1], container: container{id: found[2]}, node: found[3]})
		}
	})
	for i := 0; i < len(attempts) && err == nil; i++ {
		a := attempts[i]
		a.container.web = c.webOfNode(ctx, a.node)
		err = c.readLog(ctx, app, a.container, "stderr", func(line string) {
			if !isNoise(line) {
				use(a.id, line)
			}
		})
	}
	return err
}
