// Package yarn submits Streaming jobs through the hadoop command and follows
// them to their end.
//
// When Run returns, its job no longer runs, or the error says how to end it.
// A failed job is told in the words of the task that failed it.
package yarn

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"unskew/internal/hadoop/conf"
	"unskew/internal/storage/hdfs"
)

// A Client submits jobs to the cluster that Hadoop's configuration names.
type Client struct {
	Hadoop string      // the hadoop command
	Jar    string      // the Streaming jar
	Config conf.Config // the site files. Hadoop's built-in defaults are not among them

	user string
}

// Find locates Hadoop and reads its configuration, without starting a JVM.
func Find() (*Client, error) {
	hadoop, err := FindHadoop()
	if err != nil {
		return nil, err
	}
	c := &Client{Hadoop: hadoop}
	if c.Jar, err = findJar(hadoop, vendorHomes); err != nil {
		return nil, err
	}
	if c.Config, err = conf.Load(conf.SiteFiles("core", "hdfs", "mapred", "yarn")...); err != nil {
		return nil, err
	}
	if c.user, err = hdfs.UserName(c.Config); err != nil {
		return nil, err
	}
	if framework := cmp.Or(c.Config.Trimmed("mapreduce.framework.name"), "local"); framework == "local" {
		return nil, fmt.Errorf("%s does not set mapreduce.framework.name to yarn, so Hadoop would run the job on this machine alone; "+
			"point HADOOP_CONF_DIR at the cluster's configuration", conf.SiteFiles("mapred")[0])
	}
	return c, nil
}

// FindHadoop returns the path of the hadoop command.
func FindHadoop() (string, error) {
	path, err := exec.LookPath("hadoop")
	if home := os.Getenv("HADOOP_HOME"); err != nil && home != "" {
		path, err = exec.LookPath(filepath.Join(home, "bin", "hadoop"))
	}
	if err != nil {
		return "", errors.New("cannot find the hadoop command; put it on the PATH, or set HADOOP_HOME")
	}
	return path, nil
}

// vendorHomes are where packaged distributions keep MapReduce.
var vendorHomes = []string{
	"/usr/lib/hadoop-mapreduce",
	"/usr/lib/hadoop",
	"/opt/cloudera/parcels/CDH/lib/hadoop-mapreduce",
	"/usr/hdp/current/hadoop-mapreduce-client",
}

func findJar(hadoop string, vendorHomes []string) (string, error) {
	if jar := os.Getenv("HADOOP_STREAMING_JAR"); jar != "" {
		if info, err := os.Stat(jar); err != nil || info.IsDir() {
			return "", fmt.Errorf("HADOOP_STREAMING_JAR names %s, which is not a file; correct or unset it", jar)
		}
		return jar, nil
	}
	// The jar beside the command comes first, as it is of the same version.
	var homes []string
	if script, err := filepath.EvalSymlinks(hadoop); err == nil {
		homes = append(homes, filepath.Dir(filepath.Dir(script)))
	}
	homes = append(homes, os.Getenv("HADOOP_MAPRED_HOME"), os.Getenv("HADOOP_HOME"))
	for _, home := range append(homes, vendorHomes...) {
		if jar := jarIn(home); jar != "" {
			return jar, nil
		}
	}
	return "", errors.New("cannot find Hadoop's Streaming jar; set HADOOP_STREAMING_JAR to it (in Apache's archive it is in share/hadoop/tools/lib)")
}

func jarIn(home string) string {
	if home == "" {
		return ""
	}
	for _, dir := range []string{"share/hadoop/tools/lib", "libexec/share/hadoop/tools/lib", "tools/lib", "."} {
		entries, _ := os.ReadDir(filepath.Join(home, dir))
		for _, entry := range entries {
			name := entry.Name()
			if strings.HasPrefix(name, "hadoop-streaming") && strings.HasSuffix(name, ".jar") &&
				!strings.HasSuffix(name, "sources.jar") && !strings.HasSuffix(name, "tests.jar") {
				return filepath.Join(home, dir, name)
			}
		}
	}
	return ""
}
