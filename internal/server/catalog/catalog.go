// Package catalog answers a query in plain words with the library's matching
// functions. Everything in an answer comes from the definitions and from the
// client's record of its calls; no site is touched.
package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
)

// The bounds of an answer.
const (
	maxQueries    = 6
	maxQueryRunes = 300
	maxBytes      = 16 << 10 // of full entries, once each query has its best
	maxNamed      = 60       // names in a list
)

// Catalog is an index of a library. It is safe for concurrent use.
type Catalog struct {
	documents    []*document
	capabilities map[string]bool // the stems of their names
	siteEvidence map[string]string
}

// New indexes a library.
func New(lib *bowmark.Library) *Catalog {
	c := &Catalog{capabilities: map[string]bool{}, siteEvidence: map[string]string{}}
	for _, fn := range lib.Functions() {
		d := newDocument(fn, fn.Info())
		c.documents = append(c.documents, d)
		if d.site != "" {
			c.siteEvidence[d.site] = cmp.Or(c.siteEvidence[d.site], d.info.Unit.Evidence)
		} else if name := newWord(d.unit); name.specific() {
			c.capabilities[name.stem] = true
		}
	}
	relate(c.documents)
	return c
}

// Answer is the library's answer: Markdown for an agent, and the same as data.
type Answer struct {
	hosted.Library
	Entries []Entry `json:"entries"`
	// Omitted lists the matches that there was no room to describe.
	Omitted []string `json:"omitted" doc:"matches that there was no room to describe"`
	// Unmatched lists the queries that no function answers.
	Unmatched []Unmatched `json:"unmatched" doc:"the queries whose task no function does"`
}

// Unmatched is a query whose task no function does.
type Unmatched struct {
	Query   string   `json:"query"`
	Nearest []string `json:"nearest" doc:"functions that share words with it, but do something else"`
}

// Rank returns the functions that do what a query asks, best first.
func (c *Catalog) Rank(query string) []bowmark.Function {
	var functions []bowmark.Function
	found, _ := c.rank(query)
	for _, d := range found {
		functions = append(functions, d.fn)
	}
	return functions
}

// Entries describes every function, with no bound.
func (c *Catalog) Entries(client *bowmark.Client) []Entry {
	entries := make([]Entry, len(c.documents))
	for i, d := range c.documents {
		entries[i] = c.entry(d, client, new(schema.TypeScript))
	}
	return entries
}

// Query describes the functions that match queries, with the health that client
// has seen. For a query that none matches, it says so and gives the ways on.
func (c *Catalog) Query(client *bowmark.Client, queries ...string) *Answer {
	a := &Answer{Entries: []Entry{}, Omitted: []string{}, Unmatched: []Unmatched{}}
	var remarks []string
	a.Queries = tidy(queries)
	if len(a.Queries) > maxQueries {
		a.Queries = a.Queries[:maxQueries]
		remarks = append(remarks, fmt.Sprintf("Only the first %d queries were answered; ask again for the rest.", maxQueries))
	}
	a.Query = strings.Join(a.Queries, "; ")

	matches, firsts, missed := c.merge(a.Queries)
	a.Unmatched = append(a.Unmatched, missed...)
	if len(missed) > 0 {
		remarks = append(remarks, c.nothingMatches(missed))
	}
	if len(matches) == 0 {
		slices.Reverse(remarks)
		a.Library.Library = strings.Join(append(remarks, c.index()), "\n\n")
		return a
	}
	shown := c.fit(client, matches, firsts)
	for _, d := range matches[len(shown):] {
		a.Omitted = append(a.Omitted, d.info.Path)
	}
	if len(a.Omitted) > 0 {
		remarks = append(remarks, fmt.Sprintf("This is a slice: %d of %d matching functions. Ask by path for any of the others: %s.",
			len(shown), len(matches), list(a.Omitted)))
	}
	// Types are declared where they are first read, so the order is settled first.
	shown = groupByUnit(shown)
	types := new(schema.TypeScript)
	for _, d := range shown {
		a.Entries = append(a.Entries, c.entry(d, client, types))
	}
	a.Library.Library = markdown(shown, a.Entries, remarks)
	return a
}

func tidy(queries []string) []string {
	kept := []string{}
	for _, q := range queries {
		q = strings.Join(strings.Fields(fmt.Sprintf("%.*s", maxQueryRunes, q)), " ")
		if q != "" {
			kept = append(kept, q)
		}
	}
	return kept
}

// merge takes the matches of each query in turn, so that all get a share of the
// answer. The first firsts of them are each some query's best.
func (c *Catalog) merge(queries []string) (matches []*document, firsts int, missed []Unmatched) {
	var rankings [][]*document
	for _, q := range queries {
		found, nearest := c.rank(q)
		if found != nil {
			rankings = append(rankings, found)
			continue
		}
		miss := Unmatched{Query: q, Nearest: []string{}}
		for _, d := range nearest {
			miss.Nearest = append(miss.Nearest, d.info.Path)
		}
		missed = append(missed, miss)
	}
	for place := range c.documents {
		for _, ranked := range rankings {
			if place < len(ranked) && !slices.Contains(matches, ranked[place]) {
				matches = append(matches, ranked[place])
			}
		}
		firsts = cmp.Or(firsts, len(matches))
	}
	return matches, firsts, missed
}

// fit returns the leading matches that there is room for, and at least atLeast.
func (c *Catalog) fit(client *bowmark.Client, matches []*document, atLeast int) []*document {
	types, size := new(schema.TypeScript), 0
	for i, d := range matches {
		size += len(section(c.entry(d, client, types)))
		if size > maxBytes && i >= atLeast {
			return matches[:i]
		}
	}
	return matches
}

// groupByUnit puts the functions of a unit together, where its best one stood.
func groupByUnit(documents []*document) []*document {
	first := func(d *document) int {
		return slices.IndexFunc(documents, func(other *document) bool { return other.unit == d.unit })
	}
	return slices.SortedStableFunc(slices.Values(documents), func(a, b *document) int { return first(a) - first(b) })
}

// index names everything that there is, on one line.
func (c *Catalog) index() string {
	var capabilities, sites []string
	for _, d := range c.documents {
		if d.site == "" {
			capabilities = append(capabilities, d.unit)
		} else {
			sites = append(sites, d.site)
		}
	}
	return fmt.Sprintf("Ask for a task or a site by name. Capabilities: %s. Providers: %s.",
		list(slices.Compact(capabilities)), list(slices.Compact(sites)))
}

func list(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
