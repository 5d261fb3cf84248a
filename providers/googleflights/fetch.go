package googleflights

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// consentChoice is a public value of the SOCS cookie. It records that the
// cookie question has been answered, which spares visitors in Europe its page.
const consentChoice = "CAESHAgBEhJnd3NfMjAyMzA4MTAtMF9SQzIaAmRlIAEaBgiAo_CmBg"

// shop returns the rows of a search page.
func shop(ctx context.Context, call *bowmark.Call, page string) (fares.List, error) {
	var list fares.List
	read := func(res *reach.Response) (err error) {
		if err := judge(res); err != nil || res.Status >= http.StatusBadRequest {
			return err
		}
		list, err = parseShopping(res.Body)
		return err
	}

	// In a browser the rows are in the page, or else in an answer that it fetches.
	var unread error
	offer := func(res *reach.Response) bool {
		got, err := parseShopping(res.Body)
		if err != nil {
			unread = err
			return false
		}
		list = got
		return !res.Rendered || len(got.Rows) == 0 || slices.ContainsFunc(got.Rows, priced)
	}
	answerConsent(call)
	_, err := call.Visit().Either(ctx, func(ctx context.Context) error { return get(ctx, call, page, read) }, reach.Page{
		URL: page, Judge: judge, Ready: offer, Capture: calls("GetShoppingResults"),
		OnAnswer: func(res *reach.Response) (bool, error) {
			if offer(res) {
				return true, nil
			}
			return true, unread
		},
	})
	switch timedOut := fault.CodeOf(err) == fault.Timeout; {
	case timedOut && len(list.Rows) > 0:
		return list, nil
	case timedOut && unread != nil:
		return list, unread
	}
	return list, err
}

// calls picks the page's own requests of one RPC. They are signed by its script,
// so they can only be listened to.
func calls(rpc string) func(string) bool {
	return func(url string) bool { return strings.Contains(url, ".FlightsFrontendService/"+rpc) }
}

func judge(res *reach.Response) error {
	switch path := res.URL.Path; {
	case strings.HasPrefix(path, "/sorry/"):
		return &reach.Wall{Vendor: "google", Kind: reach.Puzzle}
	case strings.HasPrefix(res.URL.Host, "consent."), strings.HasSuffix(path, "/flights/unsupported"):
		return &reach.Wall{Vendor: "google", Kind: reach.Denial}
	case verifying(res), res.Status == http.StatusForbidden:
		return &reach.Wall{Vendor: "google", Kind: reach.Challenge}
	}
	return nil
}

func verifying(res *reach.Response) bool { return strings.HasPrefix(res.URL.Path, "/sgsync") }

// get asks for a page, and once more if a detour stood in its way.
func get(ctx context.Context, call *bowmark.Call, page string, judge func(*reach.Response) error) error {
	req := reach.Request{URL: page, Judge: judge}
	res, err := call.Do(ctx, req)
	if _, walled := errors.AsType[*reach.Wall](err); !walled || res == nil {
		return err
	}
	if verifying(res) {
		req.NoCookies, req.Header = true, http.Header{"Cookie": {"SOCS=" + consentChoice}}
	} else if form, ok := rejectAll(res.Body); ok {
		_, _ = call.Do(ctx, form) // whether it took shows in the page's answer
	} else {
		return err
	}
	_, err = call.Do(ctx, req)
	return err
}

// answerConsent sets the consent cookie, unless a session has its own.
func answerConsent(call *bowmark.Call) {
	jar, google := call.Visit().Jar(), &url.URL{Scheme: "https", Host: "www.google.com", Path: "/"}
	if !slices.ContainsFunc(jar.Cookies(google), func(c *http.Cookie) bool { return c.Name == "SOCS" }) {
		jar.SetCookies(google, []*http.Cookie{{Name: "SOCS", Value: consentChoice, Domain: ".google.com", Path: "/", Secure: true}})
	}
}

// rejectAll returns the request that a consent page's "Reject all" button sends.
func rejectAll(page []byte) (reach.Request, bool) {
	const action = "https://consent.google.com/save"
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(page))
	if err != nil {
		return reach.Request{}, false
	}
	fields := url.Values{}
	form := doc.Find(`form[action="` + action + `"]:has(input[name=set_eom][value=true])`).First()
	for _, input := range form.Find("input[type=hidden][name]").EachIter() {
		fields.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	return reach.Request{
		URL: action, Body: []byte(fields.Encode()), NoRedirect: true,
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	}, len(fields) > 0
}
