package office

import (
	"strings"

	"github.com/bowmark/bowmark/internal/document/xmlwalk"
)

type element = xmlwalk.Element

// textIn joins the text of the t elements below e, leaving out phonetic guides. Each paragraph after the first starts a line.
func (c *container) textIn(e element) string {
	var text strings.Builder
	for d := range e.Find("t", "rPh", "p") {
		switch {
		case text.Len() > xmlwalk.MaxText:
			c.stop(errLongText)
		case d.Name == "t":
			text.WriteString(d.Text())
		case d.Name == "rPh":
			d.Skip()
		case text.Len() > 0:
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// isOn reads one of Word's switches, which is on unless its value says otherwise.
func isOn(e element) bool {
	value := e.Attr("val")
	return value != "0" && value != "false" && value != "off"
}
