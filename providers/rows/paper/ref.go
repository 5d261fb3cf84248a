package paper

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// Ref names one paper.
type Ref struct {
	// ID is a DOI, an arXiv id or an OpenAlex id, or a link that holds one.
	ID string `json:"id" doc:"a DOI, an arXiv id or an OpenAlex id, or a link that holds one"`
	// OpenAlexKey is as in [Query].
	OpenAlexKey string `json:"-"`
}

var (
	doiShape = regexp.MustCompile(`(?:^|[/:=\s])(10\.\d{4,9}(?:\.\d+)*/\S+)$`)
	// An id from before 2007 has a slash, and perhaps a subject class, which is no part of it: math.GT/0309136.
	arxivShape = regexp.MustCompile(`^(?:arxiv: ?|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/)?` +
		`(?:(\d{4}\.\d{4,5})|([a-z-]+)(?:\.[a-z-]+)?(/\d{7}))(v\d+)?(?:\.pdf)?/?(?:[?#].*)?$`)
	openAlexShape = regexp.MustCompile(`^(?:(?:https?://)?(?:api\.)?openalex\.org/(?:works/)?)?w(\d+)$`)
)

// DOI returns the DOI that r names, bare and in lower case, or "".
func (r Ref) DOI() string {
	text := r.text()
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		text = u.Path // without its escapes and its query
	}
	m := doiShape.FindStringSubmatch(strings.ToLower(text))
	if m == nil || strings.Contains(m[1]+"/", "/../") {
		return ""
	}
	return m[1]
}

// Arxiv returns the arXiv id that r names, or "", and its version if it has one, such as "v2". arXiv's own DOIs name one.
func (r Ref) Arxiv() (id, version string) {
	m := arxivShape.FindStringSubmatch(cmp.Or(strings.TrimPrefix(r.DOI(), "10.48550/arxiv."), r.text()))
	if m == nil {
		return "", ""
	}
	return m[1] + m[2] + m[3], m[4]
}

// OpenAlex returns the OpenAlex id that r names, such as "W2741809807", or "".
func (r Ref) OpenAlex() string {
	if m := openAlexShape.FindStringSubmatch(r.text()); m != nil {
		return "W" + m[1]
	}
	return ""
}

func (r Ref) text() string { return strings.ToLower(strings.TrimSpace(r.ID)) }

// Require returns a bad_argument error unless found, which a method of r gave, is an id. want says which kinds will do.
func (r Ref) Require(found, want string) error {
	if found == "" {
		return fault.Argument("id", "want %s, got %.80q; to find a paper by its title, search", want, r.ID)
	}
	return nil
}

// EscapeDOI returns a DOI as the end of a URL's path. It may hold "#", "?" and "<".
func EscapeDOI(doi string) string { return strings.ReplaceAll(url.PathEscape(doi), "%2F", "/") }

// SetDOI sets DOI and URL from a bare DOI or its link, and ArxivID if it is arXiv's. It ignores other text.
func (p *Paper) SetDOI(text string) {
	// Sites write a DOI into its link without escapes.
	ref := Ref{ID: strings.TrimPrefix(text, "https://doi.org/")}
	if doi := ref.DOI(); doi != "" {
		p.DOI, p.URL = &doi, "https://doi.org/"+EscapeDOI(doi)
		if id, _ := ref.Arxiv(); id != "" {
			p.ArxivID = &id
		}
	}
}
