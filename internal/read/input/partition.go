package input

import (
	"slices"

	"unskew/internal/job"
	"unskew/internal/read/filter"
	"unskew/internal/read/layout"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
	"unskew/internal/storage/hive"
)

// RulesOut reports whether a Spec's filters drop every record in some directories.
func RulesOut(spec *record.Spec, partition hive.Partition) bool {
	columns := partition.Columns()
	return slices.ContainsFunc(spec.Where, func(f job.Filter) bool {
		stored, _ := f.Field.Derivation(func(field job.Field) bool { return layout.InPartition(columns, field) != nil })
		var values [][]byte
		for _, place := range layout.InPartition(columns, stored) {
			values = append(values, columns[place].Value)
		}
		return values != nil && filter.Only(values...).RuleOut(f, stored, spec.Source)
	})
}

// partitionOf returns the directories of a file, or of the one that Hadoop is feeding to standard input.
func (r *Reading) partitionOf(file files.File) hive.Partition {
	if file.Path == files.Stdin {
		return hive.Of(r.Origin.File)
	}
	return file.Partition
}

// List returns the files of a Spec's inputs, without the partitions that its filters rule out.
func List(spec *record.Spec) (*files.Listing, error) {
	return files.NewListingWithout(spec.Inputs, rulingOut(spec))
}

// Prune returns the files that are in no partition that a Spec's filters rule out.
func Prune(spec *record.Spec, list []files.File) []files.File {
	rulesOut := rulingOut(spec)
	return slices.DeleteFunc(slices.Clone(list), func(file files.File) bool { return rulesOut(file.Partition) })
}

// rulingOut returns RulesOut for a Spec. It tests each partition once.
func rulingOut(spec *record.Spec) func(hive.Partition) bool {
	known := map[hive.Partition]bool{"": false}
	return func(partition hive.Partition) bool {
		if _, tested := known[partition]; !tested {
			known[partition] = RulesOut(spec, partition)
		}
		return known[partition]
	}
}
