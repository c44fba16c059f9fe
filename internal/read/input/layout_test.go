package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"unskew/internal/job"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
)

// read returns each record of a file as key=number, or the error.
func read(t *testing.T, name, text string, spec record.Spec, splitSize int64) string {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var records []string
	splits, err := (&Reading{Spec: &spec}).Plan(t.Context(), []files.File{{Path: name, Size: int64(len(text))}}, Cut{Size: splitSize, CSV: true})
	if err == nil {
		_, err = (&Reading{Spec: &spec}).Records(t.Context(), splits, func(_ int, b *record.Batch) error {
			b.ParseNumbers()
			for i, key := range b.Columns[0] {
				records = append(records, fmt.Sprintf("%s=%s", key.In(b.Data), b.Numbers(1).AppendText(nil, i)))
			}
			return nil
		})
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(records, " ")
}

func sumOf(key, number job.Field) record.Spec {
	return record.Spec{Columns: []job.Use{{Field: key, AsText: true}, {Field: number, AsNumber: true}}}
}

const clean = "city,sales\nOslo,1.5\nLima,2\n"

func TestFilesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	t.Chdir(t.TempDir())
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
		return text
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, clean)
	zipper.Close()
	for name, text := range map[string]string{
		"clean.csv":      clean,
		"bom-crlf.CSV":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"semicolons.csv": "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"pipes.csv":      strings.ReplaceAll(clean, ",", "|"),
		"little.csv":     utf16(unicode.LittleEndian),
		"big.csv":        utf16(unicode.BigEndian),
		"zipped.CSV.GZ":  zipped.String(),
		"spaces.csv":     " City , SALES\nOslo, 1.5 \nLima,\" 2\"",
		"quoted.csv":     "\"city\",\"sales\"\n\"Oslo\",\"1.5\"\n\"Lima\",\"2\"\n",
		"empty-rows.csv": "\n\ncity,sales\n,\nOslo,1.5\n\n  \nLima,2\n,\n",
		"wide.csv":       "city,sales," + strings.Repeat("x", 9000) + "\nOslo,1.5,5\" disk\nLima,2,\"a\nb\"\n",
	} {
		for _, spec := range []record.Spec{sumOf("city", "sales"), sumOf("1", "2")} {
			for _, splitSize := range []int64{1, 7, 1 << 20} {
				if got := read(t, name, text, spec, splitSize); got != "Oslo=1.5 Lima=2" {
					t.Errorf("%s by %s in splits of %d: %s", name, spec.Columns[0].Field, splitSize, got)
				}
			}
		}
	}
}

func TestAFileOfEmptyRowsHasNoRecords(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, text := range []string{"", "\ufeff", "\n\n", ",\n,\n", " \n,"} {
		for _, spec := range []record.Spec{sumOf("city", "sales"), sumOf("1", "2")} {
			if got := read(t, "a.csv", text, spec, 1); got != "" {
				t.Errorf("%q by %s: %s", text, spec.Columns[0].Field, got)
			}
		}
	}
}

