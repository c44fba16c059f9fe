package local

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

// A split is the input of one map task.
type split struct {
	file          files.File
	start, length int64
}

func (s split) String() string { return fmt.Sprintf("%s:%d+%d", s.file.Path, s.start, s.length) }

// isCompressed follows Hadoop 3.2, which knows suffixes in lower case only.
func isCompressed(file files.File) bool {
	suffix := codec.Suffix(file.Path)
	return suffix != "" && suffix == strings.ToLower(suffix)
}

// splits returns the inputs of the map tasks, which are numbered from the largest.
func (in *input) splits(ctx context.Context, listed []files.File) ([]split, error) {
	var total int64
	for _, file := range listed {
		total += file.Size
	}
	var splits []split
	for _, file := range listed {
		if in.linesPerMap == 0 {
			splits = append(splits, in.splitBySize(file, total/max(in.maps, 1))...)
			continue
		}
		more, err := in.splitByLines(ctx, file)
		if err != nil {
			return nil, err
		}
		splits = append(splits, more...)
	}
	slices.SortStableFunc(splits, func(a, b split) int { return cmp.Compare(b.length, a.length) })
	return splits, nil
}

// splitBySize is FileInputFormat.getSplits for one file.
func (in *input) splitBySize(file files.File, goal int64) []split {
	const slop = 1.1
	if in.localBlockSize > 0 && files.IsLocal(file.Path) {
		file.BlockSize = in.localBlockSize
	}
	size := max(in.minSplitSize, 1, min(goal, file.BlockSize))
	var splits []split
	var start int64
	for ; !isCompressed(file) && float64(file.Size-start)/float64(size) > slop; start += size {
		splits = append(splits, split{file, start, size})
	}
	return append(splits, split{file, start, file.Size - start})
}

// splitByLines is NLineInputFormat.getSplitsForFile. Splits meet on the last
// byte of a line, since a reader drops all up to its first line end.
func (in *input) splitByLines(ctx context.Context, file files.File) ([]split, error) {
	if isCompressed(file) {
		return nil, fmt.Errorf("%s: NLineInputFormat cannot split a compressed file; decompress it", file.Path)
	}
	stored, err := file.Open(0)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	var splits []split
	var start, count int64
	cutAt := func(end int64) {
		splits = append(splits, split{file, start, end - 1 - start})
		start, count = end-1, 0
	}
	err = readLines(&meteredReader{ctx: ctx, source: stored}, 0, file.Size, func(_ []byte, _, end int64) error {
		count++
		if count == in.linesPerMap {
			cutAt(end)
		}
		return nil
	})
	if count > 0 {
		cutAt(file.Size)
	}
	return splits, err
}

// list is FileInputFormat.listStatus.
func (in *input) list() ([]files.File, error) {
	var listed []files.File
	for _, pattern := range in.patterns {
		matches, err := files.Glob(pattern)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("input %s: %w", pattern, fs.ErrNotExist)
		}
		matches = slices.DeleteFunc(matches, isHidden)
		if len(matches) == 0 {
			return nil, fmt.Errorf("input %s: Hadoop does not see names that start with _ or a dot; rename it", pattern)
		}
		if listed, err = in.appendFiles(listed, matches, true); err != nil {
			return nil, err
		}
	}
	return listed, nil
}

func isHidden(entry files.Entry) bool {
	return entry.Hidden() && entry.Name() != "." && entry.Name() != ".."
}

func (in *input) appendFiles(listed []files.File, entries []files.Entry, descend bool) ([]files.File, error) {
	for _, entry := range entries {
		switch {
		case !entry.IsDir && entry.Size < 0:
			return nil, fmt.Errorf("input %s is a pipe, a device or a broken link; save the data in a file", entry.Path)
		case !entry.IsDir:
			file, err := entry.WithFlushed()
			if err != nil {
				return nil, err
			}
			listed = append(listed, file)
		case descend:
			children, err := files.ReadDir(entry.Path)
			if err == nil {
				listed, err = in.appendFiles(listed, slices.DeleteFunc(children, isHidden), in.recursive)
			}
			if err != nil {
				return nil, err
			}
		case !in.ignoreSubdirs:
			return nil, fmt.Errorf("not a file: %s; to read sub-directories, set %s=true", entry.Path, recursiveProperty)
		}
	}
	return listed, nil
}

// splitPaths cuts a list at the commas that are outside braces.
func splitPaths(list string) []string {
	var paths []string
	start, depth := 0, 0
	for i, c := range list {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && depth <= 0:
			paths, start = append(paths, list[start:i]), i+1
		}
	}
	return append(paths, list[start:])
}
