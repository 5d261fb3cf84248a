package extract_test

import (
	"fmt"
	"strings"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
)

// hostile is a kind of document that asks for far more than its size. With n = 1000 it is as large as it gets under 1 MB,
// or asks for more than every limit.
type hostile struct {
	name string
	make func(n int) []byte
}

var times = strings.Repeat

// each joins a format for each number below n.
func each(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}

// bomb returns a stream that is compressed twice, so that it is tiny however much it holds.
func bomb(entries, data string) string {
	return testdoc.Stream("/Filter[/FlateDecode/FlateDecode]"+entries, testdoc.Deflate(testdoc.Deflate(data)))
}

// indexedPDF has a cross-reference stream. Its catalog is the first object of the first object stream, and each later object
// stream holds one object more. The plain objects follow the streams.
func indexedPDF(objectStreams, plain []string) []byte {
	file, index := []byte("%PDF-1.7\n"), []byte{0, 0, 0, 0, 0}
	n := len(objectStreams)
	for i := range n {
		index = append(index, 2, 0, byte((n+i+1)>>8), byte(n+i+1), 0)
	}
	for i, o := range append(objectStreams, plain...) {
		index = append(index, 1, byte(len(file)>>16), byte(len(file)>>8), byte(len(file)), 0)
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", n+i+1, o)
	}
	size := len(index) / 5
	stream := testdoc.Packed(fmt.Sprintf("/Type/XRef/Size %d/W[1 3 1]/Root 1 0 R", size), string(index))
	return fmt.Appendf(file, "%d 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n", size, stream, len(file))
}

// chainedPDF has only cross-reference streams, each of which leads to the one before it.
func chainedPDF(sections int, entries, data string) []byte {
	file, previous, packed := []byte("%PDF-1.7\n"), "", testdoc.Deflate(testdoc.Deflate(data))
	at := 0
	for i := range sections {
		at = len(file)
		stream := testdoc.Stream("/Filter[/FlateDecode/FlateDecode]/Type/XRef/Root 1 0 R"+entries+previous, packed)
		file, previous = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, stream), fmt.Sprint("/Pr#65v ", at)
	}
	return fmt.Appendf(file, "startxref\n%d\n%%%%EOF\n", at)
}

func repeated(object string, n int) []string {
	return strings.Split(strings.TrimSuffix(times(object+"\f\f\f", n), "\f\f\f"), "\f\f\f")
}

const (
	word       = "BT /F 9 Tf (tide)Tj ET "
	mappedFont = "<</Subtype/Type0/Encoding/Identity-H/ToUnicode 6 0 R>>"
)

