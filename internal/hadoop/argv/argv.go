// Package argv turns Hadoop Streaming's commands into words and back. No shell
// is involved.
package argv

import (
	"slices"
	"strings"
)

// Split cuts a command into words as PipeMapRed.splitArgs does: at
// spaces and at quotes, with no escapes and no empty words.
func Split(command string) []string {
	var words []string
	for command != "" {
		ends := ` '"`
		if quote := command[:1]; quote == `'` || quote == `"` {
			ends, command = quote, command[1:]
		}
		end := strings.IndexAny(command, ends)
		if end < 0 {
			end = len(command)
		}
		if end > 0 {
			words = append(words, command[:end])
		}
		command = command[end:]
		if len(ends) == 1 {
			command = strings.TrimPrefix(command, ends)
		}
		command = strings.TrimLeft(command, " ")
	}
	return words
}

// Join undoes Split, whose words are not empty and never hold both kinds of quote.
func Join(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.Contains(word, `"`) {
			quoted[i] = `'` + word + `'`
		} else if strings.ContainsAny(word, ` '`) {
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
