package extract_test

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	megabyte = 1 << 20
	// maxMemory is what no document under a megabyte may take.
	maxMemory = 100 * megabyte
)

func allHostile() []hostile { return slices.Concat(hostilePDFs, hostileOffice, hostileFeeds) }

func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// peakOf returns by how much the heap grew, garbage included, while work ran.
func peakOf(work func()) int {
	const heap = "/memory/classes/heap/objects:bytes"
	runtime.GC()
	before, peak, done := metric(heap), make(chan int), make(chan struct{})
	go func() {
		most := 0
		for tick := time.Tick(time.Millisecond); ; {
			select {
			case <-tick:
				most = max(most, metric(heap))
			case <-done:
				peak <- max(most, metric(heap))
				return
			}
		}
	}()
	work()
	close(done)
	return <-peak - before
}

// checkRead requires text within the budget, or a refusal.
func checkRead(ctx context.Context, t require.TestingT, body []byte) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute) // a read that spins fails with the wrong code
	defer cancel()
	doc, err := extract.Read(ctx, page.Source{Body: body, URL: "https://site.test/a"}, extract.Options{})
	if err != nil {
		require.Contains(t, []fault.Code{fault.Unsupported, fault.TooLarge}, fault.CodeOf(err), err)
		require.NotContains(t, err.Error(), "runtime error")
		return
	}
	require.True(t, utf8.ValidString(doc.Content))
	require.LessOrEqual(t, len(doc.Content), page.Budget(len(body))+megabyte)
}

// The tests that measure the heap do not run in parallel.
func TestOutputAndAllocationFollowTheSize(t *testing.T) {
	kinds := allHostile()
	testkit.Property(t, func(r *rapid.T) {
		body := kinds[rapid.IntRange(0, len(kinds)-1).Draw(r, "kind")].make(rapid.IntRange(1, 3).Draw(r, "size"))
		for range rapid.IntRange(0, 3).Draw(r, "changes") {
			body[rapid.IntRange(0, len(body)-1).Draw(r, "at")] = rapid.Byte().Draw(r, "byte")
		}
		const allocated = "/gc/heap/allocs:bytes"
		before := metric(allocated)
		checkRead(t.Context(), r, body)
		require.Less(r, metric(allocated)-before, maxMemory/2+1000*len(body))
	})
}

func TestNoSmallDocumentTakesMuchMemory(t *testing.T) {
	testkit.Slow(t)
	for _, kind := range allHostile() {
		body := kind.make(1000)
		require.Less(t, len(body), megabyte, kind.name)
		// A tight collector makes the peak depend on what is live, and not on how busy the machine is.
		restore := debug.SetGCPercent(25)
		peak := peakOf(func() { checkRead(t.Context(), t, body) })
		debug.SetGCPercent(restore)
		require.Less(t, peak, maxMemory, kind.name)
	}
}

func TestAnEndedContextStopsEveryKind(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, body := range [][]byte{testdoc.Pages(word), testdoc.Word(paragraph).Zip(), []byte(atom)} {
		_, err := extract.Read(ctx, page.Source{Body: body}, extract.Options{})
		require.ErrorIs(t, err, context.Canceled)
	}
}

// afterCancel returns how long a read goes on once it is cancelled, some time after its start.
func afterCancel(ctx context.Context, body []byte, wait time.Duration) time.Duration {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cancelled := make(chan time.Time, 1)
	time.AfterFunc(wait, func() {
		cancelled <- time.Now()
		cancel()
	})
	_, _ = extract.Read(ctx, page.Source{Body: body}, extract.Options{})
	returned := time.Now()
	return returned.Sub(<-cancelled)
}

