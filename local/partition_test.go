package local_test

import (
	"fmt"
	"strings"
	"testing"

	"unskew/local"
)

// The partitions that Hadoop's own classes give, for 10 and for 7 reducers.
var hashVectors = map[string]struct{ hash, firstField [2]int }{
	"":                {[2]int{1, 1}, [2]int{0, 0}},
	"a":               {[2]int{8, 2}, [2]int{7, 6}},
	"the":             {[2]int{2, 0}, [2]int{1, 1}},
	"hello":           {[2]int{3, 5}, [2]int{2, 0}},
	"Aa":              {[2]int{3, 0}, [2]int{2, 5}},
	"BB":              {[2]int{3, 0}, [2]int{2, 5}},
	"hadoop":          {[2]int{8, 4}, [2]int{7, 3}},
	"the#0":           {[2]int{5, 6}, [2]int{4, 1}},
	"the#1":           {[2]int{6, 0}, [2]int{5, 2}},
	"the#10":          {[2]int{8, 2}, [2]int{5, 3}},
	"a\tb":            {[2]int{5, 3}, [2]int{7, 6}},
	"user_1234567890": {[2]int{0, 1}, [2]int{7, 0}},
	"é":               {[2]int{1, 0}, [2]int{0, 5}},
	"café":            {[2]int{1, 0}, [2]int{0, 2}},
	"日本語":             {[2]int{5, 0}, [2]int{0, 6}},
	"😀":               {[2]int{6, 2}, [2]int{3, 0}},
	"\xff":            {[2]int{0, 2}, [2]int{9, 0}},
	"\x00":            {[2]int{1, 3}, [2]int{0, 0}},
}

func TestHashVectors(t *testing.T) {
	var keys string
	for key := range hashVectors {
		keys += key + "\n"
	}
	for i, reducers := range []int{10, 7} {
		for _, partitioner := range []string{"HashPartitioner", "KeyFieldBasedPartitioner"} {
			parts, _ := mustRun(t, keys, local.Job{
				Mapper: "cat", Reducers: reducers, Partitioner: lib + partitioner,
				Properties: map[string]string{"stream.map.output": "keyonlytext", "mapreduce.partition.keypartitioner.options": "-k1,1"},
			})
			for key, vector := range hashVectors {
				want := vector.hash[i]
				if partitioner != "HashPartitioner" {
					want = vector.firstField[i]
				}
				if !strings.Contains("\n"+parts[fmt.Sprintf("part-%05d", want)], "\n"+key+"\n") {
					t.Errorf("%s: %q is not in part %d of %d", partitioner, key, want, reducers)
				}
			}
		}
	}
}

// A published run of the textbook's salted job on Hadoop 3.2.0.
func TestPublishedRun(t *testing.T) {
	keys := strings.ReplaceAll("1 2 3 4 6 7 8 9 10 5_0 5_1 5_2 5_3 5_4 5_5 5_6 5_7 5_8", " ", "\n")
	parts, _ := mustRun(t, keys, local.Job{Mapper: "cat", Reducers: 10})
	for i, want := range []string{"1 5_3", "2 5_4", "3 5_5", "4 5_6", "5_7", "5_8 6", "7", "5_0 8", "10 5_1 9", "5_2"} {
		if got := strings.Join(strings.Fields(parts[fmt.Sprintf("part-%05d", i)]), " "); got != want {
			t.Errorf("part %d: got %s, want %s", i, got, want)
		}
	}
}
