package secedgar

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Figure is one line of the accounts. Both are nil if the company does not report it.
type Figure struct {
	// Latest is of the newest quarter, or of the year if that ended with it.
	Latest       *Fact `json:"latest"`
	LatestAnnual *Fact `json:"latestAnnual"`
}

// Fact is a figure's value for one period, as last restated.
type Fact struct {
	Key     string  `json:"key"`
	Concept string  `json:"concept"`
	Label   string  `json:"label"`
	Unit    string  `json:"unit"`
	Value   float64 `json:"value"`
	// PeriodStart is nil for a balance, which is of one day.
	PeriodStart *bowmark.Date `json:"periodStart"`
	PeriodEnd   bowmark.Date  `json:"periodEnd"`
	// FiscalYear and FiscalPeriod are those of the report that first gave the period.
	FiscalYear   *int    `json:"fiscalYear"`
	FiscalPeriod *string `json:"fiscalPeriod" doc:"FY, Q1, Q2 or Q3"`
	// Form and Filed are those of the report that first gave this value.
	Form  string       `json:"form"`
	Filed bowmark.Date `json:"filed"`
}

const longestQuarter = 120 // days; some retailers have one of 16 weeks

func (f *Fact) days() int {
	if f.PeriodStart == nil {
		return 0
	}
	return f.PeriodEnd.DaysSince(*f.PeriodStart)
}

func (f *Fact) isYear() bool { return f.days() >= 350 && f.days() <= 380 }

type entry struct {
	Start, End, Filed bowmark.Date
	Val               *float64
	Form, FP          string
	FY                *int
}

// reports matches the annual and quarterly forms, and their amendments. Proxy statements repeat their periods.
var reports = regexp.MustCompile(`^(?:(10-K|20-F|40-F)|10-Q)`)

// figure picks the newest periods from those of the named concepts, in any taxonomy unless a name has one.
func figure(key string, names []string, facts map[string]map[string]json.RawMessage) (best Figure, err error) {
	for _, name := range names {
		for _, taxonomy := range slices.Backward(slices.Sorted(maps.Keys(facts))) { // us-gaap first
			short := strings.TrimPrefix(name, taxonomy+":")
			var c struct {
				Label string
				Units map[string][]entry
			}
			if raw := facts[taxonomy][short]; raw == nil {
				continue
			} else if err := json.Unmarshal(raw, &c); err != nil || c.Units == nil {
				return best, fault.Changed("no values of %s", name)
			}
			// The company's own currency has more values than one that it translates into.
			units := slices.Sorted(maps.Keys(c.Units))
			slices.SortStableFunc(units, func(a, b string) int { return len(c.Units[b]) - len(c.Units[a]) })
			for _, unit := range units {
				best.consider(Fact{Key: key, Concept: taxonomy + ":" + short, Label: cmp.Or(c.Label, short), Unit: unit}, c.Units[unit])
			}
		}
	}
	return best, nil
}

// consider takes from one series any period that is newer than those that fig has.
func (fig *Figure) consider(blank Fact, entries []entry) {
	type span struct{ start, end bowmark.Date }
	var order []span
	periods, annual := map[span]*Fact{}, map[span]bool{}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Filed, b.Filed) })
	for _, e := range entries {
		form, s := reports.FindStringSubmatch(e.Form), span{e.Start, e.End}
		if form == nil || e.Val == nil || e.End == "" || e.End > e.Filed { // an end after the filing is a typing error
			continue
		}
		f := periods[s]
		if f == nil {
			f = new(blank)
			f.PeriodStart, f.PeriodEnd, f.FiscalYear, f.FiscalPeriod = kit.Optional(e.Start), e.End, e.FY, kit.Optional(e.FP)
			periods[s], order = f, append(order, s)
		}
		if f.Form == "" || f.Value != *e.Val {
			f.Value, f.Form, f.Filed = *e.Val, e.Form, e.Filed
		}
		// A quarterly report may give the twelve months up to it, which are no fiscal year.
		annual[s] = annual[s] || (form[1] != "" && (e.Start == "" || f.isYear()))
	}
	// Of the periods that end on one day, the fiscal year is wanted, and else the shortest.
	rank := func(s span) int {
		if annual[s] {
			return -1
		}
		return periods[s].days()
	}
	slices.SortStableFunc(order, func(a, b span) int { return rank(a) - rank(b) })
	for _, s := range order {
		if s.end > kit.Value(fig.Latest).PeriodEnd {
			fig.Latest = new(*periods[s])
		}
		if annual[s] && s.end > kit.Value(fig.LatestAnnual).PeriodEnd {
			fig.LatestAnnual = new(*periods[s])
		}
	}
}
