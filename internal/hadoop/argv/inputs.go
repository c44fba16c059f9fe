package argv

import (
	"encoding/xml"
	"slices"
	"strings"
)

// maxInputBytes of -input are left on a command line. A system takes from 256 KiB in all, with the environment.
const maxInputBytes = 64 << 10

// MoveInputs shortens Streaming's arguments, if their inputs might not fit on a command line.
// It then returns a file for -conf as well, which holds all the inputs but the last. StreamJob
// insists on one -input, and adds it to those. The inputs must be absolute, and have no commas.
func MoveInputs(args []string) (shorter []string, conf string) {
	var inputs []string
	size, last := 0, 0
	for i := 0; i < len(args); i++ {
		if args[i] == "-input" && i+1 < len(args) {
			i++
			inputs, size, last = append(inputs, args[i]), size+len(args[i]), len(shorter)
		} else {
			shorter = append(shorter, args[i])
		}
	}
	if size <= maxInputBytes || len(inputs) == 1 {
		return args, ""
	}
	var list strings.Builder
	escaped := strings.ReplaceAll(strings.Join(inputs[:len(inputs)-1], ","), `\`, `\\`) // as StringUtils.escapeString does
	_ = xml.EscapeText(&list, []byte(escaped))                                          // A Builder cannot fail.
	return slices.Insert(shorter, last, "-input", inputs[len(inputs)-1]),
		"<configuration><property><name>mapreduce.input.fileinputformat.inputdir</name><value>" + list.String() + "</value></property></configuration>\n"
}
