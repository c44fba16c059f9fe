package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestPackagesLinkOnlyWhatTheyNeed(t *testing.T) {
	t.Parallel()
	const cluster = `hdfs|gokrb5|parquet`
	for name, unwanted := range map[string]string{
		"unskew/internal/job":         cluster + `|urfave|unskew/internal/(cli|run|read/input|storage)`,
		"unskew/internal/run/plan":    cluster + `|urfave|internal/cli`,
		"unskew/internal/salt/sample": cluster + `|urfave|unskew/internal/(cli|run)|unskew/local`,
		"unskew/cmd/saltmapper":       cluster,
		"unskew/cmd/sumreducer":       cluster,
		"unskew/cmd/desaltmapper":     cluster,
	} {
		linked := shell(t, `go list -deps "$1"`, name)
		if found := regexp.MustCompile(`.*(` + unwanted + `).*`).FindString(linked); found != "" || !strings.Contains(linked, name) {
			t.Errorf("%s links %q", name, found)
		}
	}
}
