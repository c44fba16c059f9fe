// Package clock reads times as logs and tables write them, and prints them cut
// short, as 2026-10 or 2026-10-10T13.
package clock

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"unskew/internal/job"
	"unskew/internal/value/scan"
)

// Example is a time as a Clock prints it in full.
const Example = "2026-10-10T13:55"

// Size returns how much of a time a function prints.
func Size(function job.Function) int {
	return len(map[job.Function]string{job.Year: "2026", job.Month: "2026-10", job.Day: "2026-10-10", job.Hour: "2026-10-10T13", job.Minute: Example}[function])
}

// The reasons why a text is refused.
var (
	ErrSyntax   = errors.New("is not a time")
	ErrNoOffset = errors.New("does not say how far it is from UTC")
)

// A Clock reads times on one thread. The zero value reads those that need no
// pattern, and leaves them by the clock that they show.
type Clock struct {
	pattern string
	zone    *time.Location

	// A log's next time is mostly like its last.
	minute minute
	suffix suffix
	last   struct {
		text   []byte
		time   Time
		offset int
	}
	converted struct {
		from, to Time
		offset   int
	}
}

// New returns the Clock that a source's flags ask for, which must be valid.
func New(source job.Source) Clock {
	zone, _ := source.Timezone.Location()
	return Clock{pattern: source.TimeFormat, zone: zone}
}

// A moment is a time as a record shows it, to the minute.
type moment struct {
	year, month, day, hour, minute int
	offset                         int // in seconds east of UTC, or one of the two below
}

const (
	noOffset      = 1 << 30 // the time is taken to be in the wanted zone
	unknownOffset = noOffset + 1
)

func momentOf(t time.Time, offset int) moment {
	year, month, day := t.Date()
	hour, minute, _ := t.Clock()
	return moment{year, int(month), day, hour, minute, offset}
}

// A Time is a text like Example, as two words.
type Time struct{ month, rest uint64 }

// Put writes all of t, for which there must be room.
func (t Time) Put(text scan.Text, at uint32) {
	text.SetWord(at, t.month)
	text.SetWord(at+8, t.rest)
}

// Read returns the time in a field of data, which must be scan.Padded.
func (c *Clock) Read(data []byte, field scan.Span) (Time, error) {
	if c.minute.holds(scan.TextOf(data), field) {
		return c.minute.time, nil
	}
	if c.pattern == "" {
		if t, offset, ok := c.readUsual(scan.TextOf(data), field); ok {
			t, err := c.inZone(t, offset)
			if err == nil {
				c.minute.learn(field.In(data), t)
			}
			return t, err
		}
	}
	if text := field.In(data); len(text) == 0 || string(text) != string(c.last.text) {
		var m moment
		if !c.parse(&m, bytes.TrimSpace(text)) || !m.hasFourDigitYear() {
			return Time{}, ErrSyntax
		}
		c.last.text, c.last.time, c.last.offset = append(c.last.text[:0], text...), m.print(), m.offset
	}
	return c.inZone(c.last.time, c.last.offset)
}

func (c *Clock) inZone(t Time, offset int) (Time, error) {
	if c.zone == nil || offset == noOffset {
		return t, nil
	}
	return c.convert(t, offset)
}

func (c *Clock) convert(t Time, offset int) (Time, error) {
	if offset == unknownOffset {
		return t, ErrNoOffset
	}
	if t != c.converted.from || offset != c.converted.offset {
		part := func(word uint64) int { return int(twoDigits(word)) }
		instant := time.Date(part(t.month)*100+part(t.month>>16), time.Month(part(t.month>>40)), part(t.rest), part(t.rest>>24), part(t.rest>>48), -offset, 0, time.UTC)
		m := momentOf(instant.In(c.zone), noOffset)
		if !m.hasFourDigitYear() {
			return t, ErrSyntax
		}
		c.converted.from, c.converted.offset, c.converted.to = t, offset, m.print()
	}
	return c.converted.to, nil
}

func (c *Clock) parse(m *moment, text []byte) bool {
	if c.pattern != "" {
		return m.readByPattern(string(text), c.pattern)
	}
	return (m.readISO(text) || m.readWeb(text) || m.readUnix(text)) && m.exists()
}

// nowhere is the zone of a time that names none.
var nowhere = time.FixedZone("nowhere", 0)

func (m *moment) readByPattern(text, pattern string) bool {
	t, err := timefmt.ParseInLocation(text, pattern, nowhere)
	if err != nil {
		return false
	}
	name, offset := t.Zone()
	switch {
	case t.Location() == nowhere && !strings.Contains(pattern, "%s"):
		offset = noOffset
	case t.Location() != nowhere && !slices.Contains([]string{"", "UTC", "GMT"}, name) && !strings.Contains(pattern, "%z"):
		offset = unknownOffset // a name such as CST stands for several
	}
	*m = momentOf(t, offset)
	if t.Day() > 31-28 {
		return true
	}
	// The library takes 31 February for 3 March. In January the day stays as it is written.
	inJanuary, err := timefmt.ParseInLocation(text+" 01", pattern+" %m", nowhere)
	return err == nil && inJanuary.Day() == t.Day()
}

// exists reports whether the calendar has m.
func (m *moment) exists() bool {
	if m.month < 1 || m.month > 12 || m.day < 1 || m.hour > 23 || m.minute > 59 {
		return false
	}
	return m.day <= 28 || m.day <= time.Date(m.year, time.Month(m.month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

func (m *moment) hasFourDigitYear() bool { return m.year >= 0 && m.year <= 9999 }

func (m *moment) print() Time {
	digits := func(n int) uint64 { return uint64(n/10 | n%10<<8) }
	return Time{
		month: monthShape.least | digits(m.year/100) | digits(m.year%100)<<16 | digits(m.month)<<40,
		rest:  dayShape.least | digits(m.day) | digits(m.hour)<<24 | digits(m.minute)<<48,
	}
}