// BenchmarkHostile reports the most heap that each kind of document takes, and the longest that a read goes on
// once it is cancelled, at four points of its course.
func BenchmarkHostile(b *testing.B) {
	for _, kind := range allHostile() {
		b.Run(kind.name, func(b *testing.B) {
			body, peak := kind.make(1000), 0
			for b.Loop() {
				peak = max(peak, peakOf(func() { checkRead(b.Context(), b, body) }))
			}
			var late time.Duration
			for fifth := range time.Duration(4) {
				late = max(late, afterCancel(b.Context(), body, b.Elapsed()/time.Duration(b.N)*(fifth+1)/5))
			}
			b.ReportMetric(float64(len(body))/1024, "input-KB")
			b.ReportMetric(float64(peak)/megabyte, "peak-MB")
			b.ReportMetric(float64(late.Milliseconds()), "cancel-ms")
		})
	}
}

// fuzzRead fails on an input that takes more than maxMemory. A runaway recursion ends the process at once, with its input kept.
func fuzzRead(f *testing.F, document func(input string) []byte) {
	defer debug.SetMaxStack(debug.SetMaxStack(16 * megabyte))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2 * maxMemory))
	f.Fuzz(func(t *testing.T, input string) {
		const allocated = "/gc/heap/allocs:bytes"
		body, before := document(input), metric(allocated)
		checkRead(t.Context(), t, body)
		if metric(allocated)-before > maxMemory {
			require.Less(t, peakOf(func() { checkRead(t.Context(), t, body) }), maxMemory)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{rss, atom, samplePDF(drawn), `{"a":1}`, string(testdoc.Word(paragraph).Zip())} {
		f.Add(seed)
	}
	f.Add(string(indexedPDF([]string{testdoc.Stream("/Type/ObjStm/N 1/First 4", "1 0 <</Pages<</Contents 3 0 R>>>>")},
		[]string{testdoc.Stream("", word)})))
	fuzzRead(f, func(input string) []byte { return []byte(input) })
}

// FuzzParts puts its input where a change to a whole file would seldom reach: in streams and in zipped parts.
func FuzzParts(f *testing.F) {
	for _, seed := range []string{
		"0" + drawn + "/S<</ActualText(a)>>BDC (b)Tj EMC",
		"1 begincodespacerange <00><7F> beginbfrange <00><FF><05D0> <61><62>[<41>] begincidchar <61> 7",
		"2/Annots[<</Subtype/Widget/FT/Btn/Ff 32768/V/0/Opt[(a)]/T(b)/Rect[0 0 9 9]>>]",
		"3<tbl><tr><tc><gridSpan val='2'/><vMerge/><p><pPr><numId val='1'/></pPr><oMath><f><num><t>a</t></num></f></oMath></p></tc></tr></tbl>",
		"4<sheetData><row><c r='B2'><v>1</v></c><c t='s'><v>0</v></c></row></sheetData><mergeCells><mergeCell ref='B2:C3'/></mergeCells>",
		"5<sp><ph/><txBody><p><pPr lvl='1'><buAutoNum/></pPr><r><t>a</t></r></p></txBody></sp><tbl><tr><tc rowSpan='2'/></tr></tbl>",
		`6[$€]#,##0.0%,;(0-0E+0);\a_b"c"[h]`,
	} {
		f.Add(seed)
	}
	fuzzRead(f, func(input string) []byte {
		switch kind, rest := (input + "0")[0], input[min(len(input), 1):]; kind {
		case '1':
			return testdoc.Page{Content: word, Font: "<</Subtype/Type0/Encoding 6 0 R/ToUnicode 6 0 R>>",
				Objects: []string{testdoc.Stream("", rest)}}.PDF()
		case '2':
			return testdoc.Page{Content: word, Page: rest}.PDF()
		case '3':
			return testdoc.Word(rest).Zip()
		case '4':
			return testdoc.Excel(rest).Zip()
		case '5':
			return testdoc.PowerPoint(rest).Zip()
		case '6':
			return sheetOf("<row><c><v>-1234.5</v></c><c><v>0.5</v></c></row>").With(testdoc.Workbook, "y", "styles", "y.xml",
				"<s><numFmts><numFmt formatCode='"+rest+"'/></numFmts><cellXfs><xf/></cellXfs></s>").Zip()
		default:
			return testdoc.Pages(rest)
		}
	})
}
