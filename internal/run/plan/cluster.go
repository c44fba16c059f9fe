package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"unskew/internal/storage/files"
)

const nameServicesProperty = "mapreduce.job.hdfs-servers"

// askForTokens has Hadoop's client get the tasks a Kerberos token for each HDFS that they read. It sees
// to those of -input, -output and -files by itself, but knows nothing of the files in a task's ranges.
func (r *Request) askForTokens(job *Job) {
	if !strings.EqualFold(r.setting("hadoop.security.authentication"), "kerberos") {
		return
	}
	var roots []string
	for _, in := range r.Inputs() {
		uri := files.Parse(in.Path)
		if root := "hdfs://" + uri.Host; uri.Scheme == "hdfs" && uri.Host != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	if len(roots) > 0 {
		job.set(nameServicesProperty, cmp.Or(r.setting(nameServicesProperty), r.setting("fs.defaultFS"))+","+strings.Join(roots, ","))
	}
}

const (
	// shuffleEach is the input for a reducer where tasks may have to wait their turn, as in Pig.
	shuffleEach = 1 << 30
	// maxUncounted is the most reducers on a cluster of unknown size, about as in Hive and Pig.
	maxUncounted = 999
)

// mostReducers is the cluster's slots. If those are only a guess, a large input gets more.
func (r *Request) mostReducers() int64 {
	if r.Cluster.SlotsAreGuessed {
		return max(int64(r.Slots), min(ceilDiv(r.size(), shuffleEach), maxUncounted))
	}
	return int64(r.Slots)
}

const sizeUnknown = "the ResourceManager's page did not tell the cluster's size, so tasks go by the input's size alone; --reducers sets their number"

// A note is for the user of a run. A script has it among the plan's reasons.
type note string

func (n note) Do(_ context.Context, d Driver) error {
	d.Notef("%s", n)
	return nil
}

func (note) Print(*Script) {}
