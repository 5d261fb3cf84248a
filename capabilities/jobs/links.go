package jobs

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/workday"
	"github.com/bowmark/bowmark/reach"
)

// boardLinks match the addresses of a board: its page, its embedded form and its API.
var boardLinks = map[string]*regexp.Regexp{
	"greenhouse": regexp.MustCompile(`\b(?:job-)?boards(?:-api)?(?:\.eu)?\.greenhouse\.io/(?:embed/[\w/` +
		`]+\?(?:[^"'\s<>]*?[&;])?for=|v1/boards/)?([\w-]+)`),
	"lever": regexp.MustCompile(`\b(?:jobs(?:\.eu)?\.lever\.co|api(?:\.eu)?\.lever\.co/v0/postings)/([\w.-]*\w)`),
	"ashby": regexp.MustCompile(`\b(?:jobs\.ashbyhq\.com|api\.ashbyhq\.com/posting-api/job-board)/([\w.%-]*\w)`),

	"workable": regexp.MustCompile(`\bapply\.workable\.com/(?:api/v\d/(?:widget/)?accounts/)?([\w-]+)`),
	"smartrecruiters": regexp.MustCompile(
		`\b(?:(?:jobs|careers)\.smartrecruiters\.com/(?:oneclick-ui/company/)?|api\.smartrecruiters\.com/v1/companies/)([\w-]+)`),
	"workday": regexp.MustCompile(`\b((?:[\w-]+\.wd\d+\.myworkdayjobs|wd\d+\.myworkdaysite)\.com/[\w/-]+)`),
}

// notBoards stand where a board's name would, in the sites' other addresses.
var notBoards = []string{"", "embed", "v1", "j", "api"}

// ownBoard matches hosts that are a site's own, so that their names are no company's.
var ownBoard = regexp.MustCompile(`\b(?:myworkday(?:jobs|site)|workable|smartrecruiters)\.com$`)

var otherBoard = regexp.MustCompile(
	`\b(?:recruitee\.com|teamtailor\.com|bamboohr\.com|ats\.rippling\.com|jobs\.personio\.\w+|breezy\.hr|icims\.com)\b`)

// candidatesIn returns the boards that text links to, the most often linked first.
func candidatesIn(text string) (candidates []candidate) {
	text = strings.NewReplacer(`\/`, "/", `\u002F`, "/", `\u002f`, "/", `\u0026`, "&").Replace(text) // as in a script's JSON
	counts := map[candidate]int{}
	for _, s := range sites {
		for _, m := range boardLinks[s.Name].FindAllStringSubmatch(text, -1) {
			token, err := url.PathUnescape(m[1])
			if s.Name == "workday" {
				token = workday.BoardAt(token)
			}
			if err != nil || slices.Contains(notBoards, token) {
				continue
			}
			l := candidate{s.Name, token}
			counts[l]++
			if counts[l] == 1 {
				candidates = append(candidates, l)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return counts[b] - counts[a] })
	return candidates
}

var careersWords = regexp.MustCompile(`(?i)\b(?:careers?|jobs|join[- ]us|work[- ](?:with|for)[- ]us|open[- ](?:roles|positions)|` +
	`openings|vacancies|hiring|karriere)\b`)

// careersLinks returns the links of a page that look like ways to its jobs. The
// shortest come first: /careers is likelier than an article about careers.
func careersLinks(res *reach.Response) (links []string) {
	doc, err := kit.Page(res.Text()).DOM()
	if err != nil {
		return nil
	}
	_, home := kit.Domain(res.URL.Host) // an IP address has no subdomains
	for _, a := range doc.Find("a[href]").EachIter() {
		u, err := res.URL.Parse(strings.TrimSpace(a.AttrOr("href", "")))
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
			continue
		}
		u.Fragment = ""
		// Another site is followed only if it has the company's name, as acme.jobs does.
		name, _, _ := strings.Cut(home, ".")
		near := u.Host == res.URL.Host || (name != "" && strings.Contains(u.Host, name))
		if near && careersWords.MatchString(u.Host+u.Path+" "+a.Text()) && !slices.Contains(links, u.String()) {
			links = append(links, u.String())
		}
	}
	slices.SortStableFunc(links, func(a, b string) int { return len(a) - len(b) })
	return links
}

// tokensOf returns the names that a company's board may have.
func tokensOf(company, home string) (tokens []string) {
	words := kit.Words(company)
	if n := len(words); n > 1 && slices.Contains([]string{"inc", "llc", "ltd", "gmbh", "corp", "co", "plc", "com"}, words[n-1]) {
		words = words[:n-1]
	}
	label, _, _ := strings.Cut(home, ".")
	for _, token := range []string{strings.Join(words, ""), label, strings.Join(words, "-"), company} {
		if token != "" && !slices.Contains(tokens, token) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}
