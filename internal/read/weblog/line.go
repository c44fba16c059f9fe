package weblog

import (
	"bytes"

	"unskew/internal/value/scan"
)

// parseLine sets all fields but method and path.
func (p *Parser) parseLine(line scan.Span) flaw {
	quotes := p.findQuotes(line)
	if p.startWithEmptyUser(line, quotes) {
		quotes = quotes[2:]
	}
	if len(quotes) < 2 || !p.followsTime(line, quotes[0]) {
		return noRequest
	}
	if flaw := p.parseLead(line.Start, quotes[0]-uint32(len("] "))); flaw != none {
		return flaw
	}
	p.fields[request] = between(quotes[0], quotes[1])
	end, ok := p.parseResponse(quotes[1]+1, line.End)
	if !ok {
		return noResponse
	}
	return p.parseTail(end, line.End, quotes[2:])
}

// startWithEmptyUser reports whether the first quotes are the "" that Apache writes for one.
func (p *Parser) startWithEmptyUser(line scan.Span, quotes []uint32) bool {
	if len(quotes) < 2 || quotes[1] != quotes[0]+1 {
		return false
	}
	return !p.followsTime(line, quotes[0]) || p.pairAt(quotes[1]+1) == pair(' ', '[')
}

// findQuotes lists those of a line that no backslash escapes.
func (p *Parser) findQuotes(line scan.Span) []uint32 {
	p.quotes = p.quotes[:0]
	for at := p.nextQuote(line.Start, line.End); at < line.End; at = p.nextQuote(at+1, line.End) {
		first := at // of the backslashes before it
		for first > line.Start && p.data[first-1] == '\\' {
			first--
		}
		if (at-first)%2 == 0 {
			p.quotes = append(p.quotes, at)
		}
	}
	return p.quotes
}

func between(before, after uint32) scan.Span { return scan.Span{Start: before + 1, End: after} }

// pair returns two bytes as Parser.pairAt does.
func pair(first, second byte) uint16 { return uint16(first) | uint16(second)<<8 }

func (p *Parser) pairAt(at uint32) uint16 { return uint16(p.text.Word(at)) }

func (p *Parser) followsTime(line scan.Span, quote uint32) bool {
	return quote >= line.Start+2 && p.pairAt(quote-2) == pair(']', ' ')
}

// next returns the first c from start up to end, or else end.
func (p *Parser) next(c byte, start, end uint32) uint32 {
	if at := bytes.IndexByte(p.data[start:end], c); at >= 0 {
		return start + uint32(at)
	}
	return end
}

func (p *Parser) nextSpace(start, end uint32) uint32 { return p.next(' ', min(start, end), end) }

func (p *Parser) nextQuote(start, end uint32) uint32 {
	return uint32(p.marks.NextBefore(int(start), int(end)))
}

// parseLead reads from a line's start to the bracket that closes its time.
func (p *Parser) parseLead(start, bracket uint32) flaw {
	const usualTime = uint32(len(" [10/Oct/2026:13:55:36 +0100"))
	end := bracket - usualTime // of the user
	if bracket < start+usualTime || p.pairAt(end) != pair(' ', '[') {
		at := bytes.LastIndex(p.data[start:bracket], []byte(" ["))
		if at < 0 {
			return noRequest
		}
		end = start + uint32(at)
	}
	first := p.nextSpace(start, end)
	second := first + 2
	hasIdent := p.pairAt(first+1) != pair('-', ' ')
	if hasIdent {
		second = p.nextSpace(first+1, end)
	}
	if first == start || second == first+1 || second+1 >= end {
		return noClient
	}
	// A user's name may hold spaces. After an ident, they rather show that a
	// virtual host or a proxy's address has shifted the fields.
	if hasIdent && p.nextSpace(second+1, end) < end {
		return extraLead
	}
	p.fields[ip] = scan.Span{Start: start, End: first}
	p.fields[user] = between(second, end)
	p.fields[time] = between(end+1, bracket)
	return none
}

// parseResponse reads status and bytes, each after a space, and returns where they end.
func (p *Parser) parseResponse(at, lineEnd uint32) (end uint32, ok bool) {
	middle := p.numberEnd(at+1, lineEnd)
	if p.text.Byte(at) != ' ' || middle == at+1 || p.text.Byte(middle) != ' ' {
		return 0, false
	}
	end = p.numberEnd(middle+1, lineEnd)
	p.fields[status], p.fields[size] = between(at, middle), between(middle, end)
	return end, end > middle+1 && (end == lineEnd || p.text.Byte(end) == ' ')
}

// numberEnd returns where the digits or the dash at start end.
func (p *Parser) numberEnd(start, lineEnd uint32) uint32 {
	if p.text.Byte(start) == '-' {
		return start + 1
	}
	return p.text.DigitsEnd(start, lineEnd)
}

// parseTail reads what follows bytes.
func (p *Parser) parseTail(start, end uint32, quotes []uint32) flaw {
	if len(quotes)%2 == 1 {
		return openQuote
	}
	if len(quotes) < 4 || quotes[0] != start+1 || quotes[2] != quotes[1]+2 || p.text.Byte(quotes[1]+1) != ' ' {
		p.fields[referer], p.fields[agent] = scan.Span{}, scan.Span{}
		if start == end || len(bytes.TrimSpace(p.data[start:end])) == 0 {
			return none
		}
		return otherTail
	}
	p.fields[referer], p.fields[agent] = between(quotes[0], quotes[1]), between(quotes[2], quotes[3])
	if after := quotes[3] + 1; after < end && p.text.Byte(after) > ' ' {
		return openQuote
	}
	return none
}

// partRequest sets method and path. A request is a method, a target and HTTP's
// version or, as in HTTP 0.9, a method and a path. Any other is garbled.
func (p *Parser) partRequest() {
	const protocol = 'H' | 'T'<<8 | 'T'<<16 | 'P'<<24 | '/'<<32
	start, end := p.fields[request].Start, p.fields[request].End
	p.fields[method], p.fields[path] = scan.Span{}, scan.Span{}
	first := start
	for isMethodByte(p.text.Byte(first)) { // the closing quote is none
		first++
	}
	if first == start || p.text.Byte(first) != ' ' {
		return
	}
	second := p.nextSpace(first+1, end)
	if second == end && p.text.Byte(first+1) != '/' {
		return
	}
	if second < end && (second == first+1 || p.text.Word(second+1)&(1<<40-1) != protocol || p.nextSpace(second+1, end) < end) {
		return
	}
	p.fields[method] = scan.Span{Start: start, End: first}
	p.fields[path] = between(first, p.next('?', first+1, second))
}

func isMethodByte(c byte) bool { return (c|0x20)-'a' < 26 || c == '-' || c == '_' }
