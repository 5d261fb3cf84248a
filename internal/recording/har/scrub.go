package har

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/internal/base/redact"
)

var placeholder = regexp.MustCompile(`REDACTED_\d+|\b9090909\d{4}\b`)

// HasPlaceholder reports whether [Log.Scrub] replaced all or part of a value.
func HasPlaceholder(value string) bool { return placeholder.MatchString(value) }

// Scrub replaces cookies, authorization, tokens, keys, passwords and the known
// values with placeholders such as REDACTED_1, wherever and however encoded they
// occur. One value gets one placeholder, so a token that a page hands out still
// matches the request that sends it back. A number's placeholder is a number.
//
// A value too plain to be told from ordinary text, such as the cookie lang=en,
// is replaced only where it stands under its name.
func (l *Log) Scrub(known ...string) { l.ScrubWith(Rules{Values: known}) }

// ScrubWith is [Log.Scrub] under a user's rules.
func (l *Log) ScrubWith(rules Rules) {
	s := &scrubber{rules: rules, placeholders: map[string]string{}, spread: map[string]bool{}, names: map[string]bool{},
		kept: map[string]bool{}}
	// New placeholders must not repeat those of an earlier scrub.
	if data, err := l.Marshal(); err == nil {
		s.taken = map[string]bool{}
		for _, p := range placeholder.FindAll(data, -1) {
			s.taken[string(p)] = true
		}
	}
	for _, secret := range rules.Values {
		s.replace(secret, true)
	}
	for _, e := range l.Entries {
		s.scrubNamed(e)
	}
	for _, value := range s.shaped {
		if !s.kept[value] {
			s.replace(value, true)
		}
	}
	for _, e := range l.Entries {
		rewrite(e, s.everywhere.Replace)
	}
	if clean := s.everywhere.Replace(string(l.Bowmark)); json.Valid([]byte(clean)) {
		l.Bowmark = json.RawMessage(clean)
	} else {
		l.Bowmark = nil
	}
}

// ScrubPasswords replaces the given passwords and nothing else, so that the
// archive can still be learned from. One that could be an ordinary word is
// replaced only in what was posted.
func (l *Log) ScrubPasswords(passwords ...string) {
	var posted, everywhere redact.Set
	for i, password := range passwords {
		stand := fmt.Sprintf("REDACTED_%d", i+1)
		if number.MatchString(password) { // a one-time code is known by its form
			stand = strings.Repeat("0", len(password))
		}
		posted.Add(password, stand)
		if len(password) >= 10 || len(password) >= 8 && tokenLike.MatchString(password) {
			everywhere.Add(password, stand)
		}
	}
	for _, e := range l.Entries {
		if post := e.Request.PostData; post != nil && len(passwords) > 0 {
			e.Request.SetBody(post.MimeType, []byte(posted.Replace(string(e.Request.Body()))))
		}
		e.Request.QueryString = nil
		rewrite(e, everywhere.Replace)
	}
	l.Bowmark = json.RawMessage(posted.Replace(string(l.Bowmark)))
}

type scrubber struct {
	rules  Rules
	names  map[string]bool // what mayName has said
	shaped []string        // values that have a credential's shape
	kept   map[string]bool // values that stand under a name in rules.Keep

	placeholders map[string]string
	spread       map[string]bool // the values in everywhere
	taken        map[string]bool
	everywhere   redact.Set
	count        int
}

var (
	number    = regexp.MustCompile(`^\d+$`)
	tokenLike = regexp.MustCompile(`\d|[a-z][A-Z].*[a-z][A-Z]|^[^/. ]{16,}$`)
)

