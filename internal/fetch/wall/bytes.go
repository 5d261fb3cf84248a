package wall

import (
	"bytes"
	"unicode/utf8"
)

func has(s []byte, marker string) bool { return bytes.Contains(s, []byte(marker)) }

func hasAny(s []byte, markers []string) bool {
	for _, marker := range markers {
		if has(s, marker) {
			return true
		}
	}
	return false
}

func hasPrefixFold(s []byte, prefix string) bool {
	return len(s) >= len(prefix) && bytes.EqualFold(s[:len(prefix)], []byte(prefix))
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}

// fold appends about limit characters of s at most, in lower case and with
// single spaces, and returns how many it appended besides the spaces.
func fold(dst, s []byte, limit int) (out []byte, n int) {
	start := len(dst)
	for _, c := range s {
		switch {
		case n >= limit:
			return dst, n
		case len(dst)-start > utf8.UTFMax*2*limit: // not UTF-8, so the count means nothing
			return dst, limit
		case c > ' ':
			dst = append(dst, lower(c))
			if utf8.RuneStart(c) {
				n++
			}
		case len(dst) > 0 && dst[len(dst)-1] != ' ':
			dst = append(dst, ' ')
		}
	}
	return dst, n
}

// tagEnd returns the length of the tag that s begins with.
func tagEnd(s []byte) int {
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case c == '>':
			return i + 1
		case (c == '"' || c == '\'') && s[i-1] == '=':
			n := bytes.IndexByte(s[i+1:], c)
			if n < 0 {
				return len(s)
			}
			i += n + 1
		}
	}
	return len(s)
}

// tagName fills dst with as much as fits of the name that s begins with, in lower case.
func tagName(dst, s []byte) []byte {
	for _, c := range s {
		if c <= ' ' || c == '>' || c == '/' || len(dst) == cap(dst) {
			break
		}
		dst = append(dst, lower(c))
	}
	return dst
}

// attribute returns the value of a tag's attribute, or nil.
func attribute(tag []byte, name string) []byte {
	tag = tag[:min(len(tag), maxTagPart)]
	for {
		i := bytes.IndexByte(tag, '=')
		if i < 0 || i == len(tag)-1 {
			return nil
		}
		named := i > len(name) && tag[i-len(name)-1] <= ' ' && hasPrefixFold(tag[i-len(name):], name)
		var value []byte
		if quote := tag[i+1 : i+2]; quote[0] == '"' || quote[0] == '\'' {
			value, tag, _ = bytes.Cut(tag[i+2:], quote)
		} else {
			end := i + 1
			for end < len(tag) && tag[end] > ' ' && tag[end] != '>' {
				end++
			}
			value, tag = tag[i+1:end], tag[end:]
		}
		if named {
			return value
		}
	}
}

// rawText splits s before the given end tag, which it finds in any case.
func rawText(s []byte, endTag string) (inner, rest []byte) {
	for i := 0; ; i++ {
		n := bytes.IndexByte(s[i:], '<')
		if n < 0 {
			return s, nil
		}
		i += n
		if i+2 < len(s) && s[i+1] == '/' && lower(s[i+2]) == endTag[2] && hasPrefixFold(s[i:], endTag) {
			return s[:i], s[i:]
		}
	}
}
