package read

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bowmark/bowmark/internal/document/content"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxStructured = 50_000
	// notableShare is how much must be left out for Removed to be set.
	notableShare = 0.25
)

// describe sets the fields that come from the answer and not from its body.
func (r *Result) describe(res *reach.Response, o Options) {
	r.URL, r.Status, r.Wall, r.ServedBy = res.URL.String(), res.Status, cmp.Or(res.Wall, r.Wall), StrategyFetch
	if res.Rung == reach.RungBrowser {
		r.ServedBy = StrategyBrowser
	}
	r.Escalated = r.Escalated || (o.Strategy != StrategyBrowser && len(o.Actions) == 0 && res.Rung >= reach.RungCookies)
	if o.Headers {
		r.Headers = flatten(res.Header)
	}
}

func flatten(header http.Header) map[string]string {
	flat := make(map[string]string, len(header))
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// fill sets the fields that come from the document.
func (r *Result) fill(doc *extract.Document, o Options) {
	r.Kind, r.Title, r.JSON = string(doc.Kind), orNil(doc.Title), doc.JSON
	r.Description, r.Author, r.Date = doc.Description, doc.Author, doc.Date
	r.Language, r.CanonicalURL = doc.Language, doc.Canonical
	r.Removed, r.Structured = removedOf(doc.Account), structuredOf(&doc.Page, o.MaxChars == Unlimited)
	r.Links = slices.Grow(r.Links, len(doc.Links))
	for _, link := range doc.Links {
		r.Links = append(r.Links, Link(link))
	}
	for _, image := range doc.Images {
		r.Images = append(r.Images, Image{URL: image.URL, Alt: orNil(image.Alt), Source: image.Source})
	}
	for _, gap := range doc.Gaps {
		r.warn(fault.Incomplete, "%s", gap)
	}
	r.warnOfGaps(doc)
	if doc.Kind != extract.HTML && len(o.Include)+len(o.Exclude) > 0 {
		r.warn(fault.NotApplied, "include and exclude were not applied: the document is %s, not HTML", doc.Kind)
	}
	r.setContent(doc.Content, cmp.Or(o.MaxChars, defaultMaxChars))
}

// warnOfGaps says what the content of a page is known or thought to lack.
func (r *Result) warnOfGaps(doc *extract.Document) {
	if doc.Cut {
		r.Truncated = true
		remedy := ""
		if doc.Kind == extract.HTML {
			remedy = "; the html format has all of it"
		}
		r.warn(fault.Incomplete, "the document is past the limits of conversion, so this is only its start%s", remedy)
	}
	if doc.Doubtful {
		r.warn(fault.Incomplete, "the content lacks what the page's own description says, so it may be the wrong part; wholePage gives all of it")
	}
	if len(doc.Frames) > 0 && doc.Account.Kept() < stubSize {
		r.warn(fault.Incomplete, "the page has little text of its own, and what its frames show was not read; read %s",
			strings.Join(doc.Frames[:min(len(doc.Frames), 3)], " and "))
	}
}

func (r *Result) setContent(text string, limit int) {
	sum := sha256.Sum256([]byte(text))
	r.Content, r.Chars, r.ContentHash = text, utf8.RuneCountInString(text), hex.EncodeToString(sum[:])
	if limit == Unlimited || r.Chars <= limit {
		return
	}
	end := 0
	for range limit {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	r.warn(fault.Incomplete, "the content was cut to %d of its %d characters; raise maxChars for the rest", limit, r.Chars)
	r.Content, r.Chars, r.Truncated = strings.Clone(text[:end]), limit, true
}

func removedOf(a content.Account) *Removed {
	share := float64(a.Page-a.Kept()) / float64(max(a.Page, 1))
	if share < notableShare {
		return nil
	}
	return &Removed{Share: math.Round(share*100) / 100, Pruned: a.Pruned, OutsideRoot: a.OutsideRoot, Hidden: a.Hidden, Page: a.Page}
}

func structuredOf(p *page.Page, unlimited bool) *Structured {
	if len(p.Entities)+len(p.Tables)+len(p.NextData) == 0 {
		return nil
	}
	s, room := &Structured{Entities: []Entity{}}, maxStructured
	if unlimited { // each row repeats the headers, so even then tables need a limit
		room = page.Budget(len(p.Content))
	}
	fits := func(field string, size int) bool {
		if unlimited && field != "tables" {
			return true
		}
		if size <= room {
			room -= size
			return true
		}
		s.Omitted = slices.Compact(append(s.Omitted, field))
		return false
	}
	for _, e := range p.Entities {
		if fits("entities", utf8.RuneCount(e.Value)) {
			s.Entities = append(s.Entities, Entity(e))
		}
	}
	for _, t := range p.Tables {
		if fits("tables", sizeOf(t)) {
			s.Tables = append(s.Tables, keyed(t))
		}
	}
	if fits("nextData", utf8.RuneCount(p.NextData)) {
		s.NextData = p.NextData
	}
	return s
}

// sizeOf is about the length of t as JSON, where each row repeats the headers.
func sizeOf(t page.Table) (size int) {
	for _, row := range t.Rows {
		size += len("{},")
		for i, cell := range row[:min(len(row), len(t.Headers))] {
			size += len(t.Headers[i]) + utf8.RuneCountInString(cell) + len(`"":"",`)
		}
	}
	return size
}

// keyed turns rows into objects. A blank or repeated header gets its column's
// number, so that no cell is lost.
func keyed(t page.Table) Table {
	out := Table{Title: orNil(t.Title)}
	seen := map[string]bool{}
	for i, header := range t.Headers {
		if header == "" || seen[header] {
			header = fmt.Sprintf("%s %d", cmp.Or(header, "column"), i+1)
		}
		out.Headers, seen[header] = append(out.Headers, header), true
	}
	for _, cells := range t.Rows {
		row := make(map[string]string, len(cells))
		for i, cell := range cells[:min(len(cells), len(out.Headers))] {
			row[out.Headers[i]] = cell
		}
		out.Rows = append(out.Rows, row)
	}
	return out
}
