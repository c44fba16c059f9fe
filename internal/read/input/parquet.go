package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"unskew/internal/job"
	"unskew/internal/memory/spill"
	"unskew/internal/read/columnar"
	"unskew/internal/read/layout"
	"unskew/internal/storage/files"
)

// parquetReaders is nil in a program that has not registered the format. Only
// through it is the code for row groups reached, so that such a program does not link that.
var parquetReaders *columnarReaders

type columnarReaders struct {
	open      func(r *Reading, file files.File, s *source, whole io.Reader) error
	newReader func(p *parquetPass, split Split, s *source) (reader, error)
}

// RegisterParquet lets this program read Parquet. Call it before any Reading is used.
func RegisterParquet(format columnar.Format) {
	parquetReaders = &columnarReaders{
		open: func(r *Reading, file files.File, s *source, whole io.Reader) error {
			return r.readFooter(format, file, s, whole)
		},
		newReader: (*parquetPass).open,
	}
}

// The starts of a file: its magic number, and the first byte of a page's header or of the footer.
const (
	parquetMagic = "PAR1"
	parquetStart = parquetMagic + "\x15"
)

// expectsParquet reports whether the flags, or else a file's name, say that it is Parquet.
func (r *Reading) expectsParquet(name string) bool {
	return r.Spec != nil && (r.Spec.Format == job.Parquet || r.Spec.Format == "" && layout.IsNamedParquet(name))
}

func (r *Reading) isParquet(head layout.Head) bool {
	if head.Midway {
		return false
	}
	return bytes.HasPrefix(head.Data, []byte(parquetStart)) && !isKeyed(head) ||
		bytes.HasPrefix(head.Data, []byte(parquetMagic)) && r.expectsParquet(head.Name)
}

// isDamagedParquet reports whether a file that is no Parquet has its magic number, and is no text either.
func isDamagedParquet(head layout.Head) bool {
	return !head.Midway && bytes.HasPrefix(head.Data, []byte(parquetMagic)) && bytes.IndexByte(head.Data, 0) >= 0 && !isKeyed(head)
}

// smallTable is the size up to which reading a whole file is quicker than opening it for each column.
const smallTable = 64 << 10

// startsAsParquet looks at the first bytes of a remote file on their own. A DataNode that
// is asked for a whole file sends megabytes ahead, which for Parquet would be wasted.
func startsAsParquet(file files.File) (bool, error) {
	format, _ := layout.Suffixes(file.Path)
	if files.IsLocal(file.Path) || file.Foreign || file.Size <= smallTable || format != "" {
		return false, nil
	}
	stream, err := file.OpenRange(0, int64(len(parquetStart)))
	if err != nil {
		return false, err
	}
	defer stream.Close()
	start, err := io.ReadAll(stream)
	return string(start) == parquetStart, err
}

// openParquet completes s for a Parquet file. Whole is nil if the file can be read where it is, and else has its bytes.
func (r *Reading) openParquet(file files.File, s *source, whole io.Reader) error {
	name := r.name(Split{File: file})
	switch {
	case r.Spec == nil:
		return fmt.Errorf("%s: %w", name, ErrNoLines)
	case parquetReaders == nil || r.Origin.File != "" && file.Path == files.Stdin:
		return errInStage(name)
	case file.Foreign:
		return fmt.Errorf("%s: Parquet cannot be read from storage that only Hadoop can open; %s", name, files.ForeignCure)
	case r.Spec.Format != "" && r.Spec.Format != job.Parquet:
		return fmt.Errorf("%s: this is a Parquet file; drop --format %s", name, r.Spec.Format)
	}
	return parquetReaders.open(r, file, s, whole)
}

func errInStage(name string) error {
	return fmt.Errorf("%s: this is a Parquet file, which a stage cannot read; use unskew run, on any engine", name)
}

// ErrNoLines reports a Parquet file where lines are needed.
var ErrNoLines = errors.New("this is a Parquet file, which has columns and no lines; read it with unskew run --key, or with unskew join")

func errNotParquet(name string) error {
	return fmt.Errorf("%s: this is not a Parquet file, since it does not start with %s; copy it again, or name its true format with --format", name, parquetMagic)
}

