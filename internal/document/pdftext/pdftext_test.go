package pdftext_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
	"github.com/bowmark/bowmark/internal/document/pdftext"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	begin = "BT /F 10 Tf 50 700 Td "
	tides = begin + "(Tide table)Tj ET"
	// unicodeFont has the code of each character as its own, and glyphs half as wide as they are high.
	unicodeFont = "<</Subtype/Type0/Encoding/Identity-H/ToUnicode/Identity-H/DescendantFonts[<</DW 500/W[1611 1618 0]>>]>>"
)

func read(t *testing.T, data []byte) (text, gaps string) {
	t.Helper()
	file, err := pdftext.Read(t.Context(), data, 1<<20)
	require.NoError(t, err)
	return strings.Join(file.Pages, "\f"), strings.Join(file.Gaps, "\n")
}

// shown returns the operator that draws the characters from the left, in unicodeFont.
func shown(text string) string {
	codes := ""
	for _, r := range text {
		codes += fmt.Sprintf("%04X", r)
	}
	return "<" + codes + ">Tj "
}

func backward(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func mapped(cmap string) []string { return []string{testdoc.Stream("", "begincmap "+cmap+" endcmap")} }

func TestText(t *testing.T) {
	t.Parallel()
	const composite = "<</Subtype/Type0/Encoding/Identity-H/ToUnicode 6 0 R>>"
	for name, tt := range map[string]struct {
		page testdoc.Page
		want string
	}{
		"spaces, lines and paragraphs": {
			testdoc.Page{Content: begin + `[(Ti)20(de)-300(table)]TJ 0 -12 Td (Mon\144ay)Tj BI /W 1 ID (< EI 200 0 Td <342E 32>Tj 0 -40 Td (x)Tj`},
			"Tide table\nMonday 4.2\n\nx",
		},
		"an exponent":                   {testdoc.Page{Content: begin + "(10)Tj /F 7 Tf 4 Ts (-6)Tj /F 10 Tf 0 Ts ( m)Tj"}, "10⁻⁶ m"},
		"an accent drawn over a letter": {testdoc.Page{Content: begin + `[(caf\302)700(e)]TJ`}, "café"},
		"ligatures by name": {testdoc.Page{
			Content: begin + `(o\1ce \2ne \3 mee\4ng \5\6\7)Tj`,
			Font:    "<</Subtype/Type1/Encoding<</Differences[1/f_f_i/fi/T_h.alt/uni00740069/Scaron/afii10017/alpha]>>>>",
		}, "office fine Th meeting ŠАα"},
		"ligatures by map": {testdoc.Page{
			Content: begin + "<000100020003000400050006>Tj", Font: composite,
			Objects: mapped("2 beginbfchar <0001><FB05> <0002><00660074> endbfchar 2 beginbfrange <0003><0004>[<0061><D83DDE00>] " +
				"<0005><FFFF><0078> endbfrange"),
		}, "stfta😀xy"},
		"ligatures in the font's program": {testdoc.Page{
			Content: begin + `(\14ne)Tj`, Font: "<</Subtype/Type1/FontDescriptor<</FontFile 6 0 R>>>>",
			Objects: []string{testdoc.Stream("", "/Encoding 256 array dup 12 /fi put readonly def")},
		}, "fine"},
		"the standard encoding":    {testdoc.Page{Content: begin + `(\256ne \341\373)Tj`}, "fine Æß"},
		"the symbol font":          {testdoc.Page{Content: begin + `(a \243 p)Tj`, Font: "<</Subtype/Type1/BaseFont/Symbol>>"}, "α ≤ π"},
		"a Japanese character set": {testdoc.Page{Content: begin + "<93FA967B41>Tj", Font: "<</Subtype/Type0/Encoding/90ms-RKSJ-H>>"}, "日本A"},
		"vertical writing": {testdoc.Page{
			Content: begin + shown("日") + "0 -10 Td" + shown("本") + "-12 10 Td" + shown("語"),
			Font:    "<</Subtype/Type0/Encoding/UniJIS-UCS2-V>>",
		}, "日本\n語"},
		"actual text": {testdoc.Page{
			Content: begin + "(mee)Tj /Span<</ActualText<FEFF00740069>>>BDC /X BMC (?)Tj EMC (?)Tj EMC (ng)Tj /Span/P BDC (-)Tj EMC " +
				"/Span<</ActualText()>>BDC (x)Tj EMC /Figure<</ActualText(!)>>BDC EMC",
			Resources: "/Properties<</P<</ActualText(s)>>>>",
		}, "meetings!"},
		"a form, moved": {testdoc.Page{
			Content: tides + " /X Do", Resources: "/XObject<</X 6 0 R>>",
			Objects: []string{testdoc.Packed("/Subtype/Form/Matrix[1 0 0 1 0 -12]", tides)},
		}, "Tide table\nTide table"},
		"several filters": {testdoc.Page{
			Stream: testdoc.Stream("/Filter[/ASCIIHexDecode/FlateDecode]", hex.EncodeToString([]byte(testdoc.Deflate(tides)))+">"),
		}, "Tide table"},
		"a wrong length": {testdoc.Page{Stream: "<</Length 3>>\nstream\n" + begin + strings.Repeat(" ", 40) + "(Tide)Tj\nendstream"}, "Tide"},
		"a wrong checksum": {testdoc.Page{
			Stream: testdoc.Stream("/Filter/FlateDecode", testdoc.Deflate(tides)[:len(testdoc.Deflate(tides))-4]+"0000"),
		}, "Tide table"},
	} {
		text, gaps := read(t, tt.page.PDF())
		assert.Equal(t, tt.want, text, name)
		assert.Empty(t, gaps, name)
	}
}

func TestRightToLeft(t *testing.T) {
	t.Parallel()
	oneByOne := ""
	for _, r := range "שלום עולם" {
		oneByOne += shown(string(r)) + "-5 0 Td "
	}
	for _, tt := range [][2]string{
		{shown(backward("שלום עולם.")), "שלום עולם."},
		{shown(backward("מממן")) + "0.3 0 Td" + shown(backward("מממן")), "מממן"},
		{oneByOne, "שלום עולם"},
		{shown(backward("שלום")) + "-30 0 Td" + shown(backward("עולם")), "שלום עולם"},
		{shown(backward(" שקלים") + "1,250.50" + backward("המחיר ")), "המחיר 1,250.50 שקלים"},
		{shown(backward(" היום בבוקר") + "Go 1.26" + backward("התקנו את ")), "התקנו את Go 1.26 היום בבוקר"},
		{shown("He said " + backward("שלום עולם") + " and left."), "He said שלום עולם and left."},
		{shown(backward("ספר (חדש) כאן")), "ספר (חדש) כאן"},
		{shown(backward("ספר )חדש( כאן")), "ספר (חדש) כאן"},
		{shown("\uFEE1\uFEFC\uFEB3"), "سلام"},                           // shaped forms, with the ligature of lam and alef
		{shown("\u0628\u064E\u062A\u0643"), "\u0643\u062A\u064E\u0628"}, // a vowel sign, drawn before its letter
		{shown("٢٠٢٦" + backward("عام ")), "عام ٢٠٢٦"},
	} {
		text, _ := read(t, testdoc.Page{Content: begin + tt[0], Font: unicodeFont}.PDF())
		assert.Equal(t, tt[1], text)
	}
}

func TestFormValues(t *testing.T) {
	t.Parallel()
	text, gaps := read(t, testdoc.Page{
		Content: begin + "(Goods:)Tj 0 -100 Td (Signed)Tj",
		Catalog: "/AcroForm<</Fields[6 0 R 7 0 R 8 0 R <</T(office)/Kids[<</T(code)/FT/Tx/V(B7)>>]>>]>>",
		Page: `/Annots[6 0 R <</Subtype/Widget/Parent 7 0 R/AS/Off>> <</Subtype/Widget/Parent 7 0 R/AS/1>> 8 0 R
			<</Subtype/Widget/FT/Btn/T(Power)/V/Yes>> <</Subtype/Widget/FT/Btn/T(Water)/V/Off>> <</Subtype/Widget/FT/Tx/T(Empty)>>
			<</Subtype/Widget/FT/Tx/T(PIN)/Ff 8192/V(1234)>> <</Subtype/Widget/FT/Tx/T(Hidden)/F 2/V(x)>>
			<</Subtype/Widget/FT/Tx/T(Drawn)/AP<</N 9 0 R>>>> <</Subtype/FreeText/Contents(Paid in cash)>>]`,
		Objects: []string{
			"<</Subtype/Widget/FT/Tx/T(f1)/V<FEFF004B00E400730065>/Rect[100 695 300 715]>>",
			"<</FT/Btn/Ff 32768/T(Size)/V/1/Opt[(Small)(Large)]>>",
			"<</Subtype/Widget/FT/Ch/T(f3)/TU(Days)/V[(m)(Friday)]/Opt[[(m)(Monday)](Friday)]>>",
			testdoc.Stream("/Subtype/Form/Resources<</Font<</F 5 0 R>>>>", tides),
		},
	}.PDF())
	assert.Equal(t, "Goods: Käse\n\nSigned\n\nSize: Large\nDays: Monday, Friday\nPower: [x]\nWater: [ ]\nDrawn: Tide table\nPaid in cash"+
		"\n\ncode: B7", text)
	assert.Empty(t, gaps)
}

// The samples are one page of ours, encrypted by qpdf with an owner's password only.
func TestEncryptionThatNeedsNoPassword(t *testing.T) {
	t.Parallel()
	names, err := filepath.Glob("testdata/open-*.pdf")
	require.NoError(t, err)
	require.Len(t, names, 7)
	for _, name := range names {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		text, gaps := read(t, data)
		assert.Equal(t, "Tide table\n\nHarbour: Wick", text, name)
		assert.Empty(t, gaps, name)
	}
}

func TestEncryptionDictionaryInTheTrailer(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/open-aes-128-clear-metadata.pdf")
	require.NoError(t, err)
	dict := data[bytes.LastIndex(data, []byte(" obj"))+len(" obj") : bytes.LastIndex(data, []byte("endobj"))]
	before, after, _ := bytes.Cut(data, []byte("/Encrypt "))
	_, after, _ = bytes.Cut(after, []byte("R"))
	text, _ := read(t, slices.Concat(before, []byte("/Encrypt"), dict, after))
	assert.Equal(t, "Tide table\n\nHarbour: Wick", text)
}

func TestBytesRoundTheFile(t *testing.T) {
	t.Parallel()
	packed, err := os.ReadFile("testdata/open-aes-256-packed.pdf")
	require.NoError(t, err)
	file := string(packed)
	for _, data := range []string{
		"Warning: no cache\n" + file, file + strings.Repeat("<p>footer</p>\n", 1000), file + strings.Repeat("\x00", 5000),
		file + "startxref is a word", strings.TrimSuffix(file, "%%EOF\n"),
	} {
		text, gaps := read(t, []byte(data))
		assert.Contains(t, text, "Tide table")
		assert.Empty(t, gaps)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	locked, err := os.ReadFile("testdata/locked.pdf")
	require.NoError(t, err)
	const catalog = "<</Type/Catalog/Pages 2 0 R>>"
	for want, data := range map[string][]byte{
		"needs a password":     locked,
		"for a certificate":    bytes.Replace(locked, []byte("/Standard"), []byte("/A.PubSec"), 1),
		"cut short":            testdoc.Pages(tides)[:200],
		"as in a scan":         testdoc.Pages("BI /W 1 ID x EI"),
		"drawings":             testdoc.Pages("0 0 m 1 1 2 2 3 3 c f"),
		"blank":                testdoc.Pages(""),
		"fonts do not say":     testdoc.Page{Content: begin + "<00410042>Tj", Font: "<</Subtype/Type0/Encoding/Identity-H>>"}.PDF(),
		"cannot be decoded":    testdoc.Page{Stream: testdoc.Stream("/Filter/FlateDecode", "not deflated")}.PDF(),
		"no page can be found": testdoc.PDF(catalog, "<</Kids[2 0 R 2 0 R]>>"),
	} {
		_, err := pdftext.Read(t.Context(), data, 1<<20)
		require.ErrorContains(t, err, want)
		assert.Equal(t, fault.Unsupported, fault.CodeOf(err), want)
	}
}

func TestWhatIsLostIsSaid(t *testing.T) {
	t.Parallel()
	long := testdoc.Deflate(tides + strings.Repeat(" 1 0 0 1 2 3 cm", 10_000))
	for want, data := range map[string][]byte{
		"(first page 2); they may be scans": testdoc.Pages(tides, "BI /W 1 ID x EI"),
		"which characters they are":         testdoc.Pages(tides + `(\1)Tj`),
		"to their end":                      testdoc.Page{Stream: testdoc.Stream("/Filter/FlateDecode", long[:len(long)-20])}.PDF(),
		"cannot be found":                   bytes.Replace(testdoc.Pages(tides, tides), []byte("5 0 R"), []byte("9 0 R"), 1),
		"cut short":                         append(testdoc.Pages(tides), "9 0 obj\n<</Length 5"...),
		"XFA":                               testdoc.Page{Content: tides, Catalog: "/AcroForm<</XFA[]>>"}.PDF(),
		"portfolio":                         testdoc.Page{Content: tides, Catalog: "/Collection<<>>"}.PDF(),
		"the text was cut at page 1":        testdoc.Pages(strings.Repeat(tides+" ", 120_000)),
		"damaged": testdoc.Page{
			Content: "/X Do", Resources: "/XObject<</X 6 0 R>>", Objects: []string{testdoc.Stream("/Subtype/Form", tides+" /X Do")},
		}.PDF(),
	} {
		text, gaps := read(t, data)
		assert.Contains(t, text, "Tide table", want)
		assert.Contains(t, gaps, want)
	}
}

func TestADamagedPageKeepsItsText(t *testing.T) {
	t.Parallel()
	for _, tail := range []string{"[ (a", "(abc", "<< /a", "<ab", "BI /W 1 ID \x00)>\xff EI", ")", "/F 0 Tf 0 0 0 0 0 0 cm (a)Tj", "EMC Q"} {
		text, _ := read(t, testdoc.Pages(tides+" "+tail))
		assert.Contains(t, text, "Tide table", tail)
	}
}
