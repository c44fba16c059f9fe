package local

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"unskew/internal/hadoop/program"
)

func (p *plan) planFiles(job Job) {
	entries := slices.Clone(job.Files)
	if cached := p.props.text("mapreduce.job.cache.files", ""); cached != "" {
		for entry := range strings.SplitSeq(cached, ",") {
			entries = append(entries, p.resolve(entry))
		}
	}
	for _, entry := range entries {
		source, name, _ := strings.Cut(entry, "#")
		source, sourceErr := url.PathUnescape(source)
		name, nameErr := url.PathUnescape(name)
		file := program.File{Path: source, Name: cmp.Or(name, path.Base(source))}
		switch {
		case sourceErr != nil || nameErr != nil || strings.Contains(entry, " "):
			p.props.failf("-files %q is not a URI; write a space as %%20 and %% as %%25", entry)
		case file.Name != filepath.Base(file.Name) || !filepath.IsLocal(file.Name) || file.Name == "." || file.Name == program.TempDir:
			p.props.failf("-files %s: %q cannot be its name in the task's directory; give another after #", entry, file.Name)
		case slices.Contains(p.shipped, file):
		case p.ships(file.Name):
			p.props.failf("-files %s: another file is already called %s; give one a new name after #", entry, file.Name)
		default:
			p.shipped = append(p.shipped, file)
		}
	}
}

func (p *plan) ships(name string) bool {
	return slices.ContainsFunc(p.shipped, func(file program.File) bool { return file.Name == name })
}
