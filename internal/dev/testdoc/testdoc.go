// Package testdoc builds small PDFs and Office files for tests.
package testdoc

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// PDF returns a file of the objects, which are numbered from 1. The first is the catalog.
func PDF(objects ...string) []byte {
	file, xref := []byte("%PDF-1.7\n"), []byte("0000000000 65535 f \n")
	for i, o := range objects {
		xref = fmt.Appendf(xref, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, o)
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, xref, len(file))
}

// Page describes a PDF of one page. Its font /F is Helvetica, unless Font is set.
type Page struct {
	Content string
	// Stream is the whole stream object, in place of Content.
	Stream, Font string
	// These are added to the dictionaries of those names.
	Catalog, Page, Resources string
	// Objects are numbered from 6.
	Objects []string
}

// PDF returns the file.
func (p Page) PDF() []byte {
	if p.Stream == "" {
		p.Stream = Stream("", p.Content)
	}
	if p.Font == "" {
		p.Font = "<</Subtype/Type1/BaseFont/Helvetica>>"
	}
	return PDF(append([]string{
		"<</Type/Catalog/Pages 2 0 R" + p.Catalog + ">>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F 5 0 R>>" + p.Resources + ">>" + p.Page + ">>",
		p.Stream, p.Font,
	}, p.Objects...)...)
}

// Pages returns a PDF with a page for each content stream, and Helvetica as /F.
func Pages(contents ...string) []byte {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, content := range contents {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R>>", len(objects)+2), Stream("", content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		kids, len(contents))
	return PDF(objects...)
}

// Stream returns a stream object, with more entries for its dictionary.
func Stream(entries, data string) string {
	return fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(data), entries, data)
}

// Packed is Stream with the data compressed.
func Packed(entries, data string) string { return Stream("/Filter/FlateDecode"+entries, Deflate(data)) }

// Deflate returns data in the zlib format.
func Deflate(data string) string {
	var out strings.Builder
	w := zlib.NewWriter(&out)
	_, _ = w.Write([]byte(data)) // memory takes every write
	_ = w.Close()
	return out.String()
}

// Parts are the files in a zip file, by name.
type Parts map[string]string

// Zip returns the file.
func (p Parts) Zip() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		w, _ := archive.Create(name) // memory takes every write
		_, _ = w.Write([]byte(p[name]))
	}
	_ = archive.Close()
	return out.Bytes()
}

// With returns the parts and one more, which the part called from refers to by the id and kind given.
// With no content, name is an address outside the file.
func (p Parts) With(from, id, kind, name, content string) Parts {
	const end = "</Relationships>"
	at := strings.LastIndex(from, "/") + 1
	list, target := from[:at]+"_rels/"+from[at:]+".rels", `Target="/`+name+`"`
	p = maps.Clone(p)
	if content == "" {
		target = `TargetMode="External" Target="` + name + `"`
	} else {
		p[name] = content
	}
	if p[list] == "" {
		p[list] = "<Relationships>" + end
	}
	p[list] = fmt.Sprintf(`%s<Relationship Id="%s" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" %s/>%s`,
		strings.TrimSuffix(p[list], end), id, kind, target, end)
	return p
}

// The names of the main parts, and of the first sheet and slide.
const (
	Document     = "word/document.xml"
	Workbook     = "xl/workbook.xml"
	Sheet        = "xl/worksheets/sheet1.xml"
	Presentation = "ppt/presentation.xml"
	Slide        = "ppt/slides/slide1.xml"
)

func withMain(name, content string) Parts {
	return Parts{}.With("", "main", "officeDocument", name, content)
}

// Word returns a document with the content of its body.
func Word(body string) Parts {
	return withMain(Document, "<w:document><w:body>"+body+"</w:body></w:document>")
}

// Excel returns a workbook of one sheet called Tides, with the content of its worksheet element.
func Excel(sheet string) Parts {
	return withMain(Workbook, `<workbook><sheets><sheet name="Tides" sheetId="1" r:id="s1"/></sheets></workbook>`).
		With(Workbook, "s1", "worksheet", Sheet, "<worksheet>"+sheet+"</worksheet>")
}

// PowerPoint returns a presentation with the shapes of each slide.
func PowerPoint(slides ...string) Parts {
	parts, list := Parts{}, ""
	for i, shapes := range slides {
		id := fmt.Sprint("s", i+1)
		list += fmt.Sprintf(`<p:sldId id="%d" r:id="%s"/>`, 256+i, id)
		parts = parts.With(Presentation, id, "slide", fmt.Sprintf("ppt/slides/slide%d.xml", i+1),
			"<p:sld><p:cSld><p:spTree>"+shapes+"</p:spTree></p:cSld></p:sld>")
	}
	maps.Copy(parts, withMain(Presentation, "<p:presentation><p:sldIdLst>"+list+"</p:sldIdLst></p:presentation>"))
	return parts
}
