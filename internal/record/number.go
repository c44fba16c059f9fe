package record

import (
	"bytes"
	"errors"
	"fmt"

	"unskew/internal/decimal"
	"unskew/internal/lines"
)

// isMissing reports whether text, which is trimmed, stands for no number.
func isMissing(text []byte) bool {
	return len(text) == 0 || string(text) == `\N` || bytes.EqualFold(text, []byte("NA")) || bytes.EqualFold(text, []byte("NULL"))
}

// parseNumber reads a field as a number, which may be missing.
func parseNumber(text []byte, mark byte) (decimal.Number, error) {
	if text = bytes.TrimSpace(text); len(text) <= len("NULL") && isMissing(text) {
		return decimal.Number{}, nil
	}
	if mark == 0 {
		return decimal.Parse(text)
	}
	var buffer [64]byte
	plain, ok := ungroup(buffer[:0], text, mark)
	if !ok {
		return decimal.Number{}, decimal.ErrSyntax
	}
	return decimal.Parse(plain)
}

// ungroup rewrites a number such as 1.234,5 with a point and no thousands
// separators. Those must stand before the mark, with three digits after the last.
func ungroup(dst, text []byte, mark byte) (_ []byte, ok bool) {
	whole, fraction, marked := bytes.Cut(text, []byte{mark})
	for _, separator := range []string{string(rune('.' + ',' - mark)), " ", "\u00a0", "\u202f", "'"} {
		if !bytes.Contains(whole, []byte(separator)) {
			continue
		}
		groups := bytes.Split(whole, []byte(separator))
		lead := bytes.TrimLeft(groups[0], "+-")
		if len(lead) == 0 || len(lead) > 3 || lead[0] == '0' || len(groups[len(groups)-1]) != 3 {
			return nil, false
		}
		for _, group := range groups[1:] {
			if len(group) != 3 && len(group) != 2 { // 12,34,567 in India
				return nil, false
			}
		}
		whole = bytes.Join(groups, nil)
		break
	}
	if dst = append(dst, whole...); marked {
		dst = append(append(dst, '.'), fraction...)
	}
	return dst, bytes.IndexByte(whole, '.') < 0
}

// numberFault explains why a field's text was refused.
func numberFault(field Field, text []byte, mark byte, err error) *lines.Fault {
	fault := &lines.Fault{Cause: fmt.Sprintf("field %s: %s %v", field, lines.Quote(text), err), Cure: fixRecord}
	if mark != 0 || !errors.Is(err, decimal.ErrSyntax) {
		return fault
	}
	point, pointErr := parseNumber(text, '.')
	comma, commaErr := parseNumber(text, ',')
	switch {
	case pointErr == nil && commaErr == nil && point.Compare(&comma) != 0:
		fault.Cause += fmt.Sprintf(": it could be %s or %s", point.Append(nil), comma.Append(nil))
		fault.Cure = "pass --decimal-mark . for the first, or --decimal-mark , for the second"
	case pointErr == nil:
		fault.Cure = fmt.Sprintf("pass --decimal-mark . to read it as %s, or %s", point.Append(nil), fixRecord)
	case commaErr == nil:
		fault.Cure = fmt.Sprintf("pass --decimal-mark , to read it as %s, or %s", comma.Append(nil), fixRecord)
	}
	return fault
}
