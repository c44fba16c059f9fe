//go:build hadoop

package local_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"unskew/internal/hadoop/hadooptest"
	"unskew/internal/storage/files"
	"unskew/local"
)

// Importing local is all that a program needs to do for these.
func TestPathsOnHDFS(t *testing.T) {
	dir := hadooptest.Dir(t)
	hadooptest.FS(t, "-put", tree{
		"a.txt": "b\t1\na\t2\n", "b.gz": gzipped("c\t3\n"), "_hidden": "no\n",
		"flaky.sh": `cat; [ "${mapreduce_task_attempt_id##*_}" = 1 ]`,
	}.write(t), dir+"/in")
	run := func(args string) error {
		job, err := local.ParseArgs(strings.Fields(strings.ReplaceAll(args, "@", dir)))
		check(t, err)
		_, err = local.Run(t.Context(), job)
		return err
	}

	check(t, run("-files hdfs://@/in/flaky.sh -input hdfs://@/in/*.{txt,gz} -output hdfs://@/1 -mapper cat -reducer flaky.sh"))
	check(t, run("-fs hdfs:/// -input @/1 -output @/2 -mapper cat -reducer NONE"))
	if got, want := hadooptest.FS(t, "-cat", dir+"/2/*"), "a\t2\nb\t1\nc\t3\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	if err := run("-input hdfs://@/1 -output hdfs://@/3 -mapper cat -reducer false"); err == nil {
		t.Error("a failing reducer succeeded")
	}
	if _, err := files.Stat("hdfs://" + dir + "/3"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the output of a failed job: %v", err)
	}
}
