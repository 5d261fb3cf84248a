package pdftext

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/ledongthuc/pdf"
)

// unpack returns the bytes of a stream, or of an array of streams.
func unpack(v pdf.Value) []byte {
	var out bytes.Buffer
	for i := range max(v.Len(), 1) {
		stream := v
		if v.Kind() == pdf.Array {
			stream = v.Index(i)
		}
		if stream.Kind() != pdf.Stream {
			continue
		}
		// A stream with a wrong checksum is usually whole.
		if n, err := out.ReadFrom(io.LimitReader(stream.Reader(), int64(maxText-out.Len()))); err != nil && n == 0 {
			panic(err)
		}
		if out.WriteByte('\n'); out.Len() > maxText {
			panic("a stream is too large")
		}
	}
	return out.Bytes()
}

// operand is a number, a string or a name.
type operand struct {
	number float64
	text   string
	name   string
}

const (
	spaces     = " \t\r\n\f\x00"
	delimiters = spaces + "()<>[]{}/%"
)

var imageEnd = regexp.MustCompile(`\sEI\s`)

// interpret calls do for each operator of a content stream. An array's members
// are given as operands. The library's own interpreter is not used, because it
// stops at an inline image and never returns from an unclosed string.
func interpret(s []byte, do func(op string, args []operand)) {
	var args []operand
	for len(s) > 0 {
		var token []byte
		switch c := s[0]; {
		case c == '%':
			s = s[until(s, "\r\n"):]
		case c == '(':
			token, s = literal(s[1:])
			args = append(args, operand{text: string(token)})
		case bytes.HasPrefix(s, []byte("<<")):
			s = s[2:]
		case c == '<':
			token, s, _ = bytes.Cut(s[1:], []byte(">"))
			token, _ = hex.AppendDecode(nil, append(bytes.Join(bytes.Fields(token), nil), '0')) // an odd last digit is completed
			args = append(args, operand{text: string(token)})
		case c == '/':
			end := 1 + until(s[1:], delimiters)
			args, s = append(args, operand{name: unescapeName(string(s[1:end]))}), s[end:]
		case strings.IndexByte(delimiters, c) >= 0:
			s = s[1:]
		default:
			end := until(s, delimiters)
			word := string(s[:end])
			if s = s[end:]; c >= '+' && c <= '9' {
				number, _ := strconv.ParseFloat(word, 64)
				args = append(args, operand{number: number})
				continue
			}
			if word == "ID" {
				s = skipImage(s)
			}
			do(word, args)
			args = args[:0]
		}
		args = args[:min(len(args), 1<<16)]
	}
}

func until(s []byte, stops string) int {
	for i, c := range s {
		if strings.IndexByte(stops, c) >= 0 {
			return i
		}
	}
	return len(s)
}

func skipImage(s []byte) []byte {
	if at := imageEnd.FindIndex(s); at != nil {
		return s[at[1]:]
	}
	return nil
}

func unescapeName(name string) string {
	if plain, err := url.PathUnescape(strings.ReplaceAll(name, "#", "%")); err == nil {
		return plain
	}
	return name
}

// literal reads a string up to its closing parenthesis.
func literal(s []byte) (text, rest []byte) {
	for depth := 0; len(s) > 0; {
		c := s[0]
		s = s[1:]
		switch {
		case c == '\\' && len(s) > 0:
			text, s = appendEscape(text, s)
			continue
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth < 0 {
				return text, s
			}
		}
		text = append(text, c)
	}
	return text, nil
}

func appendEscape(text, s []byte) (_, rest []byte) {
	var code byte
	digits := 0
	for ; digits < min(3, len(s)) && s[digits] >= '0' && s[digits] <= '7'; digits++ {
		code = code<<3 | (s[digits] - '0')
	}
	switch named := strings.IndexByte("nrtbf", s[0]); {
	case digits > 0:
		return append(text, code), s[digits:]
	case named >= 0:
		return append(text, "\n\r\t\b\f"[named]), s[1:]
	case s[0] == '\r' || s[0] == '\n':
		return text, bytes.TrimPrefix(bytes.TrimPrefix(s, []byte("\r")), []byte("\n"))
	}
	return append(text, s[0]), s[1:]
}
