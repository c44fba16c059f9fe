package local

import "unskew/local/internal/record"

const reduceInputRecords = "Reduce input records"

func (a *attempt) runReduce() error {
	merged, err := a.space.Merge(a.ctx, a.task.runs)
	if err != nil {
		return err
	}
	var groups, read record.Tally
	reduced := a.apply(&a.reducer, read.Source(a.order.unpack(merged, &groups)))
	if len(a.task.runs) == 0 {
		reduced = func(record.Sink) error { return a.idle(&a.reducer) }
	}
	written, err := a.output.writePart(a.outputDir, a.task.index, reduced)
	a.framework["Reduce input groups"] = groups.N
	a.framework[reduceInputRecords] = read.N
	a.framework["Reduce output records"] = written
	return err
}
