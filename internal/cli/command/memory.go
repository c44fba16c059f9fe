package command

import (
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"unskew/internal/job"
	"unskew/internal/memory"
)

// The percentages of a budget to which the collector holds the heap. Totals keep
// their runs off it; a mapper keeps everything on it, and needs room for garbage.
const (
	TotalsHeap = 75
	MapperHeap = 125
)

// The least limits. Less than the process itself takes would only be slow.
const (
	leastHeap   = 64 << 20
	leastBudget = 1 << 20
)

// LimitMemory sets the collector's limit to match a budget, and returns what the work may use.
func LimitMemory(budget, heapPercent int64) int64 {
	budget = min(budget, memory.Allowed())
	debug.SetMemoryLimit(max(budget, leastHeap) / 100 * heapPercent)
	return max(budget, leastBudget)
}

// StageMemoryFlag returns --memory as the stages take it.
func StageMemoryFlag() cli.Flag {
	return Reworded(job.MemoryFlag, map[string]Wording{"memory": {Default: "96m"}})[0]
}
