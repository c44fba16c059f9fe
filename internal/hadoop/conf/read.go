package conf

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"unskew/internal/hadoop/property"
)

// ReadFile adds the properties of an XML file, and of the files that it includes.
func (c Config) ReadFile(path string) error { return parser{config: c}.readFile(path) }

// A parser follows Configuration.Parser, which takes properties at any depth.
type parser struct {
	config Config
	files  []string // the first one, and the chain of includes down to this one
}

func (p parser) readFile(path string) error {
	if slices.Contains(p.files, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	p.files = append(p.files, path)
	text, err := readDocument(path)
	if err != nil {
		return err
	}
	if err := p.readElements(xml.NewDecoder(strings.NewReader(text))); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// readElements reads to the end of the current element, or of the document.
func (p parser) readElements(decoder *xml.Decoder) error {
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			if err := p.readElement(decoder, element); err != nil {
				return err
			}
		}
	}
}

func (p parser) readElement(decoder *xml.Decoder, start xml.StartElement) error {
	switch start.Name.Local {
	case "property":
		return p.readProperty(decoder, start)
	case "include":
		return p.readInclude(decoder, start)
	}
	return p.readElements(decoder)
}

func (p parser) readProperty(decoder *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Name      string  `xml:"name"`
		Value     string  `xml:"value"`
		Final     string  `xml:"final"`
		NameAttr  string  `xml:"name,attr"`
		ValueAttr *string `xml:"value,attr"`
		FinalAttr string  `xml:"final,attr"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	name := property.CurrentName(cmp.Or(element.Name, element.NameAttr))
	entry := p.config[name]
	if name == "" || entry.Final {
		return nil
	}
	// An empty <value> leaves the earlier value in place, but an empty attribute replaces it.
	if element.Value != "" {
		entry.Value, entry.HasValue = element.Value, true
	} else if element.ValueAttr != nil {
		entry.Value, entry.HasValue = *element.ValueAttr, true
	}
	entry.Final = cmp.Or(element.Final, element.FinalAttr) == "true"
	entry.File = p.files[len(p.files)-1]
	p.config[name] = entry
	return nil
}

// readInclude reads the file that an xi:include names or, if that is missing, its xi:fallback.
func (p parser) readInclude(decoder *xml.Decoder, start xml.StartElement) error {
	var include struct {
		Href     string `xml:"href,attr"`
		Fallback *struct {
			Text string `xml:",innerxml"`
		} `xml:"fallback"`
	}
	if err := decoder.DecodeElement(&include, &start); err != nil || include.Href == "" {
		return err
	}
	// Hadoop starts from the first file's directory, however deep the include is.
	path, err := localPath(include.Href, filepath.Dir(p.files[0]))
	switch {
	case err != nil:
		return err
	case exists(path):
		return p.readFile(path)
	case include.Fallback == nil:
		return fmt.Errorf("it includes %s, which is missing; put that file back, or give the include an xi:fallback", path)
	}
	return p.readElements(xml.NewDecoder(strings.NewReader(include.Fallback.Text)))
}

// localPath returns the file that a path or a file: URL refers to.
func localPath(href, dir string) (string, error) {
	if uri, err := url.Parse(href); err == nil && uri.Scheme == "file" {
		href = cmp.Or(uri.Path, uri.Opaque)
	} else if strings.Contains(href, "://") {
		return "", fmt.Errorf("it refers to %s, but only local files are read; copy that file here", href)
	}
	if filepath.IsAbs(href) {
		return href, nil
	}
	return filepath.Join(dir, href), nil
}
