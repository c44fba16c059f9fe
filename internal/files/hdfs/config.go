package hdfs

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"unskew/internal/files"
)

const defaultPort = "8020"

// A config holds Hadoop's properties. The client's own loader will not do: it
// cannot read a task's job.xml, and knows no trimming, ${...} or XInclude.
type config map[string]string

// loadConfig reads the site files, and inside a task the job's settings over
// them. Finding none is no error, since a full address needs none.
func loadConfig() (config, error) {
	conf, _, err := Settings()
	return conf, err
}

// Settings returns the properties that the file system goes by, with those of
// further site files, such as "yarn-site.xml", and the directory they are from.
func Settings(siteFiles ...string) (settings map[string]string, dir string, err error) {
	dir = configDir()
	var names []string
	for _, name := range append([]string{"core-site.xml", "hdfs-site.xml"}, siteFiles...) {
		names = append(names, filepath.Join(dir, name))
	}
	if os.Getenv("mapreduce_task_attempt_id") != "" {
		names = append(names, "job.xml")
	}
	conf, final := config{}, map[string]bool{}
	for _, name := range names {
		if err := conf.read(name, final, 0); err != nil {
			return nil, dir, fmt.Errorf("cannot read the Hadoop configuration: %s", err.Error())
		}
	}
	conf.expand()
	return conf, dir, nil
}

// configDir never looks past HADOOP_CONF_DIR, lest a typing error lead to another cluster.
func configDir() string {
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

// read adds a file's properties, as Hadoop's Configuration does. A missing file adds none.
func (c config) read(name string, final map[string]bool, depth int) error {
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if depth > 16 {
		return fmt.Errorf("%s includes itself", name)
	}
	var file struct {
		Elements []struct {
			Include string `xml:"href,attr"`
			Name    string `xml:"name"`
			Value   string `xml:"value"`
			Final   string `xml:"final"`
		} `xml:",any"`
	}
	if err := xml.Unmarshal(text, &file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, e := range file.Elements {
		if e.Include != "" {
			included := files.Parse(e.Include).Path
			if !filepath.IsAbs(included) {
				included = filepath.Join(filepath.Dir(name), included)
			}
			if err := c.read(included, final, depth+1); err != nil {
				return err
			}
		} else if key := strings.TrimSpace(e.Name); !final[key] {
			c[key], final[key] = strings.TrimSpace(e.Value), strings.TrimSpace(e.Final) == "true"
		}
	}
	return nil
}

// expand replaces ${property}, ${env.NAME} and ${env.NAME:-default}, to Hadoop's depth of 20.
func (c config) expand() {
	variable := regexp.MustCompile(`\$\{[^}$ ]+\}`)
	for key, value := range c {
		for range 20 {
			found := variable.FindString(value)
			if found == "" {
				break
			}
			name := found[2 : len(found)-1]
			replacement := c[name]
			if name, ok := strings.CutPrefix(name, "env."); ok {
				name, fallback, _ := strings.Cut(name, ":-")
				replacement = cmp.Or(os.Getenv(name), fallback)
			}
			if replacement == "" || name == key {
				break
			}
			value = strings.Replace(value, found, replacement, 1)
		}
		c[key] = value
	}
}

// resolve returns the full form of a URI's host, and the NameNodes behind it.
func (c config) resolve(host string) (string, []string, error) {
	if host == "" {
		defaultFS := cmp.Or(c["fs.defaultFS"], c["fs.default.name"])
		uri := files.Parse(defaultFS)
		if uri.Scheme != "hdfs" || uri.Host == "" {
			return "", nil, fmt.Errorf("no NameNode is named, and fs.defaultFS in %s is %s; write hdfs://host:port/path, or point HADOOP_CONF_DIR at the cluster's configuration",
				configDir(), cmp.Or(defaultFS, "not set"))
		}
		host = uri.Host
	}
	addresses := hadoopconf.HadoopConf(c).NamenodesForNameservice(host)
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
	mask, err := strconv.ParseUint(cmp.Or(c["fs.permissions.umask-mode"], "022"), 8, 9)
	if err != nil {
		return 0o077
	}
	return fs.FileMode(mask)
}
