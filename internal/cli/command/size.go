package command

import (
	"math"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// Size returns a flag's size in bytes, or fallback if it is not set. As in
// Hadoop, 64m is 64 MiB; so are 64MB and 64MiB.
func Size(c *cli.Context, flag string, fallback int64) (int64, error) {
	if !c.IsSet(flag) {
		return fallback, nil
	}
	text := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(c.String(flag)), "ib"), "b")
	digits := strings.TrimRight(text, "kmgt")
	size, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if unit := text[len(digits):]; len(unit) == 1 {
		size = math.Ldexp(size, 10+10*strings.Index("kmgt", unit))
	}
	if err != nil || len(text)-len(digits) > 1 || !(size >= 1 && size < 1<<60) {
		return 0, Usagef("--%s %q is not a size; write one like 512k, 64m or 2g", flag, c.String(flag))
	}
	return int64(size), nil
}

// MemoryFlag returns the flag that Memory reads.
func MemoryFlag(defaultText string) cli.Flag {
	return &cli.StringFlag{Name: "memory", Usage: "stay within `SIZE` of memory, such as 64m or 2g", DefaultText: defaultText}
}

// The percentages of a budget to which the collector holds the heap. Totals keep
// their runs off it; a mapper keeps everything on it, and needs room for garbage.
const (
	TotalsHeap = 75
	MapperHeap = 125
)

// Memory returns the budget, and sets the collector's limit to match. Less than
// the process itself takes would only be slow.
func Memory(c *cli.Context, fallback, heapPercent int64) (int64, error) {
	budget, err := Size(c, "memory", fallback)
	debug.SetMemoryLimit(max(budget, 64<<20) / 100 * heapPercent)
	return max(budget, 1<<20), err
}

// Count returns a flag's number, which must be from least to most if it is set.
func Count(c *cli.Context, flag string, least, most, fallback int) (int, error) {
	if !c.IsSet(flag) {
		return fallback, nil
	}
	switch n := c.Int(flag); {
	case n < least:
		return 0, Usagef("--%s must be at least %d", flag, least)
	case n > most:
		return 0, Usagef("--%s is past the limit of %d", flag, most)
	default:
		return n, nil
	}
}
