package conf

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readDocument returns an XML file as encoding/xml needs it: in UTF-8, and with
// the entities that the file declares written out.
func readDocument(path string) (string, error) {
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	if text, err = replaceEntities(text, filepath.Dir(path)); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

var (
	declaration      = regexp.MustCompile(`^<\?xml\s[^>]*\?>`)
	declaredEncoding = regexp.MustCompile(`encoding\s*=\s*["']([^"']*)`)
)

// readText decodes a file by its byte order mark or its XML declaration, and drops both.
func readText(path string) (string, error) {
	stored, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var decoder transform.Transformer = transform.Nop
	if match := declaredEncoding.FindSubmatch(declaration.Find(stored)); match != nil {
		name := string(match[1])
		encoding, _ := ianaindex.IANA.Encoding(name)
		if encoding == nil {
			encoding, _ = htmlindex.Get(name) // which knows informal names, such as utf8
		}
		if encoding == nil {
			return "", fmt.Errorf("%s: the encoding %q is unknown; save the file as UTF-8", path, name)
		}
		decoder = encoding.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), stored)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(declaration.ReplaceAll(text, nil)), nil
}

// Both patterns also match comments and CDATA, so as to pass over what these hold.
const verbatim = `(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|`

var (
	entityDeclaration = regexp.MustCompile(verbatim + `<!ENTITY\s+([^\s%]+)\s+(SYSTEM\s+)?(?:"([^"]*)"|'([^']*)')`)
	entityReference   = regexp.MustCompile(verbatim + `<!ENTITY\s[^"']*(?:"[^"]*"|'[^']*')|&[^\s&;]+;`)
)

// Entities can hold each other, so a small file could grow without end.
const (
	maxEntityDepth = 20
	maxEntityBytes = 16 << 20
)

// replaceEntities writes out the entities that text declares. Those that are files start from dir.
func replaceEntities(text, dir string) (string, error) {
	entities := map[string]string{}
	for _, match := range entityDeclaration.FindAllStringSubmatch(text, -1) {
		name, isFile, value := match[1], match[2] != "", cmp.Or(match[3], match[4])
		if _, declared := entities["&"+name+";"]; declared || name == "" {
			continue
		}
		if isFile {
			path, err := localPath(value, dir)
			if err != nil {
				return "", err
			}
			if value, err = readText(path); err != nil {
				return "", err
			}
		}
		entities["&"+name+";"] = value
	}
	if len(entities) == 0 {
		return text, nil
	}

	added := 0
	for range maxEntityDepth {
		replaced := false
		text = entityReference.ReplaceAllStringFunc(text, func(reference string) string {
			value, declared := entities[reference]
			if !declared {
				return reference
			}
			replaced = true
			added += len(value)
			if added > maxEntityBytes {
				return reference
			}
			return value
		})
		if !replaced {
			return text, nil
		}
		if added > maxEntityBytes {
			break
		}
	}
	return "", errors.New("its entities hold each other in a loop, or are too large; write their text out")
}
