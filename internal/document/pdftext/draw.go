package pdftext

import (
	"bytes"
	"context"
	"math"

	"github.com/ledongthuc/pdf"
)

// matrix is a PDF transform: a, b, c, d, and the offsets e, f.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) moved(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y}.then(m) }

// state is what the q operator saves.
type state struct {
	ctm                    matrix
	font                   *font
	size, leading, spacing float64
}

// writer follows the pen over a page. A PDF has no spaces or lines of its own:
// they are told from how far the pen jumps between two pieces of text.
type writer struct {
	ctx     context.Context
	done    []string
	damaged []int
	size    int // of all the text so far
	steps   int // how many more pages and forms may be entered

	state     state
	saved     []state
	pen, line matrix
	last      matrix // where the last piece of text ended
	text      []byte
}

func (w *writer) draw(contents, resources pdf.Value, depth int) {
	if contents.IsNull() || depth > maxDepth {
		return
	}
	fonts := map[string]*font{}
	interpret(unpack(contents), func(op string, args []operand) {
		if w.ctx.Err() != nil || w.size > maxText {
			panic("stopped")
		}
		for len(args) < len(matrix{}) {
			args = append(args, operand{})
		}
		switch name := args[0].name; op {
		case "Tf":
			if fonts[name] == nil {
				fonts[name] = newFont(resources.Key("Font").Key(name))
			}
			w.state.font, w.state.size = fonts[name], args[1].number
		case "Do":
			w.form(resources.Key("XObject").Key(name), resources, depth+1)
		default:
			w.operate(op, args)
		}
	})
}

func (w *writer) form(form, resources pdf.Value, depth int) {
	if w.steps--; w.steps < 0 || form.Key("Subtype").Name() != "Form" {
		return
	}
	if own := form.Key("Resources"); !own.IsNull() {
		resources = own
	}
	outer := w.state
	w.draw(form, resources, depth)
	w.state = outer
}

func (w *writer) operate(op string, args []operand) {
	var m matrix
	for i := range m {
		m[i] = args[i].number
	}
	switch op {
	case "q":
		w.saved = append(w.saved[max(0, len(w.saved)-256):], w.state)
	case "Q":
		if n := len(w.saved) - 1; n >= 0 {
			w.state, w.saved = w.saved[n], w.saved[:n]
		}
	case "cm":
		w.state.ctm = m.then(w.state.ctm)
	case "BT":
		w.startLine(identity)
	case "Tm":
		w.startLine(m)
	case "TL":
		w.state.leading = m[0]
	case "Tc":
		w.state.spacing = m[0]
	case "TD":
		w.state.leading = -m[1]
		fallthrough
	case "Td":
		w.startLine(w.line.moved(m[0], m[1]))
	case "T*", "'", `"`:
		w.startLine(w.line.moved(0, -w.state.leading))
		w.show(args[0].text + args[2].text)
	case "Tj":
		w.show(args[0].text)
	case "TJ":
		for _, part := range args {
			w.pen = w.pen.moved(-part.number/1000*w.state.size, 0)
			w.show(part.text)
		}
	}
}

func (w *writer) startLine(m matrix) { w.pen, w.line = m, m }

func (w *writer) show(raw string) {
	f := w.state.font
	if raw == "" || f == nil {
		return
	}
	at := w.pen.then(w.state.ctm)
	scale := math.Hypot(at[0], at[1])
	em := math.Abs(w.state.size) * scale * scale
	dx, dy := at[4]-w.last[4], at[5]-w.last[5]
	along, across := (dx*at[0]+dy*at[1])/em, math.Abs(dy*at[0]-dx*at[1])/em
	switch {
	case across > 1.8:
		w.text = append(bytes.TrimRight(w.text, " \n"), "\n\n"...)
	case across > 0.6:
		w.text = append(bytes.TrimRight(w.text, " \n"), '\n')
	case (along > 0.15 || along < -2) && !bytes.HasSuffix(w.text, []byte(" ")):
		w.text = append(w.text, ' ')
	}
	text := f.encoding.Decode(raw)
	w.text, w.size = append(w.text, text...), w.size+len(text)
	w.pen = w.pen.moved(f.width(raw)*w.state.size+w.state.spacing*float64(len(raw)/f.codeSize), 0)
	w.last = w.pen.then(w.state.ctm)
}

type font struct {
	encoding pdf.TextEncoding
	codeSize int             // bytes in a character's code
	widths   map[int]float64 // by code, in thousandths of the font's size
	usual    float64
}

func newFont(v pdf.Value) *font {
	if cmap := unpack(v.Key("ToUnicode")); bytes.LastIndexByte(cmap, '<') > bytes.LastIndexByte(cmap, '>') {
		panic("a font's map is cut short") // the library would read it for ever
	}
	f := &font{encoding: (&pdf.Font{V: v}).Encoder(), codeSize: 1, widths: map[int]float64{}, usual: 500}
	first, widths := int(v.Key("FirstChar").Int64()), v.Key("Widths")
	for i := range widths.Len() {
		f.widths[first+i] = widths.Index(i).Float64()
	}
	if v.Key("Subtype").Name() != "Type0" {
		return f
	}
	inner := v.Key("DescendantFonts").Index(0)
	if f.codeSize, f.usual = 2, inner.Key("DW").Float64(); f.usual == 0 {
		f.usual = 1000
	}
	// W is a series of "first [widths]" and "first last width".
	for w, i := inner.Key("W"), 0; i+1 < w.Len(); i += 2 {
		first, next := int(w.Index(i).Int64()), w.Index(i+1)
		for j := range next.Len() {
			f.widths[first+j] = next.Index(j).Float64()
		}
		if next.Kind() != pdf.Array {
			for code := max(first, 0); code <= min(int(next.Int64()), math.MaxUint16); code++ {
				f.widths[code] = w.Index(i + 2).Float64()
			}
			i++
		}
	}
	return f
}

// width is how far raw moves the pen, in multiples of the font's size.
func (f *font) width(raw string) (sum float64) {
	for ; len(raw) >= f.codeSize; raw = raw[f.codeSize:] {
		code := int(raw[0])
		if f.codeSize == 2 {
			code = code<<8 | int(raw[1])
		}
		width, ok := f.widths[code]
		if !ok {
			width = f.usual
		}
		sum += width
	}
	return sum / 1000
}
