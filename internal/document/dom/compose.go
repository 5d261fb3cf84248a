package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// placeStreamed does what React's inline scripts would: it moves each hidden
// segment, "S:1", to its marker, "B:1" or "P:1", in place of the fallback.
func placeStreamed(root *html.Node) {
	markers := map[string]*html.Node{}
	var segments []*html.Node
	for n := range All(root) {
		if n.DataAtom == atom.Template {
			markers[Attr(n, "id")] = n
		} else if strings.Contains(Attr(n, "id"), "S:") && (HasAttr(n, "hidden") || HasAttr(n.Parent, "hidden")) {
			segments = append(segments, n)
		}
	}
	for _, segment := range segments {
		for _, kind := range [...]string{"B:", "P:"} {
			id := strings.Replace(Attr(segment, "id"), "S:", kind, 1)
			marker := markers[id]
			if marker == nil || marker.Parent == nil || tooDeepOrInside(marker, segment) {
				continue
			}
			if kind == "B:" {
				dropFallback(marker)
			}
			replace(marker, segment)
			Detach(segment)
			break
		}
	}
}

// tooDeepOrInside keeps a chain of segments from making a cycle, or a tree
// deep enough to matter to the code that recurses over it.
func tooDeepOrInside(n, ancestor *html.Node) bool {
	for depth := 0; n != nil; n, depth = n.Parent, depth+1 {
		if n == ancestor || depth > 512 {
			return true
		}
	}
	return false
}

// dropFallback removes the nodes from marker up to the comment that closes it.
func dropFallback(marker *html.Node) {
	if open := marker.PrevSibling; open == nil || open.Type != html.CommentNode {
		return
	}
	for depth := 0; marker.NextSibling != nil; Detach(marker.NextSibling) {
		switch n := marker.NextSibling; {
		case n.Type != html.CommentNode:
		case n.Data != "/$":
			depth++
		case depth == 0:
			return
		default:
			depth--
		}
	}
}

// replace puts the children of from where old is.
func replace(old, from *html.Node) {
	for c := from.FirstChild; c != nil; c = from.FirstChild {
		from.RemoveChild(c)
		old.Parent.InsertBefore(c, old)
	}
	Detach(old)
}

// composeShadows replaces each declarative shadow root with what it shows: its
// own nodes, with the host's children in its slots.
func composeShadows(root *html.Node) {
	var shadows []*html.Node
	slots := map[*html.Node][]*html.Node{}
	for n := range All(root) {
		if isShadow(n) {
			shadows = append(shadows, n)
		} else if n.DataAtom == atom.Slot {
			owner := n.Parent
			for owner != nil && !isShadow(owner) {
				owner = owner.Parent
			}
			slots[owner] = append(slots[owner], n)
		}
	}
	for _, shadow := range slices.Backward(shadows) {
		fillSlots(shadow, slots[shadow])
		replace(shadow, shadow)
	}
}

func isShadow(n *html.Node) bool {
	return n.DataAtom == atom.Template && (HasAttr(n, "shadowrootmode") || HasAttr(n, "shadowroot"))
}

func fillSlots(shadow *html.Node, slots []*html.Node) {
	named := map[string]*html.Node{}
	for _, slot := range slices.Backward(slots) {
		named[Attr(slot, "name")] = slot
	}
	filled := map[*html.Node]bool{}
	for _, child := range slices.Collect(shadow.Parent.ChildNodes()) {
		slot := named[Attr(child, "slot")]
		if child == shadow || slot == nil {
			continue
		}
		blank := child.Type == html.TextNode && strings.TrimSpace(child.Data) == ""
		if !filled[slot] && !blank {
			for slot.FirstChild != nil {
				Detach(slot.FirstChild)
			}
			filled[slot] = true
		}
		Detach(child)
		slot.AppendChild(child)
	}
}
