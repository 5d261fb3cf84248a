package read_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	xhtml "golang.org/x/net/html"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/read"
)

// shape is a page that is its start and then one unit over and over. A # in the unit is a count.
type shape struct{ name, start, unit string }

func (s shape) page(size int) []byte {
	out := []byte(s.start)
	before, after, counted := strings.Cut(s.unit, "#")
	for i := 0; len(out) < size; i++ {
		out = append(out, before...)
		if counted {
			out = fmt.Append(out, i, after)
		}
	}
	return out
}

var plainTable = shape{"plain table", "<table><tr><th>A<th>B<th>C<th>D", "<tr><td>#</td><td>ab</td><td>1.5</td><td>x</td></tr>\n"}

// hostile are pages that stand for far more than their size, each in its own way.
func hostile() []shape {
	words, path := strings.Repeat("word ", 38), strings.Repeat("a", 7000)
	marks := string(shape{unit: "<b id=#>"}.page(3000))
	return []shape{
		plainTable,
		{"rowspans", "<table><tr>" + strings.Repeat("<th rowspan=65534>"+words, 100), "<tr><td>x"},
		{"colspans", "<table><tr><th>a<th>b", "<tr><th colspan=1000>" + words + "<td>x"},
		{"wide row first", "<table><tr>" + strings.Repeat("<th>a", 20_000), "<tr><td>x"},
		{"wide row", "<table><tr><th>a<th>b<tr>", "<td>x"},
		{"long headers", "<table><tr><th>" + strings.Repeat(words, 500) + "<th>b", "<tr><td>x<td>y"},
		{"cells with marks", "<table><tr><th>a<th>b", "<tr><td><i>*</i><td>_"},
		{"long base", `<base href="/` + path + `/">`, "<a href=#>x</a> "},
		{"longer base", `<base href="/` + strings.Repeat(path, 10) + `/">`, "<a href=#>x</a><img src=i>"},
		{"long link around lines", `<p><a href="/` + path + `">`, "<p>x"},
		{"marks left open", "<p>" + marks, "<p>x"},
		{"marks behind objects", "<p>" + strings.ReplaceAll(marks, "><", "><object></b></object><"), "<p>x"},
		{"paragraphs", "", "<p>x"},
		{"end tags", "<p>", "x</p>"},
		{"ignored tags", "<p>", "x</z>"},
		{"items", "<ul>", "<li>x"},
		{"marks", "<p>", "<b>x</b><i>y</i>"},
		{"deep lines", strings.Repeat("<ol><li><blockquote>", 40), "x<br>"},
		{"deep code", strings.Repeat("<ul><li>", 40) + "<pre>", "x\n"},
		{"deep text", strings.Repeat("<blockquote>", 40), "<*_ "},
		{"never closed", "", "<div>x"},
		{"tables in tables", "", "<table><tr><td>x<td>"},
		{"attributes", "", "<p" + strings.Repeat(" id", 300) + ">x"},
		{"dashes", "<p>", "-"},
		{"numbered words", "<p>", "1. "},
		{"escapes between marks", "<p>", "- = `~ 1.<b>*</b>"},
		{"backticks", "<pre>", "`"},
		{"entities", `<script type="application/ld+json">[` + strings.Repeat("{},", 20_000) + `{}]</script>`, "<p>x"},
		{"formulas", `<script src=mathjax.js></script><p>`, `$\($`},
		{"fractions", "<math>", "<mfrac><mi>α</mi>"},
		{"frames", "", "<iframe src=#></iframe>"},
		{"inline frames", "", "<iframe srcdoc=x></iframe>"},
		{"full inline frames", "", `<iframe srcdoc="` + strings.Repeat("<p>x", 5000) + `"></iframe>`},
		{"inline frames in frames", "", `<iframe srcdoc="<iframe srcdoc='<iframe srcdoc=` + path + `></iframe>'></iframe>"></iframe>`},
		{"notes", "<main><p>" + strings.Repeat(words, 9), "<a href=\"\x23n#\">1</a>"},
		{"asides", "<h1>Title</h1>", "<p>" + words[:30] + "<aside>" + words[:30] + "</aside>"},
		{"cards", "<meta property=og:type content=article><h1>Title</h1><p>" + words + "</p>",
			"<div class=c#>" + words[:30] + "<time>1</time></div>"},
		{"scripts", "<p>", "x<sup>y"},
	}
}

func mustConvert(tb testing.TB, body []byte, opts read.Options) *read.Result {
	tb.Helper()
	opts.Timeout = time.Hour
	r, err := read.Bytes(tb.Context(), body, "text/html; charset=utf-8", "https://site.test/a/", &opts)
	if err != nil {
		refusals := []bowmark.Code{bowmark.CodeSiteChanged, bowmark.CodeTooLarge, bowmark.CodeUnsupported}
		require.Contains(tb, refusals, bowmark.CodeOf(err), err)
	}
	return r
}

func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// requireBounded holds what a page gives, and all that is allocated on the way, against its size.
func requireBounded(tb testing.TB, name string, body []byte, format read.Format) {
	tb.Helper()
	const allocs = "/gc/heap/allocs:bytes"
	before := metric(allocs)
	r := mustConvert(tb, body, read.Options{Format: format, MaxChars: read.Unlimited, Images: true})
	allocated, links := metric(allocs)-before, 0
	for _, link := range r.Links {
		links += len(link.URL)
	}
	require.LessOrEqual(tb, len(r.Content), page.Budget(len(body)), name)
	require.LessOrEqual(tb, links, page.Budget(len(body))+32<<10, name)
	require.Less(tb, allocated, 200<<20+500*len(body), name)
	require.True(tb, !r.Truncated || len(r.Warnings) > 0, name)
}

