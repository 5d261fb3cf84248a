package job

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Missing returns err, except that it makes a 404 into an error which says that the
// board does not exist and how to find its name.
func (q Query) Missing(err error) error {
	if bowmark.CodeOf(err) != bowmark.CodeNotFound {
		return err
	}
	e := fault.New(fault.NotFound, "there is no board %q; take its name from the address of the employer's job list", q.Board)
	e.Field, e.Fixable = "board", true
	return e
}

// NewBoard returns a board of jobs, or a site_changed error if one lacks its title or URL.
func NewBoard(address string, jobs []Job) (*Board, error) {
	if slices.ContainsFunc(jobs, func(j Job) bool { return j.Title == "" || j.URL == "" }) {
		return nil, fault.Changed("a job lacks its title or its address")
	}
	return &Board{Jobs: jobs, URL: address}, nil
}

// Place joins the parts of one place, such as its town, region and country, without the empty ones.
func Place(parts ...string) string {
	var given []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			given = append(given, part)
		}
	}
	return strings.Join(slices.Compact(given), ", ")
}

// SetLocation joins places, each once.
func (j *Job) SetLocation(places ...string) {
	var all []string
	for _, place := range places {
		place = strings.TrimSpace(place)
		if place != "" && !slices.Contains(all, place) {
			all = append(all, place)
		}
	}
	j.Location = kit.Optional(strings.Join(all, "; "))
}

// SetWorkplace sets Workplace and Remote from a word such as "OnSite" or "on-site".
// It ignores one that it does not know.
func (j *Job) SetWorkplace(word string) {
	word = strings.Join(kit.Words(word), "")
	if word == "remote" || word == "hybrid" || word == "onsite" {
		j.Workplace, j.Remote = &word, new(word == "remote")
	}
}

var periods = map[string]string{"year": "YEARLY", "month": "MONTHLY", "week": "WEEKLY", "day": "DAILY", "hour": "HOURLY"}

// SetPay sets the salary, unless both ends are nil or zero. interval is such as
// "per-year-salary" or "1 YEAR", or empty.
func (j *Job) SetPay(low, high *bowmark.Amount, currency, interval string) {
	if kit.Value(low).IsZero() && kit.Value(high).IsZero() {
		return
	}
	j.SalaryMin, j.SalaryMax, j.SalaryCurrency = low, high, kit.Optional(currency)
	text := strings.Join(slices.Compact([]string{cmp.Or(low, high).String(), cmp.Or(high, low).String()}), " - ") + " " + currency
	// Any other count, as in "2 WEEK", is none of the periods.
	if words := kit.Words(interval); len(words) > 1 && (words[0] == "per" || words[0] == "1") && periods[words[1]] != "" {
		j.SalaryPeriod, text = new(periods[words[1]]), text+" per "+words[1]
	}
	j.Salary = kit.Optional(text)
}

// SetDescription sets the description from its HTML.
func (j *Job) SetDescription(fragment string) {
	j.Description, j.DescriptionHTML = embedded.Text(fragment), fragment
}
