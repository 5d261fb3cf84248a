package dom

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Embed is another document that a page shows in its own place.
type Embed struct {
	URL, Title string
	// Media reports a video or a sound, which has no text to be read.
	Media bool
}

// IsEmbed reports whether n is an element that shows another document.
func IsEmbed(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Iframe, atom.Frame, atom.Embed, atom.Object, atom.Video, atom.Audio:
		return true
	case 0:
		return n.Type == html.ElementNode && (strings.HasPrefix(n.Data, "amp-") || strings.HasPrefix(n.Data, "lite-")) && player(n) != ""
	}
	return false
}

// Embed returns what an element for which [IsEmbed] holds shows. It reports
// false for one with no address, or too small to be seen, as trackers are.
func (b Base) Embed(n *html.Node) (Embed, bool) {
	if isTiny(n) {
		return Embed{}, false
	}
	var address string
	refs := [...]string{player(n), Attr(n, "data-src"), Attr(n, "data-lazy-src"), Attr(n, "src"), Attr(n, "data"), innerSource(n)}
	for _, ref := range refs {
		if address == "" {
			address = b.Resolve(ref)
		}
	}
	for _, a := range n.Attr { // consent managers hold the address back under names of their own
		if address == "" && strings.HasPrefix(a.Key, "data-") && strings.Contains(a.Key, "src") && strings.Contains(a.Val, "//") {
			address = b.Resolve(a.Val)
		}
	}
	if address == "" || strings.HasSuffix(address, ".svg") {
		return Embed{}, false
	}
	kind := "Frame"
	switch {
	case n.DataAtom == atom.Audio:
		kind = "Audio"
	case n.DataAtom == atom.Video, strings.Contains(n.Data, "-") && n.Data != "amp-iframe", isPlayer(address):
		kind = "Video"
	}
	media := kind != "Frame"
	if strings.Contains(strings.ToLower(address), ".pdf") || Attr(n, "type") == "application/pdf" {
		kind, media = "PDF", false
	}
	title := OneLine(cmp.Or(Attr(n, "title"), Attr(n, "aria-label"), Attr(n, "playlabel")))
	return Embed{URL: address, Title: cmp.Or(title, kind), Media: media}, true
}

func isTiny(n *html.Node) bool {
	for _, key := range [...]string{"width", "height"} {
		if size := strings.TrimSuffix(Attr(n, key), "px"); size == "0" || size == "1" {
			return true
		}
	}
	return false
}

func isPlayer(address string) bool {
	return strings.Contains(address, "//player.") || strings.Contains(address, "/video/") ||
		strings.Contains(address, "youtube") && strings.Contains(address, "/embed")
}

// player returns the address that a video's custom element stands for.
func player(n *html.Node) string {
	id := url.PathEscape(cmp.Or(Attr(n, "videoid"), Attr(n, "data-videoid")))
	switch {
	case n.Data == "amp-iframe", n.Data == "amp-video":
		return Attr(n, "src")
	case id != "" && strings.HasSuffix(n.Data, "-youtube"):
		return "https://www.youtube.com/embed/" + id
	case id != "" && strings.HasSuffix(n.Data, "-vimeo"):
		return "https://player.vimeo.com/video/" + id
	}
	return ""
}

func innerSource(n *html.Node) string {
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Source {
			return cmp.Or(Attr(c, "src"), Attr(c, "data-src"))
		}
	}
	return ""
}
