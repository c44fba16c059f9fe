package plan

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"unskew/internal/job"
	"unskew/internal/storage/files"
)

// A Script is shell commands that do a plan's steps.
type Script struct {
	*Request
	commands  []string
	temporary []string // directories to remove at the end
}

// Script returns the commands for all of p. They form a subshell, so that
// pasting them neither ends nor changes the user's own.
func (p *Plan) Script() string {
	s := &Script{Request: p.Request}
	s.Add("set -e")
	s.printAll(p.steps)
	return "(\n" + strings.Join(s.commands, "\n") + "\n)\n"
}

func (s *Script) printAll(steps []Step) {
	for _, step := range steps {
		step.Print(s)
	}
}

// Add appends a command.
func (s *Script) Add(command string) { s.commands = append(s.commands, command) }

func quote(words ...string) string { return shellescape.QuoteCommand(words) }

// unskew returns one of our commands, with those flags of the job.
func (s *Script) unskew(flags job.Group, words ...string) string {
	return quote(slices.Concat([]string{s.Self}, words, s.Args(flags))...)
}

// fs returns a command of "hadoop fs".
func (s *Script) fs(args ...string) string {
	hadoop := "hadoop"
	if s.Cluster != nil {
		hadoop = s.Submit(nil)[0]
	}
	return quote(append([]string{hadoop, "fs"}, args...)...)
}

// store returns a command that saves its standard input as a new file.
func (s *Script) store(path string) string {
	if files.IsLocal(path) {
		return "cat >" + quote(path)
	}
	return s.fs("-put", "-", path)
}

// hereDocument gives a command lines of JSON or of paths, none of which can end it.
func hereDocument(text string) string { return " <<'END'\n" + text + "END" }

// pipe adds a pipeline that fails if either end does. Not every sh has pipefail.
func (s *Script) pipe(from, to string) {
	s.Add("failed=$({ { " + from + " || echo yes >&3; } | " + to + "; } 3>&1)")
	s.Add(`test -z "$failed"`)
}

// removeAtEnd is Driver.Temporary.
func (s *Script) removeAtEnd(dir string) {
	if !slices.Contains(s.temporary, dir) { // as after another branch
		s.temporary = append(s.temporary, dir)
	}
	s.Add(quote("trap", s.remove(s.temporary), "EXIT"))
}

func (s *Script) remove(dirs []string) string {
	if s.Cluster == nil && !slices.ContainsFunc(dirs, func(dir string) bool { return !files.IsLocal(dir) }) {
		return quote(append([]string{"rm", "-rf"}, dirs...)...)
	}
	words := []string{"-rm", "-r", "-f", "-skipTrash"}
	for _, dir := range dirs {
		if files.IsLocal(dir) {
			dir = "file://" + dir
		}
		words = append(words, files.Pattern(dir))
	}
	return s.fs(words...) + " >&2"
}
