package layout

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
)

// hiveSeparator parts the fields of Hive's text tables.
const hiveSeparator = '\x01'

// Sniff returns the layout of a file. An error may be a *message.Fault in head.Data.
func Sniff(spec *record.Spec, head Head) (_ *Layout, err error) {
	if spec.Words() && len(spec.Where) > 0 {
		if spec, err = forFilters(spec, head); err != nil {
			return nil, err
		}
	}
	placed, err := placeFields(spec, head.Partition, func(field job.Field) (bool, error) { return hasName(spec.Source, head, field) })
	if err != nil {
		return nil, err
	}
	layout, err := sniffHeld(spec, head, placed)
	if err != nil {
		return nil, err
	}
	if spec.Width > 0 && (layout.Names == nil || layout.Format == job.Text) {
		layout.Width = spec.Width
	}
	return layout, nil
}

type sniffer struct{ *record.Spec }

func (s sniffer) fields() []job.Field {
	fields := make([]job.Field, len(s.Columns))
	for i, column := range s.Columns {
		fields[i] = column.Field
	}
	return fields
}

func (s sniffer) sniff(head Head) (*Layout, error) {
	extension, _ := Suffixes(head.Name)
	format := cmp.Or(s.Format, formatsByExtension[extension])
	if s.Format == "" && format != job.CSV && s.Delimiter != 0 {
		format = job.TSV
	}
	if format == "" && s.Words() {
		format = job.Text
	}
	if format == job.Weblog {
		return s.weblogLayout(head)
	}
	first, err := head.firstLines()
	if err != nil {
		return nil, err
	}
	if format == job.JSONL || format == "" && startsAsJSON(head) {
		return s.sniffJSON(head, first, format == "")
	}
	if err := s.askForWeblog(first); err != nil {
		return nil, err
	}
	if name, named := s.Named(); named && s.Header == job.NoHeader {
		return nil, fmt.Errorf("with --no-header no column is called %q; give its number, or drop --no-header", name)
	} else if named && head.Midway {
		return nil, fmt.Errorf("this split cannot see the header that says where %q is; give fields by number with --header, or use unskew run --engine hadoop", name)
	}

	var t table
	switch {
	case format == job.CSV:
		t, err = s.sniffCSV(head)
	case format == "", s.Format == "" && s.Delimiter == 0 && format == job.TSV && holding(first, '\t') == 0:
		t, err = s.sniffContent(head, first, format)
	default:
		t, err = s.tableOf(head, format, cmp.Or(s.Delimiter, '\t'))
	}
	if err != nil {
		return nil, err
	}
	if err := s.placeHeader(head, t, s.Format == "" && formatsByExtension[extension] == job.TSV); err != nil {
		return nil, err
	}
	s.suspectSheet(t)
	return t.layout, s.checkSpaces(t)
}

func (s sniffer) tableOf(head Head, format job.Format, separator byte) (table, error) {
	if format != job.Text {
		return head.table(s.newLayout(head, format, separator))
	}
	layout := s.newLayout(head, format, 0)
	if !s.wantsHeader() && !s.startsWithNames(head) { // its rows would tell nothing
		return table{layout: layout}, nil
	}
	return head.table(layout)
}

// startsWithNames reports whether the first line of text is short, and has no number.
func (s sniffer) startsWithNames(head Head) bool {
	const longestHeader = 4 << 10
	line, _, ended := bytes.Cut(head.Data[:min(len(head.Data), longestHeader)], []byte("\n"))
	return ended && !slices.ContainsFunc(bytes.Fields(line), record.IsNumber)
}

// sniffCSV finds the delimiter of CSV, unless the user has given it.
func (s sniffer) sniffCSV(head Head) (table, error) {
	if s.Delimiter != 0 {
		return s.tableOf(head, job.CSV, s.Delimiter)
	}
	best, err := s.tableOf(head, job.CSV, ',')
	if err != nil {
		return best, err
	}
	var rival byte
	for _, separator := range []byte{';', '\t', '|', hiveSeparator} {
		if bytes.IndexByte(head.Data, separator) < 0 {
			continue
		}
		other, _ := s.tableOf(head, job.CSV, separator) // with too few rows, it loses
		fit := s.fit(other)
		switch order := slices.Compare(fit, s.fit(best)); {
		case order > 0:
			best, rival = other, 0
		case order == 0 && fit[1] > 0:
			rival = separator
		}
	}
	if rival != 0 {
		return best, best.rows[0].fault(fmt.Sprintf("the fields of %s could be parted by %q or by %q",
			message.Quote(best.rows[0].text), best.layout.Separator, rival), "say which with --delimiter")
	}
	return best, nil
}

