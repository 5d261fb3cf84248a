package dom

import (
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxAddress is the longest URL that is taken for one. Servers refuse longer ones.
const maxAddress = 8 << 10

// Base makes a page's references absolute. The zero Base leaves them as they are.
type Base struct {
	url    *url.URL
	origin string
	room   *int // bytes of addresses that may still be made, or nil for any number
}

// Limited returns a Base that resolves nothing more once it has made so many
// bytes of addresses. A long base makes a long address of the shortest reference.
func (b Base) Limited(bytes int) Base {
	b.room = &bytes
	return b
}

// Spent reports whether a [Base.Limited] has reached its limit.
func (b Base) Spent() bool { return b.room != nil && *b.room < 0 }

// NewBase returns the Base of a page at address, which may be "".
func NewBase(address string) Base {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return Base{}
	}
	u.User, u.Fragment, u.RawFragment = nil, "", ""
	return Base{url: u, origin: u.Scheme + "://" + u.Host}
}

// Resolve returns ref as an absolute URL. It returns "" for one that cannot be
// parsed, or that holds code or data instead of pointing somewhere.
func (b Base) Resolve(ref string) string {
	if len(ref) > maxAddress || b.Spent() {
		return ""
	}
	address := b.resolve(strings.TrimSpace(ref))
	if b.room != nil {
		*b.room -= max(len(ref), len(address))
	}
	return address
}

func (b Base) resolve(ref string) string {
	if isPlain(ref) {
		if IsWeb(ref) {
			return ref
		}
		if len(ref) > 1 && ref[0] == '/' && ref[1] != '/' {
			return b.origin + ref
		}
	}
	if ref == "" || strings.HasPrefix(ref, "data:") {
		return ""
	}
	u, err := url.Parse(mend(ref))
	if err != nil {
		return ""
	}
	switch u.Scheme {
	case "javascript", "vbscript", "data", "blob", "about":
		return ""
	}
	if b.url != nil {
		if b.room != nil {
			*b.room -= len(b.url.Path) // work that "../" may leave no trace of
		}
		u = b.url.ResolveReference(u)
	}
	return strings.ReplaceAll(u.String(), " ", "%20")
}

// IsWeb reports whether address is an absolute http or https URL.
func IsWeb(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// isPlain reports whether ref needs neither escaping nor dot segments removed.
func isPlain(ref string) bool {
	for i := range len(ref) {
		if c := ref[i]; c <= ' ' || c > '~' || c == '\\' || (c == '.' && i > 0 && ref[i-1] == '/') {
			return false
		}
	}
	return true
}

// mend forgives what browsers do and net/url does not: line breaks, and a
// percent sign that starts no escape.
func mend(ref string) string {
	if !strings.ContainsAny(ref, "%\n\r\t") {
		return ref
	}
	var b strings.Builder
	for i := range len(ref) {
		switch c := ref[i]; c {
		case '\n', '\r', '\t':
		case '%':
			b.WriteByte(c)
			if _, err := strconv.ParseUint(ref[i+1:min(i+3, len(ref))], 16, 8); err != nil || i+3 > len(ref) {
				b.WriteString("25")
			}
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Image returns the URL of the picture that img shows once it has loaded, and
// whether that came from a srcset. It returns "" for a tracking pixel.
func (b Base) Image(img *html.Node) (address string, fromSet bool) {
	for _, key := range [...]string{"data-src", "data-lazy-src", "data-original", "data-lazy"} {
		if ref := Attr(img, key); strings.ContainsAny(ref, "./") {
			address = b.Resolve(ref)
			if address != "" {
				return address, false
			}
		}
	}
	for _, key := range [...]string{"data-srcset", "data-lazy-srcset"} {
		address = b.Resolve(largest(Attr(img, key)))
		if address != "" {
			return address, true
		}
	}
	if w, h := Attr(img, "width"), Attr(img, "height"); (w == "0" || w == "1") && (h == "0" || h == "1") {
		return "", false
	}
	address = b.Resolve(Attr(img, "src"))
	if address != "" {
		return address, false
	}
	set := Attr(img, "srcset")
	if set == "" && img.Parent != nil && img.Parent.Data == "picture" {
		for source := img.PrevSibling; source != nil && set == "" && source.Data != "img"; source = source.PrevSibling {
			set = Attr(source, "data-srcset") + " " + Attr(source, "srcset")
			set = strings.TrimSpace(set)
		}
	}
	return b.Resolve(largest(set)), true
}

// largest returns the widest candidate of a srcset. URLs there may hold commas.
func largest(srcset string) string {
	var best, candidate string
	bestSize := -1.0
	offer := func(size float64) {
		if size > bestSize && !strings.HasPrefix(candidate, "data:") {
			best, bestSize = candidate, size
		}
	}
	for field := range strings.FieldsSeq(srcset) {
		if candidate != "" {
			descriptor, next, _ := strings.Cut(field, ",")
			size, _ := strconv.ParseFloat(strings.TrimRight(descriptor, "wx"), 64)
			offer(size)
			candidate = next
			continue
		}
		candidate = strings.Trim(field, ",")
		if strings.HasSuffix(field, ",") {
			offer(1)
			candidate = ""
		}
	}
	if candidate != "" {
		offer(1)
	}
	return best
}
