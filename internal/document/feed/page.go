package feed

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// HTML returns the feed as a page, with a section for each item. It stops after about maxSize bytes, and reports whether that was all.
func (f Feed) HTML(ctx context.Context, maxSize int) (page []byte, whole bool) {
	esc := html.EscapeString
	link := func(address, text string) string {
		if address == "" {
			return esc(text)
		}
		return `<a href="` + esc(address) + `">` + esc(cmp.Or(text, address)) + "</a>"
	}
	page = fmt.Appendf(nil, "<h1>%s</h1><p>%s</p>\n", esc(f.Title), esc(f.Description))
	for _, item := range f.Items {
		credit := slices.DeleteFunc([]string{item.Source, item.Author, item.Date}, func(s string) bool { return s == "" })
		page = fmt.Appendf(page, "<h2>%s</h2>", link(cmp.Or(item.Link, item.Enclosure), item.Title))
		if len(credit) > 0 {
			page = fmt.Appendf(page, "<p>%s</p>", esc(strings.Join(credit, ", ")))
		}
		if item.Body != "" {
			page = append(appendBody(ctx, append(page, "<div>"...), item.Body, item.base, maxSize), "</div>"...)
		}
		if item.Link != "" && item.Enclosure != "" && item.Enclosure != item.Link {
			page = fmt.Appendf(page, "<p>%s</p>", link(item.Enclosure, ""))
		}
		if len(page) > maxSize || ctx.Err() != nil {
			return page, false
		}
	}
	return page, true
}

// appendBody copies an item's HTML so that it cannot reach past the item: what it opens is closed, and it closes nothing else.
func appendBody(ctx context.Context, page []byte, body string, base *url.URL, maxSize int) []byte {
	const maxOpen, maxAttributes = 128, 32
	var open []string
	closeFrom := func(depth int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			page = append(page, "</"+open[len(open)-1]+">"...)
		}
	}
	z := html.NewTokenizer(strings.NewReader(body))
	z.AllowCDATA(true)
	for z.Next() != html.ErrorToken && len(page) <= maxSize && ctx.Err() == nil {
		t := z.Token()
		if _, local, prefixed := strings.Cut(t.Data, ":"); prefixed && t.Type != html.TextToken {
			t.Data = local
		}
		switch {
		case t.Type == html.TextToken:
			page = append(page, html.EscapeString(t.Data)...)
		case t.Type == html.CommentToken, t.Type == html.DoctypeToken, slices.Contains(pageTags, t.Data):
		case t.Type == html.EndTagToken && slices.Contains(looseTags, t.Data):
			page = append(page, t.String()...)
		case t.Type == html.EndTagToken:
			for depth, name := range slices.Backward(open) {
				if name == t.Data {
					closeFrom(depth)
					break
				}
			}
		case len(open) < maxOpen:
			for i, a := range t.Attr {
				if (a.Key == "href" || a.Key == "src") && i < maxAttributes {
					t.Attr[i].Val = join(base, a.Val)
				}
			}
			page = append(page, t.String()...)
			switch {
			case slices.Contains(voidTags, t.Data):
			case t.Type == html.SelfClosingTagToken:
				z.NextIsNotRawText()
				page = append(page, "</"+t.Data+">"...)
			case !slices.Contains(looseTags, t.Data):
				open = append(open, t.Data)
			}
		}
	}
	closeFrom(0)
	return page
}

var (
	// pageTags would change the whole page.
	pageTags = []string{"html", "head", "body", "base", "meta", "frameset", "plaintext"}
	voidTags = []string{"area", "br", "col", "embed", "hr", "img", "input", "link", "param", "source", "track", "wbr"}
	// looseTags need no end tag: their parent's closes them.
	looseTags = []string{"p", "li", "dt", "dd", "tr", "td", "th", "option"}
)
