package clock

import (
	"time"

	"unskew/internal/value/scan"
)

// A calendar keeps the dates of Unix times, which is two thirds of the work of reading them.
type calendar struct {
	days *[keptDays]calendarDay
}

type calendarDay struct {
	next uint // the number of the day after it, so that it is never 0
	date Time
}

// read takes ten or thirteen digits, and nothing else.
func (c *calendar) read(text scan.Text, field scan.Span) (t Time, ok bool) {
	const seconds, milliseconds = 10, 13
	if size := field.Len(); size != seconds && size != milliseconds {
		return t, false
	}
	lead := text.Word(field.Start)
	if scan.NonDigits(lead)|scan.NonDigits(text.Word(field.End-8)) != 0 {
		return t, false
	}
	hundreds := twoDigits(lead)*1e6 + twoDigits(lead>>16)*1e4 + twoDigits(lead>>32)*100 + twoDigits(lead>>48)
	minutes := uint((hundreds*100 + twoDigits(text.Word(field.Start+8))) / 60)
	return c.date(minutes / minutesInDay).at(minutes % minutesInDay), true
}

func (c *calendar) date(number uint) Time {
	if c.days == nil {
		c.days = new([keptDays]calendarDay)
	}
	day := &c.days[number%keptDays]
	if day.next != number+1 {
		day.next = number + 1
		day.date, _ = printed(time.Unix(int64(number)*minutesInDay*60, 0).UTC()) // ten digits end in the year 2286
	}
	return day.date
}
