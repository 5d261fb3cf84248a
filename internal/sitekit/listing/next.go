package listing

import (
	"strings"

	"github.com/bowmark/bowmark"
)

// NextURL returns the address of the next page as a site gave it, or "" if there
// is none or it is not under prefix.
func NextURL(address, prefix string) string {
	if !strings.HasPrefix(address, prefix) {
		return ""
	}
	return address
}

// Date returns the day of a time or date, or nil if there is none.
func Date(s string) *bowmark.Date {
	if at := Time(s); at != nil {
		return new(bowmark.DateOf(*at))
	}
	return nil
}

// QueryArgs lays out a function of a query, a limit and options on the wire.
func QueryArgs() []bowmark.Arg {
	return []bowmark.Arg{{Name: "query", Field: "query"}, {Name: "limit", Field: "limit"}, {Name: "opts"}}
}

// URLArgs lays out a function of a URL and options on the wire. A row that has a
// URL may stand in its place.
func URLArgs() []bowmark.Arg { return []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "opts"}} }
