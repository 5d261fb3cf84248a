package dom

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/tex"
)

// formula writes what a MathJax script holds as a math element.
func (s *slimmer) formula(tag, text []byte) {
	s.sawMath = true
	s.nodes += 4
	if bytes.Contains(tag, []byte("display")) {
		s.out = append(s.out, `<math class="tex-script" display="block">`...)
	} else {
		s.out = append(s.out, `<math class="tex-script">`...)
	}
	s.out = append(append(s.out, html.EscapeString(string(text))...), "</math>"...)
}

func namesTypesetter(script []byte) bool {
	return bytes.Contains(script, []byte("athJax")) || bytes.Contains(script, []byte("mathjax")) || bytes.Contains(script, []byte("katex"))
}

// Formula returns a math element as [Parse] leaves it: its one child is TeX.
func Formula(source string, display bool) *html.Node {
	n := Element(atom.Math)
	if display {
		n = Element(atom.Math, "display", "block")
	}
	n.AppendChild(TextNode(source))
	return n
}

// settleFormulas puts a [Formula] in place of each math element, and of the
// drawings of it that a typesetter has put around it.
func settleFormulas(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		math := n
		if isTypeset(n) {
			math = firstMath(n)
		}
		if math == nil || (math.DataAtom != atom.Math && !strings.HasSuffix(math.Data, ":math")) {
			settleFormulas(n)
			continue
		}
		source := tex.FromMathML(math)
		if HasClass(math, "tex-script") {
			source = tex.Tidy(strings.NewReplacer("% <![CDATA[", "", "%]]>", "").Replace(rawText(math)))
			dropDrawings(n)
		} else if parent.DataAtom == atom.Span && HasClass(parent, "MJX_Assistive_MathML") {
			dropSiblings(parent)
		}
		display := Attr(math, "display") == "block" || Attr(n, "display") == "true" || HasClass(n, "katex-display", "MathJax_Display")
		formula := Formula(source, display)
		parent.InsertBefore(formula, n)
		parent.RemoveChild(n)
		n = formula
	}
}

func rawText(n *html.Node) string {
	if n.FirstChild == nil {
		return ""
	}
	return n.FirstChild.Data
}

// isTypeset reports whether n holds one formula in several forms, for the eye and for screen readers.
func isTypeset(n *html.Node) bool {
	return n.Data == "mjx-container" || HasClass(n, "katex", "katex-display", "mwe-math-element")
}

// firstMath looks a few levels down the start of n, where typesetters put their MathML.
func firstMath(n *html.Node) *html.Node {
	level := []*html.Node{n}
	for range 3 {
		var below []*html.Node
		for _, parent := range level {
			below = slices.AppendSeq(below, parent.ChildNodes())
		}
		if i := slices.IndexFunc(below, func(c *html.Node) bool { return c.DataAtom == atom.Math }); i >= 0 {
			return below[i]
		}
		level = below
	}
	return nil
}

// dropDrawings removes the preview and the drawing that MathJax 2 puts before a formula's script.
func dropDrawings(script *html.Node) {
	for n := script.PrevSibling; n != nil; n = script.PrevSibling {
		if !strings.Contains(Attr(n, "class"), "MathJax") && !HasClass(n, "MJXc-display", "mjx-chtml") {
			return
		}
		Detach(n)
	}
}

// dropSiblings removes the drawing that stands beside a formula's MathML.
func dropSiblings(n *html.Node) {
	for n.PrevSibling != nil {
		Detach(n.PrevSibling)
	}
}
