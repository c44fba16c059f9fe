package multiset

import (
	"strconv"

	"unskew/internal/value/decimal"
	"unskew/internal/value/scan"
)

// As text, a set is like 1.5,2*3,7: entries parted by commas, with a count after each number that has one.
const (
	Separator = ','
	times     = '*'
)

// AppendText writes the entries from start up to end. It leaves missing numbers out.
func (v *Values) AppendText(dst []byte, start, end int) []byte {
	for i := start; i < end; i++ {
		if i > start {
			dst = append(dst, Separator)
		}
		dst = v.Numbers.AppendText(dst, i)
		if count := v.Count(i); count > 1 {
			dst = strconv.AppendInt(append(dst, times), count, 10)
		}
	}
	return dst
}

// countBits bounds the counts that one Parser reads, all together, so that no sum of them overflows.
const countBits = 52

// A Parser reads sets from text. It keeps its memory from one to the next.
type Parser struct {
	numbers []scan.Span
	counted int64
}

// Parse adds to c the set that a text in data spells, or reports that it is none.
// Data must be scan.Padded.
func (p *Parser) Parse(c *Column, data []byte, text scan.Span) bool {
	isSet := text.Len() == 0 || p.cut(c, data, text) && p.parseNumbers(c, data)
	if !isSet {
		return false
	}
	c.countRest()
	c.EndSet()
	return true
}

// cut finds the text of each number, and adds the counts to c.
func (p *Parser) cut(c *Column, data []byte, text scan.Span) bool {
	p.numbers = p.numbers[:0]
	for at := text.Start; at <= text.End; at++ {
		start := at
		for at < text.End && data[at] != Separator && data[at] != times {
			at++
		}
		p.numbers = append(p.numbers, scan.Span{Start: start, End: at})
		if at == text.End || data[at] == Separator {
			continue
		}
		count := int64(0)
		for at++; at < text.End && data[at]-'0' <= 9 && count>>countBits == 0; at++ {
			count = 10*count + int64(data[at]-'0')
		}
		p.counted += count
		if count == 0 || p.counted>>countBits > 0 || at < text.End && data[at] != Separator {
			return false
		}
		c.Counts = append(withOnes(c.Counts, c.Len()+len(p.numbers)-1), count)
	}
	return true
}

func (p *Parser) parseNumbers(c *Column, data []byte) bool {
	for rest := p.numbers; ; rest = rest[1:] {
		rest = rest[c.Numbers.AppendPlain(data, rest):]
		if len(rest) == 0 {
			return true
		}
		number, err := decimal.Parse(rest[0].In(data))
		if err != nil {
			return false
		}
		c.Numbers.Append(number)
	}
}
