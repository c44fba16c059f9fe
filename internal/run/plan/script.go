package plan

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"unskew/internal/output"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
)

// Script returns shell commands that carry out p, the plan for r. They form a
// subshell, so that pasting them neither ends nor changes the user's own.
func (p *Plan) Script(r *Request) (string, error) {
	s := script{Request: r}
	jobs := slices.Clone(p.Jobs)
	last := &jobs[len(jobs)-1]
	temporary := []string{r.Scratch}
	// The output must not look finished before it has its manifest, and an
	// earlier one must stay until then.
	publish := p.Ending == InPlace && (r.Own == nil || r.Overwrite)
	if publish {
		last.Output = files.Beside(r.Dir, "."+strings.TrimPrefix(path.Base(r.Scratch), ".")+"-output")
		temporary = append(temporary, last.Output)
	}
	s.makeScratch(temporary)
	if err := s.fillScratch(p); err != nil {
		return "", err
	}
	for i, job := range jobs {
		if i > 0 {
			s.add(quote(r.Driver, KeepBOM, jobs[i-1].Output))
		}
		if i == 0 && p.Ranges == "" {
			s.submitOnLines(job)
		} else {
			s.submit(job)
		}
	}
	if r.Own == nil {
		s.write(files.Join(last.Output, files.ManifestName), r.manifest(p.Ending).Text())
	}
	if p.Ending != InPlace || publish {
		s.add(quote(r.endingCommand(p.Ending, last.Output)...))
	}
	return "(\n" + strings.Join(s.commands, "\n") + "\n)\n", nil
}

// makeScratch also sees to it that the temporary directories go at the end.
func (s *script) makeScratch(temporary []string) {
	s.add("set -e")
	if s.Cluster == nil {
		s.add(quote("mkdir", "-m", "700", s.Scratch))
		s.add(quote("trap", s.remove(temporary), "EXIT"))
		s.add(quote(append([]string{"mkdir"}, s.Dirs()...)...))
		return
	}
	s.add(s.fs(append([]string{"-mkdir", "-p"}, s.Dirs()...)...))
	s.add(quote("trap", s.remove(temporary), "EXIT"))
	s.add(s.fs("-chmod", "700", s.Scratch))
}

func (s *script) remove(dirs []string) string {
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

func (s *script) fillScratch(p *Plan) error {
	var copied []files.File
	for _, in := range s.Inputs {
		if in.Decompress {
			s.pipe(quote(s.Driver, Decompress, "--", in.Source.Path), s.store(in.Path))
		} else if in.IsCopy {
			s.copy(in.Source.Path, in.Path)
		}
		if in.IsCopy && in.Source.Size >= 0 {
			copied = append(copied, in.Source)
		}
	}
	for _, upload := range p.Uploads {
		if upload.IsDir {
			s.add(s.fs("-put", escapePath(upload.Path), upload.To))
		} else {
			s.copy(upload.Path, upload.To)
		}
	}
	if p.Ranges == "" {
		return nil
	}
	s.write(s.RangesPath(), p.Ranges)
	if len(copied) == 0 {
		return nil
	}
	// The ranges fit only the files from which they were cut.
	listed, err := EncodeFiles(copied)
	s.add(quote(s.Driver, CheckInputs) + hereDocument(listed))
	return err
}

// submitOnLines submits a job whose inputs Hadoop reads, which does not notice
// when one of them is replaced.
func (s *script) submitOnLines(job Job) {
	var names []string
	for _, file := range s.ReadInPlace() {
		names = append(names, file.Path)
	}
	if len(names) == 0 {
		s.submit(job)
		return
	}
	s.add("inputs=$(" + quote(append([]string{s.Driver, Identify}, names...)...) + ")")
	s.submit(job)
	s.add(`printf '%s\n' "$inputs" | ` + quote(s.Driver, CheckInputs))
}

// manifest describes the parts of the last job.
func (r *Request) manifest(ending Ending) manifest.Manifest {
	written := r.Result
	if ending != InPlace {
		written = output.Options{Format: output.TSV, Partials: true}
	}
	m := manifest.New(manifest.QueryOf(r.Query), written)
	m.Salted = ending == MergeSalted
	return m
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

// store returns a command that saves its standard input as a new file.
func (s *script) store(path string) string {
	if files.IsLocal(path) {
		return "cat >" + quote(path)
	}
	return s.fs("-put", "-", path)
}

// write saves lines of JSON, none of which can end a here-document.
func (s *script) write(path, text string) { s.add(s.store(path) + hereDocument(text)) }

func hereDocument(text string) string { return " <<'END'\n" + text + "END" }

// pipe adds a pipeline that fails if either end does. Not every sh has pipefail.
func (s *script) pipe(from, to string) {
	s.add("failed=$({ { " + from + " || echo yes >&3; } | " + to + "; } 3>&1)")
	s.add(`test -z "$failed"`)
}

func (s *script) copy(from, to string) {
	switch {
	case from == files.Stdin:
		s.add(s.store(to))
	case files.IsLocal(from):
		s.add(s.store(to) + " <" + quote(files.Parse(from).Path))
	default:
		s.pipe(s.fs("-cat", files.Pattern(from)), s.store(to))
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
	switch ending {
	case Gather:
		words[1] = Collect
	case InPlace:
		words[1] = Publish
	default:
		add(ending == MergeSalted, "--desalt")
		add(r.Result.Format != output.TSV, "--output-format", string(r.Result.Format))
		add(r.Result.NoApostrophes, "--no-apostrophes")
		add(r.Result.Partials, "--partials")
		add(r.Result.Top > 0, "--top", strconv.Itoa(r.Result.Top))
	}
	add(r.Dir != "", "-o", r.Dir)
	add(r.Overwrite, "--overwrite")
	return words
}