// fit scores a table's delimiter: first by whether the named columns appear,
// then by how many rows it parts into the same several fields.
func (s sniffer) fit(t table) []int {
	found := 0
	if s.namedRow(t) >= 0 {
		found = 1
	}
	counts, regular := map[int]int{}, 0
	for _, r := range t.rows {
		if width := len(r.cells); width > 1 {
			counts[width]++
			regular = max(regular, counts[width])
		}
	}
	if 2*regular < len(t.rows) && found == 0 { // most rows are one field
		regular = 0
	}
	return []int{found, regular}
}

// tableSeparators are those that a file's content may show. The first two are
// seldom text, so their tables have no quotes and are read without a word.
var tableSeparators = []byte{'\t', hiveSeparator, ',', ';', '|'}

func formatOf(separator byte) job.Format {
	if separator == '\t' || separator == hiveSeparator {
		return job.TSV
	}
	return job.CSV
}

// sniffContent chooses a reading when no flag does, and the name says nothing
// or says TSV of a file that has no tab.
func (s sniffer) sniffContent(head Head, first []row, byName job.Format) (table, error) {
	if len(first) == 0 {
		return s.tableOf(head, cmp.Or(byName, job.Text), '\t')
	}
	t, err := s.tableWithNames(head, first)
	if t.layout == nil && err == nil {
		t, err = s.tableByLook(head, first, byName)
	}
	if err == nil {
		t.layout.Found = byName == "" || t.layout.Separator != '\t'
	}
	return t, err
}

// tableWithNames returns the reading that parts the user's column names from
// others, or a table with no layout.
func (s sniffer) tableWithNames(head Head, first []row) (table, error) {
	if _, named := s.Named(); !named {
		return table{}, nil
	}
	for _, separator := range tableSeparators {
		if holding(first, separator) == 0 {
			continue
		}
		t, err := s.tableOf(head, formatOf(separator), separator)
		if err != nil {
			return t, err
		}
		if header := s.namedRow(t); header >= 0 && len(t.rows[header].cells) > 1 {
			return t, nil
		}
	}
	return table{}, nil
}

// tableByLook goes by the delimiters that the first rows hold.
func (s sniffer) tableByLook(head Head, first []row, byName job.Format) (table, error) {
	tabs, hives := holding(first, '\t'), holding(first, hiveSeparator)
	switch {
	case tabs == len(first) && hives == len(first):
		return table{}, first[0].fault(fmt.Sprintf("the fields of %s could be parted by tabs or by bytes 01", message.Quote(first[0].text)),
			`say which with --delimiter '\t' or --delimiter '\x01'`)
	case tabs == len(first):
		t, err := s.tableOf(head, job.TSV, '\t')
		t.layout.Unsure = head.Framed
		return t, err
	case hives == len(first) && !head.Framed:
		return s.tableOf(head, job.TSV, hiveSeparator)
	}
	for _, separator := range tableSeparators {
		if example, ok := s.mayBeTable(first, separator); ok {
			return table{}, AskForFormat(uint32(example.at), example.text, separator)
		}
	}
	return s.tableOf(head, cmp.Or(byName, job.Text), '\t')
}

// AskForFormat refuses a row that could be text, or be parted by separator.
func AskForFormat(at uint32, text []byte, separator byte) *message.Fault {
	flags := "--format " + string(formatOf(separator))
	if separator != '\t' && separator != ',' {
		flags += fmt.Sprintf(" --delimiter %q", separator)
	}
	return &message.Fault{At: at, Cause: fmt.Sprintf("the fields of %s could be parted by %q or at blanks", message.Quote(text), separator),
		Cure: fmt.Sprintf("pass %s for the first, or --format text for the second", flags)}
}

// holding returns how many rows hold a byte.
func holding(rows []row, c byte) (n int) {
	for _, r := range rows {
		if bytes.IndexByte(r.text, c) >= 0 {
			n++
		}
	}
	return n
}

