package manifest

import (
	"fmt"
	"strings"

	"unskew/internal/storage/files"
)

// A Source is where some partials come from: the parts of one directory, or one
// other file.
type Source struct {
	Name      string // for messages
	IsJob     bool   // it is a directory of parts
	*Manifest        // nil if it has none
}

// Sources holds the source of each input, by the input's path.
type Sources map[string]*Source

// UsePartials is the cure for results that cannot be merged.
const UsePartials = "make it again with --partials, and merge that"

// Find returns the sources of files that are to be read as partials, and what is
// known of their query. It refuses results that are no partials, and partials of
// different queries.
func Find(inputs []files.File) (Sources, Query, error) {
	sources, jobs := Sources{}, map[string]*Source{}
	var known *Source // the first whose query is known in full
	var query Query
	for _, file := range inputs {
		dir, name := files.Locate(file.Path)
		if dir == "" || !files.IsPart(name) {
			sources[file.Path] = &Source{Name: file.Path}
			continue
		}
		if source := jobs[dir]; source != nil {
			sources[file.Path] = source
			continue
		}
		source, err := jobSource(dir)
		if err != nil {
			return nil, Query{}, err
		}
		sources[file.Path], jobs[dir] = source, source
		switch {
		case source.Manifest == nil:
		case source.Aggregates == nil && query.Names == nil:
			query = source.Query
		case source.Aggregates == nil:
		case known == nil:
			known, query = source, source.Query
		default:
			if query, err = combine(query, known, source); err != nil {
				return nil, Query{}, err
			}
		}
	}
	return sources, query, nil
}

func jobSource(dir string) (*Source, error) {
	found, err := read(dir)
	source := &Source{Name: strings.TrimSuffix(dir, "/"), IsJob: true, Manifest: found}
	if err != nil || found == nil {
		return source, err
	}
	if why := source.whyFinal(); why != "" {
		return nil, fmt.Errorf("%s holds %s, which cannot be merged; %s", source.Name, why, UsePartials)
	}
	return source, nil
}

// CheckSalts fails if a manifest disagrees with the plan to take salts off, or not to.
func (s Sources) CheckSalts(inputs []files.File, desalt bool) error {
	for _, file := range inputs {
		switch source := s[file.Path]; {
		case source.Manifest == nil || source.Salted == desalt:
		case desalt:
			return fmt.Errorf("the keys in %s have no salts, and desalting would cut one such as order_17; leave out --desalt or desaltmapper, "+
				"and if other inputs are salted, pass those through unskew merge --desalt --partials first", source.Name)
		default:
			return fmt.Errorf("the keys in %s are salted; pass it through desaltmapper, or unskew merge --desalt", source.Name)
		}
	}
	return nil
}
