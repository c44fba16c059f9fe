package conf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Dir returns the directory of the site files. It never looks past
// HADOOP_CONF_DIR, lest a typing error lead to another cluster.
func Dir() string {
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" {
		return dir
	}
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		for _, dir := range []string{filepath.Join(home, "etc", "hadoop"), filepath.Join(home, "conf")} {
			if _, err := os.Stat(filepath.Join(dir, "core-site.xml")); err == nil {
				return dir
			}
		}
	}
	return "/etc/hadoop/conf"
}

// SiteFiles returns the paths of the site files of Hadoop's parts, such as "core" and "yarn".
func SiteFiles(parts ...string) []string {
	var paths []string
	for _, part := range parts {
		paths = append(paths, filepath.Join(Dir(), part+"-site.xml"))
	}
	return paths
}

// Load reads, in order, those of the files that exist.
func Load(paths ...string) (Config, error) {
	c := Config{}
	for _, path := range paths {
		if !exists(path) {
			continue
		}
		if err := c.ReadFile(path); err != nil {
			// The cause is kept as text, or it could pass for that of a file on HDFS.
			return nil, fmt.Errorf("cannot read the Hadoop configuration: %s", err.Error())
		}
	}
	return c, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
