package dom

import "bytes"

// attributes copies the wanted attributes, up to a limit, and the end of the tag.
func (s *slimmer) attributes(all bool, limit int) (selfClosing bool) {
	src, i, count, tagStart := s.src, s.pos, 0, len(s.out)
	for i < len(src) && src[i] != '>' {
		if isSpace(src[i]) || src[i] == '/' {
			selfClosing = src[i] == '/'
			i++
			continue
		}
		start := i
		for i++; i < len(src) && !endsName(src[i]) && src[i] != '='; {
			i++
		}
		name := src[start:i]
		i, selfClosing = valueEnd(src, i), false
		if count < limit && (all || isWanted(name) && !isIdle(name, src[start:i], s.out[tagStart:])) {
			s.out = append(append(s.out, ' '), src[start:i]...)
			count++
		}
	}
	s.nodes += count / 2
	if selfClosing {
		s.out = append(s.out, " /"...)
	}
	if i < len(src) {
		s.out = append(s.out, '>')
		i++
	}
	s.pos = i
	return selfClosing
}

// valueEnd returns the end of the attribute whose name ends at nameEnd.
func valueEnd(src []byte, nameEnd int) int {
	i := skipSpace(src, nameEnd)
	if i == len(src) || src[i] != '=' {
		return nameEnd
	}
	i = skipSpace(src, i+1)
	if i < len(src) && (src[i] == '"' || src[i] == '\'') {
		if n := bytes.IndexByte(src[i+1:], src[i]); n >= 0 {
			return i + n + 2
		}
		return len(src)
	}
	for i < len(src) && !isSpace(src[i]) && src[i] != '>' {
		i++
	}
	return i
}

// needsAllAttributes reports whether a tag is that of embedded content or of a
// formula, whose attributes are too various to list.
func needsAllAttributes(name []byte) bool {
	switch string(name) {
	case "iframe", "frame", "embed", "object", "video", "audio", "lite-youtube", "lite-vimeo", "amp-youtube", "amp-vimeo",
		"math", "mfenced", "mfrac", "mi", "menclose", "mjx-container":
		return true
	}
	return false
}

// isIdle reports whether a wanted attribute, one of those that are long, says
// nothing this time. before is what has been kept of its tag.
func isIdle(name, attribute, before []byte) bool {
	switch string(name) {
	case "style":
		return !bytes.Contains(attribute, []byte("none")) && !bytes.Contains(attribute, []byte("hidden")) &&
			!bytes.Contains(attribute, []byte("super"))
	case "src":
		return bytes.HasPrefix(attribute, []byte(`src="data:`))
	case "srcset":
		return bytes.Contains(before, []byte(` src="http`))
	}
	return false
}

func isWanted(name []byte) bool {
	var buf [24]byte
	switch string(lower(buf[:], name)) {
	case "class", "id", "href", "src", "srcset", "alt", "style", "role", "hidden", "aria-expanded", "aria-modal",
		"itemprop", "name", "property", "content", "http-equiv", "rel", "lang", "xml:lang", "type",
		"colspan", "rowspan", "start", "checked", "datetime", "width", "height", "slot", "open",
		"shadowrootmode", "shadowroot", "alttext", "encoding", "data-lang", "data-language",
		"disabled", "aria-checked", "data-checked", "aria-controls", "data-line-number", "data-tex", "data-latex", "data-math",
		"data-toggle", "data-bs-toggle",
		"data-src", "data-srcset", "data-original", "data-lazy", "data-lazy-src", "data-lazy-srcset":
		return true
	}
	return false
}
