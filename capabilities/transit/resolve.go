package transit

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/zones"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach/fault"
)

// locate returns the end of a journey that a request's field names.
func locate(ctx context.Context, call *bowmark.Call, field, text, instance string) (Stop, error) {
	if p, _ := place.ParsePoint(field, text); p != nil { // Check has refused one out of range
		return Stop{Name: p.Pair(), Kind: "PLACE", Point: *p}, nil
	}
	return find(ctx, call, field, StopsRequest{Query: text, Anywhere: true, Instance: instance})
}

// find returns the site's best match for a name. The site answers almost any name with something, so a match that is
// not plainly the one meant comes with a warning.
func find(ctx context.Context, call *bowmark.Call, field string, req StopsRequest) (Stop, error) {
	found, err := site.Stops(ctx, req)
	if err != nil {
		return Stop{}, err
	} else if len(found.Stops) == 0 {
		return Stop{}, kit.NotFound(field, "nothing is called %.60q; check the spelling, and add its town", req.Query)
	}
	for _, w := range found.Warnings {
		call.Warn(w.Code, "in looking up %.60q: %s", req.Query, w.Message)
	}
	best := found.Stops[0]
	namesake := slices.IndexFunc(found.Stops, func(s Stop) bool {
		return s.Kind == best.Kind && kit.Fold(s.Name) == kit.Fold(best.Name) && fits(s, req.Query) && s.MetersTo(best.Point) > 50000
	})
	if !fits(best, req.Query) {
		call.Warn(bowmark.CodeCaveat, "%.60q was taken to be %s, the nearest name; check that it is the place you mean", req.Query, label(best))
	} else if namesake >= 0 {
		call.Warn(bowmark.CodeCaveat, "%.60q is ambiguous and was taken to be %s; there is also %s", req.Query, label(best),
			label(found.Stops[namesake]))
	}
	return best, nil
}

func label(s Stop) string {
	parts := slices.Compact([]string{s.Name, kit.Value(s.Town), kit.Value(s.CountryCode)})
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// fits reports whether each word of the query begins a word of the stop's label.
func fits(s Stop, query string) bool {
	words := " " + kit.Fold(label(s))
	return !slices.ContainsFunc(kit.Words(query), func(word string) bool { return !strings.Contains(words, " "+word) })
}

// checkTime refuses a time that cannot be read, or that is over in every zone.
func checkTime(text string, now time.Time) error {
	at, _, err := parseTime(text, now, time.FixedZone("", -12*60*60), true)
	if !at.IsZero() && now.Sub(at) > 24*time.Hour {
		return fault.Argument("time", "%.40q is in the past; leave it out for now", text)
	}
	return err
}

// localTime reads a request's time as one at the stop. Now is the zero time.
func localTime(call *bowmark.Call, text string, at Stop, endOfDay bool) (time.Time, error) {
	if t, local, err := parseTime(text, call.Now(), time.UTC, endOfDay); !local {
		return t, err
	}
	name := kit.Value(at.Timezone)
	if name == "" {
		name = zones.Nearest(at.Latitude, at.Longitude)
		call.Warn(bowmark.CodeCaveat, "the time was taken to be in %s, the zone of the large city nearest to %s", name, at.Name)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return time.Time{}, fault.Argument("time", `this system lacks the zone %.40q; add an offset, as in "2027-03-10T09:00+01:00"`, name)
	}
	t, _, err := parseTime(text, call.Now(), zone, endOfDay)
	return t, err
}

// parseTime reads a time. local reports that it has no offset, and so is in zone. A date means its start, or its end.
func parseTime(text string, now time.Time, zone *time.Location, endOfDay bool) (t time.Time, local bool, err error) {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	if text == "" || strings.EqualFold(text, "now") {
		return t, false, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, !strings.Contains(layout, "Z"), nil
		}
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, zone); err == nil {
		if endOfDay {
			day = day.AddDate(0, 0, 1).Add(-time.Minute)
		}
		return day, true, nil
	}
	clock, err := time.Parse("15:04", text)
	if err != nil {
		return t, false, fault.Argument("time", `want a time such as "2027-03-10T09:00", a date, or "09:00", got %.40q`, text)
	}
	year, month, day := now.In(zone).Date()
	if t = time.Date(year, month, day, clock.Hour(), clock.Minute(), 0, 0, zone); now.Sub(t) > time.Hour {
		t = t.AddDate(0, 0, 1)
	}
	return t, true, nil
}
