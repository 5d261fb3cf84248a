package office_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
	"github.com/bowmark/bowmark/internal/document/office"
	"github.com/bowmark/bowmark/reach/fault"
)

func read(t *testing.T, parts testdoc.Parts) (html, gaps string) {
	t.Helper()
	file, err := office.Read(t.Context(), parts.Zip(), 1<<20)
	require.NoError(t, err)
	return string(file.HTML), strings.Join(file.Gaps, "\n")
}

func check(t *testing.T, want string, parts testdoc.Parts) {
	t.Helper()
	html, gaps := read(t, parts)
	assert.Equal(t, want, html)
	assert.Empty(t, gaps)
}

func utf16(t *testing.T, text string, bom unicode.BOMPolicy) string {
	wide, err := unicode.UTF16(unicode.LittleEndian, bom).NewEncoder().String(text)
	require.NoError(t, err)
	return wide
}

func TestPartsAsOtherWritersSaveThem(t *testing.T) {
	t.Parallel()
	document := `<?xml version="1.0" encoding="UTF-16"?><document><body><p><r><t>Café</t></r></p></body></document>`
	check(t, "<p>Café</p>", testdoc.Parts{`Word\Document.xml`: "\ufeff" + document})
	check(t, "<p>Café</p>", testdoc.Parts{}.With("", "a", "officeDocument", "word/main%202.xml", utf16(t, document, unicode.UseBOM)))
}

func TestProperties(t *testing.T) {
	t.Parallel()
	file, err := office.Read(t.Context(), testdoc.Word(para("", run("a"))).With("", "p", "metadata/core-properties", "docProps/core.xml",
		"<cp:p><dc:title>Tides</dc:title><dc:creator>Ann</dc:creator><t:created>2026-01-02T03:04:05Z</t:created></cp:p>").Zip(), 1<<20)
	require.NoError(t, err)
	assert.Equal(t, office.File{Kind: office.Word, Title: "Tides", Author: "Ann", Date: "2026-01-02", HTML: []byte("<p>a</p>")}, file)
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	compound := func(streams ...string) []byte {
		file := "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 504)
		for _, name := range streams {
			file += (utf16(t, name, unicode.IgnoreBOM) + strings.Repeat("\x00", 128))[:128]
		}
		return []byte(file)
	}
	whole := testdoc.Word(para("", run("a"))).Zip()
	for want, data := range map[string][]byte{
		"needs a password":  compound("Root Entry", "EncryptedPackage"),
		"rights management": compound("EncryptedPackage", "DRMEncryptedDataSpace"),
		"Word (.doc)":       compound("WordDocument", "Workbook"),
		"Excel (.xls)":      compound("Workbook"),
		"save it as .pptx":  compound("PowerPoint Document"),
		"OLE compound file": compound(),
		"OpenDocument":      testdoc.Parts{"content.xml": "", "META-INF/manifest.xml": ""}.Zip(),
		".xlsb":             testdoc.Parts{}.With("", "a", "officeDocument", "xl/workbook.bin", "\x83").Zip(),
		"cut short":         whole[:len(whole)-30],
		"is damaged":        testdoc.Parts{testdoc.Document: "<w:document><w:body><w:p"}.Zip(),
		"only pictures":     testdoc.Word(para("", "<w:r><w:drawing><a:blip/></w:drawing></w:r>")).Zip(),
		"has no text":       testdoc.Excel("").Zip(),
	} {
		_, err := office.Read(t.Context(), data, 1<<20)
		require.ErrorContains(t, err, want)
		assert.Equal(t, fault.Unsupported, fault.CodeOf(err), want)
	}
	for _, data := range [][]byte{[]byte("text"), []byte("PK\x03\x04"), testdoc.Parts{"a.txt": "a"}.Zip()} {
		_, err := office.Read(t.Context(), data, 1<<20)
		require.ErrorIs(t, err, office.ErrNotOffice)
	}
}

