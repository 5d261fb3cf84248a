package compile

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// The words by which the web in general names things. They break ties that the
// traffic leaves open, and a request that they say nothing of counts as a write.
const (
	readWords = "search find query filter lookup list browse results select get fetch view show poll status calculate convert quote " +
		"quotes preview export download report availability q keyword keywords term"
	writeWords = "save add create insert delete remove update set put send post submit book buy checkout pay cancel upload register " +
		"subscribe unsubscribe vote toggle approve confirm rename reserve comment reply contact"
	getWrites  = "save add delete remove send cancel subscribe unsubscribe vote toggle approve"
	asideWords = "suggest suggestion suggestions autocomplete autosuggest typeahead complete completion related recommend recommended " +
		"recommendations similar ads advert sponsored trending facets hint hints validate"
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
