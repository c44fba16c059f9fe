package clock

import "time"

const (
	minutesInDay = 24 * 60
	keptDays     = 2048 // over five years
)

// A zone moves times to the clocks of a place. Package time takes 70 ns for that,
// so it is asked once for each day.
type zone struct {
	*time.Location
	days *[keptDays]zoneDay
}

// A zoneDay says how to move the times of one day that have one offset.
type zoneDay struct {
	date   Time
	offset int
	even   bool    // one shift of whole minutes, and of less than a day, serves all of them
	shift  int     // in minutes
	dates  [3]Time // the day before, this one and the next
}

func (z *zone) convert(t Time, offset int) (Time, error) {
	if offset == unknownOffset {
		return t, ErrNoOffset
	}
	if z.days == nil {
		z.days = new([keptDays]zoneDay)
	}
	date := t.date()
	day := &z.days[((twoDigits(t.month>>16)*12+twoDigits(t.month>>40))*31+twoDigits(t.rest)+uint64(offset))%keptDays]
	if day.date != date || day.offset != offset {
		*day = z.study(date, offset)
	}
	if !day.even {
		return printed(t.instant(offset).In(z.Location))
	}
	minutes := uint(minutesInDay + int(twoDigits(t.rest>>24)*60+twoDigits(t.rest>>48)) + day.shift)
	return day.dates[minutes/minutesInDay].at(minutes % minutesInDay), nil
}

func (z *zone) study(date Time, offset int) zoneDay {
	start := date.instant(offset).In(z.Location)
	_, wanted := start.Zone()
	_, change := start.ZoneBounds()
	day := zoneDay{date: date, offset: offset, shift: (wanted - offset) / 60}
	day.even = (wanted-offset)%60 == 0 && max(day.shift, -day.shift) < minutesInDay && (change.IsZero() || change.Sub(start) >= 24*time.Hour)
	for i := range day.dates {
		near, err := printed(date.instant(0).AddDate(0, 0, i-1))
		day.dates[i], day.even = near, day.even && err == nil
	}
	return day
}
