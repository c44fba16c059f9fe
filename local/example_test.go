package local_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"unskew/local"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	input, output := filepath.Join(dir, "words.txt"), filepath.Join(dir, "counts")
	if err := os.WriteFile(input, []byte("to be or\nnot to be\n"), 0o600); err != nil {
		log.Fatal(err)
	}

	result, err := local.Run(context.Background(), local.Job{
		Inputs:   []string{input},
		Output:   output,
		Mapper:   `awk '{for (i = 1; i <= NF; i++) print "LongValueSum:" $i "\t1"}'`,
		Reducer:  "aggregate",
		Reducers: 3,
	})
	if err != nil {
		log.Fatal(err)
	}

	for i, records := range result.ReducerRecords {
		part, err := os.ReadFile(filepath.Join(output, fmt.Sprintf("part-%05d", i)))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("reducer %d had a load of %d and wrote %q\n", i, records, part)
	}
	// Output:
	// reducer 0 had a load of 1 and wrote "to\t2\n"
	// reducer 1 had a load of 2 and wrote "not\t1\nor\t1\n"
	// reducer 2 had a load of 1 and wrote "be\t2\n"
}
