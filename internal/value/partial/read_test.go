package partial

import (
	"bytes"
	"strings"
	"testing"

	"unskew/internal/read/lines"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
)

// rewrite parses lines of partials and writes them again, or reports a fault.
func rewrite(text string) (_ string, ok bool) {
	var block lines.Block
	var p Parser
	if lines.NewReader(strings.NewReader(text), lines.Options{}).Read(&block) != nil || p.Parse(&block) != nil {
		return "", false
	}
	var out []byte
	b := &p.Batch
	for i, span := range b.Keys {
		flat, cells, values := bytes.Clone(span.In(b.Data)), []decimal.Number{}, make([][]byte, len(p.Kinds))
		if !p.Flat[i] {
			flat = key.Flatten(nil, flat)
		}
		for _, column := range b.Cells {
			cells = append(cells, column.At(i))
		}
		for _, v := range b.Values {
			if v.Partial == uint32(i) {
				values[v.Aggregate] = AppendValue(values[v.Aggregate], v.Text.In(b.Data))
			}
		}
		b.SetsAt(values, p.Sets(), i)
		out = p.AppendLine(out, flat, cells, values)
	}
	return string(out), true
}

var wellWritten = []string{
	"a\t1\n\t-0.5\n",
	"a\t1\nb\x02I\t@sk1 sum=2\n",
	"a\x01b\t@sv10k2 sum=1 min= max=2 mean=1.5/2 distinct=x,%2C%20%25 counted=3\n",
	"a\t@ p50=-1,2.5*3,7 stddev=3/5/2 p99.9=#1 p0= found-p5=1\nb\t@ p50=1 stddev=0/0/0 p99.9=#1 p0=4*2 found-p5=\n",
}

func TestLinesComeBackAsTheyWereWritten(t *testing.T) {
	for _, text := range wellWritten {
		if got, _ := rewrite(text); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
	}
}

func TestMalformedPartialsAreRefused(t *testing.T) {
	for _, text := range []string{"", "@", "@ ", "@s", "@ sum=", "@ sum=1 ", "@ median=1", "@ mean=1", "@ mean=1/-1", "@ counted=1.5",
		"@ distinct=a,,b", "@ distinct=%4", "@ distinct=%zz", "@k2 sum=1", "@x sum=1", "1\t", "1\nb\t@ min=1", "@s min=1\nb\t@ min=1",
		"@ p50=1,", "@ p50=,1", "@ p50=1*", "@ p50=1*0", "@ p50=*2", "@ p50=1*2*3", "@ p50=1*-2", "@ p50=x", "@ p50=1*99999999999999999999", "@ p101=1", "@ p50.0=1",
		"@ p50=#1", "@ sum=1 p50=#1", "@ p5=1 p6=#1 p7=#2", "@ p5=1 p6=#01", "@ p5=1 p6=#1\nb\t@ p5=1 p6=1", "@ p5=1 p6=1\nb\t@ p5=1 p6=#1", "@ stddev=1/1", "@ avg=1/1"} {
		if got, ok := rewrite("a\t" + text); ok {
			t.Errorf("%q was read as %q", text, got)
		}
	}
}

func FuzzWhatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	for _, text := range wellWritten {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once, ok := rewrite(text); ok && len(once) < 100_000 {
			if twice, _ := rewrite(once); twice != once {
				t.Fatalf("%q became %q and then %q", text, once, twice)
			}
		}
	})
}
