package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A visit is a line of a web log before it is written, so the answers need no reader.
type visit struct {
	ip, path      string // the path of a garbled request is empty
	at            time.Time
	status, bytes int // bytes is -1 for a dash
}

func drawVisit(rng *rand.Rand) (v visit, line string) {
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	v = visit{
		ip:     fmt.Sprint(pick("10.0.0.", "2001:db8::"), rng.IntN(250)),
		path:   fmt.Sprint("/page/", rng.IntN(1+rng.IntN(1+rng.IntN(40)))),
		at:     time.Unix(1792800000+rng.Int64N(3*24*3600), 0).In(time.FixedZone("", 3600*(1+rng.IntN(2)))),
		status: []int{200, 200, 200, 304, 404, 500}[rng.IntN(6)],
		bytes:  rng.IntN(50000),
	}
	request := pick("GET ", "POST ") + v.path + pick("", "", "?id=7", `?q=\"%20500%20\"`) + " HTTP/1.1"
	if rng.IntN(20) == 0 {
		v.path, request = "", pick(`\x16\x03\x01`, "-", "", "GET", `quit \" 500 1`)
	}
	size := strconv.Itoa(v.bytes)
	if v.status == 304 || rng.IntN(50) == 0 {
		v.bytes, size = -1, "-"
	}
	tail := pick("", ` "-" "curl/8.5.0"`, ` "http://a/?b=\"c\"" "Bot \" 500 12 \"x\\"`, ` "-" "Mozilla/5.0 (X11)" "10.9.9.9" 0.003`)
	return v, fmt.Sprintf(`%s - %s [%s] "%s" %d %s%s`+"\n", v.ip, pick("-", "-", "jo ann", `""`),
		v.at.Format("02/Jan/2006:15:04:05 -0700"), request, v.status, size, tail)
}

// writeLogs writes a directory of rotated logs, the older ones compressed.
func writeLogs(t *testing.T) (dir string, visits []visit) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"access.log", "access.log.1", "access.log.2", "access.log-20261020"} {
		var text strings.Builder
		for range 2500 {
			v, line := drawVisit(rng)
			visits = append(visits, v)
			text.WriteString(line)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	shell(t, `cd "$1"; gzip access.log.2 access.log-*`, dir)
	return dir, visits
}

// rowsBy returns a row for each key, in their order.
func rowsBy(visits []visit, key func(visit) string, result func([]visit) string) (rows string) {
	groups := map[string][]visit{}
	for _, v := range visits {
		groups[key(v)] = append(groups[key(v)], v)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		rows += key + "\t" + result(groups[key]) + "\n"
	}
	return rows
}

func topPaths(visits []visit, status, n int, prefix string) (rows string) {
	counts := map[string]int{}
	for _, v := range visits {
		if v.status == status {
			counts[v.path]++
		}
	}
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, path := range slices.SortedFunc(maps.Keys(counts), byCount)[:n] {
		rows += fmt.Sprintf("%s%s\t%d\n", prefix, path, counts[path])
	}
	return rows
}

func countVisitors(visits []visit) string {
	seen := map[string]bool{}
	for _, v := range visits {
		seen[v.ip] = true
	}
	return strconv.Itoa(len(seen))
}

func sumBytes(visits []visit) string {
	sum := 0
	for _, v := range visits {
		sum += max(v.bytes, 0)
	}
	return strconv.Itoa(sum)
}

func p95OfBytes(visits []visit) string {
	var sizes []int
	for _, v := range visits {
		if v.bytes >= 0 {
			sizes = append(sizes, v.bytes)
		}
	}
	if sizes == nil {
		return ""
	}
	slices.Sort(sizes)
	rank, part := 95*(len(sizes)-1)/100, 95*(len(sizes)-1)%100
	hundredths := sizes[rank]*(100-part) + sizes[min(rank+1, len(sizes)-1)]*part
	return strconv.FormatFloat(float64(hundredths)/100, 'f', -1, 64)
}

// A question is the flags of one command, and its rows.
type question struct {
	flags []string
	want  string
}

func fiveQuestions(visits []visit) map[string]question {
	var topOfEach string
	for _, status := range []int{200, 304, 404, 500} {
		topOfEach += topPaths(visits, status, 3, fmt.Sprint(status, "\t"))
	}
	return map[string]question{
		"top URLs with status 500": {[]string{"--where", "status = 500", "--key", "path", "--top", "10"}, topPaths(visits, 500, 10, "")},
		"visitors for each day": {[]string{"--key", "day(time)", "--agg", "distinct:ip"},
			rowsBy(visits, func(v visit) string { return v.at.Format(time.DateOnly) }, countVisitors)},
		"bytes for each hour": {[]string{"--key", "hour(time)", "--agg", "sum:bytes", "--timezone", "UTC"},
			rowsBy(visits, func(v visit) string { return v.at.UTC().Format("2006-01-02T15") }, sumBytes)},
		"p95 for each endpoint": {[]string{"--key", "path", "--agg", "p95:bytes"},
			rowsBy(visits, func(v visit) string { return v.path }, p95OfBytes)},
		"top three URLs for each status": {[]string{"--key", "status", "--key", "path", "--top", "3", "--per", "status"}, topOfEach},
	}
}

func TestFiveQuestionsAboutALog(t *testing.T) {
	dir, visits := writeLogs(t)
	for name, q := range fiveQuestions(visits) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, engine := range []string{"direct", "local --reducers 3 --split-size 100k"} {
				if got := shell(t, `unskew run --format weblog "$@" --engine `+engine, append([]string{dir}, q.flags...)...); got != q.want {
					t.Errorf("on %s:\n got %q\nwant %q", engine, got, q.want)
				}
			}
		})
	}
}
