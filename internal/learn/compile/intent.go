package compile

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

// Intent is what a request says that it is for.
type Intent int

// The intents.
const (
	Writes  Intent = iota // or it does not say
	Reads                 // a page, a search or a GraphQL query
	Reports               // analytics
)

// IntentOf judges a request that has not been sent. With no answer to bear it
// out, it takes fewer requests for reads than [Compile] does.
func IntentOf(method string, u *url.URL, contentType string, body []byte) Intent {
	var verbs []string
	for name, values := range payload.QueryOf(u) {
		if verbField.MatchString(name) {
			verbs = append(verbs, wordsOf(strings.Join(values, " "))...)
		}
	}
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		// Only a whole part of the path counts, since an article's may hold any word.
		for part := range strings.SplitSeq(strings.ToLower(u.Path), "/") {
			verbs = append(verbs, strings.TrimSuffix(part, path.Ext(part)))
		}
		if method != http.MethodOptions && hasAny(verbs, getWrites+" buy pay") {
			return Writes
		}
		return Reads
	case http.MethodPost:
		return intentOfPost(u, verbs, (payload.Parser{}).Body(contentType, body))
	}
	return Writes
}

func intentOfPost(u *url.URL, verbs []string, body *payload.Node) Intent {
	isGraphQL := false
	for _, leaf := range body.Leaves("") {
		if leaf.Key == "query" && graphQLWrite.MatchString(leaf.Text) || statement.MatchString(leaf.Text) {
			return Writes
		}
		isGraphQL = isGraphQL || leaf.Key == "query" && graphQLRead.MatchString(leaf.Text) && !strings.Contains(leaf.Text, "mutation")
		if verbField.MatchString(leaf.Key) {
			verbs = append(verbs, wordsOf(leaf.Text)...)
		}
	}
	last := path.Base(u.Path)
	last = strings.ToLower(strings.TrimSuffix(last, path.Ext(last)))
	switch {
	case hasAny(slices.Concat(verbs, wordsOf(u.Path)), writeWords+" saved"):
		return Writes
	case isGraphQL || hasAny([]string{last}, "search find lookup suggest suggestions autocomplete typeahead"):
		return Reads
	case hasAny([]string{last}, beaconWords):
		return Reports
	}
	return Writes
}
