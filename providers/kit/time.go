package kit

import (
	"cmp"
	"net/mail"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700", time.DateOnly,
	"January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006",
}

// zoneOffsets has the zone names of RFC 822 and the European ones. Package time would
// take a name that the local zone lacks to mean UTC.
var zoneOffsets = map[string]string{
	"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "Z": "+0000", "CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
}

// Time reads a time or a date and returns it in UTC, or nil. It knows the forms of
// ISO 8601, those of e-mail and RSS, and English dates such as "March 10, 2027". A time
// without a zone is taken for UTC. Forms that can be read two ways, such as 03/10/2027,
// and zone names of unknown meaning give nil.
func Time(text string) *time.Time {
	if t, ok := parseTime(text); ok {
		return new(t.UTC())
	}
	return nil
}

// Date returns the day of what [Time] reads, in the text's own zone, or nil.
func Date(text string) *bowmark.Date {
	if t, ok := parseTime(text); ok {
		return new(bowmark.DateOf(t))
	}
	return nil
}

func parseTime(text string) (time.Time, bool) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return time.Time{}, false
	}
	zone := &words[len(words)-1]
	*zone = cmp.Or(zoneOffsets[*zone], *zone)
	text = strings.Join(words, " ")
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	t, err := mail.ParseDate(text)
	return t, err == nil && strings.ContainsAny(*zone, "+-")
}