func TestWhatIsAmbiguousOrWrongIsExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	named, numbered, comma, point := sumOf("city", "sales"), sumOf("1", "2"), sumOf("1", "2"), sumOf("1", "2")
	comma.DecimalMark, point.DecimalMark = ',', '.'
	for _, c := range []struct {
		name, text string
		spec       record.Spec
		want       string
	}{
		{"a.csv", "Sales by city\n\n" + clean, named, "Oslo=1.5 Lima=2"},
		{"a.csv", "Sales by city,\n,\n" + clean, named, "Oslo=1.5 Lima=2"},
		{"a.csv", "Sales by city\n\n" + clean, numbered, `a.csv:1: "Sales by city" could be a title or a record`},
		{"a.csv", "Oslo,1.5\nLima,2\n", numbered, "Oslo=1.5 Lima=2"},
		{"a.csv", "Oslo,NA,1\nLima,2,5\n", numbered, "Oslo= Lima=2"},
		{"a.txt", "\xff\xfe 1\n", numbered, "\xff\xfe=1"},
		{"a.csv", "Oslo,x\nLima,y\n", numbered, `a.csv:1: "Oslo,x" could be a header or a record; pass --header or --no-header`},
		{"a.csv", "city,2023,2024\nOslo,1,2\n", numbered, "could be a header or a record"},
		{"a.csv", "0,1\n7,8\n", numbered, "could be a header or a record"},
		{"a.csv", "Oslo,oops,3\nLima,2,4\n", numbered, "could be a header or a record"},
		{"a.csv", "a;1,5\nb;2,5\n", numbered, `could be parted by ',' or by ';'; say which with --delimiter`},
		{"a.csv", "city,sales\nOslo,\"1,234\"\n", named, `a.csv:2: field sales: "1,234" is not a number: it could be 1234 or 1.234; pass --decimal-mark`},
		{"a.csv", "city;sales\nOslo;1,5\n", named, "pass --decimal-mark , to read it as 1.5"},
		{"a.csv", "city;sales\nOslo;1.234,5\nLima;1 000\n", comma, "Oslo=1234.5 Lima=1000"},
		{"a.tsv", "Oslo\t1.5\n", comma, `a.tsv:1: field 2: "1.5" is not a number`},
		{"a.tsv", "Oslo\t-1,234.5\n", point, "Oslo=-1234.5"},
		{"a.tsv", "Oslo\t12,5\n", point, "is not a number"},
		{"a.txt", "a 1e999999999\n", numbered, "past the limit of 4096 digits"},
		{"a.csv", "City,CITY,sales\na,b,1\n", named, `"city" could be column 1 ("City") or column 2 ("CITY"); give the column's number`},
		{"a.csv", "town,sales\ncity,sales\n", named, `a.csv:1: there is no column "city"; the columns are 1 "town", 2 "sales"`},
		{"a.csv", "Title\ncity,sales\n\"a\nb\",1\nLima,2,3\nRome,4\n", named, `a.csv:5: "Lima,2,3" has 3 field(s) where the file has 2`},
		{"a.csv", clean + "Rome\n", named, `a.csv:4: "Rome" has 1 field(s)`},
		{"a.csv", clean + clean, named, "a.csv:4: the header comes again"},
		{"a.csv", clean + "\"Rome,3\nBern,4\n", named, "a.csv:4: a quoted field is never closed"},
		{"a.csv", clean + "\"Ro\"me,3\n", named, "a.csv:4: the field"},
		{"a.tsv", "\"city\"\t\"sales\"\n", named, "its fields are quoted, so pass --format csv"},
		{"a.csv", "\n\"city,sales\nOslo,1\n", named, "a.csv:2: a quoted field is never closed"},
		{"a.tsv", "a\t1\nb\n", numbered, `a.tsv:2: there is no field 2 in "b"`},
		{"a.jsonl", `{"town":"a","sales":1}`, named, `whose fields are "sales", "town"`},
		{"a.jsonl", `{"city":"a","sales":null}` + "\n[\n", named, `a.jsonl:2: "[" is not one whole JSON value`},
		{"a.jsonl", `{"a":[{"b":"x"}],"c.d":"2"}`, sumOf("a.1.b", "c.d"), "x=2"},
		{"a.jsonl", strings.Repeat("[", 1<<20), named, "nested past the limit of 1000 levels"},
		{"a.txt", "\x1f\x8b\x08\x00", numbered, "a.txt: the file is cut off in the middle of its gzip data"},
	} {
		for _, splitSize := range []int64{1 + int64(len(c.text))/9, 1 << 30} {
			if got := read(t, c.name, c.text, c.spec, splitSize); !strings.Contains(got, c.want) {
				t.Errorf("%.60q in splits of %d:\n got %s\nwant %s", c.text, splitSize, got, c.want)
			}
		}
	}
}
