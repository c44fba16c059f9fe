package wrap

import (
	"io"
	"math/bits"
	"strconv"

	"unskew/internal/hadoop/partition"
	"unskew/internal/hadoop/shuffle"
	"unskew/internal/salt"
	"unskew/internal/salt/checksum"
	"unskew/internal/value/key"
)

// Between Map and Reduce, Hadoop's default shuffle carries two kinds of line:
//
//	[ORDER Separator] KEY [Separator SALT] tab TAG [tab VALUE]
//	Reserved RANK GROUP [Separator SALT] tab
//
// The first is a record. ORDER sorts as the job's comparator does, if it has one.
// ORDER, KEY and GROUP are flat, so a salt changes no order. TAG is empty unless keys
// may be split; it is then the map task's number, after replicatedMark if its input
// is replicated.
//
// The second announces a group that may be split, to each reducer that may have a
// share. Announcements sort before all records, those of heavier groups first.

const replicatedMark = 'r'

func tagOf(task int, replicated bool) (tag []byte) {
	if replicated {
		tag = append(tag, replicatedMark)
	}
	return strconv.AppendInt(tag, int64(task), 10)
}

func parseTag(tag []byte) (task int, replicated bool) {
	for _, c := range tag {
		if c == replicatedMark {
			replicated = true
		} else {
			task = 10*task + int(c-'0')
		}
	}
	return task, replicated
}

// appendSortKey appends what comes before a record's salt.
func appendSortKey(dst []byte, buffer *[]byte, rules *shuffle.Rules, recordKey []byte) []byte {
	if rules.HasComparator() {
		*buffer = rules.AppendOrder((*buffer)[:0], recordKey)
		dst = append(key.Flatten(dst, *buffer), key.Separator)
	}
	return key.Flatten(dst, recordKey)
}

// A sender writes lines that reach the reducers which its caller chooses.
type sender struct {
	w         io.Writer
	reducers  int
	tag       []byte
	aimer     *salt.Aimer
	text      []byte
	sum       checksum.Sum
	announced map[announcement]bool
}

type announcement struct {
	group   string
	reducer int
	rank    byte
}

func newSender(w io.Writer, reducers int, tag []byte) *sender {
	return &sender{w: w, reducers: reducers, tag: tag, aimer: salt.NewAimer(reducers, key.Separator), announced: map[announcement]bool{}}
}

// send adds a line. Rest is what follows the record's key, with the line's end.
func (s *sender) send(reducer int, sortKey, rest []byte) {
	start, hash := len(s.text), partition.Hash(sortKey)
	s.text = append(s.text, sortKey...)
	// With no salt, the empty key would sort before the announcements.
	if partition.Of(hash, s.reducers) != reducer || len(sortKey) == 0 {
		s.text = s.aimer.Aim(hash, reducer).Append(s.text, key.Separator)
	}
	s.endLine(start, rest)
}

// sendSalted is send for a key whose salt has been aimed.
func (s *sender) sendSalted(salted, rest []byte) {
	start := len(s.text)
	s.text = append(s.text, salted...)
	s.endLine(start, rest)
}

func (s *sender) endLine(start int, rest []byte) {
	s.text = append(append(append(s.text, '\t'), s.tag...), rest...)
	s.sum.Add(s.text[start : len(s.text)-1])
}

// announce tells a reducer of a flat group with about that many records, unless it has been told.
func (s *sender) announce(reducer int, group []byte, weight int64) {
	const remembered, lightest = 1 << 16, '~'
	a := announcement{string(group), reducer, lightest - byte(bits.Len64(uint64(weight)))}
	if s.announced[a] {
		return
	}
	if len(s.announced) == remembered {
		clear(s.announced)
	}
	s.announced[a] = true
	s.send(reducer, append([]byte{key.Reserved, a.rank}, group...), []byte{'\n'})
}

// flush writes the lines if they take at least that many bytes.
func (s *sender) flush(least int) error {
	if len(s.text) < max(least, 1) {
		return nil
	}
	_, err := s.w.Write(s.text)
	s.text = s.text[:0]
	return err
}

const writeSize = 256 << 10
