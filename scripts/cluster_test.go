//go:build hadoop

// Package scripts_test checks the scripts of the test cluster. Every test with
// the tag "hadoop" shows that it starts where there is only loopback.
package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheClusterDoesNotStartBesideANetwork(t *testing.T) {
	const addInterface = "ip link set lo up && ip link add near type veth peer name far"
	for name, setUp := range map[string]string{
		"with an address": addInterface + " && ip address add 192.0.2.1/24 dev near && ip link set near up",
		"still down":      addInterface,
	} {
		t.Run(name, func(t *testing.T) {
			state := filepath.Join(t.TempDir(), "cluster")
			cmd := exec.Command("unshare", "--net", "--map-root-user", "sh", "-c", setUp+" && ./cluster.sh up && ./cluster.sh down")
			cmd.Env = append(os.Environ(), "UNSKEW_CLUSTER_DIR="+state, "UNSKEW_CLUSTER_OPEN=")
			out, err := cmd.CombinedOutput()
			if err == nil || !strings.Contains(string(out), "with-cluster.sh") || !strings.Contains(string(out), "Docker") {
				t.Errorf("want a refusal that names the other ways, got %v:\n%s", err, out)
			}
			if _, err := os.Stat(state); err == nil {
				t.Errorf("the refusal left %s", state)
			}
		})
	}
}