func (r *Reading) readFooter(format columnar.Format, file files.File, s *source, whole io.Reader) (err error) {
	stored := columnar.Stored{Name: r.name(Split{File: file}), Size: file.Size, Open: file.OpenRange}
	if whole != nil {
		if err := keep(&stored, s, whole); err != nil {
			return err
		}
	}
	if s.table, err = format(stored, r.Spec.Source); err != nil {
		return err
	}
	for _, group := range s.table.RowGroups() {
		s.Rows += int64(group.Rows)
	}
	if s.Layout, err = layout.OfParquet(r.Spec, s.table.Names(), file.Partition); err != nil {
		return fmt.Errorf("%s: %w", stored.Name, err)
	}
	for _, column := range s.Layout.Columns {
		if column != layout.Absent && err == nil {
			err = s.table.Check(column)
		}
	}
	return err
}

// keep makes stored a copy of a stream, since the footer comes last.
func keep(stored *columnar.Stored, s *source, whole io.Reader) (err error) {
	var copied io.ReaderAt
	if stored.Size >= 0 && s.Codec == "" { // a small table
		content := make([]byte, stored.Size)
		_, err = io.ReadFull(whole, content)
		copied = bytes.NewReader(content)
	} else {
		file, err := spill.Create()
		if err != nil {
			return err
		}
		copied, s.closers = file, append(s.closers, file)
		if stored.Size, err = io.Copy(file, whole); err != nil {
			return err
		}
	}
	stored.Open = func(offset, size int64) (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(copied, offset, size)), nil
	}
	return err
}

// cutRowGroups returns splits of whole row groups.
func cutRowGroups(file files.File, groups []columnar.RowGroup, size int64) []Split {
	whole := Split{File: file, End: file.Size, Layout: &layout.Layout{Format: job.Parquet}} // a task reads the footer itself
	splits := []Split{whole}
	for i, group := range groups {
		last := &splits[len(splits)-1]
		if i > 0 && group.Offset-last.Start+(endOf(groups, i, file.Size)-group.Offset)/2 > size && group.Offset > last.Start {
			last.End, whole.Start = group.Offset, group.Offset
			splits = append(splits, whole)
		}
	}
	return splits
}

// endOf returns where the bytes of a row group end.
func endOf(groups []columnar.RowGroup, group int, size int64) int64 {
	if group+1 < len(groups) {
		return groups[group+1].Offset
	}
	return max(size, groups[group].Offset)
}

// CheckColumns fails if a field that some Parquet file lacks is in no other file either.
func (r *Reading) CheckColumns(inputs []files.File, descriptions []Description) error {
	search := &columnSearch{Reading: r, inputs: inputs}
	for i, described := range descriptions {
		if err := search.check(r.name(Split{File: inputs[i]}), described.Layout); err != nil {
			return err
		}
	}
	return nil
}

// A columnSearch tells a column that a table has gained from one that is misspelt.
type columnSearch struct {
	*Reading
	inputs []files.File
	found  []job.Field
}

func (c *columnSearch) check(name string, l *layout.Layout) error {
	for _, field := range l.Lacks(c.Spec) {
		if c.FieldsFound || slices.Contains(c.found, field) {
			continue
		}
		if !c.isIn(c.inputs, field) && !c.isInRuledOut(field) {
			return fmt.Errorf("%s: %w", name, l.NoColumn(field))
		}
		c.found = append(c.found, field)
	}
	return nil
}

// isIn looks from the last file back, since new columns are in new partitions. A file
// that cannot be read fails the job in its own turn.
func (c *columnSearch) isIn(inputs []files.File, field job.Field) bool {
	asking := &Reading{Spec: new(*c.Spec)}
	asking.Spec.Columns, asking.Spec.Where = []job.Use{{Field: field, AsText: true}}, nil
	for i, file := range slices.Backward(inputs) {
		if file.Size < 0 || i > 0 && inputs[i-1] == file {
			continue
		}
		s, err := asking.openStream(Split{File: file})
		if err != nil {
			continue
		}
		s.close()
		if (s.Layout.Names != nil || len(s.Layout.Given(asking.Spec)) > 0) && s.Layout.Lacks(asking.Spec) == nil {
			return true
		}
	}
	return false
}

// isInRuledOut looks in the partitions that the job's filters have kept out of its listing.
func (c *columnSearch) isInRuledOut(field job.Field) bool {
	if len(c.Spec.Where) == 0 {
		return false
	}
	all, _ := files.List(c.Spec.Inputs) // what cannot be listed shows no column
	return c.isIn(slices.DeleteFunc(all, func(file files.File) bool { return !RulesOut(c.Spec, file.Partition) }), field)
}
