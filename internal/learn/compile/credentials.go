package compile

import (
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// Login is a saved account, by whose values a sign-in is found whatever its fields are called.
type Login struct{ Username, Password string }

// encodings lists what pages do to a credential before they send it.
var encodings = [][]string{
	nil, {"base64"}, {"base64url"}, {"escape"}, {"escape", "base64"}, {"base64", "escape"}, {"hex"},
	{"md5"}, {"sha1"}, {"sha256"}, {"md5", "upper"}, {"sha1", "upper"}, {"sha256", "upper"},
}

// distinctive is the length from which a password is not met by chance.
const distinctive = 8

func encoded(secret string) []string {
	return each(variantsOf([]string{secret}, encodings), func(b *binding) string { return b.values[0] })
}

// holdsEncoded reports whether text is a secret in some encoding or, if that is long, holds it.
func holdsEncoded(text string, forms []string) bool {
	return slices.ContainsFunc(forms, func(form string) bool {
		return form != "" && text == form || len(form) >= distinctive && holdsWord(text, form)
	})
}

// attempt is a sign-in as one recording has it.
type attempt struct {
	// values holds the credentials by variable. It has no password if a script computed what was sent.
	values map[string]string
	// end is the index of the last request that sent one in its body or its query, or -1 if they
	// only ever travel in a header. start is that of the first request that sent the password.
	start, end int
	// hidden holds what was sent in the place of a password.
	hidden []string
}

// findSignIn returns how the trace signs in, or nil. A password with nothing after it is the task itself.
func (t *trace) findSignIn(saved []Login) *attempt {
	for _, a := range t.notes.Actions {
		if a.Secret && har.HasPlaceholder(a.Value) {
			saved = append(slices.Clone(saved), Login{Password: a.Value})
		}
	}
	var inHeader *attempt
	for i, x := range t.exchanges {
		if !x.succeeded() || x.answer.HasLoginForm() && x.method != http.MethodGet && t.triesAgain(i) {
			continue
		}
		if inHeader == nil {
			inHeader = t.headerAttempt(i, saved)
		}
		a := t.savedAttempt(i, saved)
		if a == nil {
			a = t.namedAttempt(i)
		}
		if a == nil {
			continue
		}
		t.findCode(a)
		if a.end == len(t.exchanges)-1 && len(t.exchanges[a.end].hops) == 1 {
			break
		}
		return a
	}
	return inHeader
}

func credentials(username, password string) map[string]string {
	return map[string]string{recipe.Username: username, recipe.Password: password, recipe.Credentials: username + ":" + password}
}

// headerAttempt finds credentials in a header of the exchange at index: as Basic has them, or a saved password.
func (t *trace) headerAttempt(index int, saved []Login) *attempt {
	for _, leaf := range t.exchanges[index].leaves {
		if !isHeader(leaf) {
			continue
		}
		scheme, coded, _ := strings.Cut(leaf.Text, " ")
		plain, err := base64.StdEncoding.DecodeString(coded)
		username, password, _ := strings.Cut(string(plain), ":")
		// A page may also have a fixed pair of its own, with which it asks for a token.
		ownPair := slices.ContainsFunc(t.exchanges[:index], func(x *exchange) bool { return x.script && strings.Contains(x.answer.Text, coded) })
		if strings.EqualFold(scheme, "Basic") && err == nil && password != "" && !ownPair {
			return &attempt{values: credentials(username, password), start: index, end: -1}
		}
		for _, l := range saved {
			if len(l.Password) >= distinctive && holdsEncoded(leaf.Text, slices.Concat(encoded(l.Password), encoded(l.Username+":"+l.Password))) {
				return &attempt{values: credentials(l.Username, l.Password), start: index, end: -1}
			}
		}
	}
	return nil
}

// savedAttempt finds a saved password in the body or the query of the exchange at index.
func (t *trace) savedAttempt(index int, saved []Login) *attempt {
	x := t.exchanges[index]
	for _, l := range saved {
		forms := slices.Concat(encoded(l.Password), encoded(l.Username+":"+l.Password))
		at := slices.IndexFunc(x.leaves, func(leaf payload.Leaf) bool {
			return !isHeader(leaf) && leaf.Path != pathLeaf && holdsEncoded(leaf.Text, forms)
		})
		if at < 0 || l.Password == "" {
			continue
		}
		names := encoded(l.Username)
		withName := slices.ContainsFunc(t.exchanges[:index+1], func(o *exchange) bool {
			return (o == x || o.method != http.MethodGet) && slices.ContainsFunc(o.leaves, func(leaf payload.Leaf) bool {
				return leaf.Node != x.leaves[at].Node && !isHeader(leaf) && slices.Contains(names, leaf.Text)
			})
		})
		if l.Username == "" || !withName && !holdsEncoded(x.leaves[at].Text, encoded(l.Username+":"+l.Password)) {
			l.Username = t.username(index, at)
		}
		if len(l.Password) >= distinctive || withName && x.method != http.MethodGet {
			return &attempt{values: credentials(l.Username, l.Password), start: index, end: index}
		}
	}
	return nil
}

var signInAddress = regexp.MustCompile(`(?i)/(log[-_]?[io]n|sign[-_]?in|authenticate)(\.\w+|/)?$`)

var digest = regexp.MustCompile(`^(?i:[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}|[\w+/=$.:-]{80,})$`)

// namedAttempt finds a sign-in by the names in the exchange at index, for an account that is not saved.
func (t *trace) namedAttempt(index int) *attempt {
	x := t.exchanges[index]
	if x.method == http.MethodGet {
		return nil
	}
	a := &attempt{values: map[string]string{}, start: index, end: index}
	if at := slices.IndexFunc(x.leaves, func(leaf payload.Leaf) bool { return t.isPassword(leaf, index) }); at >= 0 {
		a.values = credentials(t.username(index, at), x.leaves[at].Text)
		if digest.MatchString(x.leaves[at].Text) {
			a.forgetPassword()
		}
		return a
	}
	// The request says that it signs in, and nothing says which of its values is the password.
	for _, leaf := range x.body.Leaves("") {
		if leaf.Kind == payload.Text && len(leaf.Text) >= 4 && !verbField.MatchString(leaf.Key) {
			a.hidden = append(a.hidden, leaf.Text)
		}
	}
	typed := slices.ContainsFunc(a.hidden, func(text string) bool { return t.mask.Echoes(text) == "*" })
	if len(a.hidden) < 2 || typed || !signInAddress.MatchString(x.url.Path) || t.triesAgain(index) ||
		slices.ContainsFunc(t.exchanges[index+1:], func(o *exchange) bool { return o.hasPassword(index + 1) }) {
		return nil
	}
	return a
}

func (x *exchange) hasPassword(index int) bool {
	return x.method != http.MethodGet && slices.ContainsFunc(x.leaves, func(leaf payload.Leaf) bool { return x.trace.isPassword(leaf, index) })
}

func (a *attempt) forgetPassword() {
	a.hidden = append(a.hidden, a.values[recipe.Password])
	delete(a.values, recipe.Password)
	delete(a.values, recipe.Credentials)
}

var oneTimeCode = regexp.MustCompile(`^\d{4,8}$`)

// findCode extends a sign-in to the request after it, if that sends a one-time code.
func (t *trace) findCode(a *attempt) {
	for j := a.end + 1; j < len(t.exchanges); j++ {
		next := t.exchanges[j]
		if next.method == http.MethodGet || next.isBeacon() {
			continue
		}
		for _, leaf := range next.leaves {
			secondFactor := nameIn(leaf.Key, "otp totp mfa 2fa") ||
				hasAny(next.verbs(), "otp totp mfa 2fa factor verify login signin auth session challenge")
			if secondFactor && nameIn(leaf.Key, codeWords) && oneTimeCode.MatchString(leaf.Text) {
				a.values[recipe.Code], a.end = leaf.Text, j
			}
		}
		return
	}
}

func (t *trace) triesAgain(after int) bool {
	failed := t.exchanges[after]
	return slices.ContainsFunc(t.exchanges[after+1:], func(x *exchange) bool {
		return x.method == failed.method && x.url.Path == failed.url.Path
	})
}

// isPassword reports whether a value of the exchange at index is a password.
func (t *trace) isPassword(leaf payload.Leaf, index int) bool {
	if leaf.Text == "" || leaf.Kind == payload.Literal || isHeader(leaf) || leaf.Path == pathLeaf {
		return false
	}
	return har.IsPasswordName(leaf.Key) && !nameIn(leaf.Key, "new confirm otp totp") ||
		slices.ContainsFunc(t.exchanges[:index], func(x *exchange) bool { return x.answer.IsPasswordField(leaf.Key) })
}

// username returns the name that went with a password, in its request or the one before.
func (t *trace) username(index, password int) string {
	for _, a := range t.notes.Actions[:max(0, slices.IndexFunc(t.notes.Actions, func(a recipe.Action) bool { return a.Secret }))] {
		if a.Do == "fill" && a.Value != "" && t.exchanges[index].sent(a.Value) {
			return a.Value
		}
	}
	x := t.exchanges[index]
	for _, from := range slices.Backward(t.exchanges[:index+1]) {
		for _, leaf := range from.leaves {
			if from.method != http.MethodGet && strings.HasPrefix(leaf.Path, "body/") && leaf.Kind == payload.Text && leaf.Text != "" &&
				leaf.Node != x.leaves[password].Node && nameIn(leaf.Key, userWords) && t.isTyped(leaf.Key, index, true) {
				return leaf.Text
			}
		}
	}
	if before := x.leaves[password-1]; t.isTyped(before.Key, index, false) {
		return before.Text
	}
	return ""
}

// isTyped reports whether the pages before index have name as a text field. If
// none has it at all, the answer is unseen.
func (t *trace) isTyped(name string, index int, unseen bool) bool {
	for _, x := range t.exchanges[:index] {
		if control := x.answer.Doc().Find("[name=" + cssString(name) + "]"); control.Length() > 0 {
			return control.Is("input:not([type]), [type=text], [type=email], [type=tel]")
		}
	}
	return unseen
}

// dropSignInNotes takes the credentials, and the actions that gave them, out of the task.
func (t *trace) dropSignInNotes(credentials map[string]string) {
	actions := t.notes.Actions
	last := -1
	for i, a := range actions {
		if a.Do == "fill" && (a.Secret && last < 0 || a.Value != "" && a.Value == credentials[recipe.Code]) {
			last = i
		}
	}
	if last >= 0 {
		for last < len(actions) && actions[last].Do != "click" && actions[last].Do != "press" {
			last++
		}
		t.notes.Actions = actions[min(last+1, len(actions)):]
		if len(t.exchanges) > 0 && (len(t.notes.Actions) == 0 || t.notes.Actions[0].Do != "open") {
			start := recipe.Action{Do: "open", Value: t.exchanges[0].url.String()}
			if !t.exchanges[0].document && actions[0].Do == "open" {
				start = actions[0]
			}
			t.notes.Actions = append([]recipe.Action{start}, t.notes.Actions...)
		}
	}
	t.notes.Inputs = maps.Clone(t.notes.Inputs)
	maps.DeleteFunc(t.notes.Inputs, func(name, value string) bool {
		later := slices.ContainsFunc(t.exchanges, func(x *exchange) bool { return x.sent(value) })
		isCredential := value == credentials[recipe.Username] || value == credentials[recipe.Code] || har.IsPasswordName(name)
		return value != "" && (value == credentials[recipe.Password] || !later && isCredential)
	})
}
