package kit

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/reach/fault"
)

// Page is HTML in UTF-8: what [GetPage] returns, or Page(res.Text()). Only [Page.DOM]
// builds a tree. The other methods scan the source, which is faster, and the JSON
// that they return may share its memory.
type Page []byte

// Has reports whether the page's source holds text.
func (p Page) Has(text string) bool { return bytes.Contains(p, []byte(text)) }

// DOM parses the page, without its scripts and styles.
func (p Page) DOM() (*goquery.Selection, error) {
	doc, err := dom.Parse(p, true)
	if err != nil {
		return nil, fault.Changed("HTML that cannot be parsed")
	}
	return goquery.NewDocumentFromNode(doc.Root).Selection, nil
}

// JSONAfter returns the first whole JSON object or array that follows marker, as in
// `window.state = {...};`, or nil. Spaces, "=", ":" and "(" may stand between them.
func (p Page) JSONAfter(marker string) json.RawMessage {
	raw, _ := embedded.JSONAfter(p, marker)
	return raw
}

// ScriptJSON returns the content of the first script whose attribute has the given
// value and that holds whole JSON, as in ScriptJSON("id", "__NEXT_DATA__"), or nil.
func (p Page) ScriptJSON(attribute, value string) json.RawMessage {
	raw, _ := embedded.ScriptJSON(p, strings.ToLower(attribute), value)
	return raw
}

// JSONLD returns the page's JSON-LD nodes in order, or only those of the given
// types, such as "Product". Arrays, @graph and mainEntity are opened. Common faults,
// such as trailing commas, are mended; a block that is still not JSON is left out.
func (p Page) JSONLD(types ...string) []json.RawMessage {
	var nodes []json.RawMessage
	for _, node := range embedded.JSONLD(p, types...) {
		nodes = append(nodes, json.RawMessage(node.Raw))
	}
	return nodes
}

// Attrs returns the values of one attribute of one kind of element, as in
// Attrs("script", "src"): in order, with entities undone, and without empty ones.
func (p Page) Attrs(element, attribute string) []string {
	return embedded.Attrs(p, element, strings.ToLower(attribute))
}
