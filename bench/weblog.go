package main

import (
	_ "embed"
	"fmt"
	"io"
	"math/rand/v2"
	"time"
)

//go:embed weblog.go
var weblogSource string

// writeWeblog writes a month of a web server's combined log, in order of time. Paths and
// visitors are skewed, a twentieth of the requests fail with 500, and a few are garbled.
func writeWeblog(w io.Writer, records int) {
	const (
		paths, visitors = 100_000, 1_000_000
		span            = 30 * 24 * time.Hour
		garbledOdds     = 1000
		queryOdds       = 4
	)
	statuses := []int{200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 301, 304, 304, 404, 500}
	sections := []string{"books", "music", "garden", "static/images", "api/v2/orders"}
	referers := []string{"-", "https://shop.example.com/", "https://search.example.org/?q=shop"}
	agents := []string{
		"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/138.0.0.0 Safari/537.36",
		"curl/8.5.0",
	}
	random := rand.New(rand.NewPCG(3, 0))
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	pages, clients := rand.NewZipf(random, 1.1, 1, paths-1), rand.NewZipf(random, 1.1, 1, visitors-1)
	start := time.Date(2026, time.October, 1, 0, 0, 0, 0, time.FixedZone("", 3600))
	for i := range records {
		page, client := pages.Uint64(), clients.Uint64()
		target := fmt.Sprintf("/%s/%d", sections[page%uint64(len(sections))], page)
		if random.IntN(queryOdds) == 0 {
			target += fmt.Sprint("?session=", random.Uint32())
		}
		request, status, size := "GET "+target+" HTTP/1.1", statuses[random.IntN(len(statuses))], fmt.Sprint(random.IntN(50_000))
		if random.IntN(garbledOdds) == 0 {
			request, status = `\x16\x03\x01`, 400
		}
		if status == 304 {
			size = "-"
		}
		at := start.Add(span / time.Duration(records) * time.Duration(i))
		fmt.Fprintf(w, "10.%d.%d.%d - - [%s] \"%s\" %d %s \"%s\" \"%s\"\n", client>>16, client>>8&255, client&255,
			at.Format("02/Jan/2006:15:04:05 -0700"), request, status, size, pick(referers), pick(agents))
	}
}
