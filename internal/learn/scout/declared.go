package scout

import (
	"context"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/internal/document/xmlwalk"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// template is an address that a site declares for its search.
type template struct {
	source string
	// address has slot where the word goes.
	address *url.URL
}

// slot stands for the word in an address. No escaping changes it.
const slot = "SEARCH-TERMS"

func (t *template) String() string { return t.source }

func (*template) suits(*text) bool { return false }

func (t *template) with(word string) *url.URL {
	u := *t.address
	u.Path, u.RawPath = strings.ReplaceAll(u.Path, slot, word), strings.ReplaceAll(u.EscapedPath(), slot, url.PathEscape(word))
	u.RawQuery, u.Fragment = strings.ReplaceAll(u.RawQuery, slot, url.QueryEscape(word)), strings.ReplaceAll(u.Fragment, slot, word)
	return &u
}

func (t *template) try(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	pages := &loader{call: call}
	page, err := pages.get(ctx, t.with(word))
	return pages.probe(word, page, err)
}

var parameter = regexp.MustCompile(`(?i)(\{|%7B)([\w:]+\??)(\}|%7D)`)

// openSearchDefaults holds the values that OpenSearch 1.1 gives the parameters which a client leaves alone.
var openSearchDefaults = map[string]string{
	"startIndex": "1", "startPage": "1", "language": "*", "inputEncoding": "UTF-8", "outputEncoding": "UTF-8", "count": "20",
}

// newTemplate returns nil unless text has the parameter terms, and no other that must be given.
func newTemplate(source string, from *response.Answer, text, terms string) *template {
	complete := true
	text = parameter.ReplaceAllStringFunc(text, func(match string) string {
		name, optional := strings.CutSuffix(parameter.FindStringSubmatch(match)[2], "?")
		switch {
		case name == terms:
			return slot
		case optional:
			return ""
		}
		complete = complete && openSearchDefaults[name] != ""
		return openSearchDefaults[name]
	})
	address := from.Resolve(text)
	if !complete || address == nil || !strings.Contains(text, slot) || strings.Contains(address.Host, slot) {
		return nil
	}
	return &template{source, address}
}

// openSearch returns the template of a description's results as a page, or nil.
func openSearch(ctx context.Context, description *response.Answer) *template {
	root, ok := xmlwalk.New(ctx, strings.NewReader(description.Text)).Root()
	if !ok {
		return nil
	}
	for el := range root.Find("Url") {
		if !strings.Contains(el.Attr("type"), "html") || strings.EqualFold(el.Attr("method"), "post") ||
			el.Attr("rel") != "" && el.Attr("rel") != "results" {
			continue
		}
		text := el.Attr("template")
		for param := range el.Find("Param", "Parameter") {
			joint := "?"
			if strings.Contains(text, "?") {
				joint = "&"
			}
			text += joint + url.QueryEscape(param.Attr("name")) + "=" + url.QueryEscape(param.Attr("value"))
		}
		if t := newTemplate("the OpenSearch description", description, text, "searchTerms"); t != nil {
			return t
		}
	}
	return nil
}

var queryInput = regexp.MustCompile(`name=(\w+)`)

// searchActions returns the templates of a page's schema.org SearchActions, in JSON-LD or in microdata.
func searchActions(page *response.Answer) (found []*template) {
	add := func(target, name string) {
		if first := parameter.FindStringSubmatch(target); name == "" && first != nil {
			name = first[2]
		}
		if t := newTemplate("the SearchAction", page, target, name); t != nil {
			found = append(found, t)
		}
	}
	for _, node := range embedded.JSONLD([]byte(page.Text)) {
		for _, action := range append(node.Get("potentialAction").Array(), node) {
			if !embedded.IsType(action, "SearchAction") {
				continue
			}
			name := action.Get("query-input.valueName").String()
			if m := queryInput.FindStringSubmatch(action.Get("query-input").Str); m != nil {
				name = m[1]
			}
			for _, target := range action.Get("target").Array() {
				if target.Type == gjson.JSON {
					target = target.Get("urlTemplate")
				}
				add(target.Str, name)
			}
		}
	}
	for _, target := range page.Doc().Find("[itemtype$='/SearchAction']").Find("[itemprop=target], [itemprop=urlTemplate]").EachIter() {
		add(target.AttrOr("content", ""), "")
	}
	return found
}
