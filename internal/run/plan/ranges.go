package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"unskew/internal/read/input"
	"unskew/internal/storage/files"
)

// pack deals splits, in order, to tasks of about size bytes. There is always one task.
func pack(splits []input.Split, size int64) [][]input.Split {
	const openingCost = 64 << 10 // of a file, in the bytes that could be read meanwhile
	tasks, load := [][]input.Split{{}}, int64(0)
	for _, split := range splits {
		cost := weight(split.File.Path, split.Size())
		if split.Layout == nil {
			cost += openingCost
		}
		if load > 0 && load+cost/2 > size {
			tasks, load = append(tasks, nil), 0
		}
		tasks[len(tasks)-1], load = append(tasks[len(tasks)-1], split), load+cost
	}
	return tasks
}

// encodeRanges writes a line of JSON for each task. Paths are escaped as in a
// URL, since JSON holds only UTF-8.
func encodeRanges(tasks [][]input.Split) (string, error) {
	var text strings.Builder
	for _, splits := range tasks {
		for i := range splits {
			splits[i].File.Path = escapePath(splits[i].File.Path)
		}
		if err := json.NewEncoder(&text).Encode(splits); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// EncodeFiles writes a line for DecodeRanges that names whole files.
func EncodeFiles(list []files.File) (string, error) {
	return encodeRanges([][]input.Split{input.Whole(list)})
}

func escapePath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }

// DecodeRanges reads lines of Plan.Ranges as NLineInputFormat gives them to a
// mapper, each after its offset and a tab.
func DecodeRanges(text []byte) (all []input.Split, err error) {
	for line := range bytes.Lines(text) {
		var splits []input.Split
		err = json.Unmarshal(line[bytes.IndexByte(line, '\t')+1:], &splits)
		for i := 0; i < len(splits) && err == nil; i++ {
			splits[i].File.Path, err = url.PathUnescape(splits[i].File.Path)
		}
		if err != nil {
			return nil, fmt.Errorf("the input is not the ranges that unskew run writes: %w", err)
		}
		all = append(all, splits...)
	}
	return all, nil
}
