package yarn

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strconv"

	"unskew/internal/storage/files"
)

// Cluster holds what a plan needs to know.
type Cluster struct {
	Nodes     int    // running NodeManagers, or 0 if the ResourceManager did not tell
	Slots     int    // map tasks of the configured size that can run at once beside a master; at least 1
	DataNodes int    // live DataNodes, or 0 if the NameNode did not tell
	FS        string // the default file system, such as hdfs://namenode:8020
	Home      string // the user's directory there, as a URI

	nodes     []node
	minimumMB int // containers come in multiples of this
}

type node struct {
	UsedMemoryMB, AvailMemoryMB             int
	UsedVirtualCores, AvailableVirtualCores int
}

// Cluster describes the cluster. It cannot fail: where the daemons' web pages
// are closed to us, as under Kerberos, a job can still run.
func (c *Client) Cluster(ctx context.Context) Cluster {
	dataNodes := make(chan int)
	go func() { dataNodes <- c.liveDataNodes(ctx) }()
	var reply struct{ Nodes struct{ Node []node } }
	askResourceManager(ctx, c, "/nodes?states=RUNNING", &reply)

	fs := c.defaultFS()
	cluster := Cluster{
		Nodes:     len(reply.Nodes.Node),
		DataNodes: <-dataNodes,
		FS:        fs.String(),
		Home:      files.Join(fs.String()+cmp.Or(c.Config.Trimmed("dfs.user.home.dir.prefix"), "/user"), c.user),
		nodes:     reply.Nodes.Node,
		minimumMB: c.positive("yarn.scheduler.minimum-allocation-mb", 1024),
	}
	cluster.Slots = cluster.slotsFor(c.positive("yarn.app.mapreduce.am.resource.mb", 1536), c.positive("mapreduce.map.memory.mb", 1024))
	return cluster
}

// guessedSlots stands in for a cluster of unknown size. Too many tasks cost a
// small cluster seconds, while too few would cost a large one hours.
const guessedSlots = 32

// slotsFor returns Slots for containers of these sizes. It counts the whole
// cluster, as if no other job ran, and at most one task for each core.
func (c Cluster) slotsFor(masterMB, taskMB int) int {
	if len(c.nodes) == 0 {
		return guessedSlots
	}
	granted := func(mb int) int { return (max(mb, 1) + c.minimumMB - 1) / c.minimumMB * c.minimumMB }
	nodes := slices.SortedFunc(slices.Values(c.nodes), func(a, b node) int { return b.memoryMB() - a.memoryMB() })
	nodes[0].AvailMemoryMB -= granted(masterMB)
	slots := 0
	for _, n := range nodes {
		// A scheduler that counts memory only lets the free cores fall below 0; the sum stays right.
		slots += max(0, min(n.memoryMB()/granted(taskMB), n.UsedVirtualCores+n.AvailableVirtualCores))
	}
	return max(slots, 1)
}

func (n node) memoryMB() int { return n.UsedMemoryMB + n.AvailMemoryMB }

func (c *Client) liveDataNodes(ctx context.Context) int {
	var reply struct {
		Beans []struct{ NumLiveDataNodes int }
	}
	scheme := c.scheme("dfs")
	if !ask(ctx, c, scheme, c.nameNodePages(scheme), "/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState", &reply) || len(reply.Beans) == 0 {
		return 0
	}
	return reply.Beans[0].NumLiveDataNodes
}

// nameNodePages returns the web addresses of the default file system's NameNodes.
func (c *Client) nameNodePages(scheme string) []string {
	fs := c.defaultFS()
	if fs.Scheme != "hdfs" {
		return nil
	}
	setting := "dfs.namenode." + scheme + "-address"
	if ids := c.Config.Trimmed("dfs.ha.namenodes." + fs.Host); ids != "" {
		var pages []string
		for _, suffix := range suffixes(ids) {
			pages = append(pages, c.Config.Trimmed(setting+"."+fs.Host+suffix))
		}
		return slices.DeleteFunc(pages, func(page string) bool { return page == "" })
	}
	// The setting's host is often the wildcard that the NameNode binds to.
	host, _, _ := net.SplitHostPort(withPort(fs.Host, "0"))
	_, port, _ := net.SplitHostPort(c.Config.Trimmed(setting))
	return []string{net.JoinHostPort(host, cmp.Or(port, map[string]string{"http": "9870", "https": "9871"}[scheme]))}
}

func (c *Client) defaultFS() files.URI {
	fs := files.Parse(cmp.Or(c.Config.Trimmed("fs.defaultFS"), "file:///"))
	fs.Path = ""
	return fs
}

// positive returns a numeric setting. Hadoop writes "unset" as -1.
func (c *Client) positive(setting string, fallback int) int {
	if n, err := strconv.Atoi(c.Config.Trimmed(setting)); err == nil && n > 0 {
		return n
	}
	return fallback
}
