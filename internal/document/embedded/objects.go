package embedded

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
)

// How deep [Objects] goes: in brackets, and in strings inside strings.
const maxBrackets, maxQuoting = 200, 2

// Object is an object of JSON or of a script, with the members that are plain data.
// An array is its elements, each under the array's key.
type Object struct {
	// Key is the name under which it stands, if it has one.
	Key    string
	Fields []Field
	Inner  []*Object
}

// Field is a member whose value is a string, a number, "true" or "false".
type Field struct{ Key, Value string }

// Scripts yields the type, in lower case, and the text of each script that has a text.
func Scripts(page []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for t := range tags(page, "script") {
			if len(t.content) > 0 && !yield(strings.ToLower(t.attrs["type"]), t.content) {
				return
			}
		}
	}
}

// Objects returns the outermost objects in JSON or in a script, which it does not run.
// Keys need no quotes, JSON inside a string is opened, and a member that is computed
// is left out. A block of code is an object with no fields.
func Objects(script string) []*Object { return objects(script, 0) }

func objects(script string, quoting int) []*Object {
	root := &Object{}
	s := objectScanner{src: script, quoting: quoting, open: []frame{{object: root}}}
	for s.at < len(s.src) {
		s.step()
	}
	return root.Inner
}

// frame is an open object, or an open array and the object that it is in.
type frame struct {
	object *Object
	array  bool
	key    string
	// value is the last token, and tokens counts those since the key or the comma.
	value  string
	data   bool
	tokens int
}

type objectScanner struct {
	src         string
	at, quoting int
	open        []frame
	tooDeep     int
}

func (s *objectScanner) step() {
	f, rest := &s.open[len(s.open)-1], s.src[s.at:]
	s.at++
	switch c := rest[0]; {
	case c <= ' ':
	case c == '"' || c == '\'' || c == '`':
		text := s.quoted(c)
		if strings.Contains(text, `{"`) && s.quoting < maxQuoting {
			for _, o := range objects(text, s.quoting+1) {
				o.Key, f.object.Inner = f.key, append(f.object.Inner, o)
			}
		}
		f.token(text, true)
	case strings.HasPrefix(rest, "//"):
		s.skipPast("\n")
	case strings.HasPrefix(rest, "/*"):
		s.skipPast("*/")
	case c == '\\': // in a regular expression
		s.at++
		f.token("", false)
	case c == '{' || c == '[':
		s.enter(f, c == '[')
	case c == '}' || c == ']':
		s.leave(f)
	case c == ':' && !f.array && f.tokens == 1:
		f.key, f.tokens = f.value, 0
	case c == ',' || c == ';':
		f.end()
	default:
		for s.at < len(s.src) && inWord(s.src[s.at]) && (inWord(c) || c == '-' || c == '!') {
			s.at++
		}
		f.word(rest[:len(rest)-len(s.src[s.at:])])
	}
}

func inWord(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || c == '.' || ('0' <= c && c <= '9') || ('a' <= c|0x20 && c|0x20 <= 'z')
}

func (s *objectScanner) skipPast(end string) {
	_, rest, _ := strings.Cut(s.src[s.at:], end)
	s.at = len(s.src) - len(rest)
}

func (s *objectScanner) enter(f *frame, array bool) {
	f.token("", false)
	switch {
	case s.tooDeep > 0 || len(s.open) > maxBrackets:
		s.tooDeep++
	case array:
		s.open = append(s.open, frame{object: f.object, array: true, key: f.key})
	default:
		o := &Object{Key: f.key}
		f.object.Inner = append(f.object.Inner, o)
		s.open = append(s.open, frame{object: o})
	}
}

func (s *objectScanner) leave(f *frame) {
	if s.tooDeep > 0 {
		s.tooDeep--
		return
	}
	f.end()
	if len(s.open) > 1 {
		s.open = s.open[:len(s.open)-1]
	}
}

func (f *frame) token(text string, data bool) {
	f.value, f.data = text, data
	f.tokens++
}

func (f *frame) word(text string) {
	switch digits := strings.TrimLeft(text, "-."); text {
	case "true", "!0": // as minifiers write it
		f.token("true", true)
	case "false", "!1":
		f.token("false", true)
	default:
		f.token(text, digits != "" && '0' <= digits[0] && digits[0] <= '9')
	}
}

// end closes a member or an element.
func (f *frame) end() {
	if f.key != "" && f.tokens == 1 && f.data && f.value != "" {
		f.object.Fields = append(f.object.Fields, Field{f.key, f.value})
	}
	f.tokens = 0
	if !f.array {
		f.key = ""
	}
}

// quoted reads a string. One that a line's end cuts short, as happens after a quote in
// a regular expression, ends there.
func (s *objectScanner) quoted(quote byte) string {
	start, escaped := s.at, false
	for ; s.at < len(s.src) && s.src[s.at] != quote && (s.src[s.at] != '\n' || quote == '`'); s.at++ {
		if s.src[s.at] == '\\' {
			escaped = true
			s.at++
		}
	}
	text := s.src[start:min(s.at, len(s.src))]
	s.at++
	if escaped {
		return unescape(text)
	}
	return text
}

func unescape(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	var last rune
	for {
		plain, rest, _ := strings.Cut(text, `\`)
		b.WriteString(plain)
		if rest == "" {
			return b.String()
		}
		text = rest[1:]
		switch c := rest[0]; c {
		case 'n', 'r', 't':
			b.WriteByte(' ')
		case 'u', 'x':
			digits := text[:min(len(text), 2)]
			if c == 'u' {
				digits = text[:min(len(text), 4)]
			}
			code, err := strconv.ParseUint(digits, 16, 16)
			if err != nil {
				continue
			}
			switch r := rune(code); {
			case !utf16.IsSurrogate(r):
				b.WriteRune(r)
			case r >= 0xDC00:
				b.WriteRune(utf16.DecodeRune(last, r))
			}
			last, text = rune(code), text[len(digits):]
		default:
			b.WriteByte(c)
		}
	}
}
