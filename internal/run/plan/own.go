package plan

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/shuffle"
	"unskew/internal/job"
	"unskew/internal/run/transfer"
	"unskew/internal/storage/files"
)

// Own is a user's own job as tasks run it: its commands as words, and the files they need.
type Own struct {
	Mapper, Reducer []string
	Combiner, Merge []string // nil if there is no such command
	Files           []Shipped

	workDir string
}

func splitCommands(programs job.Programs) *Own {
	own := &Own{Mapper: argv.Split(programs.Mapper), Reducer: argv.Split(programs.Reducer), Combiner: argv.Split(programs.Combiner)}
	if programs.Merges() {
		own.Merge = argv.Split(programs.Merge)
	}
	return own
}

// programs returns the user's, with the commands as tasks run them and no files.
func (o *Own) programs(given job.Programs) job.Programs {
	given.Mapper, given.Reducer, given.Combiner, given.Files = argv.Join(o.Mapper), argv.Join(o.Reducer), argv.Join(o.Combiner), nil
	if given.Merges() {
		given.Merge = argv.Join(o.Merge)
	}
	return given
}

// NewOwn finds the files of a user's own job. Scripts that the commands name are
// shipped too, and called by their new names.
func NewOwn(programs job.Programs) (*Own, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if _, err := shuffle.New(programs.Shuffle); err != nil {
		return nil, err
	}
	own := splitCommands(programs)
	own.workDir = workDir
	taken := func(name string) bool {
		return slices.Contains(hadoopsNames, name) || slices.Contains(programNames, name) || name == namesFile ||
			name == TableFile || name == replicatedFile || slices.ContainsFunc(own.Files, func(file Shipped) bool { return file.Name == name })
	}
	for _, entry := range strings.FieldsFunc(strings.Join(programs.Files, ","), func(r rune) bool { return r == ',' }) {
		path, name, _ := strings.Cut(entry, "#")
		found, err := files.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("--files: %w", err)
		}
		name = cmp.Or(name, filepath.Base(path))
		if taken(name) || notInName.MatchString(name) {
			return nil, fmt.Errorf("--files %s cannot be called %s in a task's directory; give it another name, of ASCII letters and digits, with PATH#NAME", path, name)
		}
		own.Files = append(own.Files, Shipped{Path: Absolute(found.Path, workDir), Name: name, IsDir: found.IsDir})
	}
	given := slices.Clone(own.Files)

	for _, words := range [][]string{own.Mapper, own.Combiner, own.Reducer, own.Merge} {
		for i, word := range words {
			top, _, _ := strings.Cut(filepath.Clean(word), "/")
			if slices.ContainsFunc(given, func(file Shipped) bool { return file.Name == top }) ||
				slices.Contains(programNames, word) || !isOwnProgram(word, i == 0) {
				continue
			}
			path := Absolute(word, workDir)
			at := slices.IndexFunc(own.Files, func(file Shipped) bool { return filepath.Clean(file.Path) == filepath.Clean(path) })
			if at < 0 {
				base := notInName.ReplaceAllString(filepath.Base(word), "_")
				name := base
				for n := 2; taken(name); n++ {
					name = fmt.Sprint(n, "-", base)
				}
				at, own.Files = len(own.Files), append(own.Files, Shipped{Path: path, Name: name})
			}
			words[i] = own.Files[at].Name
			if words[i] != word { // so that it stays a path, and is no option
				words[i] = "./" + words[i]
			}
		}
	}
	return own, nil
}

var (
	// hadoopsNames are taken in a task's directory.
	hadoopsNames = []string{".", "..", "tmp", "job.jar", "job.xml", "jobSubmitDir", "container_tokens", "launch_container.sh"}
	// notInName matches what -files cannot be trusted with on a cluster.
	notInName = regexp.MustCompile(`[^\w.+=@-]`)
)

var scriptExtensions = []string{".py", ".sh", ".bash", ".rb", ".pl", ".js", ".mjs", ".awk", ".sed", ".jq", ".r", ".php", ".lua", ".jar"}

// isOwnProgram reports whether a word of a command is a program on this machine
// that the nodes will lack. Any other word that happens to name a file may be a
// pattern or a key, and is left alone.
func isOwnProgram(word string, isFirst bool) bool {
	info, err := os.Stat(word)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if filepath.IsAbs(word) && slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(word)) {
		return false
	}
	head, _ := transfer.FirstBytes(files.File{Path: word, Size: info.Size()}, 2)
	return head == "#!" || slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(word))) ||
		isFirst && !filepath.IsAbs(word) && (strings.Contains(word, "/") || info.Mode()&0o111 != 0)
}
