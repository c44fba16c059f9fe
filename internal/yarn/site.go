package yarn

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// siteSettings reads core-site.xml, hdfs-site.xml and the named files. It follows no XInclude.
func siteSettings(names ...string) (settings map[string]string, dir string, err error) {
	dir = "/etc/hadoop/conf"
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		if _, err := os.Stat(filepath.Join(home, "etc/hadoop/core-site.xml")); err == nil {
			dir = filepath.Join(home, "etc/hadoop")
		}
	}
	dir, settings = cmp.Or(os.Getenv("HADOOP_CONF_DIR"), dir), map[string]string{}
	for _, name := range append([]string{"core-site.xml", "hdfs-site.xml"}, names...) {
		var site struct {
			Properties []struct {
				Name  string `xml:"name"`
				Value string `xml:"value"`
			} `xml:"property"`
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = xml.Unmarshal(text, &site)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, dir, fmt.Errorf("cannot read %s in %s: %w", name, dir, err)
		}
		for _, p := range site.Properties {
			settings[strings.TrimSpace(p.Name)] = strings.TrimSpace(p.Value)
		}
	}
	for name, value := range settings {
		settings[name] = os.Expand(value, func(other string) string { return settings[other] })
	}
	return settings, dir, nil
}

func siteUser() (string, error) {
	if name := os.Getenv("HADOOP_USER_NAME"); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot tell the user's name (%w); set HADOOP_USER_NAME", err)
	}
	return current.Username, nil
}
