package job

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // a cluster's nodes may have no zones of their own

	"github.com/itchyny/timefmt-go"
)

// A Zone is a name such as Europe/Berlin, or an offset such as +05:30.
type Zone string

// Location returns the zone's rules, or nil for the empty Zone.
func (z Zone) Location() (*time.Location, error) {
	if z == "" {
		return nil, nil
	}
	if at, err := timefmt.Parse(string(z), "%z"); err == nil {
		return at.Location(), nil
	}
	location, err := time.LoadLocation(string(z))
	if err != nil || location == time.Local { // a cluster's nodes may be elsewhere
		return nil, fmt.Errorf("%q is unknown; use a name such as Europe/Berlin or UTC, or an offset such as +05:30", z)
	}
	return location, nil
}

func parseZone(text string) (Zone, error) {
	_, err := Zone(text).Location()
	return Zone(text), err
}

// parseTimeFormat tries a strptime pattern on a time whose parts all differ.
func parseTimeFormat(pattern string) (string, error) {
	written := time.Date(2026, time.October, 23, 15, 47, 0, 0, time.UTC)
	read, err := timefmt.Parse(timefmt.Format(written, pattern), pattern)
	var mistake string
	switch {
	case !strings.Contains(pattern, "%"):
		mistake = "is no strptime pattern"
	case err != nil:
		mistake = fmt.Sprintf("cannot read its own times (%v)", err)
	case read.Day() == written.Day() && read.Month() != written.Month():
		mistake = "has a day but no month, which is %m"
	case read.Hour() == written.Hour()-12:
		mistake = "has an hour from 1 to 12 but no %p for AM and PM"
	case read.Minute() == written.Minute() && read.Hour() != written.Hour():
		mistake = "has a minute, which is %M, but no hour"
	case len(regexp.MustCompile(`%[mbBFD]`).FindAllString(pattern, -1)) > 1:
		mistake = "has the month twice, and the minute is %M"
	default:
		return pattern, nil
	}
	return "", fmt.Errorf("%q %s; write it like '%s'", pattern, mistake, "%d/%m/%Y %H:%M:%S")
}
