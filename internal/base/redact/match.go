package redact

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxEscapeDepth is how many times over a character may have been escaped.
const maxEscapeDepth = 3

// window is how many bytes of one layer the character under it may take.
const window = 24

func startsEscape(c byte) bool { return c == '%' || c == '\\' || c == '&' || c == '+' }

// match returns the length of the start of text that spells secret, or -1.
// Encoders differ on which characters they escape, so each is judged alone.
func match(text, secret string) int {
	start := 0
	for start < len(text) && start < len(secret) && text[start] == secret[start] && text[start] < utf8.RuneSelf && !startsEscape(text[start]) {
		start++
	}
	if start < len(text) && start < len(secret) && text[start] != secret[start] && !startsEscape(text[start]) {
		return -1
	}
	ends, secret := []int{start}, secret[start:]
	for secret != "" {
		_, size := utf8.DecodeRuneInString(secret)
		var next []int
		for _, at := range ends {
			for _, r := range readings(text[at:], maxEscapeDepth) {
				if r.char == secret[:size] && !slices.Contains(next, at+r.size) {
					next = append(next, at+r.size)
				}
			}
		}
		if len(next) == 0 {
			return -1
		}
		ends, secret = next, secret[size:]
	}
	return slices.Max(ends)
}

// reading is one way to read the start of a text as one character.
type reading struct {
	char string
	size int
}

// readings returns every character that the start of text may stand for.
func readings(text string, depth int) []reading {
	if text == "" {
		return nil
	}
	_, size := utf8.DecodeRuneInString(text)
	if depth == 0 || !startsEscape(text[0]) {
		return []reading{{text[:size], size}}
	}
	// Peel one layer off a window, keeping where each byte came from.
	all := []reading{{text[:size], size}}
	for _, unescape := range []func(string) (string, int){unescapePercent, unescapeBackslash, unescapeEntity} {
		inner, ends, at := make([]byte, 0, window), make([]int, 0, window), 0
		for at < len(text) && len(inner) < window {
			char, n := unescape(text[at:])
			if n == 0 {
				char, n = text[at:at+1], 1
			}
			at += n
			inner = append(inner, char...)
			for range len(char) {
				ends = append(ends, at)
			}
		}
		if at == len(inner) && text[:at] == string(inner) {
			continue
		}
		for _, r := range readings(string(inner), depth-1) {
			all = append(all, reading{r.char, ends[r.size-1]})
		}
	}
	return all
}

func unescapePercent(s string) (string, int) {
	if s[0] == '+' {
		return " ", 1
	}
	if b, ok := hexAfter(s, "%", 2); ok {
		return string([]byte{byte(b)}), 3
	}
	return "", 0
}

func unescapeBackslash(s string) (string, int) {
	if s[0] != '\\' || len(s) < 2 {
		return "", 0
	}
	if r, ok := hexAfter(s, `\u`, 4); ok {
		if low, ok := hexAfter(s[6:], `\u`, 4); ok && utf16.IsSurrogate(r) {
			return string(utf16.DecodeRune(r, low)), 12
		}
		return string(r), 6
	}
	if r, ok := hexAfter(s, `\x`, 2); ok {
		return string(r), 4
	}
	if i := strings.IndexByte(`nrtbf"'/\`, s[1]); i >= 0 {
		return "\n\r\t\b\f\"'/\\"[i : i+1], 2
	}
	return "", 0
}

func unescapeEntity(s string) (string, int) {
	if s[0] != '&' {
		return "", 0
	}
	end := strings.IndexByte(s[:min(len(s), 12)], ';') + 1
	if char := html.UnescapeString(s[:end]); end > 0 && utf8.RuneCountInString(char) == 1 {
		return char, end
	}
	return "", 0
}

func hexAfter(s, prefix string, digits int) (rune, bool) {
	s, ok := strings.CutPrefix(s, prefix)
	if !ok || len(s) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(s[:digits], 16, 16)
	return rune(n), err == nil
}
