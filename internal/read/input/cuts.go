package input

import (
	"context"
	"slices"

	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/storage/files"
)

// evenCuts returns the offsets that part some bytes into splits of a size. The last may be a tenth larger, as in Hadoop.
func evenCuts(start, end, size int64) (cuts []int64) {
	for cut := start + size; cut+size/10 < end; cut += size {
		cuts = append(cuts, cut)
	}
	return cuts
}

// scanRowEnds reads all of a CSV file, and returns ends of its rows that are about size apart.
// A line that cannot be read stays in the last split, which reports it.
func scanRowEnds(ctx context.Context, file *source, fileSize, size int64) (cuts []int64) {
	last := file.Layout.Body
	_ = lines.Each(file.stream, file.Layout.Lines(), func(block *lines.Block) error {
		for _, line := range block.Lines {
			if end := file.Layout.Body + block.Offset + int64(line.End); end >= last+size && end+1 < fileSize {
				cuts, last = append(cuts, end), end
			}
		}
		return ctx.Err()
	})
	return cuts
}

// PeekRowEnds returns, in order, the end of a row of CSV soon after each offset, where it can tell one.
func PeekRowEnds(ctx context.Context, file files.File, layout *layout.Layout, offsets []int64) ([]int64, error) {
	ends := make([]int64, len(offsets))
	err := forEach(ctx, len(offsets), func(i int) error {
		stream, err := file.OpenRange(offsets[i], lines.LongestPeek)
		if err != nil {
			return err
		}
		defer stream.Close()
		at, err := lines.PeekRowEnd(stream, layout.Lines().Dialect)
		if end := offsets[i] + int64(at); at >= 0 && end+1 < file.Size {
			ends[i] = end
		}
		return err
	})
	slices.Sort(ends)
	return slices.DeleteFunc(slices.Compact(ends), func(end int64) bool { return end <= layout.Body }), err
}
