package compile

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// The words by which the web in general names things. They break ties that the
// traffic leaves open, and a request that they say nothing of counts as a write.
const (
	readWords    = "search qsearch find query filter lookup list browse results select get fetch view show poll status calculate convert quote quotes preview export download report availability q keyword keywords term"
	writeWords   = "save add create insert delete remove update set put send post submit book buy checkout pay cancel upload register subscribe unsubscribe vote toggle approve confirm rename reserve comment reply contact"
	getWrites    = "save add delete remove send cancel subscribe unsubscribe vote toggle approve"
	asideWords   = "suggest suggestion suggestions autocomplete autosuggest typeahead complete completion related recommend recommended recommendations similar ads advert sponsored trending facets hint hints validate"
	beaconWords  = "analytics collect beacon telemetry pixel track tracking metrics rum heartbeat keepalive ping impression impressions stats"
	maybeBeacons = "event events log logs"
	pageWords    = "page p pg pageno paged offset start skip from"
	cursorWords  = "cursor after next continuation continue marker pagetoken scroll since"
	nonceWords   = "nonce rand random rnd cb cachebuster cachebust nocache idempotency correlation trace requestid reqid callback jsonp"
	userWords    = "user username login email mail account identifier u uid"
	codeWords    = "otp totp code mfa 2fa passcode pin token"
	listWords    = "results result items data rows hits records matches entries nodes edges docs"
	idWords      = "id ids uuid guid key code slug sku ref handle number no path url href token"
)

var camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func wordsOf(text string) []string {
	return strings.Fields(recipe.Slug(camelHump.ReplaceAllString(text, "$1 $2"), " "))
}

func hasAny(words []string, vocabulary string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(" "+vocabulary+" ", " "+w+" ") })
}

func nameIn(name, vocabulary string) bool {
	words := wordsOf(name)
	return hasAny(append(words, strings.Join(words[max(0, len(words)-2):], "")), vocabulary)
}

func isNonceName(name string) bool  { return name == "_" || nameIn(name, nonceWords) }
func isCursorName(name string) bool { return nameIn(name, cursorWords) }
func isPageName(name string) bool {
	return nameIn(name, pageWords) && !nameIn(name, "size per limit date time")
}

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

// saysLittle reports whether the answer is no more than an acknowledgement.
func (x *exchange) saysLittle() bool {
	return len(x.answer.Text) <= 48 && !x.lacksBody && !x.answer.Redirected && x.answer.Status != http.StatusCreated
}

// isBeacon reports whether the request only tells the site what the user does.
func (x *exchange) isBeacon() bool {
	return !x.document && x.saysLittle() && x.answer.Kind != recipe.KindFile && hasAny(x.verbs(), beaconWords) &&
		(x.method == http.MethodPost || x.answer.Kind == recipe.KindNone)
}

func sameSite(a, b *url.URL) bool {
	if a.Host == b.Host {
		return true
	}
	siteA, errA := publicsuffix.EffectiveTLDPlusOne(a.Hostname())
	siteB, errB := publicsuffix.EffectiveTLDPlusOne(b.Hostname())
	return a.Hostname() == b.Hostname() || errA == nil && errB == nil && siteA == siteB
}

var (
	opaqueRun = regexp.MustCompile(`^[\w+/=.:~|-]+$`)
	mixedRun  = regexp.MustCompile(`[a-zA-Z]\d|\d[a-zA-Z]|[a-z][A-Z]`)
)

// opaque reports whether a value looks like something that no person would type.
func opaque(value string) bool {
	return len(value) >= 12 && opaqueRun.MatchString(value) && len(mixedRun.FindAllString(value, 3)) == 3
}

// identifier makes a name of a variable or a field from any text.
func identifier(text, fallback string) string {
	name := strings.Trim(nonASCII.ReplaceAllString(strings.Join(wordsOf(text), "_"), ""), "_")
	switch {
	case name == "":
		return fallback
	case name[0] <= '9':
		name = fallback + "_" + name
	}
	return strings.TrimRight(name[:min(len(name), 40)], "_")
}

var nonASCII = regexp.MustCompile(`\W`)
