package compile

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

var verbField = regexp.MustCompile(`(?i)^(action|do|call|cmd|command|op|operation|operationName|method|mode|task|act|fn|view|submit|commit)$`)

// verbs returns the words by which a request says what it is for: those of its
// path, and of the fields that name an action.
func (x *exchange) verbs() []string {
	words := wordsOf(x.trace.mask.Echoes(camelHump.ReplaceAllString(x.url.Path, "$1 $2")))
	for _, leaf := range x.leaves {
		if verbField.MatchString(leaf.Key) && !x.trace.parser.Keep[leaf.Text] {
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
	verbs, fields := x.verbs(), x.fieldWords()
	if x.answer.Status == http.StatusCreated || hasAny(verbs, writeWords) || hasAny(fields, "save delete insert message comment") ||
		x.body != nil && slices.ContainsFunc(x.body.Kids, func(n *payload.Node) bool { return n.Kind == payload.File }) {
		return true
	}
	// "list" or "report" may as well be a thing that is posted to, so the answer must bear them out.
	return !hasAny(verbs, "search qsearch find lookup query poll "+asideWords) &&
		(!hasAny(verbs, readWords) && !hasAny(fields, "q query search keyword keywords term") || !x.answersWithData())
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
