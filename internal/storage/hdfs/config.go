package hdfs

import (
	"cmp"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/property"
	"unskew/internal/storage/files"
)

const defaultPort = "8020"

// A config holds the properties that the file system goes by. The client's own
// loader will not do: it cannot read a task's job.xml, and knows no trimming,
// ${...} or XInclude.
type config struct{ conf.Config }

// loadConfig reads the site files, and inside a task the job's settings over
// them. Finding none is no error, since a full address needs none.
func loadConfig() (config, error) {
	paths := conf.SiteFiles("core", "hdfs")
	if os.Getenv(property.Variable("mapreduce.task.attempt.id")) != "" {
		paths = append(paths, "job.xml")
	}
	settings, err := conf.Load(paths...)
	return config{settings}, err
}

// forClient returns the properties in the form that the client takes.
func (c config) forClient() hadoopconf.HadoopConf {
	values := hadoopconf.HadoopConf{}
	for _, name := range c.Names() {
		values[name] = c.Trimmed(name)
	}
	return values
}

// resolve returns the full form of a URI's host, and the NameNodes behind it.
func (c config) resolve(host string) (string, []string, error) {
	if host == "" {
		defaultFS := c.Trimmed("fs.defaultFS")
		uri := files.Parse(defaultFS)
		if uri.Scheme != "hdfs" || uri.Host == "" {
			return "", nil, fmt.Errorf("no NameNode is named, and fs.defaultFS in %s is %s; write hdfs://host:port/path, or point HADOOP_CONF_DIR at the cluster's configuration",
				conf.Dir(), cmp.Or(defaultFS, "not set"))
		}
		host = uri.Host
	}
	addresses := c.forClient().NamenodesForNameservice(host)
	if addresses == nil {
		return withPort(host), []string{withPort(host)}, nil
	}
	for i, address := range addresses {
		addresses[i] = withPort(address)
	}
	return host, addresses, nil
}

func withPort(host string) string {
	if _, _, err := net.SplitHostPort(host); err == nil {
		return host
	}
	return host + ":" + defaultPort
}

// umask returns the rights that new files go without. One that is not in octal keeps them private.
func (c config) umask() fs.FileMode {
	mask, err := strconv.ParseUint(cmp.Or(c.Trimmed("fs.permissions.umask-mode"), "022"), 8, 9)
	if err != nil {
		return 0o077
	}
	return fs.FileMode(mask)
}
