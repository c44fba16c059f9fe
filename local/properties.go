package local

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/hadoop/conf"
)

const lazyOutputProperty = "mapreduce.output.lazyoutputformat.outputformat"

// properties is a job's configuration. Its methods keep
// the first value that they could not accept in err.
type properties struct {
	values conf.Config
	err    error
}

func newProperties(given map[string]string) *properties {
	p := &properties{values: conf.Defaults()}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p.set(name, given[name])
	}
	return p
}

// set ignores an empty value, which Hadoop loses on the way to the tasks.
func (p *properties) set(name, value string) {
	if value != "" {
		p.values.Set(name, value)
	}
}

func (p *properties) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *properties) text(name, fallback string) string {
	return cmp.Or(p.values.Get(name), fallback)
}

func (p *properties) integer(name string, fallback, least int64) int64 {
	text := strings.TrimSpace(p.text(name, ""))
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least {
		p.failf("%s is %q; it must be a whole number, at least %d", name, text, least)
		return max(fallback, least)
	}
	return n
}

// boolean takes anything but true and false for the fallback, as Hadoop does.
func (p *properties) boolean(name string, fallback bool) bool {
	text := strings.ToLower(strings.TrimSpace(p.text(name, "")))
	return text == "true" || text != "false" && fallback
}

// choice returns a property that must be unset or one of the emulated values.
func (p *properties) choice(name string, emulated ...string) string {
	value := strings.TrimSpace(p.text(name, ""))
	switch {
	case value == "" || slices.Contains(emulated, value):
	case len(emulated) == 0:
		p.failf("%s=%s is not emulated; leave it out, or run the job on Hadoop", name, value)
	default:
		p.failf("%s=%s is not emulated; use %s", name, value, strings.Join(emulated, " or "))
	}
	return value
}
