package response

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// What sites in general say. These only ever add to a learned check: a site in
// another language is still judged by what it showed when it was learned.
var (
	saysRefused = regexp.MustCompile(`\b(errors?|denied|forbidden|invalid|unauthori[sz]ed|not (allowed|permitted|authori[sz]ed|saved)|` +
		`failed|expired|csrf|went wrong|try again|unavailable|maintenance|too many|could not|couldn.t|unable to|(token|password) .*(wrong|` +
		`match|missing)|already (exists|taken)|fehler|erreur)\b`)
	saysMissing = regexp.MustCompile(`\b(not found|(does not|doesn.t) exist|no such|no longer (exists|available)|(could not|couldn.t|` +
		`cannot|can.t) (be found|find)|unknown (page|product|item|user|id)|nicht gefunden|introuvable|no encontrad[oa])\b`)
	saysNothing = regexp.MustCompile(`\b(no (\w+ ){0,2}(results?|match(es)?|rows|records|items|entries|hits|data|found)|no \w+ (match|` +
		`were|was|yet|for|available)\w*|nothing (was )?(found|match\w*|to show|here)|(did not|didn.t) (match|return|find)|(could not|` +
		`couldn.t) find any\w*|none found|(found|showing) 0|0 (results?|match(es)?|rows|records|items|hits)|keine (treffer|ergebnisse)|` +
		`aucun r.sultat|sin resultados|no se encontr\w+)\b`)
	saysSignIn = regexp.MustCompile(`\b((log|sign) ?in (is )?required|(please|must|need to) (log|sign) ?in|not (logged|signed) in|` +
		`unauthenticated|authentication (is )?required|session (has )?expired)\b`)
	signInPath = regexp.MustCompile(`(?i)(^|[/=._-])(log_?-?in|sign_?-?in|logon|sso|authorize|authenticate)($|[/&._-])`)
	errorKey   = regexp.MustCompile(`(?i)^(err|errors?|error_?(message|msg|code|description)|errmsg|exception|fault)$`)
	signInText = regexp.MustCompile(`(?i)^\s*(log|sign) ?(in|on)\s*$`)
	messageKey = regexp.MustCompile(`(?i)^(message|msg|detail|reason|title|description)$`)
)

// shortPage is the most lines of a page that is all message.
const shortPage = 6

// Alarms returns the lines that tell of a failure or of something missing.
func (a *Answer) Alarms(m Mask) []Line {
	var alarms []Line
	lines := a.Lines()
	for _, l := range lines {
		if l.Control || l.Chrome || !l.Notice && !l.Heading && (len(lines) > shortPage || len(l.Text) > 200) {
			continue
		}
		if text := m.Echoes(l.Text); l.Alarm || saysRefused.MatchString(text) || saysMissing.MatchString(text) || saysSignIn.MatchString(text) {
			alarms = append(alarms, l)
		}
	}
	return alarms
}

// MeansMissing reports whether a message says that a thing does not exist.
func MeansMissing(text string) bool { return saysMissing.MatchString(strings.ToLower(text)) }

// MeansNothing reports whether a message says that a search found nothing.
func MeansNothing(text string) bool { return saysNothing.MatchString(strings.ToLower(text)) }

// MeansRefused reports whether a message tells of a failure.
func MeansRefused(text string) bool { return saysRefused.MatchString(strings.ToLower(text)) }

// MeansSignIn reports whether a message asks for a sign-in.
func MeansSignIn(text string) bool { return saysSignIn.MatchString(strings.ToLower(text)) }

// AtSignIn reports whether the request was redirected to a sign-in page.
func (a *Answer) AtSignIn() bool {
	return a.Redirected && signInPath.MatchString(a.URL.Path+"&"+a.URL.RawQuery)
}

// Errors returns the paths at which a JSON answer reports an error.
func (a *Answer) Errors() []string {
	var paths []string
	Walk(a.JSON, func(at Place, v any) {
		// A list at the root may be a batch, but is more often rows.
		batch := at.List == "$" && at.Depth == 2 && at.Key == "errors"
		if (at.List == "" && at.Depth <= 3 || batch) && errorKey.MatchString(at.Key) &&
			!slices.Contains([]string{"null", "false", "0", `""`, `"0"`, "[]", "{}"}, Encode(v)) {
			paths = append(paths, at.Path)
		}
	})
	return paths
}

// Message returns what a failed answer says of itself, or "".
func (a *Answer) Message() string {
	var parts []string
	if a.Kind == recipe.KindJSON {
		Walk(a.JSON, func(at Place, v any) {
			if text, ok := v.(string); ok && text != "" && len(parts) < 3 && (errorKey.MatchString(at.Key) || messageKey.MatchString(at.Key)) {
				parts = append(parts, text)
			}
		})
	}
	lines := a.Alarms(Mask{})
	if len(lines) == 0 && len(a.Lines()) <= shortPage {
		lines = a.Lines()
	}
	for _, l := range lines {
		parts = append(parts, l.Text)
	}
	return Clip(strings.Join(slices.Compact(parts), "; "), 240)
}

// HasSignInLink reports whether the page invites its reader to sign in.
func (a *Answer) HasSignInLink() bool {
	_, found := a.SignInLink()
	return found
}

// SignInLink returns the target, as it is written, of the link that invites the reader to sign in.
func (a *Answer) SignInLink() (href string, found bool) {
	for _, link := range a.Doc().Find("a[href]").EachIter() {
		if signInText.MatchString(link.Text()) {
			return link.AttrOr("href", ""), true
		}
	}
	return "", false
}
