package local

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"unskew/internal/storage/files"
	"unskew/local/internal/record"
)

// output holds the settings of the output format.
type output struct {
	dir         string
	format      lineFormat
	suffix      string // of the codec, if any
	lazy        bool   // write no empty parts
	markSuccess bool
}

const (
	gzipCodec    = "org.apache.hadoop.io.compress.GzipCodec"
	deflateCodec = "org.apache.hadoop.io.compress.DefaultCodec"
	zstdCodec    = "org.apache.hadoop.io.compress.ZStandardCodec"
)

func (p *plan) planOutput(job Job) {
	props := p.props
	p.class("-outputformat", props.text("mapred.output.format.class", ""), textOutput)
	p.output = output{
		dir: p.resolve(job.Output),
		format: lineFormat{
			separator: props.text("mapreduce.output.textoutputformat.separator", "\t"),
			noValue:   p.reducer.stdout.keyOnly,
		},
		lazy:        props.text(lazyOutputProperty, "") != "",
		markSuccess: props.boolean("mapreduce.fileoutputcommitter.marksuccessfuljobs", true),
	}
	if p.isMapOnly() || p.reducer.isIdentity {
		p.output.format.noValue = p.mapper.stdout.keyOnly
	}
	if props.boolean("mapreduce.output.fileoutputformat.compress", false) {
		class := props.choice("mapreduce.output.fileoutputformat.compress.codec", deflateCodec, gzipCodec, zstdCodec)
		p.output.suffix = map[string]string{deflateCodec: ".deflate", gzipCodec: ".gz", zstdCodec: ".zst"}[class]
	}
}

// staged names a file that files.Output publishes if the job succeeds.
func (o *output) staged(name string) string { return files.Join(o.dir, "_temporary", name) }

// writePart writes a part file in the directory of an attempt.
func (o *output) writePart(dir string, index int, records record.Source) (count int64, err error) {
	if err := files.MkdirAll(dir); err != nil {
		return 0, err
	}
	part := &part{name: files.Join(dir, fmt.Sprintf("part-%05d%s", index, o.suffix))}
	if !o.lazy {
		if part.file, err = files.Create(part.name); err != nil {
			return 0, err
		}
	}
	err = o.compress(part, part.records.Source(records))
	if part.file != nil {
		err = cmp.Or(err, part.file.Close())
	}
	return part.records.N, err
}

// A part that is lazy has no file until it has a record (LazyOutputFormat), so a
// task's process may write one of that name itself.
type part struct {
	name    string
	records record.Tally
	file    io.WriteCloser
}

func (p *part) Write(text []byte) (_ int, err error) {
	if p.file == nil && p.records.N == 0 { // what a codec writes for nothing
		return len(text), nil
	}
	if p.file == nil {
		if p.file, err = files.Create(p.name); err != nil {
			return 0, err
		}
	}
	return p.file.Write(text)
}

func (o *output) compress(file io.Writer, records record.Source) (err error) {
	var w io.WriteCloser
	switch o.suffix {
	case "":
		return o.format.write(file, records)
	case ".deflate":
		w = zlib.NewWriter(file)
	case ".gz":
		w = gzip.NewWriter(file)
	case ".zst":
		if w, err = zstd.NewWriter(file, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)); err != nil {
			return err
		}
	}
	return cmp.Or(o.format.write(w, records), w.Close())
}

// commitAttempt stages all that an attempt and its processes put in its
// directory (FileOutputCommitter.commitTask).
func (o *output) commitAttempt(dir string) error {
	entries, err := files.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		err = cmp.Or(err, files.Rename(entry.Path, o.staged(entry.Name())))
	}
	return err
}