// The tests of allocation are not parallel, because the count is the whole process's.
func TestHostileShapesAreBounded(t *testing.T) {
	testkit.Slow(t)
	for _, s := range hostile() {
		requireBounded(t, s.name, s.page(len(s.start)+60<<10), read.FormatMarkdown)
	}
}

func TestRandomPagesAreBounded(t *testing.T) {
	pieces := strings.Split("<table>|<tr>|<td>|<th rowspan=9999>|<td colspan=999>|</table>|<ul><li>|<blockquote>|<pre>|<p>|<br>|<div>|</div>|"+
		"<b id=#>|<a href=#>|</a>|<base href=/"+strings.Repeat("d/", 900)+">|<img src=#>|<sup>|<math><mfrac>|<h1>|<aside>|word |*|\n", "|")
	random := rand.New(rand.NewPCG(13, 1))
	some := func(most int) (s string) {
		for range 1 + random.IntN(most) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	formats := []read.Format{read.FormatMarkdown, read.FormatText, read.FormatCleanHTML}
	for i := range 30 {
		s := shape{start: some(4) + strings.Repeat(some(3), random.IntN(40)), unit: some(5) + "x"}
		requireBounded(t, fmt.Sprintf("%.300q %.300q", s.start, s.unit), s.page(1<<(10+random.IntN(6))), formats[i%len(formats)])
	}
}

// FuzzBounded repeats a unit, because it takes repetition to exhaust a reader. It fails on an input that passes the cap on memory.
func FuzzBounded(f *testing.F) {
	f.Add("<table><tr><th rowspan=999 colspan=9>a", "<tr><td>x")
	f.Add("<base href=/a/b/><p><b><i>", "<p><a href=#>x")
	f.Add("<ul><li><math><mfrac>", "<mi>x<sup>2")
	f.Fuzz(func(t *testing.T, start, unit string) {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
		requireBounded(t, "", shape{start: start, unit: unit + " "}.page(8<<10), read.FormatMarkdown)
	})
}

func TestPastTheBudgetIsCutWithAWarning(t *testing.T) {
	t.Parallel()
	r := mustConvert(t, hostile()[1].page(50<<10), read.Options{Format: read.FormatText, MaxChars: read.Unlimited})
	assert.True(t, r.OK && r.Truncated)
	require.Len(t, r.Warnings, 1)
	assert.Contains(t, r.Warnings[0].Message, "past the limits of conversion")
}

// endsAfter is a context that has ended once it has been asked so many times.
type endsAfter struct {
	context.Context
	asks int
}

func (c *endsAfter) Err() error {
	c.asks--
	if c.asks < 0 {
		return context.Canceled
	}
	return nil
}

func TestConversionFollowsTheContext(t *testing.T) {
	t.Parallel()
	src := page.Source{Body: shape{start: "<table><tr><th>a<th>b", unit: "<tr><td><a href=/#>x</a><td>y"}.page(20 << 10)}
	whole := &endsAfter{t.Context(), 1 << 30}
	_, err := page.Read(whole, src, page.Options{})
	require.NoError(t, err)
	for asks := 1<<30 - whole.asks - 1; asks > 0; asks = asks * 2 / 3 {
		_, err := page.Read(&endsAfter{t.Context(), asks}, src, page.Options{})
		require.Equal(t, bowmark.CodeCanceled, bowmark.CodeOf(err))
	}
}

// peakMemory returns the most heap, garbage included, that is in use while work runs.
func peakMemory(work func()) int {
	const inUse = "/memory/classes/heap/objects:bytes"
	runtime.GC()
	runtime.GC()
	before, done, peak := metric(inUse), make(chan struct{}), 0
	go func() {
		defer close(done)
		work()
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(time.Millisecond):
		}
		peak = max(peak, metric(inUse)-before)
	}
	return peak
}

// BenchmarkHostile reports the memory that each page of just under 1 MB takes.
func BenchmarkHostile(b *testing.B) {
	for _, s := range hostile() {
		b.Run(s.name, func(b *testing.B) {
			body, peak := s.page(999_000), 0
			for b.Loop() {
				peak = max(peak, peakMemory(func() { mustConvert(b, body, read.Options{}) }))
			}
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}

// BenchmarkPlainTable holds a table of 9.5 MB against its size, and against a bare parse in the same run.
func BenchmarkPlainTable(b *testing.B) {
	body, peak := plainTable.page(9_500_000), 0
	var ours, parse time.Duration
	for b.Loop() {
		peakMemory(func() {
			start := time.Now()
			_, _ = xhtml.Parse(bytes.NewReader(body))
			parse += time.Since(start)
		})
		peak = max(peak, peakMemory(func() {
			start := time.Now()
			mustConvert(b, body, read.Options{})
			ours += time.Since(start)
		}))
	}
	b.ReportMetric(float64(peak)/float64(len(body)), "peak/size")
	b.ReportMetric(float64(ours)/float64(parse), "time/parse")
}
