package plan

import (
	"cmp"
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
