package secedgar

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// FindCompany returns up to 25 companies that have a ticker, best first.
func (Provider) FindCompany(ctx context.Context, req FindRequest) (*FindResult, error) {
	return findCompany.Call(ctx, req)
}

// FindRequest names a company.
type FindRequest struct {
	Query string `json:"query" doc:"a name, a ticker or a CIK"`
}

const wantCompany = `a ticker, a CIK or a name, such as "AAPL"`

// Check tidies r, and refuses it if it is bad.
func (r *FindRequest) Check(time.Time) error {
	return kit.CheckText("query", &r.Query, 200, wantCompany)
}

// Company is a filer.
type Company struct {
	Name   string  `json:"name"`
	Ticker *string `json:"ticker"`
	CIK    string  `json:"cik" doc:"the SEC's number, in ten digits"`
}

// FindResult holds the companies.
type FindResult struct {
	Companies []Company         `json:"companies"`
	Warnings  []bowmark.Warning `json:"warnings"`
}

var findCompany = bowmark.Define(bowmark.Def[FindRequest, FindResult]{
	Path: "providers.sec_edgar.findCompany", Summary: "Find a company's ticker and CIK on EDGAR.", Keywords: []string{"EDGAR"}, Unit: unit,
	Args: kit.Args("query"), Example: func(bowmark.Date) FindRequest { return FindRequest{Query: "Apple"} }, Check: (*FindRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, req FindRequest) (*FindResult, error) {
		matches, err := search(ctx, call, req.Query)
		if err != nil {
			return nil, err
		} else if len(matches) > 25 {
			call.Warn(bowmark.CodeIncomplete, "these are the first 25 of %d companies; give more of the name", len(matches))
		}
		res := new(FindResult)
		for _, m := range matches[:min(25, len(matches))] {
			res.Companies = append(res.Companies, m.Company)
		}
		return res, nil
	},
})

// The ways in which a query fits a company, best first. A ticker that is not written in capitals may be meant as a
// name: Ford is not FORD.
const (
	byTicker = iota
	byName
	byStart
	byWords
)

type listed struct {
	CIK           int `json:"cik_str"`
	Ticker, Title string
}

type match struct {
	Company
	by int
}

// search returns the companies that fit query, best first, and of equals the largest first.
func search(ctx context.Context, call *bowmark.Call, query string) (matches []match, err error) {
	const list = "https://www.sec.gov/files/company_tickers.json"
	res := &reach.Response{Body: []byte(call.Kept(list))}
	fresh := len(res.Body) == 0
	if fresh {
		if res, err = get(ctx, call, list); err != nil {
			return nil, err
		}
	}
	var ranked map[int]listed
	err = res.JSON(&ranked)
	maps.DeleteFunc(ranked, func(_ int, r listed) bool { return r.CIK == 0 || r.Ticker == "" || r.Title == "" })
	if err != nil || len(ranked) == 0 {
		return nil, cmp.Or[error](err, fault.Changed("no list of companies"))
	} else if fresh {
		call.Keep(list, string(res.Body), 24*time.Hour)
	}
	cik, ticker, words := cikOf(query), strings.NewReplacer(".", "-", "/", "-", "$", "").Replace(query), nameWords(query)
	for _, rank := range slices.Sorted(maps.Keys(ranked)) {
		r := ranked[rank]
		m, name := match{Company: Company{r.Title, &r.Ticker, fmt.Sprintf("%010d", r.CIK)}}, nameWords(r.Title)
		switch {
		case r.Ticker == ticker || m.CIK == cik:
			m.by = byTicker
		case len(words) == 0:
			continue
		case strings.Join(name, "") == strings.Join(words, ""):
			m.by = byName
		case strings.EqualFold(r.Ticker, ticker) || slices.Equal(name[:min(len(words), len(name))], words):
			m.by = byStart
		case !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(" "+strings.Join(name, " "), " "+w) }):
			m.by = byWords
		default:
			continue
		}
		matches = append(matches, m)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.by - b.by })
	seen := map[string]bool{} // a company is listed once for each ticker
	return slices.DeleteFunc(matches, func(m match) (again bool) {
		again, seen[m.CIK] = seen[m.CIK], true
		return again
	}), nil
}

// identify returns the company that text means, with a warning where that is a guess. A CIK is taken as it is.
func identify(ctx context.Context, call *bowmark.Call, text string) (Company, error) {
	if cik := cikOf(text); cik != "" {
		return Company{CIK: cik}, nil
	}
	matches, err := search(ctx, call, text)
	if err != nil {
		return Company{}, err
	} else if len(matches) == 0 {
		return Company{}, kit.NotFound("company", "no company with a US ticker matches %.60q; give its CIK if it files with the SEC", text)
	}
	best := matches[0]
	var others string
	for _, m := range matches[1:min(5, len(matches))] {
		if m.by == best.by {
			others += fmt.Sprintf("; there is also %s (%s)", m.Name, *m.Ticker)
		}
	}
	if others != "" || (best.by > byName && kit.Fold(*best.Ticker) != kit.Fold(text)) {
		call.Warn(bowmark.CodeCaveat, "%.60q was taken to be %s (%s)%s", text, best.Name, *best.Ticker, others)
	}
	return best.Company, nil
}

var (
	cikShape = regexp.MustCompile(`^(?i:CIK ?)?(\d{1,10})$`)
	// noise is a closing note such as "/DE/", and apostrophes.
	noise     = regexp.MustCompile(` ?[/\\]\w{0,4}[/\\]?$|['’]`)
	formWords = strings.Fields("inc incorporated corp corporation co company com ltd limited plc llc lp nv sa se ag")
)

// cikOf returns the ten digits of a CIK, or "" if text is none.
func cikOf(text string) string {
	if m := cikShape.FindStringSubmatch(text); m != nil {
		return fmt.Sprintf("%010s", m[1])
	}
	return ""
}

// nameWords returns the words by which people know a company, without its legal form.
func nameWords(name string) []string {
	words := slices.DeleteFunc(kit.Words(noise.ReplaceAllString(name, "")), func(w string) bool { return w == "the" || w == "and" })
	for len(words) > 1 && slices.Contains(formWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

func (c Company) filingsURL() string { return "https://www.sec.gov/edgar/browse/?CIK=" + c.CIK }
