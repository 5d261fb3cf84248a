package office_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
)

// cells returns a sheet's data, from pairs of an address and a text.
func cells(pairs ...string) string {
	data := ""
	for i := 0; i < len(pairs); i += 2 {
		data += fmt.Sprintf(`<row><c r="%s" t="inlineStr"><is><t>%s</t></is></c></row>`, pairs[i], pairs[i+1])
	}
	return "<sheetData>" + data + "</sheetData>"
}

func TestASheetIsItsFilledCells(t *testing.T) {
	t.Parallel()
	check(t, "<h2>Tides</h2><p>Title</p><table><tr><th>a</th><th>b</th></tr><tr><td></td><td>c</td></tr></table>",
		testdoc.Excel(`<dimension ref="A1:XFD1048576"/>`+cells("A1", "Title", "XFD1048576", "c", "C3", "a", "XFD3", "b")))

	var diagonal []string
	for i := range 100 {
		diagonal = append(diagonal, fmt.Sprintf("%c%c%d", 'A'+i/26, 'A'+i%26, i+1), "x")
	}
	page, _ := read(t, testdoc.Excel(cells(diagonal...)))
	assert.Contains(t, page, "<ul><li>AA1: x</li><li>AB2: x</li>")
}

func TestMergedCellsLinksAndNotes(t *testing.T) {
	t.Parallel()
	check(t, `<h2>Tides</h2><table><tr><th>a</th><th colspan="2">b</th></tr><tr><td rowspan="2">c</td><td>d</td><td>e</td></tr>`+
		`<tr><td><a href="https://port.test/">f</a></td><td></td></tr></table><blockquote><p>Notes:</p><p>B2: Check</p></blockquote>`,
		testdoc.Excel(cells("A1", "a", "B1", "b", "A2", "c", "B2", "d", "C2", "e", "B3", "f")+
			`<mergeCells><mergeCell ref="B1:XFD1"/><mergeCell ref="A2:A1048576"/></mergeCells>`+
			`<hyperlinks><hyperlink ref="B3" r:id="l"/></hyperlinks>`).
			With(testdoc.Sheet, "l", "hyperlink", "https://port.test/", "").
			With(testdoc.Sheet, "c", "comments", "xl/c.xml", `<comments><comment ref="B2"><text><t>Check</t></text></comment></comments>`))
}

func TestKindsOfCell(t *testing.T) {
	t.Parallel()
	check(t, "<h2>Tides</h2><table><tr><th>港<br>b</th><th>TRUE</th><th>#DIV/0!</th><th>0.3</th><th>2026-01-02</th>"+
		`<th><a href="https://port.test/">Port</a></th></tr></table>`,
		testdoc.Excel(`<sheetData><row><c t="s"><v>1</v></c><c t="b"><v>1</v></c><c t="e"><v>#DIV/0!</v></c>
			<c><f>0.1+0.2</f><v>0.30000000000000004</v></c><c t="d"><v>2026-01-02T00:00:00Z</v></c>
			<c t="str"><f>HYPERLINK("https://port.test/","Port")</f><v>Port</v></c></row></sheetData>`).
			With(testdoc.Workbook, "t", "sharedStrings", "xl/s.xml",
				"<sst><si><t/></si><si><r><t>港_x000D_\n</t></r><r><t>b</t></r><rPh><t>みなと</t></rPh></si></sst>"))
}

func formatted(format, value string) testdoc.Parts {
	id := format
	if !strings.HasPrefix(format, "id ") {
		id = "164"
	}
	return testdoc.Excel(`<sheetData><row><c s="1"><v>`+value+`</v></c></row></sheetData>`).With(testdoc.Workbook, "y", "styles", "xl/y.xml",
		fmt.Sprintf(`<s><numFmts><numFmt numFmtId="164" formatCode="%s"/></numFmts><cellXfs><xf/><xf numFmtId="%s"/></cellXfs></s>`,
			html.EscapeString(format), strings.TrimPrefix(id, "id ")))
}

func TestNumberFormats(t *testing.T) {
	t.Parallel()
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, tt := range [][3]string{
		{"id 14", "46024", "2026-01-02"},
		{"id 14", "1", "1900-01-01"},
		{"id 22", "46024.75", "2026-01-02 18:00"},
		{"id 21", "0.500011574", "12:00:01"},
		{"id 46", "1.5", "36:00:00"},
		{"id 10", "0.256", "25.60%"},
		{"id 4", "-1234.5", "-1,234.50"},
		{"id 11", "12345", "1.23E+04"},
		{"id 49", "12", "12"},
		{"General", "1.2345678901234E+15", "1234567890123400"},
		{`[$-409]d\-mmm\-yy;@`, "46024", "2026-01-02"},
		{"mmmm", "46024", "2026-01-02"},
		{"h:mm AM/PM", "0.75", "18:00"},
		{"yyyy", "1e30", "1E+30"},
		{`0.0 "days"`, "2.25", "2.3 days"},
		{"0.00", "1.005", "1.01"},
		{"00000", "501", "00501"},
		{"000-0000", "5551234", "555-1234"},
		{"#,##0.00 [$€-407]", "1234.5", "1,234.50 €"},
		{`0.0,,"M"`, "2500000", "2.5M"},
		{"0;[Red]0", "-5", "-5"},
		{accounting, "-1234.5", "$(1,234.50)"},
		{accounting, "0", "$0.00"},
		{"# ?/?", "1.5", "1.5"},
		{"[>100]0;0.0", "12.34", "12.34"},
	} {
		page, _ := read(t, formatted(tt[0], tt[1]))
		assert.Equal(t, "<h2>Tides</h2><p>"+tt[2]+"</p>", page, tt[0])
	}
	from1904 := formatted("id 14", "1")
	from1904[testdoc.Workbook] = strings.NewReplacer("<sheets>", `<workbookPr date1904="1"/><sheets>`, "sheetId", `state="hidden" sheetId`).
		Replace(from1904[testdoc.Workbook])
	check(t, "<h2>Tides (hidden)</h2><p>1904-01-02</p>", from1904)
}
