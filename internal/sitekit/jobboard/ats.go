// Package jobboard holds what the providers of job boards (applicant tracking
// systems) share.
package jobboard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach/fault"
)

// Missing says that a board does not exist if err is a 404, and is otherwise err.
func Missing(err error, board string) error {
	if bowmark.CodeOf(err) != bowmark.CodeNotFound {
		return err
	}
	e := fault.New(fault.NotFound, "there is no board %q; take its name from the address of the employer's job list", board)
	e.Field, e.Fixable = "board", true
	return e
}

// Board returns a board of jobs, unless one lacks what every job has.
func Board(address string, jobs []job.Job) (*job.Board, error) {
	if slices.ContainsFunc(jobs, func(j job.Job) bool { return j.Title == "" || j.URL == "" }) {
		return nil, fault.Changed("a job lacks its title or its address")
	}
	return &job.Board{Jobs: jobs, URL: address}, nil
}

// Places joins locations, each once.
func Places(places ...string) *string {
	var all []string
	for _, place := range places {
		if place = strings.TrimSpace(place); place != "" && !slices.Contains(all, place) {
			all = append(all, place)
		}
	}
	return kit.Optional(strings.Join(all, "; "))
}

// SetWorkplace reads a board's word, such as "OnSite" or "on-site".
func SetWorkplace(j *job.Job, word string) {
	if word = strings.Join(kit.Words(word), ""); word == "remote" || word == "hybrid" || word == "onsite" {
		j.Workplace, j.Remote = &word, new(word == "remote")
	}
}

var periods = map[string]string{"year": "YEARLY", "month": "MONTHLY", "week": "WEEKLY", "day": "DAILY", "hour": "HOURLY"}

// SetPay sets the salary. interval is such as "per-year-salary" or "1 YEAR".
func SetPay(j *job.Job, low, high *bowmark.Amount, currency, interval string) {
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
func SetDescription(j *job.Job, fragment string) {
	j.Description, j.DescriptionHTML = embedded.Text(fragment), fragment
}