var hostilePDFs = []hostile{
	{"a stream that unpacks a thousandfold", func(n int) []byte {
		return testdoc.Page{Stream: testdoc.Packed("", word+times(" ", n*110_000))}.PDF()
	}},
	{"a stream packed twice", func(n int) []byte { return testdoc.Page{Stream: bomb("", times(word, n*4000))}.PDF() }},
	{"one long string", func(n int) []byte { return testdoc.Page{Stream: bomb("", word+"("+times("a", n*7000)+")Tj")}.PDF() }},
	{"many operands", func(n int) []byte { return testdoc.Page{Stream: bomb("", word+times("1 q [", n*1500))}.PDF() }},
	{"one stream as every page", func(n int) []byte {
		return testdoc.PDF("<</Pages 2 0 R>>", "<</Kids["+times("3 0 R ", n*50)+"]>>", "<</Contents 4 0 R>>",
			bomb("", word+times("q Q ", n*1000)))
	}},
	{"a tree of pages that doubles", func(n int) []byte {
		objects := []string{"<</Pages 2 0 R>>"}
		for i := range n {
			objects = append(objects, fmt.Sprintf("<</Kids[%d 0 R %[1]d 0 R 2 0 R]>>", i+3))
		}
		return testdoc.PDF(objects...)
	}},
	{"forms that double", func(n int) []byte {
		p := testdoc.Page{Content: word + "/X Do", Resources: "/XObject<</X 6 0 R>>"}
		for i := range min(n, 50) {
			p.Objects = append(p.Objects, testdoc.Stream(fmt.Sprintf("/Subtype/Form/Resources<</XObject<</X %d 0 R>>>>", i+7), "/X Do /X Do"))
		}
		return p.PDF()
	}},
	{"deep arrays", func(n int) []byte { return testdoc.Page{Content: word, Page: "/A" + times("[", n*900)}.PDF() }},
	{"deep dictionaries, packed", func(n int) []byte {
		return indexedPDF([]string{bomb("/Type/ObjStm/N 1/First 4", "1 0 "+times("<</A", n*400))}, nil)
	}},
	{"many dictionaries", func(n int) []byte {
		return testdoc.Page{Content: word, Page: "/A[" + times("<</a/b>>", n*120) + "]"}.PDF()
	}},
	{"a long array, packed", func(n int) []byte {
		return indexedPDF([]string{bomb("/Type/ObjStm/N 1/First 4", "1 0 <</A["+times("<</a/b>>", n*160)+"]>>")}, nil)
	}},
	{"many object streams of many objects", func(n int) []byte {
		return indexedPDF(repeated(bomb("/Type/ObjStm/N 2000/First 8000", times("1 0 ", 2000)+"<<>>"), 2*n), nil)
	}},
	{"lengths that are in large object streams", func(n int) []byte {
		plain := strings.Split(each(n/5+1, "<</Length %d 0 R>>\nstream\nx\nendstream|"), "|")
		return indexedPDF(repeated(bomb("/Type/ObjStm/N 1/First 4", "1 0 1"+times(" ", 1<<20)), n/5+1), plain)
	}},
	{"a chain of large indexes", func(n int) []byte { return chainedPDF(2*n, "/Size 90000/W[1 0 0]", times("\x00", 90_000)) }},
	{"a chain of small indexes", func(n int) []byte { return chainedPDF(2*n, "/Size 1000/W[1 0 0]", times("\x00", 1000)) }},
	{"an index of one object many times", func(n int) []byte {
		return chainedPDF(1, fmt.Sprintf("/Size %d/W[1 1 0]", n*90), times("\x01\x09", n*90))
	}},
	{"an index that claims too much", func(n int) []byte { return chainedPDF(1, fmt.Sprintf("/Size %d000000/W[1 2 1]", n), "") }},
	{"objects that never end", func(n int) []byte { return []byte("%PDF-1.7\n" + each(n*50, "%d 0 obj <</A(\n")) }},
	{"words like the start of a stream", func(n int) []byte { return testdoc.PDF("[" + times("stream ", n*140) + "]") }},
	{"words like the end of an object", func(n int) []byte { return testdoc.PDF("[" + times("endobjx", n*140) + "]") }},
	{"streams that never end", func(n int) []byte { return testdoc.PDF(repeated("<</Length 0>>\nstream\nx", n*14)...) }},
	{"wide ranges in a font", func(n int) []byte {
		return testdoc.Page{
			Content: word, Font: strings.TrimSuffix(mappedFont, ">>") + "/DescendantFonts[<</W[" + times("0 4000000000 5 1 9 6 ", n*10) + "]>>]>>",
			Objects: []string{bomb("", "beginbfrange "+times("<0000><FFFFFFFF><0041>", n*350))},
		}.PDF()
	}},
	{"a long text for each code", func(n int) []byte {
		return testdoc.Page{
			Stream: bomb("", "/F 9 Tf "+times("(aaaaaaaaaaaa)Tj ", n*400)), Font: mappedFont,
			Objects: []string{bomb("", "beginbfchar <6161><"+times("05D0", 250)+">")},
		}.PDF()
	}},
	{"right-to-left text", func(n int) []byte {
		return testdoc.Page{
			Stream: bomb("", "/F 9 Tf "+times("(aaaaaaaaaaaa)Tj ", n*400)), Font: mappedFont,
			Objects: []string{bomb("", "beginbfchar <6161><05D0>")},
		}.PDF()
	}},
	{"many fonts", func(n int) []byte {
		return testdoc.PDF("<</Pages 2 0 R>>", "<</Contents 3 0 R/Resources<</Font<<"+each(n*20, "/F%d<<>>")+">>>>>>",
			testdoc.Packed("", each(n*20, "/F%d 9 Tf(a)Tj ")))
	}},
	{"one long value in many fields", func(n int) []byte {
		return testdoc.Page{
			Page: "/Annots[" + times("<</Subtype/Widget/Parent 7 0 R/T()/V 6 0 R>>", n*10) + "]", Catalog: "/AcroForm<</Fields[7 0 R]>>",
			Objects: []string{bomb("", times("a", n*500)), "<</Parent 7 0 R/Kids[7 0 R 7 0 R]>>"},
		}.PDF()
	}},
}

const paragraph = "<w:p><w:r><w:t>tide</w:t></w:r></w:p>"