// replace returns the placeholder of value, and with spread has it replaced everywhere.
func (s *scrubber) replace(value string, spread bool) string {
	if value == "" || placeholder.FindString(value) == value {
		return value
	}
	for s.placeholders[value] == "" {
		s.count++
		p := fmt.Sprintf("REDACTED_%d", s.count)
		if number.MatchString(value) {
			p = fmt.Sprintf("9090909%04d", s.count)
		}
		if !s.taken[p] {
			s.placeholders[value] = p
		}
	}
	if spread && !s.spread[value] {
		s.spread[value] = true
		s.everywhere.Add(value, s.placeholders[value])
	}
	return s.placeholders[value]
}

func (s *scrubber) token(value string) string {
	return s.replace(value, len(value) >= 8 && tokenLike.MatchString(value))
}

// field returns what stands in for raw, which decodes to value, under name.
func (s *scrubber) field(name, raw, value string) string {
	switch {
	case hasName(s.rules.Keep, name):
		s.kept[value] = true
		return raw
	case value == "" || value == "true" || value == "false":
		return raw
	case !holdsSecret(name, value) && !hasName(s.rules.Names, name):
		return raw
	case IsPasswordName(name):
		return s.replace(value, len(value) >= 4 && !IsPasswordName(value))
	}
	return s.replace(value, len(value) >= 8)
}

func (s *scrubber) scrubNamed(e *Entry) {
	if u, err := url.Parse(e.Request.URL); err == nil && u.User != nil {
		password, _ := u.User.Password()
		s.field("password", password, password)
		u.User = nil
		e.Request.URL = u.String()
	}
	// These repeat the URL, the headers and the body.
	e.Request.QueryString, e.Request.Cookies, e.Response.Cookies = nil, nil, nil
	if e.Request.PostData != nil {
		e.Request.PostData.Params = nil
	}
	for _, headers := range []Pairs{e.Request.Headers, e.Response.Headers} {
		for i, h := range headers {
			headers[i].Value = s.header(strings.ToLower(h.Name), h.Value)
		}
	}
	rewrite(e, s.text)
}

var (
	cookiePair    = regexp.MustCompile(`(?:^|;)\s*([^=;]*)="?([^;"]*)`)
	setCookiePair = regexp.MustCompile(`(?m)^([^=;\n]*)="?([^;"\n]*)`)
)

func (s *scrubber) header(name, value string) string {
	cookie := func(m []string) string {
		if hasName(s.rules.Keep, m[1]) {
			return s.field(m[1], m[2], m[2])
		}
		if plain, err := url.PathUnescape(m[2]); err == nil {
			return s.token(plain)
		}
		return s.token(m[2])
	}
	if hasName(s.rules.Keep, name) {
		return s.field(name, value, value)
	}
	if isKeyHeader(name, value) {
		return s.token(value)
	}
	switch name {
	case "cookie":
		return replaceLast(cookiePair, value, cookie)
	case "set-cookie":
		return replaceLast(setCookiePair, value, cookie)
	case "authorization", "proxy-authorization":
		scheme, credential, ok := strings.Cut(value, " ")
		if !ok {
			return s.field(name, value, value)
		}
		if plain, err := base64.StdEncoding.DecodeString(credential); err == nil && strings.EqualFold(scheme, "basic") {
			_, password, _ := strings.Cut(string(plain), ":")
			s.field("password", password, password)
		}
		return scheme + " " + s.field(name, credential, credential)
	}
	return s.field(name, value, value)
}

// rewrite passes every text of an entry through f.
func rewrite(e *Entry, f func(string) string) {
	e.Request.URL, e.Response.RedirectURL = f(e.Request.URL), f(e.Response.RedirectURL)
	e.Comment, e.Response.Error = f(e.Comment), f(e.Response.Error)
	for _, headers := range []Pairs{e.Request.Headers, e.Response.Headers} {
		for i, h := range headers {
			headers[i].Value = f(h.Value)
		}
	}
	if post := e.Request.PostData; post != nil {
		e.Request.SetBody(post.MimeType, []byte(f(string(e.Request.Body()))))
	}
	body := string(e.Response.Body())
	if clean := f(body); clean != body {
		e.Response.SetBody([]byte(clean))
	}
}
