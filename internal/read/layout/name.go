package layout

import (
	"path"
	"strings"

	"unskew/internal/job"
	"unskew/internal/storage/codec"
)

var formatsByExtension = map[string]job.Format{
	".csv": job.CSV, ".tsv": job.TSV, ".tab": job.TSV, ".jsonl": job.JSONL, ".ndjson": job.JSONL, ".json": job.JSONL,
}

// Suffixes returns the parts of a file's name that tell its format and its
// codec, in lower case. Either may be empty. What log rotation adds does not
// hide them: sales.csv.1.gz and sales.csv.gz-20260102 both give .csv and .gz.
func Suffixes(name string) (format, compression string) {
	name = withoutRotation(strings.ToLower(path.Base(name)))
	compression = codec.Suffix(name)
	name = withoutRotation(strings.TrimSuffix(name, compression))
	if formatsByExtension[path.Ext(name)] != "" {
		format = path.Ext(name)
	}
	return format, compression
}

// withoutRotation takes a number or a date, such as .1 or -2026-01-02, off the
// end of a name.
func withoutRotation(name string) string {
	stem := strings.TrimRight(name, "0123456789.-_")
	if mark := strings.IndexAny(name[len(stem):], ".-_"); mark >= 0 {
		return name[:len(stem)+mark] // the digits before it belong to the name, as in .bz2
	}
	return name
}
