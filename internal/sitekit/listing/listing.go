// Package listing holds what providers of plain lists share: limits, paging,
// and the small conversions between a site's values and a row's.
package listing

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// CheckLimit refuses a negative limit.
func CheckLimit(limit int) error {
	if limit < 0 {
		return fault.Argument("limit", "cannot be negative; leave it out for the default")
	}
	return nil
}

// Limit returns how many rows to give: usual if limit is zero, and no more than
// most, with a warning if more were asked for.
func Limit(call *bowmark.Call, limit, usual, most int) int {
	if limit > most {
		call.Warn(bowmark.CodeNotApplied, "limit was lowered from %d to its maximum, %d", limit, most)
	}
	return min(cmp.Or(limit, usual), most)
}

// Collect calls page until it has limit rows of different keys, the site has no
// more, or a page brings nothing new. If a later page fails, the rows so far are
// returned with a warning.
func Collect[Row any](ctx context.Context, call *bowmark.Call, limit int, key func(Row) string, page func(context.Context) (rows []Row, more bool, err error)) ([]Row, error) {
	var all []Row
	seen := map[string]bool{}
	pageCtx := ctx
	later, cancel := callctx.Early(ctx, time.Second)
	defer cancel()
	for {
		rows, more, err := page(pageCtx)
		if err != nil && (len(all) == 0 || errors.Is(ctx.Err(), context.Canceled)) {
			return nil, err
		} else if err != nil {
			call.Warn(bowmark.CodeIncomplete, "only the first %d rows were read, since the next page failed: %s", len(all), fault.From(err).Message)
			return all, nil
		}
		before := len(all)
		for _, row := range rows {
			if k := key(row); !seen[k] && len(all) < limit {
				seen[k], all = true, append(all, row)
			}
		}
		if !more || len(all) == before || len(all) == limit {
			return all, nil
		}
		pageCtx = later
	}
}

// GetJSON fetches address and decodes the answer into v.
func GetJSON(ctx context.Context, call *bowmark.Call, address string, v any) error {
	res, err := call.Do(ctx, reach.Request{URL: address, Header: http.Header{"Accept": {"application/json"}}})
	if err != nil {
		return err
	}
	return res.JSON(v)
}

// Text returns s trimmed, or nil if nothing is left: the site did not say.
func Text(s string) *string {
	if s = strings.TrimSpace(s); s == "" {
		return nil
	}
	return &s
}

// Value returns what p points to, or the zero value for nil.
func Value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05-0700", time.DateTime, time.DateOnly,
	"Mon, 2 Jan 2006 15:04:05 MST", "Mon, 2 Jan 2006 15:04:05 -0700", "January 2, 2006", "Jan 2, 2006",
}

// Time reads a time in one of the forms that sites use, and returns it in UTC,
// or nil. One unreadable date is no reason to lose a row.
func Time(s string) *time.Time {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.TrimSpace(s)); err == nil {
			return new(t.UTC())
		}
	}
	return nil
}

// WebURL parses an http or https address, which may lack its scheme. It returns
// nil for anything else.
func WebURL(s string) *url.URL {
	if s = strings.TrimSpace(s); !schemeShape.MatchString(s) {
		s = "https://" + strings.TrimPrefix(s, "//")
	}
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil
	}
	u.Host = strings.ToLower(u.Host)
	return u
}

var schemeShape = regexp.MustCompile(`^(?i)[a-z][a-z0-9+.-]*://|^(?i:mailto|javascript|tel):`)

// OnHost reports whether u is on domain or one of its subdomains.
func OnHost(u *url.URL, domain string) bool {
	return u != nil && strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+domain)
}

// Words splits s into words in lower case and without accents, for comparing.
func Words(s string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// Fold returns the [Words] of s with one space between them.
func Fold(s string) string { return strings.Join(Words(s), " ") }
