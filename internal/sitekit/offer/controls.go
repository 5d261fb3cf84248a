package offer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

func isControl(n *html.Node) bool {
	return n.DataAtom == atom.Button || n.DataAtom == atom.A || dom.Attr(n, "role") == "button" ||
		(n.DataAtom == atom.Input && slices.Contains([]string{"submit", "button", "image"}, strings.ToLower(dom.Attr(n, "type"))))
}

// hasControl reports whether n has a control in it, or is too large to be one.
func hasControl(n *html.Node) bool {
	nodes := 0
	for c := range dom.All(n) {
		if nodes++; nodes > 20 || isControl(c) {
			return true
		}
	}
	return false
}

// hasButton reports whether n has a button in it, or a link beside its number.
func hasButton(n *html.Node) bool {
	for c := range dom.All(n) {
		if c != n && isControl(c) && (c.DataAtom == atom.Button || !strings.ContainsFunc(dom.Text(c), unicode.IsDigit)) {
			return true
		}
	}
	return false
}

func labelOf(n *html.Node) string {
	text, whole := shortText(n, maxLineLength)
	if !whole {
		return ""
	}
	for c := range n.ChildNodes() {
		text = cmp.Or(text, dom.Attr(c, "alt"))
	}
	return cmp.Or(text, dom.Attr(n, "aria-label"), dom.Attr(n, "value"), dom.Attr(n, "alt"), dom.Attr(n, "title"))
}

// addsToCart reports whether a control's address, script or picture, or the form that it submits, is named for that.
func addsToCart(n *html.Node) bool {
	does := dom.Attr(n, "href") + " " + dom.Attr(n, "onclick") + " " + dom.Attr(n, "src")
	if kind := dom.Attr(n, "type"); kind == "submit" || kind == "image" {
		form := n
		for depth := 0; depth < 8 && form.Parent != nil && form.DataAtom != atom.Form; depth++ {
			form = form.Parent
		}
		does += " " + dom.Attr(form, "action")
	}
	// Most links are ruled out without parting their words.
	return (strings.Contains(does, "art") || strings.Contains(does, "asket")) && cartNames.in(nameWords(does))
}

// isExtra reports whether n is the label of a box to tick, as for a warranty or gift wrapping.
func isExtra(n *html.Node) bool {
	if n.DataAtom != atom.Label {
		return false
	}
	box := n.PrevSibling
	if box != nil && box.Type == html.TextNode {
		box = box.PrevSibling
	}
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Input {
			box = c
		}
	}
	return box != nil && dom.Attr(box, "type") == "checkbox"
}

// promptOf returns the first option of a list if it asks for a choice.
func promptOf(list *html.Node) string {
	if first := dom.Find(list, atom.Option); first != nil && choosePhrases.in(fold(dom.Text(first))) {
		return dom.Text(first)
	}
	return ""
}
