package plan

import (
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"unskew/internal/files"
	"unskew/internal/output"
)

// Script returns shell commands that carry out p, the plan for r. They form a
// subshell, so that pasting them neither ends nor changes the user's own.
func (p *Plan) Script(r *Request) string {
	s := script{Request: r}
	s.add("set -e")
	if r.Cluster == nil {
		s.add(quote("mkdir", "-m", "700", r.Scratch))
		s.add(quote("trap", quote("rm", "-rf", r.Scratch), "EXIT"))
		s.add(quote(append([]string{"mkdir"}, r.Dirs()...)...))
	} else {
		s.add(s.fs(append([]string{"-mkdir", "-p"}, r.Dirs()...)...))
		s.add(quote("trap", s.fs("-rm", "-r", "-skipTrash", r.Scratch)+" >&2", "EXIT"))
		s.add(s.fs("-chmod", "700", r.Scratch))
	}
	for _, in := range r.Inputs {
		if in.Decompress {
			s.add(quote(r.Driver, Decompress, "--", in.Source.Path) + " | " + s.store(in.Path))
		} else if in.IsCopy {
			s.copy(in.Source.Path, in.Path)
		}
	}
	for _, upload := range p.Uploads {
		if upload.IsDir {
			s.add(s.fs("-put", escapePath(upload.Path), upload.To))
		} else {
			s.copy(upload.Path, upload.To)
		}
	}
	if p.Ranges != "" {
		s.add(s.store(r.RangesPath()) + " <<'END'\n" + p.Ranges + "END")
	}
	for i, job := range p.Jobs {
		if i > 0 {
			s.add(quote(r.Driver, KeepBOM, p.Jobs[i-1].Output))
		}
		s.submit(job)
	}
	if p.Ending != InPlace {
		s.add(quote(r.endingCommand(p.Ending, p.Jobs[len(p.Jobs)-1].Output)...))
	}
	return "(\n" + strings.Join(s.commands, "\n") + "\n)\n"
}

type script struct {
	*Request
	commands []string
}

func quote(words ...string) string { return shellescape.QuoteCommand(words) }

func (s *script) add(command string) { s.commands = append(s.commands, command) }

// fs returns a command of "hadoop fs".
func (s *script) fs(args ...string) string {
	hadoop := "hadoop"
	if s.Cluster != nil {
		hadoop = s.Submit(nil)[0]
	}
	return quote(append([]string{hadoop, "fs"}, args...)...)
}

// store returns a command that saves its standard input in Scratch.
func (s *script) store(path string) string {
	if s.Cluster == nil {
		return "cat >" + quote(path)
	}
	return s.fs("-put", "-", path)
}

func (s *script) copy(from, to string) {
	switch {
	case from == files.Stdin:
		s.add(s.store(to))
	case files.IsLocal(from):
		s.add(s.store(to) + " <" + quote(files.Parse(from).Path))
	default:
		s.add(s.fs("-cat", files.Pattern(from)) + " | " + s.store(to))
	}
}

// submit gives each option of a job its own line.
func (s *script) submit(job Job) {
	words := s.Submit(job.Args())
	start := slices.Index(words, "-D")
	lines := []string{quote(words[:start]...)}
	for pair := range slices.Chunk(words[start:], 2) {
		lines = append(lines, quote(pair...))
	}
	if s.Cluster != nil { // Hadoop's client writes a line to standard output, which is for the rows
		lines[len(lines)-1] += " >&2"
	}
	s.add(strings.Join(lines, " \\\n  "))
}

func (r *Request) endingCommand(ending Ending, parts string) []string {
	words := []string{r.Driver, "merge", parts}
	add := func(set bool, more ...string) {
		if set {
			words = append(words, more...)
		}
	}
	if ending == Gather {
		words[1] = Collect
	} else if r.Result.Format != output.TSV {
		add(true, "--output-format", string(r.Result.Format))
		for _, name := range r.Result.Names {
			add(true, "--name", name)
		}
	}
	add(ending == MergeSalted, "--desalt")
	add(r.Result.Top > 0, "--top", strconv.Itoa(r.Result.Top))
	add(r.Dir != "", "-o", r.Dir)
	return words
}
