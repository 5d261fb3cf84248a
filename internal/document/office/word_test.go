package office_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
)

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func set(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func para(properties, content string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + content + "</w:p>"
}

func styled(id, text string) string { return para(`<w:pStyle w:val="`+id+`"/>`, run(text)) }

func item(list, level int, text string) string {
	return para(fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr><w:pStyle w:val="L"/>`, level, list), run(text))
}

func TestWordStyles(t *testing.T) {
	t.Parallel()
	check(t, "<h1>a</h1><h1>b</h1><h3>c</h3><h2>d</h2><p>e</p><blockquote><p>f</p><p>g</p></blockquote><pre>h\n  i\n</pre>",
		testdoc.Word(styled("berschrift1", "a")+styled("Own", "b")+para(`<w:outlineLvl w:val="2"/>`, run("c"))+styled("Heading2", "d")+
			styled("Loop", "e")+styled("Q", "f")+styled("Q", "g")+styled("C", "h")+styled("C", "  i")).
			With(testdoc.Document, "s", "styles", "word/styles.xml", `<w:styles>
				<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
				<w:style w:styleId="Own"><w:basedOn w:val="berschrift1"/></w:style>
				<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
				<w:style w:styleId="Q"><w:name w:val="Quote"/></w:style>
				<w:style w:styleId="C"><w:name w:val="HTML Preformatted"/></w:style></w:styles>`))
}

func TestWordRuns(t *testing.T) {
	t.Parallel()
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	box := "<w:txbxContent>" + para("", run("Box")) + "</w:txbxContent>"
	for want, content := range map[string]string{
		"<p><strong>High <em>tide</em></strong> now</p>": set("<w:b/>", "Hi") + set("<w:b/>", "gh ") + set("<w:b/><w:i/>", "tide ") +
			set(`<w:b w:val="0"/>`, "now"),
		"<p>10<sup>6</sup> &lt;b&gt;</p>": run("10") + set(`<w:vertAlign w:val="superscript"/>`, "6") + run(" &lt;b>"),
		"<p>new</p>": "<w:del>" + run("old") + "</w:del><w:ins>" + run("new") + "</w:ins>" +
			set("<w:vanish/>", "hidden"),
		`<p><a href="https://port.test/#a">Port</a></p>`: `<w:hyperlink r:id="l" w:anchor="a">` + run("Po") + run("rt") + "</w:hyperlink>",
		`<p><a href="https://quay.test/">Quay</a>.</p>`: mark("begin") + `<w:r><w:instrText> HYPERLINK "https://qu</w:instrText></w:r>` +
			`<w:r><w:instrText>ay.test/"</w:instrText></w:r>` + mark("separate") + run("Quay") + mark("end") + run("."),
		"<p>☒ paid</p>": `<w:r><w:fldChar w:fldCharType="begin"><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:fldChar></w:r>` +
			mark("end") + run(" paid"),
		"<p>a<br>μ</p>": `<w:r><w:t>a</w:t><w:br/><w:sym w:font="Symbol" w:char="F06D"/></w:r>`,
		"<p>港(みなと)</p>": "<w:r><w:ruby><w:rt>" + run("みなと") + "</w:rt><w:rubyBase>" + run("港") + "</w:rubyBase></w:ruby></w:r>",
		"<p>a</p><p>Box</p>": "<w:r><mc:AlternateContent><mc:Choice><w:drawing>" + box + "</w:drawing></mc:Choice><mc:Fallback><w:pict>" + box +
			"</w:pict></mc:Fallback></mc:AlternateContent></w:r>" + run("a"),
		"<p>(image: A quay)</p>": `<w:r><w:drawing><wp:docPr descr="A quay"/><a:blip/></w:drawing></w:r>`,
	} {
		check(t, want, testdoc.Word(para("", content)).With(testdoc.Document, "l", "hyperlink", "https://port.test/", ""))
	}
}

func TestWordLists(t *testing.T) {
	t.Parallel()
	level := func(n int, format, pattern string) string {
		return fmt.Sprintf(`<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/></w:lvl>`, n, format, pattern)
	}
	check(t, `<ol><li>a<ul><li>(a) b<ul><li>1.a.i c</li></ul></li></ul></li><li>d</li></ol><p>Then</p><ol start="3"><li>e</li></ol>`+
		`<ol><li>f</li></ol><ul><li>g</li></ul><p>h</p>`,
		testdoc.Word(item(1, 0, "a")+item(1, 1, "b")+item(1, 2, "c")+item(1, 0, "d")+para("", run("Then"))+item(1, 0, "e")+item(2, 0, "f")+
			item(3, 0, "g")+item(0, 0, "h")).
			With(testdoc.Document, "n", "numbering", "word/numbering.xml", `<w:numbering><w:abstractNum w:abstractNumId="0">`+
				level(0, "decimal", "%1.")+level(1, "lowerLetter", "(%2)")+level(2, "lowerRoman", "%1.%2.%3")+`</w:abstractNum>
				<w:abstractNum w:abstractNumId="1">`+level(0, "bullet", "o")+`</w:abstractNum>
				<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
				<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>
				</w:numbering>`))
}

func TestWordTables(t *testing.T) {
	t.Parallel()
	cell := func(properties, text string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + para("", run(text)) + "</w:tc>"
	}
	check(t, `<table><tr><th colspan="2">a</th></tr><tr><td rowspan="2">b</td><td>c</td></tr><tr><td>d</td></tr>`+
		`<tr><td></td><td>e</td></tr></table>`,
		testdoc.Word("<w:tbl><w:tr>"+cell(`<w:gridSpan w:val="2"/>`, "a")+
			"</w:tr><w:tr>"+cell(`<w:vMerge w:val="restart"/>`, "b")+cell("", "c")+
			"</w:tr><w:tr>"+cell("<w:vMerge/>", "")+"<w:sdt><w:sdtContent>"+cell("", "d")+"</w:sdtContent></w:sdt>"+
			"</w:tr><w:tr><w:trPr><w:del/></w:trPr>"+cell("", "")+
			`</w:tr><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>`+cell("", "e")+"</w:tr></w:tbl>"))
}

func TestWordNotes(t *testing.T) {
	t.Parallel()
	note := func(kind, attributes, text string) string {
		return fmt.Sprintf("<w:%s %s>%s</w:%[1]s>", kind, attributes, para("", run(text)))
	}
	margin := "<w:hdr>" + para("", run("Draft")+`<w:fldSimple w:instr=" PAGE ">`+run("1")+"</w:fldSimple>") + "</w:hdr>"
	check(t, "<p>a[1][comment 1][2]</p><hr><p>Notes:</p><p>[1] Foot</p><p>[2] End</p><hr><p>Comments:</p><p>[comment 1] Ann: Why?</p>"+
		"<hr><p>Headers and footers:</p><p>Draft</p>",
		testdoc.Word(para("",
			`<w:r><w:t>a</w:t><w:footnoteReference w:id="7"/><w:commentReference w:id="7"/><w:endnoteReference w:id="7"/></w:r>`)).
			With(testdoc.Document, "f", "footnotes", "word/f.xml", "<w:all>"+note("footnote", `w:id="0"`, "-")+note("footnote", `w:id="7"`, "Foot")+
				"</w:all>").
			With(testdoc.Document, "e", "endnotes", "word/e.xml", "<w:all>"+note("endnote", `w:id="7"`, "End")+"</w:all>").
			With(testdoc.Document, "c", "comments", "word/c.xml", "<w:all>"+note("comment", `w:id="7" w:author="Ann"`, "Why?")+"</w:all>").
			With(testdoc.Document, "h1", "header", "word/h1.xml", margin).With(testdoc.Document, "h2", "header", "word/h2.xml", margin))
}

func TestFormulas(t *testing.T) {
	t.Parallel()
	in := func(name, content string) string { return "<m:" + name + ">" + content + "</m:" + name + ">" }
	arg := func(name, text string) string { return in(name, run(text)) }
	for want, math := range map[string]string{
		`\frac{\pi r}{2}`: in("f", arg("num", "πr")+arg("den", "2")),
		`x_{i}^{2}`:       in("sSubSup", arg("e", "x")+arg("sub", "i")+arg("sup", "2")),
		`\sqrt[3]{x}`:     in("rad", arg("deg", "3")+arg("e", "x")),
		`\sum_{i}^{n}{i}`: in("nary", in("naryPr", `<m:chr m:val="∑"/>`)+arg("sub", "i")+arg("sup", "n")+arg("e", "i")),
		`\left\{a\right.`: in("d", in("dPr", `<m:begChr m:val="{"/><m:endChr m:val=""/>`)+arg("e", "a")),
		`\sin^{-1}{x}`:    in("func", in("fName", in("sSup", arg("e", "sin")+arg("sup", "-1")))+arg("e", "x")),
		`\hat{x}`:         in("acc", arg("e", "x")),
		`\begin{matrix}a &amp; b \\ c\end{matrix}`: in("m", in("mr", arg("e", "a")+arg("e", "b"))+in("mr", arg("e", "c"))),
	} {
		html, _ := read(t, testdoc.Word(para("", in("oMath", math))))
		assert.Contains(t, html, `"application/x-tex">`+want+"</annotation>")
	}
}
