package sample

import (
	"math/rand/v2"
	"path"
	"slices"
)

// Each file costs a process, as it does in the job, so of many files only some are sampled.
const (
	fewestChosen   = 48
	mostChosen     = 1024
	filesPerChosen = 16
	// maxKinds is how many directories and kinds of name can each be sure of a place.
	maxKinds = 32
)

// A chosen file stands for itself, and perhaps for some of its neighbours.
type chosen struct {
	File
	standsFor int64 // stored bytes
}

// choose returns the files to sample. If there are too many, it cuts them into runs of
// about the same size, and draws one from each. No run holds files of two kinds, so the
// small side of a join is not lost among the files of the large one.
func choose(all []File) (list []chosen) {
	all = slices.DeleteFunc(slices.Clone(all), func(file File) bool { return file.Size == 0 })
	var total int64
	for _, file := range all {
		total += max(file.Size, 0)
	}
	var runSize int64
	if count := min(max(len(all)/filesPerChosen, fewestChosen), mostChosen); len(all) > count {
		runSize = total / int64(count)
	}
	lot, kindOf := rand.New(rand.NewPCG(0, 0)), kinds(all)
	for i, file := range all {
		last := len(list) - 1
		if i == 0 || file.Size < 0 || all[i-1].Size < 0 || kindOf(file) != kindOf(all[i-1]) || list[last].standsFor+file.Size/2 >= runSize {
			list = append(list, chosen{file, file.Size})
			continue
		}
		list[last].standsFor += file.Size
		if lot.Int64N(list[last].standsFor) < file.Size { // so each has a chance in proportion to its size
			list[last].File = file
		}
	}
	return list
}

// A kind is what files that hold the same sort of records are likely to share.
type kind struct {
	input int
	name  string
}

// kinds returns the finest way to tell files apart that gives few runs of a kind:
// by their paths without digits, by their directories without digits, or by their inputs.
func kinds(all []File) func(File) kind {
	for _, nameOf := range []func(string) string{withoutDigits, func(name string) string { return withoutDigits(path.Dir(name)) }} {
		kindOf := func(file File) kind { return kind{file.Input, nameOf(file.Name)} }
		if len(slices.CompactFunc(slices.Clone(all), func(a, b File) bool { return kindOf(a) == kindOf(b) })) <= maxKinds {
			return kindOf
		}
	}
	return func(file File) kind { return kind{input: file.Input} }
}

func withoutDigits(name string) string {
	return string(slices.DeleteFunc([]byte(name), func(c byte) bool { return '0' <= c && c <= '9' }))
}
