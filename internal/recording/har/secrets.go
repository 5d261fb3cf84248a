package har

import (
	"regexp"
	"slices"
	"strings"
)

var (
	wordBreak  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	passwordRE = regexp.MustCompile(`(?:password|passwd|passphrase|passcode)(?:[^a-z]|$)|(?:^|[^a-z])(?:pass|pwd|pw|otp|totp)$`)
	secretRE   = regexp.MustCompile(`(?:token|secret|authorization|signature|credentials?|` +
		`(?:api|access|private|secret|subscription|auth|session)[^a-z]?key|sess(?:ion)?[^a-z]?id)\]?$|` +
		`[cx]srf|(?:^|[^a-z])(?:auth|jwt|sid|sig|session|cvv|cvc)\]?$`)
)

func words(name string) string { return strings.ToLower(wordBreak.ReplaceAllString(name, "${1}_$2")) }

// IsPasswordName reports whether a field so named holds a password or a one-time code.
func IsPasswordName(name string) bool { return passwordRE.MatchString(words(name)) }

// IsSecretName reports whether a header or field so named holds a password, a token or a key.
func IsSecretName(name string) bool { return IsPasswordName(name) || secretRE.MatchString(words(name)) }

// Rules are a user's additions to what [Log.ScrubWith] finds by itself. Names are of headers, cookies and fields, in any case.
type Rules struct {
	// Values are replaced wherever they occur.
	Values []string
	// Names hold secrets.
	Names []string
	// Keep are names whose values are no secrets, whatever they look like.
	Keep []string
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

var (
	// ordinaryName matches the secrets' names that are also ordinary words, and prose a value that is then no secret.
	ordinaryName = regexp.MustCompile(`(?:^|[^a-z])(?:session|signature|credentials)\]?$`)
	prose        = regexp.MustCompile(`^(?:\pL\p{Ll}{0,14}|\d{4}-\d\d-\d\d.*|[^\s=]{1,20}(?: [^\s=]{1,20})+)$`)
	keyName      = regexp.MustCompile(`(?:^|[^a-z])key$`)
)

// holdsSecret reports whether value, in a field of that name, is a secret by its name and its look together.
func holdsSecret(name, value string) bool {
	return IsSecretName(name) && (!ordinaryName.MatchString(words(name)) || !prose.MatchString(value))
}

// isKeyHeader reports whether a header such as X-Upstream-Key holds a key. Those that only name a request or a cache entry do not.
func isKeyHeader(name, value string) bool {
	return keyName.MatchString(name) && !harmlessKey.MatchString(name) && !strings.Contains(value, " ") &&
		len(value) >= 8 && tokenLike.MatchString(value)
}

var harmlessKey = regexp.MustCompile(`idempotency|cache|surrogate|websocket`)

// credentialShape matches a word that is a credential whatever it is called: a JSON Web Token, or a key with the prefix
// of AWS, Google, GitHub, GitLab, Slack, Stripe or a model's vendor.
var credentialShape = regexp.MustCompile(`^(?:eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]+\.[\w-]+)?|A[KS]IA[0-9A-Z]{16}\b|AIza[\w-]{35}|` +
	`gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|sk-(?:[a-z]+-)?\w{20}[\w-]*)`)
