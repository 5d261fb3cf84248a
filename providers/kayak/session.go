package kayak

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// session is a loaded page, on whose behalf the API can be called. Its token is
// tied to the cookies of the call.
type session struct {
	call *bowmark.Call
	// page is where the site put us, which may be another country's host.
	page  *url.URL
	token string
}

var (
	formToken = regexp.MustCompile(`^(?:"\s*:|\s*=)\s*("(?:[^"\\]|\\.)+"|'[^']+')`)

	errStale = errors.New("the form token is stale")
)

// challenge is the site's own wall. It stops HTTP clients more often than browsers.
func challenge() error { return &reach.Wall{Vendor: "bespoke", Kind: reach.Challenge} }

// open loads a page for its cookies and its token.
func open(ctx context.Context, call *bowmark.Call, page string) (*session, error) {
	s := &session{call: call}
	res, err := call.Do(ctx, reach.Request{URL: page, Judge: func(res *reach.Response) error {
		s.page, s.token = res.URL, findToken(res.Body)
		if res.Status == http.StatusForbidden || (res.Status < http.StatusBadRequest && s.token == "") {
			return challenge()
		}
		return judgePage(res)
	}})
	if err != nil && res != nil && judgePage(res) != nil {
		// The page may hold a puzzle, but a browser is often not sent there at all.
		return nil, fault.New(fault.Blocked, "%s answered with %w; try again later", res.URL.Host, challenge())
	}
	return s, err
}

func judgePage(res *reach.Response) error {
	if path := res.URL.Path; strings.HasPrefix(path, "/help/bots") || strings.HasPrefix(path, "/security/check") {
		return challenge()
	}
	return nil
}

// findToken goes by the key, since the script that holds it changes its name.
func findToken(page []byte) string {
	for _, key := range []string{`"formtoken`, "R9.formToken"} {
		for _, rest, found := bytes.Cut(page, []byte(key)); found; _, rest, found = bytes.Cut(rest, []byte(key)) {
			switch m := formToken.FindSubmatch(rest); {
			case m == nil:
			case m[1][0] == '"':
				return gjson.ParseBytes(m[1]).Str
			default:
				return strings.Trim(string(m[1]), "'")
			}
		}
	}
	return ""
}

func originOf(u *url.URL) string { return u.Scheme + "://" + u.Host }

// post calls the API as the page would.
func (s *session) post(ctx context.Context, path string, body any) (*reach.Response, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	origin := originOf(s.page)
	return s.call.Do(ctx, reach.Request{URL: origin + path, Body: data, Judge: judgeAPI, Header: http.Header{
		"Accept": {"application/json"}, "Content-Type": {"application/json"}, "Origin": {origin}, "Referer": {s.page.String()},
		"X-Csrf": {s.token}, "X-Requested-With": {"XMLHttpRequest"},
	}})
}

// judgeAPI finds the API's refusals, which can come with any status.
func judgeAPI(res *reach.Response) error {
	refusal := gjson.GetManyBytes(res.Body, "captchaRedirectUrl", "errors.0")
	switch code := refusal[1].Get("code").Str; {
	case refusal[0].Str != "" || code == "BOT_CAPTCHA_REDIRECT" || judgePage(res) != nil:
		return challenge()
	case code == "INVALID_SESSION" || code == "INVALID_FORM_TOKEN":
		return fault.New(fault.Blocked, "the site does not accept its own session (%w); try again later", errStale)
	case code == "VALIDATION_ERROR":
		return fault.New(fault.Unsupported, "the site rejected the search; check its places and dates: %.300s", refusal[1].Raw)
	case res.Status == http.StatusForbidden:
		return challenge()
	}
	return nil
}

// setCurrency chooses the currency of the session's later answers.
func (s *session) setCurrency(ctx context.Context, code string) error {
	_, err := s.post(ctx, "/i/api/account/currency/v1/set", map[string]string{"currencyCode": code})
	return err
}
