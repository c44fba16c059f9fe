package layout

import (
	"errors"
	"fmt"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/weblog"
)

// weblogLayout finds the spec's fields among those that every web log has.
func (s sniffer) weblogLayout(head Head) (*Layout, error) {
	if s.Words() {
		return nil, errors.New("--words does not apply to --format weblog; name a field with --key, or pass --format text")
	}
	layout := s.newLayout(head, job.Weblog, 0)
	layout.Dialect = weblog.Dialect
	for i, field := range s.fields() {
		if n, numbered := field.Number(); numbered && n <= len(weblog.Names) {
			continue
		}
		found := indexNames(weblog.Names).find(field)
		if found == nil {
			return nil, fmt.Errorf("a web log has no field %q; its fields are %s", field, List(weblog.Names))
		}
		layout.Columns[i] = found[0]
	}
	return layout, nil
}

// askForWeblog refuses a web log whose fields are given by name, with no format.
// Its first line would be taken for a header.
func (s sniffer) askForWeblog(first []row) error {
	name, named := s.Named()
	if !named || s.Header == job.HasHeader || len(first) == 0 || !weblog.IsLine(first[0].text) {
		return nil
	}
	return first[0].fault(fmt.Sprintf("%s looks like a web log, and has no header that says where %q is", message.Quote(first[0].text), name), "pass --format weblog")
}
