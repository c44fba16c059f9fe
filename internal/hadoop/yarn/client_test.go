package yarn

import (
	"debug/elf"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/conf"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

// closedPort returns an address on loopback where nothing listens.
func closedPort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestFind(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HADOOP_HOME", "HADOOP_MAPRED_HOME", "HADOOP_CONF_DIR", "HADOOP_STREAMING_JAR", "PATH"} {
		t.Setenv(name, "")
	}
	_, err = Find()
	wantError(t, err, "cannot find the hadoop command", "HADOOP_HOME")

	t.Setenv("HADOOP_HOME", home)
	write(t, home+"/bin/hadoop", "#!/bin/sh\n")
	write(t, home+"/etc/hadoop/core-site.xml", "<configuration/>")
	write(t, home+"/share/hadoop/tools/lib/hadoop-streaming-3.2.4-sources.jar", "")
	_, err = findJar(home+"/bin/hadoop", nil)
	wantError(t, err, "set HADOOP_STREAMING_JAR")

	write(t, home+"/vendor/hadoop-streaming.jar", "")
	if jar, _ := findJar(home+"/bin/hadoop", []string{home + "/vendor"}); jar != home+"/vendor/hadoop-streaming.jar" {
		t.Errorf("got %q, want the vendor's jar", jar)
	}

	jar := home + "/share/hadoop/tools/lib/hadoop-streaming-3.2.4.jar"
	write(t, jar, "")
	_, err = Find()
	wantError(t, err, home+"/etc/hadoop/mapred-site.xml", "on this machine alone")

	write(t, home+"/etc/hadoop/mapred-site.xml",
		"<configuration><property><name>mapreduce.framework.name</name><value> yarn </value></property></configuration>")
	if c, err := Find(); err != nil || c.Jar != jar || c.Hadoop != home+"/bin/hadoop" {
		t.Errorf("got %+v, %v", c, err)
	}

	t.Setenv("HADOOP_STREAMING_JAR", home+"/mistyped.jar")
	_, err = Find()
	wantError(t, err, "mistyped.jar, which is not a file")
}

func TestCommandYieldsToTheSite(t *testing.T) {
	c := Client{Hadoop: "hadoop", Jar: "s.jar", Config: conf.New(map[string]string{"mapreduce.client.progressmonitor.pollinterval": "5000"})}
	got := strings.Join(c.Command([]string{"-D", "a=b", "-input", "in"}), " ")
	if !strings.HasPrefix(got, "hadoop jar s.jar -D ") || !strings.HasSuffix(got, " -D a=b -input in") || strings.Contains(got, "pollinterval") {
		t.Error(got)
	}
}

func TestAddressesOfTwinDaemons(t *testing.T) {
	c := Client{Config: conf.New(map[string]string{
		"yarn.resourcemanager.ha.enabled":       "true",
		"yarn.resourcemanager.ha.rm-ids":        "a, b",
		"yarn.resourcemanager.hostname.a":       "one",
		"yarn.resourcemanager.hostname.b":       "two",
		"yarn.resourcemanager.webapp.address.b": "two:80",
		"fs.defaultFS":                          "hdfs://ns/",
		"dfs.ha.namenodes.ns":                   "x,y",
		"dfs.namenode.http-address.ns.x":        "three:1",
		"dfs.namenode.http-address.ns.y":        "four:2",
	})}
	got := append(c.resourceManagers("webapp.address", "8088"), c.nameNodePages("http")...)
	if want := []string{"one:8088", "two:80", "three:1", "four:2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnreachableCluster(t *testing.T) {
	nowhere := closedPort(t)
	c := Client{user: "etl", Config: conf.New(map[string]string{
		"yarn.resourcemanager.address":        nowhere,
		"yarn.resourcemanager.webapp.address": nowhere,
		"fs.defaultFS":                        "hdfs://" + nowhere,
		"dfs.namenode.http-address":           nowhere,
	})}
	got := c.Cluster(t.Context())
	if got.Nodes != 0 || got.DataNodes != 0 || got.Slots != guessedSlots || got.Home != "hdfs://"+nowhere+"/user/etl" {
		t.Errorf("got %+v", got)
	}
	_, err := c.Run(t.Context(), nil, nil)
	wantError(t, err, "cannot reach YARN's ResourceManager", nowhere)
}

func TestSlots(t *testing.T) {
	for _, c := range []struct {
		nodes           []node
		minimumMB, want int
	}{
		{[]node{{1536, 2560, 1, 7}}, 128, 2},
		{[]node{{0, 8192, 0, 8}}, 1024, 6},                   // the master is granted 2048
		{[]node{{0, 2048, 0, 8}, {0, 65536, 6, -2}}, 128, 6}, // the large node has four cores
		{[]node{{0, 1024, 0, 1}}, 1024, 1},
	} {
		if got := (Cluster{nodes: c.nodes, minimumMB: c.minimumMB}).slotsFor(1536, 1024); got != c.want {
			t.Errorf("%v: got %d slots, want %d", c.nodes, got, c.want)
		}
	}
}

func TestCheckLinux(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/main.go", "package main\nfunc main() {}\n")
	cmd := exec.Command("go", "build", "-o", "static", "main.go")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := CheckLinux(dir + "/static"); err != nil {
		t.Error(err)
	}

	binary, err := os.ReadFile(dir + "/static")
	if err != nil {
		t.Fatal(err)
	}
	binary[64] = byte(elf.PT_INTERP) // the type of the first program header
	write(t, dir+"/dynamic", string(binary))
	wantError(t, CheckLinux(dir+"/dynamic"), "needs shared libraries", "CGO_ENABLED=0")
	write(t, dir+"/mach-o", "\xcf\xfa\xed\xfe\x0c\x00\x00\x01"+strings.Repeat("\x00", 100))
	wantError(t, CheckLinux(dir+"/mach-o"), "mach-o is not a Linux executable", "GOOS=linux")
	wantError(t, CheckLinux(dir+"/missing"), "no such file")
}
