package page

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/internal/document/content"
)

// threadPath matches the addresses that forum software gives to threads.
var threadPath = regexp.MustCompile(`(?i)/(?:forums?|threads?|discussions?|comments|questions|(?:view|show)(?:topic|thread))\b|/topic/\d|/t/[^/]+/\d`)

// genreOf reads what a page declares itself to be, in its JSON-LD, its Open
// Graph type and its address.
func genreOf(entities []Entity, openGraph, address string) content.Genre {
	genre := content.Unknown
	if strings.EqualFold(openGraph, "article") {
		genre = content.Article
	} else if strings.Contains(openGraph, "product") {
		genre = content.Product
	}
	for _, e := range entities {
		switch {
		case e.Type == "DiscussionForumPosting", e.Type == "QAPage":
			return content.Thread
		case strings.HasSuffix(e.Type, "Article"), e.Type == "BlogPosting":
			genre = content.Article
		case genre == content.Unknown && (e.Type == "Product" || e.Type == "ProductGroup"):
			genre = content.Product
		}
	}
	if u, err := url.Parse(address); err == nil && threadPath.MatchString(u.Path) {
		return content.Thread
	}
	return genre
}

// claims gathers what the page says of itself.
func (s *surveyor) claims(entities []Entity, address string) content.Claims {
	return content.Claims{Genre: genreOf(entities, s.meta["og:type"], address)}
}