// mayBeTable reports whether most rows look parted by separator, so that reading
// them as text would be a guess. It returns one of them.
func (s sniffer) mayBeTable(rows []row, separator byte) (example row, ok bool) {
	if 2*holding(rows, separator) <= len(rows) {
		return row{}, false
	}
	if separator == '\t' { // text is parted at tabs too, so often it does not matter
		tabbed := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !bytes.Contains(bytes.TrimSpace(r.text), []byte("\t")) })
		at := slices.IndexFunc(tabbed, func(r row) bool { return !SameAsText(r.text, s.lastColumn()) })
		if at < 0 || 2*len(tabbed) <= len(rows) {
			return row{}, false
		}
		return tabbed[at], true
	}
	if holding(rows, separator) < len(rows) && areWords(rows, separator != hiveSeparator) {
		return row{}, false
	}
	alike, inFirstWord := map[int]int{}, 0
	for _, r := range rows {
		word, _, _ := bytes.Cut(bytes.TrimSpace(r.text), []byte(" "))
		n, early := countSeparators(r.text, separator), bytes.IndexByte(word, separator) >= 0
		if n == 0 || separator == ',' && s.DecimalMark != 0 && !early {
			continue
		}
		if example.text == nil {
			example = r
		}
		alike[n]++
		if early {
			inFirstWord++
		}
		ok = ok || 2*max(alike[n], inFirstWord) > len(rows)
	}
	return example, ok
}

// areWords reports whether every row has several words, and if asked, equally many.
func areWords(rows []row, equally bool) bool {
	first := len(bytes.Fields(rows[0].text))
	return !slices.ContainsFunc(rows, func(r row) bool {
		words := len(bytes.Fields(r.text))
		return words < 2 || equally && words != first
	})
}

// countSeparators leaves out those that any log has: inside quotes, as in a web
// log's agent, and before the milliseconds of a time such as "13:55:36,120 ".
func countSeparators(text []byte, separator byte) (n int) {
	quoted := false
	for at, c := range text {
		switch {
		case c == '"':
			quoted = !quoted && bytes.IndexByte(text[at+1:], '"') >= 0
		case c == separator && !quoted && !beforeMilliseconds(text, at):
			n++
		}
	}
	return n
}

func beforeMilliseconds(text []byte, at int) bool {
	before, after := len(":36"), len(",120")
	return at >= before && at+after < len(text) && text[at] == ',' && text[at-before] == ':' &&
		(text[at+after] == ' ' || text[at+after] == ']')
}

// lastColumn returns the highest column that s names by number, from 0.
func (s sniffer) lastColumn() (last int) {
	for _, field := range s.fields() {
		n, _ := field.Number()
		last = max(last, n-1)
	}
	return last
}

// SameAsText reports whether a line with tabs has the same fields as text, up to
// the last column.
func SameAsText(line []byte, last int) bool {
	for range last + 1 {
		var field []byte
		field, line, _ = bytes.Cut(line, []byte("\t"))
		if len(field) == 0 || bytes.IndexByte(field, ' ') >= 0 {
			return false
		}
	}
	return true
}

// suspectSheet marks TSV whose quotes may be a spreadsheet's. A part file of
// Hadoop's is beyond suspicion unless a column is quoted throughout, or doubles its
// quotes: a word count has keys such as "Oh.
func (s sniffer) suspectSheet(t table) {
	layout := t.layout
	if layout.Format != job.TSV || s.Format != "" || layout.Separator == hiveSeparator {
		return
	}
	layout.Sheet = !layout.Found || layout.Names != nil || layout.InnerBOMs
	for _, column := range layout.Columns {
		unquoted := func(r row) bool { return column >= len(r.cells) || !lines.IsQuoted(r.cells[column]) }
		doubles := func(r row) bool { return !unquoted(r) && bytes.Contains(r.cells[column][1:], []byte(`""`)) }
		layout.Sheet = layout.Sheet || !slices.ContainsFunc(t.rows, unquoted) || slices.ContainsFunc(t.rows, doubles)
	}
}

// checkSpaces refuses CSV that was typed with a space after each delimiter, if
// keys or values would start with that space.
func (s sniffer) checkSpaces(t table) error {
	layout := t.layout
	if layout.Format != job.CSV || s.Spaces != job.AskAboutSpaces || !s.takesTextAfterFirst(layout) {
		return nil
	}
	at := slices.IndexFunc(t.rows, func(r row) bool { return int64(r.at) >= layout.Body })
	if at >= 0 && t.rows[at].spaced {
		return SpacesFault(uint32(t.rows[at].at), t.rows[at].text)
	}
	return nil
}

func (s sniffer) takesTextAfterFirst(layout *Layout) bool {
	for i, column := range s.Columns {
		if layout.Columns[i] > 0 && column.AsText {
			return true
		}
	}
	return false
}

// SpacesFault asks whether the spaces around the fields of a row count.
func SpacesFault(at uint32, text []byte) *message.Fault {
	return &message.Fault{At: at, Cause: message.Quote(text) + " has spaces around its fields",
		Cure: "pass --trim if they do not count, or --no-trim if they belong to the fields"}
}
