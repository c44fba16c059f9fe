package local

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Counters holds values by group, then by name.
type Counters map[string]map[string]int64

// The groups of Hadoop's own counters, named as its client prints them.
const (
	// FrameworkGroup holds "Map input records", "Reduce output records" and the like.
	FrameworkGroup = "Map-Reduce Framework"
	// JobGroup holds "Launched map tasks", "Failed reduce tasks" and the like.
	JobGroup = "Job Counters"
)

func (c Counters) add(group, name string, amount int64) {
	if c[group] == nil {
		c[group] = map[string]int64{}
	}
	c[group][name] += amount
}

func (c Counters) addAll(other Counters) {
	for group, values := range other {
		for name, amount := range values {
			c.add(group, name, amount)
		}
	}
}

func (c Counters) size() int {
	n := 0
	for _, values := range c {
		n += len(values)
	}
	return n
}

// String lists the counters in the layout of Hadoop's client.
func (c Counters) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Counters: %d\n", c.size())
	for _, group := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&text, "\t%s\n", printable(group))
		for _, name := range slices.Sorted(maps.Keys(c[group])) {
			fmt.Fprintf(&text, "\t\t%s=%d\n", printable(name), c[group][name])
		}
	}
	return text.String()
}

// counterLimits are those of Hadoop's class Limits.
type counterLimits struct {
	counters, groups       int
	nameSize, groupSize    int
	builtIn, builtInGroups int // Hadoop's own, which count against the limits
}

// check refuses more counters of the user's than Hadoop has room for.
func (l counterLimits) check(user Counters) error {
	if room := l.counters - l.builtIn; user.size() > room {
		return fmt.Errorf("too many counters: Hadoop has room for %d beside its own; "+
			"use fewer or raise mapreduce.job.counters.max", room)
	}
	if room := l.groups - l.builtInGroups; len(user) > room {
		return fmt.Errorf("too many counter groups: Hadoop has room for %d beside its own; "+
			"use fewer or raise mapreduce.job.counters.groups.max", room)
	}
	return nil
}

// shorten cuts a name that is over its limit to one character under it.
func shorten(name string, limit int) string {
	if cut := truncate(name, limit); cut != name {
		return truncate(name, limit-1)
	}
	return name
}

// truncate keeps the first n characters of s.
func truncate(s string, n int) string {
	for i := range s {
		n--
		if n < 0 {
			return s[:i]
		}
	}
	return s
}

// printable escapes the characters of a task's text that could steer a terminal.
func printable(s string) string {
	var text strings.Builder
	for _, r := range s {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return text.String()
}
