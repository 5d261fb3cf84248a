package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/server/schema"
)

const globals = "A script is the body of an async function. Its globals are `bowmark`, `log`, `URL`, `URLSearchParams` and the standard built-ins."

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
	for _, line := range [][2]string{{"", unit.Summary}, {"Sites: ", strings.Join(unit.Sites, ", ")}, {"Evidence: ", evidence}, {"Terms: ", unit.Terms}} {
		if line[1] != "" {
			text += "\n" + line[0] + line[1]
		}
	}
	return text
}

func section(e Entry) string {
	about := e.Summary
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
