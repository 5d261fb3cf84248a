package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bowmark/bowmark/internal/server/schema"
)

const globals = "A script is the body of an async function. " +
	"Its globals are `bowmark`, `log`, `URL`, `URLSearchParams` and the standard built-ins."

// markdown writes an answer. documents are grouped by unit, and entries are theirs.
func markdown(documents []*document, entries []Entry, remarks []string) string {
	var units []string
	for _, d := range documents {
		units = append(units, "`"+schema.Callee(d.unit)+"`")
	}
	parts := append([]string{"**Found:** " + strings.Join(slices.Compact(units), ", "), globals}, remarks...)
	for i, d := range documents {
		if i == 0 || documents[i-1].unit != d.unit {
			parts = append(parts, heading(d, entries[i].Evidence))
		}
		parts = append(parts, section(entries[i]))
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// waysOn are what an agent can do about a task that no function does. One with a path is offered if the library has that.
var waysOn = []struct{ path, advice string }{
	{"read.page", "If a page has the answer, read it with `bowmark.read.page(url)`."},
	{"search.web", "To find such a page, use `bowmark.search.web(query)`."},
	{"", "If the task will come again, teach the library the site: record it twice, with the tool `browse_open` or `bowmark record`."},
	{"browser_agent.start", "To have it done once in a browser, use `bowmark.browser_agent.start({task})`."},
	{"", "Say what is missing with `report`."},
}

// nothingMatches says that no function does these tasks, and what can be done instead.
func (c *Catalog) nothingMatches(missed []Unmatched) string {
	var lines []string
	for _, miss := range missed {
		lines = append(lines, fmt.Sprintf("Nothing matches %q: no function here does that.", miss.Query))
		if len(miss.Nearest) > 0 {
			lines = append(lines, "The nearest functions, which do something else:")
		}
		for _, path := range miss.Nearest {
			lines = append(lines, fmt.Sprintf("- `%s`: %s", path, oneLine(c.byPath(path)[0].info.Summary)))
		}
		lines = append(lines, "")
	}
	lines = append(lines, "Ways on:")
	for _, way := range waysOn {
		if way.path == "" || c.byPath(way.path) != nil {
			lines = append(lines, "- "+way.advice)
		}
	}
	return strings.Join(lines, "\n")
}

// oneLine keeps a text that may be a site's from starting a block of Markdown.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func heading(d *document, evidence string) string {
	kind, unit := "Capability", d.info.Unit
	if d.site != "" {
		kind = "Provider"
	}
	title := cmp.Or(unit.Title, d.site, d.unit)
	if d.unit == "learned" { // its functions are of many sites
		title, unit.Summary = "Learned sites", ""
	}
	text := fmt.Sprintf("# %s: %s  (call as `%s`)", kind, title, schema.Callee(d.unit))
	lines := [][2]string{{"", unit.Summary}, {"Sites: ", strings.Join(unit.Sites, ", ")}, {"Evidence: ", evidence}, {"Terms: ", unit.Terms}}
	for _, line := range lines {
		if line[1] != "" {
			text += "\n" + line[0] + oneLine(line[1])
		}
	}
	return text
}

func section(e Entry) string {
	about := oneLine(e.Summary)
	if e.Writes {
		about += " **It changes something: never repeat it without checking.**"
	}
	if e.Stateful {
		about += " Its state lasts for one run or session."
	}
	record := fmt.Sprintf("State: %s. Health: %s.", e.State, e.Health)
	if e.SuccessRate != nil {
		record += fmt.Sprintf(" Success rate: %.0f%% of %d.", *e.SuccessRate*100, e.Calls)
	}
	if e.P50Ms != nil {
		record += fmt.Sprintf(" p50 %d ms, p95 %d ms.", *e.P50Ms, *e.P95Ms)
	}
	return fmt.Sprintf("## %s\n%s\n```ts\n%s\n```\n%s\nNext: `%s`", e.Path, about, e.Signature, record, e.Next)
}
