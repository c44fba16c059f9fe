package wrap

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"unskew/internal/hadoop/shuffle"
	"unskew/internal/read/lines"
	"unskew/internal/salt/check"
	"unskew/internal/salt/checksum"
	"unskew/internal/value/key"
)

// A Reducer gives a user's reducer the sorted lines of Mappers, as the mapper wrote them.
type Reducer struct {
	Words    []string
	Rules    *shuffle.Rules
	Reducers int
}

// A ReduceReport says what a Reducer has received.
type ReduceReport struct {
	Records int64
	Sum     checksum.Sum
	Shares  []*check.Share // of the heaviest groups that may be split
}

// Each reducer follows its part of allFollowed groups, or leastFollowed if that is more.
const allFollowed, leastFollowed = 1024, 64

// Run copies what the reducer prints to w. If there is no record, it has no rows, as on Hadoop.
func (r Reducer) Run(ctx context.Context, stdin io.Reader, w io.Writer) (ReduceReport, error) {
	run := &reduction{Reducer: r, results: r.Rules.ForResults(), reader: lines.NewReader(stdin, lines.Options{}), followed: map[string]*check.Share{}}
	// Once a record has come, so have all announcements, and followed no longer changes.
	var err error
	for err == nil && run.report.Records == 0 {
		err = run.read()
	}
	if errors.Is(err, io.EOF) {
		return run.report, nil
	}
	if err == nil {
		err = runFed(ctx, r.Words, run.feed, func(block *lines.Block) error {
			run.noteAnswers(block)
			_, err := w.Write(block.Data)
			return err
		})
	}
	if err != nil {
		return ReduceReport{}, err
	}
	run.report.Shares = slices.DeleteFunc(run.report.Shares, func(s *check.Share) bool { return s.Own.Count+s.Replicated.Count == 0 })
	for _, share := range run.report.Shares {
		if !run.printedTab {
			share.Untabbed = run.firstPrinted
		}
	}
	return run.report, nil
}

type reduction struct {
	Reducer
	followed map[string]*check.Share

	reader *lines.Reader
	block  lines.Block
	text   []byte // the block's records, for the reducer
	report ReduceReport
	// The current key, as it travels and as the reducer sees it, and its share if it is followed.
	flat, plain, group []byte
	share              *check.Share

	// The rest belongs to noteAnswers.
	results                    *shuffle.Rules
	printedGroup, firstPrinted []byte
	printedTab                 bool
}

// feed reads to the end even if the reducer does not, whose exit code then decides.
func (r *reduction) feed(stdin io.Writer) error {
	for {
		if _, err := stdin.Write(r.text); err != nil && !isClosedPipe(err) {
			return err
		}
		if err := r.read(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// read puts the records of the next block in r.text.
func (r *reduction) read() error {
	r.text = r.text[:0]
	if err := r.reader.Read(&r.block); err != nil {
		return err
	}
	for _, span := range r.block.Lines {
		line := span.In(r.block.Data)
		r.report.Sum.Add(line)
		head, tail := cutBefore(line, '\t')
		if len(head) > 0 && head[0] == key.Reserved {
			r.follow(cutSalt(head[min(2, len(head)):]))
			continue
		}
		if r.Rules.HasComparator() {
			_, head, _ = bytes.Cut(head, []byte{key.Separator})
		}
		if flat := cutSalt(head); r.report.Records == 0 || !bytes.Equal(flat, r.flat) {
			r.startKey(flat)
		}
		tag, rest := cutBefore(tail[min(1, len(tail)):], '\t')
		record := shuffle.Record{Key: r.plain, Value: rest[min(1, len(rest)):], KeyOnly: len(rest) == 0}
		r.text = r.Rules.AppendLine(r.text, record)
		r.report.Records++
		if r.share != nil {
			r.witness(tag, record)
		}
	}
	return nil
}

// cutBefore parts text before its first mark. Keys and tags are too short for a vector search to pay.
func cutBefore(text []byte, mark byte) (before, rest []byte) {
	at := 0
	for at < len(text) && text[at] != mark {
		at++
	}
	return text[:at], text[at:]
}

func cutSalt(salted []byte) []byte {
	flat, _ := cutBefore(salted, key.Separator)
	return flat
}

func (r *reduction) follow(flat []byte) {
	group := string(key.Restore(nil, flat))
	if r.followed[group] == nil && len(r.followed) < max(allFollowed/r.Reducers, leastFollowed) {
		r.followed[group] = &check.Share{Key: group}
		r.report.Shares = append(r.report.Shares, r.followed[group])
	}
}

func (r *reduction) startKey(flat []byte) {
	r.flat, r.plain = append(r.flat[:0], flat...), key.Restore(r.plain[:0], flat)
	if len(r.followed) > 0 {
		r.share = r.followed[string(r.Rules.Group(&r.group, r.plain))]
	}
}

func (r *reduction) witness(tag []byte, record shuffle.Record) {
	if task, replicated := parseTag(tag); replicated {
		r.share.Replicated.Add(task, record)
	} else {
		r.share.Own.Add(task, record)
	}
}

// noteAnswers finds the followed groups under which the reducer has printed.
func (r *reduction) noteAnswers(block *lines.Block) {
	if len(r.followed) == 0 || len(block.Lines) == 0 {
		return
	}
	if r.firstPrinted == nil {
		r.firstPrinted = bytes.Clone(block.Line(0))
	}
	r.printedTab = r.printedTab || bytes.IndexByte(block.Data, '\t') >= 0
	for _, line := range block.Lines {
		printed := r.results.Parse(line.In(block.Data))
		if share := r.followed[string(r.results.Group(&r.printedGroup, printed.Key))]; share != nil {
			share.Answered = true
		}
	}
}
