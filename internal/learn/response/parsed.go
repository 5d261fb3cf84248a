package response

import (
	"net/http"
	"net/url"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Parsed returns the answer of a page that has been parsed already. base resolves its links.
func Parsed(u, base *url.URL, header http.Header, root *html.Node) *Answer {
	return &Answer{URL: u, Status: http.StatusOK, Header: header, Kind: recipe.KindHTML, doc: goquery.NewDocumentFromNode(root), base: base}
}
