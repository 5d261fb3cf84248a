package bowmark

import (
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Date is a calendar date with no time zone, written "2027-03-10". Valid dates
// sort as strings do.
type Date string

// DateOf returns the date of t in t's own location.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

var (
	isoShape      = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	dayMonthShape = regexp.MustCompile(`^\d\d?[/.-]\d\d?[/.-]\d{2,4}$`)
)

// Check trims d and returns a bad_argument error about field unless it is a
// date that exists, in the form YYYY-MM-DD.
func (d *Date) Check(field string) error {
	const form = `write YYYY-MM-DD, as in "2027-03-10"`
	*d = Date(strings.TrimSpace(string(*d)))
	switch s := string(*d); {
	case !d.Time().IsZero():
		return nil
	case s == "":
		return fault.Argument(field, "is required; %s", form)
	case isoShape.MatchString(s):
		return fault.Argument(field, "%q is not a date that exists; %s", s, form)
	case dayMonthShape.MatchString(s):
		return fault.Argument(field, "%q is ambiguous, since day and month can come in either order; %s", s, form)
	default:
		return fault.Argument(field, "%.40q is not a date; %s", s, form)
	}
}

// CheckUpcoming is [Date.Check] that also refuses a past date: one that is
// over everywhere, being before today at UTC-12.
func (d *Date) CheckUpcoming(field string, now time.Time) error {
	if err := d.Check(field); err != nil {
		return err
	}
	if today := DateOf(now.UTC().Add(-12 * time.Hour)); *d < today {
		return fault.Argument(field, "%s is in the past; give %s or later, as YYYY-MM-DD", *d, today)
	}
	return nil
}

// Time returns the start of d in UTC, or the zero time if d is not valid.
func (d Date) Time() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d))
	return t
}

// AddDays returns the date n days after d, or before it if n is negative.
func (d Date) AddDays(n int) Date { return DateOf(d.Time().AddDate(0, 0, n)) }

// DaysSince returns how many days d is after earlier.
func (d Date) DaysSince(earlier Date) int {
	return int((d.Time().Unix() - earlier.Time().Unix()) / (24 * 60 * 60))
}
