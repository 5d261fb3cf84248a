package response

import (
	"encoding/xml"
	"io"
	"strings"
)

// XMLNode is an element or an attribute of an XML answer.
type XMLNode struct {
	// Path has the names from the root, such as "reply/status" or "reply/@code".
	Path, Name string
	// Text is all the text inside it, up to a few hundred bytes.
	Text string
}

// IsXML reports whether the answer is XML and no page.
func (a *Answer) IsXML() bool {
	media := a.MediaType()
	return !strings.Contains(media, "html") && strings.Contains(media, "xml") ||
		strings.HasPrefix(a.Text, "<?xml") && !strings.Contains(a.Text, "<html")
}

// Limits of what [Answer.XML] reads.
const (
	maxXMLDepth = 6
	maxXMLText  = 240
)

// XML lists the outer elements and attributes of an XML answer, as far as it can be read.
func (a *Answer) XML() (nodes []XMLNode) {
	if !a.IsXML() {
		return nil
	}
	dec := xml.NewDecoder(strings.NewReader(a.Text))
	dec.Strict = false
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // Text is decoded already
	var open []int
	for depth := 0; ; {
		token, err := dec.Token()
		if err != nil {
			return nodes
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			if depth > maxXMLDepth {
				continue
			}
			path := t.Name.Local
			if len(open) > 0 {
				path = nodes[open[len(open)-1]].Path + "/" + path
			}
			open, nodes = append(open, len(nodes)), append(nodes, XMLNode{Path: path, Name: t.Name.Local})
			for _, attr := range t.Attr {
				nodes = append(nodes, XMLNode{path + "/@" + attr.Name.Local, attr.Name.Local, attr.Value})
			}
		case xml.EndElement:
			depth--
			open = open[:min(len(open), depth)]
		case xml.CharData:
			text := Clip(strings.TrimSpace(string(t)), maxXMLText)
			for _, i := range open {
				if len(nodes[i].Text) < maxXMLText {
					nodes[i].Text = strings.TrimSpace(nodes[i].Text + " " + text)
				}
			}
		}
	}
}

// Failure returns what n says, if it is named as an error and is not empty.
func (n XMLNode) Failure() string {
	name := strings.ToLower(n.Name)
	named := strings.HasPrefix(name, "err") || strings.Contains(name, "error") || name == "fault" || strings.HasSuffix(name, "exception")
	if !named || n.Text == "0" || n.Text == "false" {
		return ""
	}
	return n.Text
}
