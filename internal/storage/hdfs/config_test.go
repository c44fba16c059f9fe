package hdfs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeSite(t *testing.T, name string, elements ...string) {
	t.Helper()
	text := `<?xml version="1.0"?><configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + strings.Join(elements, "\n") + "</configuration>"
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(text), 0o666))
}

func element(name, value string) string {
	return fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", name, value)
}

// isolate hides the machine's Hadoop settings.
func isolate(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("HADOOP_CONF_DIR", "conf")
	for _, name := range []string{"HADOOP_USER_NAME", "HADOOP_TOKEN_FILE_LOCATION", "mapreduce_task_attempt_id"} {
		t.Setenv(name, "")
	}
}

func resolved(t *testing.T, host string) string {
	t.Helper()
	conf, err := loadConfig()
	must(t, err)
	host, addresses, err := conf.resolve(host)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(host, " ", addresses)
}

var nameService = []string{
	element("dfs.nameservices", "east, west"),
	element("dfs.ha.namenodes.west", "a, b"),
	element("dfs.namenode.rpc-address.west.a", "one:9000"),
	element("dfs.namenode.rpc-address.west.b", "\n  two\n"),
}

func TestResolve(t *testing.T) {
	isolate(t)
	t.Setenv("SIDE", "west")
	writeSite(t, "conf/core-site.xml",
		"<property><name> fs.defaultFS </name><value>hdfs://${side}</value><final>true</final></property>",
		element("side", "${env.SIDE:-east}"), element("loop", "${loop}"))
	writeSite(t, "conf/hdfs-site.xml", element("fs.defaultFS", "hdfs://other"), `<xi:include href="more/ha.xml"/>`)
	writeSite(t, "conf/more/ha.xml", nameService...)
	for host, want := range map[string]string{
		"":        "west [one:9000 two:8020]",
		"west":    "west [one:9000 two:8020]",
		"nn":      "nn:8020 [nn:8020]",
		"nn:9000": "nn:9000 [nn:9000]",
		"[::1]":   "[::1]:8020 [[::1]:8020]",
	} {
		if got := resolved(t, host); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
}

func TestDefaultMustBeHDFS(t *testing.T) {
	isolate(t)
	t.Setenv("HADOOP_HOME", "home")
	writeSite(t, "home/etc/hadoop/core-site.xml", element("fs.defaultFS", "viewfs://federation"))
	if got := resolved(t, ""); !strings.Contains(got, "fs.defaultFS in conf is not set") {
		t.Errorf("with a mistyped HADOOP_CONF_DIR: %s", got)
	}
	t.Setenv("HADOOP_CONF_DIR", "")
	if got := resolved(t, ""); !strings.Contains(got, "is viewfs://federation") {
		t.Errorf("with HADOOP_HOME: %s", got)
	}
}

func TestTaskTakesItsJobsSettings(t *testing.T) {
	isolate(t)
	writeSite(t, "job.xml", append(nameService, element("mapreduce.job.user.name", "owner"))...)
	if got := resolved(t, "west"); got != "west:8020 [west:8020]" {
		t.Errorf("outside a task: %s", got)
	}
	t.Setenv("mapreduce_task_attempt_id", "attempt_1_0001_m_000000_0")
	if got := resolved(t, "west"); got != "west [one:9000 two:8020]" {
		t.Errorf("inside a task: %s", got)
	}
	conf, err := loadConfig()
	must(t, err)
	if name, err := UserName(conf.Config); name != "owner" {
		t.Errorf("the user is %q, %v", name, err)
	}
}

func TestBrokenConfigurationIsNamed(t *testing.T) {
	isolate(t)
	for _, broken := range []string{"<property>", `<xi:include href="core-site.xml"/>`} {
		writeSite(t, "conf/core-site.xml", broken)
		if _, err := loadConfig(); err == nil || !strings.Contains(err.Error(), "conf/core-site.xml") {
			t.Errorf("%s: got %v", broken, err)
		}
	}
}
