package pdftext

import (
	"bytes"
	"encoding/hex"
	"strings"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenNumber
	tokenLiteral // a string in parentheses
	tokenHex
	tokenName
	tokenWord
	tokenMark // a bracket of an array or a dictionary
)

// token is a piece of a content stream or a CMap. raw is its source, without the marks that open and close it.
type token struct {
	kind   tokenKind
	number float64
	raw    []byte
}

func (t token) is(kind tokenKind, raw string) bool { return t.kind == kind && string(t.raw) == raw }

func (t token) isString() bool { return t.kind == tokenLiteral || t.kind == tokenHex }

// appendTo appends the bytes of a string.
func (t token) appendTo(out []byte) []byte {
	if t.kind == tokenHex {
		return appendHex(out, t.raw)
	}
	if t.kind == tokenLiteral {
		return appendLiteral(out, t.raw)
	}
	return out
}

// lexer splits its input into tokens. It never fails and does not allocate.
type lexer struct{ rest []byte }

func (l *lexer) next() token {
	for len(l.rest) > 0 {
		s := l.rest
		switch c := s[0]; {
		case isSpace(c):
			l.rest = s[1:]
		case c == '%':
			for len(s) > 0 && s[0] != '\n' && s[0] != '\r' {
				s = s[1:]
			}
			l.rest = s
		case c == '(':
			return l.cut(tokenLiteral, 1, literalEnd(s), 1)
		case c == '<' && len(s) > 1 && s[1] == '<':
			return l.cut(tokenMark, 0, 2, 0)
		case c == '<':
			digits, _, _ := bytes.Cut(s, []byte(">"))
			return l.cut(tokenHex, 1, len(digits), 1)
		case c == '/':
			return l.cut(tokenName, 1, 1+wordEnd(s[1:]), 0)
		case isDelimiter(c):
			return l.cut(tokenMark, 0, 1, 0)
		case c >= '+' && c <= '9':
			t := l.cut(tokenNumber, 0, wordEnd(s), 0)
			t.number = parseNumber(t.raw)
			return t
		default:
			return l.cut(tokenWord, 0, wordEnd(s), 0)
		}
	}
	return token{}
}

func (l *lexer) cut(kind tokenKind, start, end, closing int) token {
	t := token{kind: kind, raw: l.rest[start:end]}
	l.rest = l.rest[min(end+closing, len(l.rest)):]
	return t
}

// skipImage passes over the data of an inline image, which ends at the word EI where text follows.
func (l *lexer) skipImage() {
	for {
		before, after, found := bytes.Cut(l.rest, []byte("EI"))
		l.rest = after
		if !found || len(after) == 0 {
			return
		}
		binary := bytes.ContainsFunc(after[:min(len(after), 5)], func(r rune) bool { return r > '~' || r < '\t' })
		if len(before) > 0 && (isSpace(before[len(before)-1]) || before[len(before)-1] == '>') && isSpace(after[0]) && !binary {
			return
		}
	}
}

func isSpace(c byte) bool {
	return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' || c == 0
}

func isDelimiter(c byte) bool {
	switch c {
	case '(', ')', '<', '>', '[', ']', '{', '}', '/', '%':
		return true
	}
	return false
}

func wordEnd(s []byte) int {
	for i, c := range s {
		if isSpace(c) || isDelimiter(c) {
			return i
		}
	}
	return len(s)
}

// literalEnd returns where the parenthesis that opens s is closed.
func literalEnd(s []byte) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(s)
}

// parseNumber reads a decimal as viewers do, passing over stray signs. Digits past the twentieth are ignored.
func parseNumber(s []byte) float64 {
	value, divisor, fraction := 0.0, 1.0, false
	for _, c := range s[:min(len(s), 20)] {
		switch {
		case c == '.':
			fraction = true
		case c >= '0' && c <= '9':
			value = value*10 + float64(c-'0')
			if fraction {
				divisor *= 10
			}
		}
	}
	if s[0] == '-' {
		value = -value
	}
	return value / divisor
}

func unescapeName(name []byte) []byte {
	if bytes.IndexByte(name, '#') < 0 {
		return name
	}
	var out []byte
	for i := 0; i < len(name); i++ {
		code := [1]byte{name[i]}
		if name[i] == '#' && i+2 < len(name) {
			if _, err := hex.Decode(code[:], name[i+1:i+3]); err == nil {
				i += 2
			}
		}
		out = append(out, code[0])
	}
	return out
}

// appendHex passes over what is not a digit, and completes an odd last digit with a zero.
func appendHex(out, digits []byte) []byte {
	high := true
	for _, c := range digits {
		switch lower := c | 0x20; {
		case c >= '0' && c <= '9':
			c -= '0'
		case lower >= 'a' && lower <= 'f':
			c = lower - 'a' + 10
		default:
			continue
		}
		if high {
			out = append(out, c<<4)
		} else {
			out[len(out)-1] |= c
		}
		high = !high
	}
	return out
}

func appendLiteral(out, s []byte) []byte {
	for {
		plain, rest, _ := bytes.Cut(s, []byte(`\`))
		out = append(out, plain...)
		if len(rest) == 0 {
			return out
		}
		out, s = appendEscape(out, rest)
	}
}

func appendEscape(out, s []byte) (_, rest []byte) {
	var code byte
	digits := 0
	for ; digits < min(3, len(s)) && s[digits] >= '0' && s[digits] <= '7'; digits++ {
		code = code<<3 | (s[digits] - '0')
	}
	switch named := strings.IndexByte("nrtbf", s[0]); {
	case digits > 0:
		return append(out, code), s[digits:]
	case named >= 0:
		return append(out, "\n\r\t\b\f"[named]), s[1:]
	case s[0] == '\r' || s[0] == '\n':
		return out, bytes.TrimPrefix(bytes.TrimPrefix(s, []byte("\r")), []byte("\n"))
	}
	return append(out, s[0]), s[1:]
}
