package compile

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

var verbField = regexp.MustCompile(
	`(?i)^(action|do|call|cmd|command|op|operation|operationName|method|mode|task|act|fn|view|submit|commit)$`)

// routeField matches the field of a query that stands for the path, on a site that has one script for everything.
var routeField = regexp.MustCompile(`(?i)^_?(route|r|controller|handler)$`)

// verbs returns the words by which a request says what it is for: those of its
// path, and of the fields that name an action.
func (x *exchange) verbs() []string {
	words := wordsOf(x.trace.mask.Echoes(camelHump.ReplaceAllString(x.url.Path, "$1 $2")))
	for _, leaf := range x.leaves {
		routes := strings.HasPrefix(leaf.Path, "query/") && routeField.MatchString(leaf.Key)
		if (routes || verbField.MatchString(leaf.Key)) && !x.trace.parser.Keep[leaf.Text] {
			words = append(words, wordsOf(leaf.Text)...)
		}
	}
	return words
}

func (x *exchange) fieldWords() []string {
	var words []string
	for _, leaf := range x.leaves {
		if !isHeader(leaf) {
			words = append(words, wordsOf(leaf.Key)...)
		}
	}
	return words
}

var (
	graphQLRead  = regexp.MustCompile(`^\s*(query\b[^{]*)?\{[^"]`)
	graphQLWrite = regexp.MustCompile(`(?m)^\s*mutation\b`)
	statement    = regexp.MustCompile(`(?i)^\s*(insert\s+into|update\s.*\sset|delete\s+from|drop|alter|create)\s`)
)

// mayWrite reports whether the request is not plainly a read.
func (x *exchange) mayWrite() bool {
	if x.method != http.MethodPost {
		return x.method != http.MethodGet
	}
	verbs, fields := x.verbs(), x.fieldWords()
	if hasAny(verbs, "lint validate preview spellcheck") && !hasAny(verbs, writeWords) && x.saysLittle() {
		return false
	}
	isGraphQL := false
	for _, leaf := range x.leaves {
		if leaf.Key == "query" && graphQLWrite.MatchString(leaf.Text) || statement.MatchString(leaf.Text) {
			return true
		}
		isGraphQL = isGraphQL || leaf.Key == "query" && graphQLRead.MatchString(leaf.Text)
	}
	if isGraphQL {
		return false
	}
	// The form of an export may have options of any name.
	writeFields := hasAny(fields, "save delete insert message comment") && x.answer.Kind != recipe.KindFile
	if x.answer.Status == http.StatusCreated || hasAny(verbs, writeWords) || writeFields ||
		x.body != nil && slices.ContainsFunc(x.body.Kids, func(n *payload.Node) bool { return n.Kind == payload.File }) {
		return true
	}
	// "list" or "report" may as well be a thing that is posted to, so the answer must bear them out.
	if hasAny(verbs, "search find lookup query poll "+asideWords) {
		return false
	}
	asks := hasAny(verbs, readWords) || hasAny(fields, "q query search keyword keywords term") || x.asksForPage() || x.isFromSearchBox()
	return !asks || !x.answersWithData()
}

// asksForPage reports whether a JSON body says both how many rows it wants, and which.
func (x *exchange) asksForPage() bool {
	fields := x.fieldWords()
	return x.body != nil && x.body.Kind == payload.JSON && hasAny(fields, "limit size per length") &&
		hasAny(fields, "offset page skip sort start")
}

// isFromSearchBox reports whether an earlier page marks a field that the request has as one for searching.
func (x *exchange) isFromSearchBox() bool {
	if x.body == nil || !x.body.Kind.IsForm() {
		return false
	}
	for _, o := range x.trace.exchanges[:max(0, slices.Index(x.trace.exchanges, x))] {
		if o.answer.Kind != recipe.KindHTML {
			continue
		}
		if o.searchFields == nil {
			boxes := o.answer.Doc().Find("input[type=search], [role=search] input:not([type]), [role=search] input[type=text], search input")
			o.searchFields = append([]string{}, boxes.Map(func(_ int, box *goquery.Selection) string { return box.AttrOr("name", "") })...)
		}
		if slices.ContainsFunc(o.searchFields, func(name string) bool { return x.body.Get(name).String() != "" }) {
			return true
		}
	}
	return false
}

// answersWithData reports whether the answer is a file, a table or a list, with
// no redirect before it, which is how forms that write end.
func (x *exchange) answersWithData() bool {
	a := x.answer
	switch a.Kind {
	case recipe.KindFile:
		return true
	case recipe.KindJSON:
		return strings.Contains(a.Text, "[") && !slices.Contains(x.verbs(), "list")
	}
	return !a.Redirected && a.Doc().Find("td, [class*=result], [id*=result]").Length() > 0
}
