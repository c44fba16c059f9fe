package yarn

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"
)

// A container is where a task or a job's master ran.
type container struct {
	id  string // empty for a master that the ResourceManager did not name
	web string // its NodeManager's address, if known
}

func (c *Client) master(ctx context.Context, app string) container {
	var reply struct {
		AppAttempts struct {
			AppAttempt []struct{ ContainerID, NodeHTTPAddress string }
		}
	}
	if !askResourceManager(ctx, c, "/apps/"+app+"/appattempts", &reply) || len(reply.AppAttempts.AppAttempt) == 0 {
		return container{}
	}
	last := reply.AppAttempts.AppAttempt[len(reply.AppAttempts.AppAttempt)-1]
	return container{id: last.ContainerID, web: last.NodeHTTPAddress}
}

func (c *Client) webOfNode(ctx context.Context, node string) string {
	var reply struct {
		Node struct{ NodeHTTPAddress string }
	}
	askResourceManager(ctx, c, "/nodes/"+node, &reply)
	return reply.Node.NodeHTTPAddress
}

// readLog passes on the lines of one of a container's logs. The NodeManager
// has it unless logs are aggregated, or wants credentials that only Hadoop's
// own tool has; that tool in turn finds nothing while the logs are on their way.
func (c *Client) readLog(ctx context.Context, app string, from container, name string, use func(line string)) error {
	for range 4 {
		if c.logFromNode(ctx, from, name, use) || c.logFromTool(ctx, app, from, name, use) {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(2 * time.Second):
		}
	}
	return errors.New("neither the NodeManager nor the aggregated logs gave it")
}

func (c *Client) logFromNode(ctx context.Context, from container, name string, use func(string)) bool {
	if from.web == "" {
		return false
	}
	body, err := c.get(ctx, c.scheme("yarn")+"://"+from.web+"/ws/v1/node/containers/"+from.id+"/logs/"+name)
	if err != nil {
		return false
	}
	defer body.Close()
	return unframe(body, name, use)
}

func (c *Client) logFromTool(ctx context.Context, app string, from container, name string, use func(string)) bool {
	which := []string{"-containerId", from.id}
	if from.id == "" {
		which = []string{"-am", "-1"} // the latest
	}
	cmd := c.jvm(ctx, append([]string{c.Hadoop, "org.apache.hadoop.yarn.client.cli.LogsCLI", "-applicationId", app, "-log_files", name}, which...))
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return false
	}
	found := unframe(stdout, name, use)
	_ = cmd.Wait() // the frame says whether the log came
	return found
}

// unframe passes on the text inside the frame that YARN puts around a log, and
// reports whether there was one. An empty log has only the frame's end, and a
// log that is being aggregated may come twice.
func unframe(r io.Reader, name string, use func(string)) (found bool) {
	inside := false
	eachLine(r, func(line string) {
		text, _, ends := strings.Cut(line, "End of LogType:"+name)
		if inside && (!ends || text != "") {
			use(text)
		}
		found = found || ends
		inside = !found && (inside || line == "LogContents:")
	})
	return found
}
