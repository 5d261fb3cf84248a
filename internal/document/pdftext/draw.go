package pdftext

import (
	"bytes"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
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

func (m matrix) moved(x, y float64) matrix {
	m[4], m[5] = m[4]+x*m[0]+y*m[2], m[5]+x*m[1]+y*m[3]
	return m
}

const (
	maxOperands = 1 << 16
	maxSaved    = 256
	// maxString is far above the standard's 32,767 bytes, which some writers pass.
	maxString = 1 << 20
)

// state is what the q operator saves.
type state struct {
	ctm                                             matrix
	font                                            *font
	size, leading, charSpace, wordSpace, rise, wide float64
}

// form is a piece of content that pages share.
type form struct {
	content []byte // nil if it can draw no text
	whole   bool
	open    bool // it is being drawn
}

// painter interprets content streams, and tells the layout where each glyph lands.
type painter struct {
	*fonts
	forms map[uintptr]*form
	page  layout
	// damaged, images and paths say what was met on the page.
	damaged, images, paths bool

	state     state
	saved     []state
	pen, line matrix
	marked    int // how many marked sections are open
	replaced  int // the level of the section whose glyphs stand for a text that it gives, or 0
	args      []token
	codes     []byte
}

func (p *painter) startPage() {
	p.page.reset()
	p.damaged, p.images, p.paths = false, false, false
	p.state, p.saved, p.pen, p.line = state{ctm: identity, wide: 1}, p.saved[:0], identity, identity
	p.marked, p.replaced = 0, 0
}

func (p *painter) draw(content []byte, resources types.Dict, depth int) {
	if !p.spend(len(content)) {
		return
	}
	l := lexer{rest: content}
	p.args = p.args[:0]
	for t := l.next(); t.kind != tokenEnd && p.spend(2); t = l.next() {
		switch {
		case t.kind == tokenMark:
		case t.kind != tokenWord && len(p.args) == maxOperands:
			p.damaged = true
		case t.kind != tokenWord:
			p.args = append(p.args, t)
		case string(t.raw) == "ID":
			l.skipImage()
			p.images, p.args = true, p.args[:0]
		case string(t.raw) != "true" && string(t.raw) != "false" && string(t.raw) != "null":
			p.operate(t.raw, resources, depth)
			p.args = p.args[:0]
		}
	}
}

// arg returns an operand. The members of an array or a dictionary count as operands.
func (p *painter) arg(i int) token {
	if i < 0 || i >= len(p.args) {
		return token{}
	}
	return p.args[i]
}

func (p *painter) matrixArg() (m matrix) {
	for i := range m {
		m[i] = p.arg(i).number
	}
	return m
}

func (p *painter) resource(resources types.Dict, kind string, name token) types.Object {
	p.spend(32)
	return p.dict(resources[kind])[string(unescapeName(name.raw))]
}

func (p *painter) operate(op []byte, resources types.Dict, depth int) {
	switch string(op) {
	case "q":
		if len(p.saved) == maxSaved {
			p.saved = slices.Delete(p.saved, 0, maxSaved/2)
		}
		p.saved = append(p.saved, p.state)
	case "Q":
		if n := len(p.saved) - 1; n >= 0 {
			p.state, p.saved = p.saved[n], p.saved[:n]
		}
	case "cm":
		p.state.ctm = p.matrixArg().then(p.state.ctm)
	case "Tf":
		p.state.font, p.state.size = p.fontOf(p.dict(p.resource(resources, "Font", p.arg(0)))), p.arg(1).number
	case "gs":
		if font := p.array(p.dict(p.resource(resources, "ExtGState", p.arg(0)))["Font"]); len(font) == 2 {
			p.state.font, p.state.size = p.fontOf(p.dict(font[0])), p.number(font[1])
		}
	case "Do":
		p.drawForm(p.resource(resources, "XObject", p.arg(0)), resources, depth+1)
	case "BMC", "BDC":
		p.beginMarked(resources)
	case "EMC":
		p.endMarked()
	case "c":
		p.paths = true
	default:
		p.operateOnText(op)
	}
}

func (p *painter) operateOnText(op []byte) {
	switch first := p.arg(0).number; string(op) {
	case "BT":
		p.startLine(identity)
	case "Tm":
		p.startLine(p.matrixArg())
	case "TL":
		p.state.leading = first
	case "Tc":
		p.state.charSpace = first
	case "Tw":
		p.state.wordSpace = first
	case "Ts":
		p.state.rise = first
	case "Tz":
		p.state.wide = first / 100
	case "TD":
		p.state.leading = -p.arg(1).number
		fallthrough
	case "Td":
		p.startLine(p.line.moved(first, p.arg(1).number))
	case `"`:
		p.state.wordSpace, p.state.charSpace = first, p.arg(1).number
		fallthrough
	case "T*", "'":
		p.startLine(p.line.moved(0, -p.state.leading))
		fallthrough
	case "Tj":
		p.show(p.arg(len(p.args) - 1))
	case "TJ":
		for _, part := range p.args {
			if part.kind == tokenNumber {
				p.advance(-part.number / 1000 * p.state.size)
			}
			p.show(part)
		}
	}
}

func (p *painter) startLine(m matrix) { p.pen, p.line = m, m }

func (p *painter) advance(by float64) {
	if f := p.state.font; f != nil && f.vertical {
		p.pen = p.pen.moved(0, by)
	} else {
		p.pen = p.pen.moved(by*p.state.wide, 0)
	}
}

func (p *painter) show(t token) {
	if !t.isString() || len(t.raw) == 0 {
		return
	}
	if len(t.raw) > maxString {
		t.raw, p.damaged = t.raw[:maxString], true
	}
	s := &p.state
	if s.font == nil {
		s.font = p.fontOf(nil)
	}
	// In this space a glyph is one unit high, and the pen moves along the first axis.
	space := matrix{s.size * s.wide, 0, 0, s.size, 0, s.rise}
	if s.font.vertical {
		space = matrix{0, -s.size, s.size, 0, 0, 0}
	}
	p.page.moveTo(space.then(p.pen).then(s.ctm))
	moved := 0.0
	p.codes = t.appendTo(p.codes[:0])
	for codes := p.codes; len(codes) > 0 && p.spend(8); {
		g, length := s.font.next(codes)
		step := g.width
		if s.size != 0 {
			step += s.charSpace / s.size
			if length == 1 && codes[0] == ' ' {
				step += s.wordSpace / s.size
			}
		}
		p.page.add(g.text, moved, g.width, step)
		moved, codes = moved+step, codes[length:]
	}
	if s.font.vertical {
		moved = -moved
	}
	p.advance(moved * s.size)
}

// beginMarked opens a marked section. Its ActualText, if it has one, stands for all that is drawn in it.
func (p *painter) beginMarked(resources types.Dict) {
	p.marked++
	if p.replaced > 0 {
		return
	}
	at := slices.IndexFunc(p.args, func(t token) bool { return t.is(tokenName, "ActualText") })
	switch {
	case at >= 0 && p.arg(at+1).isString() && p.spend(16*len(p.arg(at+1).raw)):
		p.page.replace(decodeText(p.arg(at + 1).appendTo(nil)))
	case len(p.args) == 2 && p.dict(p.resource(resources, "Properties", p.arg(1)))["ActualText"] != nil:
		p.page.replace(p.textOf(p.dict(p.resource(resources, "Properties", p.arg(1)))["ActualText"]))
	default:
		return
	}
	p.replaced = p.marked
}

func (p *painter) endMarked() {
	if p.marked == p.replaced && p.replaced > 0 {
		p.page.endReplacement()
		p.replaced = 0
	}
	p.marked = max(0, p.marked-1)
}

func (p *painter) drawForm(o types.Object, resources types.Dict, depth int) {
	stream, ok := p.resolve(o).(types.StreamDict)
	if !ok || !p.spend(streamCost) {
		return
	}
	if p.name(stream.Dict["Subtype"]) == "Image" {
		p.images = true
		return
	}
	f := p.formOf(stream)
	if !f.whole || f.open || depth > maxDepth {
		p.damaged = true
	}
	if f.open || depth > maxDepth {
		return
	}
	if own := p.dict(stream.Dict["Resources"]); own != nil {
		resources = own
	}
	outer, transform := p.state, identity
	p.numbers(transform[:], stream.Dict["Matrix"])
	p.state.ctm, f.open = transform.then(outer.ctm), true
	p.draw(f.content, resources, depth)
	p.state, f.open = outer, false
}

func (p *painter) formOf(stream types.StreamDict) *form {
	if f := p.forms[identityOf(stream.Dict)]; f != nil {
		return f
	}
	f := &form{}
	p.forms[identityOf(stream.Dict)] = f
	p.buffer, f.whole = p.unpack(p.buffer[:0], stream)
	if !bytes.Contains(p.buffer, []byte("BT")) && !bytes.Contains(p.buffer, []byte("Do")) {
		p.paths = true
	} else if p.keep(len(p.buffer)) {
		f.content = bytes.Clone(p.buffer)
	}
	return f
}
