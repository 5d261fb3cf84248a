package page

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/document/content"
)

// threadPath matches the addresses that forum software gives to threads.
var threadPath = regexp.MustCompile(
	`(?i)/(?:forums?|threads?|discussions?|comments|questions|(?:view|show)(?:topic|thread))\b|/topic/\d|/t/[^/]+/\d`)

var datedPath = regexp.MustCompile(`/20\d\d[/-][01]\d[/-].*[a-z]`)

var frontPage = regexp.MustCompile(`^https?://[^/?]+/?$`)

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
		case isArticle(e):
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
func (s *surveyor) claims(m Metadata, entities []Entity, address string) content.Claims {
	c := content.Claims{
		Genre:        genreOf(entities, s.meta["og:type"], address),
		Dated:        m.Date != "" || datedPath.MatchString(address),
		Front:        frontPage.MatchString(address),
		Titles:       []string{m.Title, s.meta["og:title"]},
		Descriptions: slices.Compact([]string{m.Description, s.meta["og:description"]}),
	}
	if i := slices.IndexFunc(entities, isArticle); i >= 0 {
		fields := gjson.GetManyBytes(entities[i].Value, "headline", "articleBody")
		c.Titles = append(c.Titles, html.UnescapeString(fields[0].Str))
		c.Body = withoutTags(fields[1].Str)
	}
	if i := slices.IndexFunc(entities, isInstructions); i >= 0 && c.Body == "" {
		c.Body = withoutTags(strings.Join(instructions(nil, gjson.ParseBytes(entities[i].Value), 0), "\n"))
	}
	return c
}

func isInstructions(e Entity) bool { return e.Type == "HowTo" || e.Type == "Recipe" }

// instructions appends the texts of a HowTo or a Recipe, whose steps may be in sections.
func instructions(texts []string, value gjson.Result, depth int) []string {
	if value.Type == gjson.String {
		return append(texts, value.Str)
	}
	for _, key := range [...]string{"description", "recipeIngredient", "text", "step", "recipeInstructions", "itemListElement"} {
		if part := value.Get(key); part.Exists() && depth < 4 {
			each(part, func(member gjson.Result) { texts = instructions(texts, member, depth+1) })
		}
	}
	return texts
}

func isArticle(e Entity) bool { return strings.HasSuffix(e.Type, "Article") || e.Type == "BlogPosting" }

var (
	blockTag = regexp.MustCompile(`(?i)</?(?:p|br|div|li|h[1-6])\b[^<>]*>`)
	otherTag = regexp.MustCompile(`</?[A-Za-z][^<>]*>`)
)

// withoutTags returns the text of a JSON-LD value, which many sites fill with HTML.
func withoutTags(value string) string {
	if strings.Contains(value, "</") {
		value = otherTag.ReplaceAllString(blockTag.ReplaceAllString(value, "\n"), "")
	}
	return html.UnescapeString(value)
}
