package kit

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// CheckText puts a request's field on one line, and refuses it if it is empty or has more than most characters. want
// says what belongs there: `a place such as "Oslo"`.
func CheckText(field string, text *string, most int, want string) error {
	*text = strings.Join(strings.Fields(strings.TrimPrefix(*text, "\ufeff")), " ")
	if n := utf8.RuneCountInString(*text); n > most {
		return fault.Argument(field, "has %d characters, and may have %d; want %s", n, most, want)
	} else if n == 0 {
		return fault.Argument(field, "is required; want %s", want)
	}
	return nil
}

// CheckInstance tidies a request's field "instance", the address of another server of the same software, so that a
// path can be put after it. It may be empty.
func CheckInstance(instance *string) error {
	if *instance == "" {
		return nil
	}
	u := WebURL(*instance)
	if u == nil || u.RawQuery != "" || u.Fragment != "" {
		return fault.Argument("instance", `want a server's address with no query, such as "https://maps.example.org"`)
	}
	*instance = strings.TrimRight(u.String(), "/?")
	return nil
}

// Rejected returns a Judge that takes an HTTP 400 for a bad_argument error, if its JSON has the site's reason at path,
// such as "error.message" or "errors.0".
func Rejected(path string) func(*reach.Response) error {
	return func(res *reach.Response) error {
		if res.Status != http.StatusBadRequest {
			return nil
		}
		if reason := gjson.GetBytes(res.Body, path).Str; reason != "" {
			return fault.New(fault.BadArgument, "the site refused the request: %.300s", reason)
		}
		return nil
	}
}

// NotFound returns a not_found error that another value of the request's field may mend.
func NotFound(field, format string, args ...any) error {
	e := fault.New(fault.NotFound, format, args...)
	e.Field, e.Fixable = field, true
	return e
}