func TestWhatIsLostIsSaid(t *testing.T) {
	t.Parallel()
	start := para("", run("Tides"))
	missing := testdoc.PowerPoint(shape("", "<a:p>"+run("Tides")+"</a:p>"), "")
	delete(missing, "ppt/slides/slide2.xml")
	for want, parts := range map[string]testdoc.Parts{
		"another document":    testdoc.Word(start + `<w:altChunk r:id="a"/>`),
		"other programs":      testdoc.Word(start + para("", "<w:r><w:object><o:OLEObject/></w:object></w:r>")),
		"is damaged":          {testdoc.Document: "<w:document>" + start + "<w:p><w:r"},
		"it is missing":       missing,
		"more text":           testdoc.Word(strings.Repeat(start, 60_000)),
		"nest more than":      testdoc.Word(start + strings.Repeat("<w:tbl><w:tr><w:tc>", 100)),
		"no stored result":    testdoc.Excel(`<sheetData><row><c><f>1+1</f><v/></c></row></sheetData>`),
		"that the file lacks": testdoc.Excel(`<sheetData><row><c t="s"><v>7</v></c><c><v>1</v></c></row></sheetData>`),
	} {
		html, gaps := read(t, parts)
		assert.Contains(t, html, "Tides", want)
		assert.Contains(t, gaps, want)
	}
}

// shape is a text box, or a placeholder with the attributes given.
func shape(placeholder, paragraphs string) string {
	if placeholder != "" {
		placeholder = "<p:ph " + placeholder + "/>"
	}
	return "<p:sp><p:nvSpPr><p:nvPr>" + placeholder + "</p:nvPr></p:nvSpPr><p:txBody>" + paragraphs + "</p:txBody></p:sp>"
}

func TestSlides(t *testing.T) {
	t.Parallel()
	p := func(properties, text string) string { return "<a:p>" + properties + run(text) + "</a:p>" }
	numbered := `<a:pPr><a:buAutoNum startAt="3"/></a:pPr>`
	cell := func(attributes, text string) string {
		return "<a:tc " + attributes + "><a:txBody>" + p("", text) + "</a:txBody></a:tc>"
	}
	points := func(values ...string) (cache string) {
		for i, v := range values {
			cache += fmt.Sprintf(`<c:pt idx="%d"><c:v>%s</c:v></c:pt>`, i, v)
		}
		return cache
	}
	check(t, `<h2>Tides</h2><ul><li>High<ul><li>Spring</li></ul></li></ul><p>Plain</p><ol start="3"><li>c</li><li>d</li></ol>`+
		`<p><a href="https://port.test/">Port</a></p><p>(image: A quay)</p>`+
		`<p>Chart: Catch</p><table><tr><th></th><th>Cod</th></tr><tr><td>May</td><td>25%</td></tr></table><ul><li>Plan</li></ul>`+
		`<blockquote><p>Notes:</p><p>Speak up</p></blockquote>`+
		`<h2>Slide 2</h2><table><tr><th colspan="2">Wide</th></tr><tr><td>a</td><td>b</td></tr></table>`,
		testdoc.PowerPoint(
			shape(`idx="1"`,
				p("", "High")+p(`<a:pPr lvl="1"/>`, "Spring")+p("<a:pPr><a:buNone/></a:pPr>", "Plain")+p(numbered, "c")+p(numbered, "d"))+
				shape(`type="title"`, p("", "Tides"))+shape(`type="sldNum"`, p("", "1"))+
				"<p:grpSp>"+shape("", `<a:p><a:r><a:rPr><a:hlinkClick r:id="l"/></a:rPr><a:t>Port</a:t></a:r></a:p>`)+"</p:grpSp>"+
				`<p:pic><p:cNvPr id="4" descr="A quay"/></p:pic><p:graphicFrame><c:chart r:id="c"/><dgm:relIds r:dm="d"/></p:graphicFrame>`,
			"<a:tbl><a:tr>"+cell(`gridSpan="2"`, "Wide")+cell(`hMerge="1"`, "")+"</a:tr><a:tr>"+cell("", "a")+cell("", "b")+"</a:tr></a:tbl>").
			With(testdoc.Slide, "l", "hyperlink", "https://port.test/", "").
			With(testdoc.Slide, "n", "notesSlide", "ppt/notes.xml", "<p:notes>"+shape(`type="body"`, p("", "Speak up"))+"</p:notes>").
			With(testdoc.Slide, "d", "diagramData", "ppt/data.xml", "<dgm:m><dgm:pt><dgm:t>"+p("", "Plan")+"</dgm:t></dgm:pt></dgm:m>").
			With(testdoc.Slide, "c", "chart", "ppt/chart.xml", "<c:space><c:title>"+p("", "Catch")+"</c:title><c:plotArea><c:ser><c:tx>"+
				points("Cod")+"</c:tx><c:cat>"+points("May")+"</c:cat><c:val><c:formatCode>0%</c:formatCode>"+points("0.25")+
				"</c:val></c:ser></c:plotArea></c:space>"))
}
