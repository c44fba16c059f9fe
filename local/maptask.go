package local

import (
	"unskew/internal/memory/sorter"
	"unskew/local/internal/record"
)

// A partitionRun is sorted output of a map task for one reducer.
type partitionRun struct {
	partition int
	run       sorter.Run
}

func (a *attempt) runMap() (err error) {
	var read record.Tally
	var written int64
	mapped := a.apply(&a.mapper, read.Source(a.input.records(a.ctx, *a.task.split)))
	if a.isMapOnly() {
		written, err = a.output.writePart(a.outputDir, a.task.index, mapped)
	} else {
		written, err = a.collect(mapped)
	}
	a.framework["Map input records"] = read.N
	a.framework["Map output records"] = written
	return err
}

// collect sorts the mapper's output into runs, and combines where MapTask does:
// at each spill, and once more if there were many.
func (a *attempt) collect(mapped record.Source) (count int64, err error) {
	defer a.space.Reset()
	var partition, spills int
	spill := func() error {
		if a.space.Len() == 0 {
			return nil
		}
		spills++
		return a.space.Drain(a.combine)
	}
	add := a.order.pack(func(key, value []byte) error {
		if a.space.Add(partition, key, value) {
			return nil
		}
		if err := spill(); err != nil || a.space.Add(partition, key, value) {
			return err
		}
		spills++ // A record larger than the buffer is a run of its own.
		return a.keep(partition, func(out record.Sink) error { return out(key, value) })
	})
	err = mapped(func(key, value []byte) error {
		count++
		partition = a.order.partition(key)
		return add(key, value)
	})
	if err == nil {
		err = spill()
	}
	if err == nil && a.combiner != nil && spills >= max(a.minSpills, 2) {
		err = a.recombine()
	}
	return count, err
}

// combine keeps what the combiner makes of sorted records. As on Hadoop, its
// output is neither sorted nor partitioned again.
func (a *attempt) combine(partition int, sorted record.Source) error {
	if a.combiner == nil {
		return a.keep(partition, sorted)
	}
	var groups, read, written record.Tally
	combined := a.apply(a.combiner, read.Source(a.order.unpack(sorted, &groups)))
	err := a.keep(partition, func(out record.Sink) error { return combined(written.Sink(a.order.pack(out))) })
	a.framework["Combine input records"] += read.N
	a.framework["Combine output records"] += written.N
	return err
}

func (a *attempt) keep(partition int, records record.Source) error {
	run, err := a.space.Write(a.ctx, records)
	if !run.IsEmpty() {
		a.runs = append(a.runs, partitionRun{partition, run})
	}
	return err
}

// recombine merges each partition's runs through the combiner.
func (a *attempt) recombine() error {
	partitions := byPartition(a.order.reducers, a.runs)
	a.runs = nil
	for partition, runs := range partitions {
		merged, err := a.space.Merge(a.ctx, runs)
		switch {
		case err != nil:
		case len(runs) == 0:
			err = a.idle(a.combiner)
		default:
			err = a.combine(partition, merged)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func byPartition(reducers int, outputs ...[]partitionRun) [][]sorter.Run {
	partitions := make([][]sorter.Run, reducers)
	for _, output := range outputs {
		for _, r := range output {
			partitions[r.partition] = append(partitions[r.partition], r.run)
		}
	}
	return partitions
}
