package osv

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/providers/kit"
)

// Vulnerability is one flaw. A nil field is one that its records lack.
type Vulnerability struct {
	// ID is that of its first record, and Aliases are its others, such as a CVE's.
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	Summary *string  `json:"summary"`
	// Details is Markdown.
	Details *string `json:"details"`
	// Severity is the source database's own word. CVSSVector has no score with it.
	Severity   *string `json:"severity" doc:"CRITICAL, HIGH, MEDIUM or LOW"`
	CVSSVector *string `json:"cvssVector"`
	// FixedIn has the package's first version without the flaw, for each line of releases. None means
	// that no fix is known, unless the request was for a Commit.
	FixedIn    []string   `json:"fixedIn"`
	Published  *time.Time `json:"published"`
	Updated    *time.Time `json:"updated"`
	References []string   `json:"references"`
	URL        string     `json:"url"`
}

var severities = map[string]string{"CRITICAL": "CRITICAL", "HIGH": "HIGH", "MODERATE": "MEDIUM", "MEDIUM": "MEDIUM", "LOW": "LOW"}

func (p Package) parse(record gjson.Result) Vulnerability {
	id := record.Get("id").Str
	v := Vulnerability{
		ID: id, URL: "https://osv.dev/vulnerability/" + url.PathEscape(id), Aliases: texts(record.Get("aliases")),
		Summary: kit.Optional(record.Get("summary").Str), Details: kit.Optional(record.Get("details").Str),
		Severity:   kit.Optional(severities[strings.ToUpper(record.Get("database_specific.severity").Str)]),
		CVSSVector: kit.Optional(record.Get(`severity.#(type%"CVSS*").score`).Str),
		Published:  kit.Time(record.Get("published").Str), Updated: kit.Time(record.Get("modified").Str),
		References: texts(record.Get("references.#.url")),
	}
	for _, a := range record.Get("affected").Array() {
		if p.is(a.Get("package")) { // a range of type GIT has commits for versions
			v.FixedIn = union(v.FixedIn, texts(a.Get(`ranges.#(type!="GIT")#.events.#.fixed|@flatten`)))
		}
	}
	return v
}

// is reports whether p is a package that a record names. It may name others, which have fixes of their own.
func (p Package) is(named gjson.Result) bool {
	if p.PURL != "" {
		return barePURL(p.PURL) == barePURL(named.Get("purl").Str)
	}
	// PyPI's names are the same whatever their case and signs.
	return p.Name != "" && kit.Fold(p.Name) == kit.Fold(named.Get("name").Str) &&
		strings.HasPrefix(named.Get("ecosystem").Str+":", p.Ecosystem+":")
}

// barePURL returns the words of a package URL without its version and qualifiers.
func barePURL(purl string) string {
	purl, _, _ = strings.Cut(strings.NewReplacer("/@", "/", "/%40", "/", "?", "@", "#", "@").Replace(purl), "@")
	return kit.Fold(purl)
}

// merge makes one row of the records that share an id or an alias, directly or through others.
func merge(records []Vulnerability) (rows []Vulnerability) {
	byName := map[string][]int{}
	for i, v := range records {
		for _, name := range union([]string{v.ID}, v.Aliases) {
			byName[name] = append(byName[name], i)
		}
	}
	taken := make([]bool, len(records))
	for i, row := range records {
		if taken[i] {
			continue
		}
		names := union([]string{row.ID}, row.Aliases)
		for n := 0; n < len(names); n++ { // names grows
			for _, j := range byName[names[n]] {
				if other := records[j]; !taken[j] {
					taken[j], names = true, union(names, []string{other.ID}, other.Aliases)
					row.fill(other)
				}
			}
		}
		row.Aliases = names[1:]
		rows = append(rows, row)
	}
	return rows
}

func (v *Vulnerability) fill(other Vulnerability) {
	v.Summary, v.Details = cmp.Or(v.Summary, other.Summary), cmp.Or(v.Details, other.Details)
	v.Severity, v.CVSSVector = cmp.Or(v.Severity, other.Severity), cmp.Or(v.CVSSVector, other.CVSSVector)
	v.Published, v.Updated = cmp.Or(v.Published, other.Published), cmp.Or(v.Updated, other.Updated)
	v.FixedIn, v.References = union(v.FixedIn, other.FixedIn), union(v.References, other.References)
}

func texts(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.Str)
	}
	return all
}

// union returns each text of the lists once, in order.
func union(lists ...[]string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(slices.Concat(lists...), func(text string) bool {
		was := seen[text]
		seen[text] = true
		return was
	})
}