func sheetOf(rows string) testdoc.Parts { return testdoc.Excel("<sheetData>" + rows + "</sheetData>") }

var hostileOffice = []hostile{
	{"a part that unpacks a thousandfold", func(n int) []byte { return testdoc.Word(times(" ", n*110_000)).Zip() }},
	{"many paragraphs", func(n int) []byte { return testdoc.Word(times(paragraph, n*600)).Zip() }},
	{"one long text", func(n int) []byte {
		return testdoc.Word("<w:p><w:r><w:t>" + times("*_", n*3500) + "</w:t></w:r></w:p>").Zip()
	}},
	{"many attributes", func(n int) []byte { return testdoc.Word(paragraph + "<w:p " + times("a ", n*5000) + "/>").Zip() }},
	{"deep tables", func(n int) []byte { return testdoc.Word(times("<w:tbl><w:tr><w:tc>"+paragraph, n*100)).Zip() }},
	{"wide merged cells", func(n int) []byte {
		cell := `<w:tc><w:tcPr><w:gridSpan w:val="2000000000"/></w:tcPr>` + paragraph + "</w:tc>"
		return testdoc.Word("<w:tbl><w:tr>" + times(cell, n) + "</w:tr>" + times("<w:tr><w:tc>"+paragraph+"</w:tc></w:tr>", n*100)).Zip()
	}},
	{"one long link many times", func(n int) []byte {
		return testdoc.Word(times(`<w:p><w:hyperlink r:id="l"><w:r><w:t>a</w:t></w:r></w:hyperlink></w:p>`, n*100)).
			With(testdoc.Document, "l", "hyperlink", "https://site.test/"+times("a", n*100), "").Zip()
	}},
	{"many styles", func(n int) []byte {
		return testdoc.Word(paragraph).With(testdoc.Document, "s", "styles", "s.xml", "<s>"+each(n*200, `<style styleId="%d"/>`)+"</s>").Zip()
	}},
	{"many cells", func(n int) []byte { return sheetOf(times("<row>"+times("<c><v>1</v></c>", 20)+"</row>", n*70)).Zip() }},
	{"many empty cells", func(n int) []byte { return sheetOf(times("<row>"+times("<c/>", 1000)+"</row>", n/2+1)).Zip() }},
	{"cells far apart", func(n int) []byte {
		return sheetOf("<row>" + times("<c><v>1</v></c>", n*16) + "</row>" + each(n*50, `<row r="%d0"><c r="XFD"><v>1</v></c></row>`)).Zip()
	}},
	{"one long string in many cells", func(n int) []byte {
		return sheetOf(times(`<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c></row>`, n*100)).
			With(testdoc.Workbook, "t", "sharedStrings", "t.xml", "<sst><si><t>"+times("a", n*500)+"</t></si></sst>").Zip()
	}},
	{"many shared strings", func(n int) []byte {
		return sheetOf("").With(testdoc.Workbook, "t", "sharedStrings", "t.xml", "<sst>"+times("<si/>", n*4000)+"</sst>").Zip()
	}},
	{"one slide many times", func(n int) []byte {
		parts := testdoc.PowerPoint("<p:sp><p:txBody>" + paragraph + "</p:txBody></p:sp>" + times(" ", n*400))
		parts[testdoc.Presentation] = "<presentation><sldIdLst>" + times(`<sldId r:id="s1"/>`, n*100) + "</sldIdLst></presentation>"
		return parts.Zip()
	}},
}

var hostileFeeds = []hostile{
	{"many items", func(n int) []byte {
		return []byte("<rss><channel>" + times("<item><link>a</link></item>", n*35) + "</channel></rss>")
	}},
	{"a long base for many links", func(n int) []byte {
		return []byte(`<feed xml:base="https://site.test/` + times("a", n*300) + `/">` + times(`<entry><link href="a"/></entry>`, n*20) +
			"</feed>")
	}},
	{"a long base for a body", func(n int) []byte {
		return []byte(`<feed xml:base="https://site.test/` + times("a", n*300) + `/"><entry><content>` + times(`<a href="a">a</a>`, n*30) +
			"</content></entry></feed>")
	}},
	{"deep elements", func(n int) []byte { return []byte("<feed><entry>" + times("<a>", n*300)) }},
	{"entities that double", func(n int) []byte {
		return []byte(`<!DOCTYPE rss [<!ENTITY a "tide"><!ENTITY b "` + times("&a;", n) + `">]><rss><channel><item><title>` +
			times("&b;", n*100) +
			"</title></item></channel></rss>")
	}},
}
