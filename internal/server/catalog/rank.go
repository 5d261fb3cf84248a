package catalog

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
)

// How much a term counts, by where in a definition it stands.
const (
	weightUnit        = 5.5
	weightName        = 3
	weightKeyword     = 3
	weightSummary     = 1.5
	weightUnitSummary = 1
)

const (
	// A query's term that only begins a definition's counts for this share.
	prefixShare = 0.6
	// A site that the query does not name counts for this share, so that the
	// capability that asks several sites comes first.
	unnamedSiteShare = 0.7
	// A write counts for this share, so that it comes first only if it is asked for.
	writeShare = 0.85
	// A function must have this share of the best score to be a match.
	matchShare = 0.45
)

// document is a function as the ranking sees it.
type document struct {
	fn    bowmark.Function
	info  bowmark.Info
	unit  string // "flights" or "providers.kayak"
	site  string // "kayak", or empty for a capability
	terms map[string]float64
	// nameWords counts the words of the function's own name.
	nameWords int
}

func newDocument(fn bowmark.Function) *document {
	info := fn.Info()
	dot := strings.LastIndex(info.Path, ".")
	d := &document{fn: fn, info: info, unit: info.Path[:dot], terms: map[string]float64{}}
	d.nameWords = len(Terms(info.Path[dot+1:]))
	name := d.unit
	if site, ok := strings.CutPrefix(d.unit, "providers."); ok {
		d.site, name = site, site
	}
	add := func(weight float64, texts ...string) {
		for _, term := range Terms(strings.Join(texts, " ")) {
			// A second mention adds a little: it tells the subject from an aside.
			d.terms[term] = max(d.terms[term], weight) + min(d.terms[term], weight)/4
		}
	}
	add(weightName, info.Path[dot+1:])
	add(weightKeyword, info.Keywords...)
	add(weightSummary, info.Summary)
	add(weightUnitSummary, append([]string{info.Unit.Summary}, info.Unit.Sites...)...)
	// The unit's name is equally true of all its functions, however often one repeats it.
	for _, term := range Terms(name + " " + info.Unit.Title) {
		d.terms[term] = weightUnit
	}
	return d
}

func (d *document) weight(term string) float64 {
	best := d.terms[term]
	if best == 0 && len(term) >= 4 {
		for own, weight := range d.terms {
			if strings.HasPrefix(own, term) {
				best = max(best, weight*prefixShare)
			}
		}
	}
	return best
}

// namedBy reports whether a run of the query's words spells the site's name or
// title, however it is spaced: "best buy", "BestBuy". A name of one word is not
// spelled with a capability's: "cheap flights" is a task, not Cheapflights.
func (d *document) namedBy(query []string, isCapability func(word string) bool) bool {
	names := []string{strings.Join(words(d.site), ""), strings.Join(words(d.info.Unit.Title), "")}
	for from := range query {
		for to := from + 1; to <= min(from+4, len(query)); to++ {
			run := query[from:to]
			if slices.Contains(names, strings.Join(run, "")) && (len(run) <= max(len(words(d.info.Unit.Title)), len(words(d.site))) || !slices.ContainsFunc(run, isCapability)) {
				return true
			}
		}
	}
	return false
}

func (c *Catalog) isCapability(word string) bool {
	return slices.ContainsFunc(c.documents, func(d *document) bool { return d.unit == word })
}

type match struct {
	*document
	score float64
	named bool
}

// rank returns the functions that match a query, best first.
func (c *Catalog) rank(query string) []*document {
	if exact := c.byPath(query); exact != nil {
		return exact
	}
	matches := c.score(query)
	slices.SortStableFunc(matches, func(a, b match) int {
		// Of equals, the function with the shorter name is the more general.
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.nameWords, b.nameWords))
	})
	var ranked []*document
	covered := map[string]bool{} // sites that a better capability already asks
	for _, m := range matches {
		if m.score == 0 || m.score < matches[0].score*matchShare {
			break
		}
		if covered[m.site] && !m.named {
			continue
		}
		for _, site := range m.info.Unit.Sites {
			covered[site] = true
		}
		ranked = append(ranked, m.document)
	}
	ownFirst(ranked)
	return ranked
}

// ownFirst reorders the learned sites among themselves: the user's own, then those of registries.
func ownFirst(ranked []*document) {
	var places []int
	var own, shared []*document
	for i, d := range ranked {
		switch {
		case d.info.Unit.Registry != "":
			places, shared = append(places, i), append(shared, d)
		case d.unit == "learned":
			places, own = append(places, i), append(own, d)
		}
	}
	for i, d := range slices.Concat(own, shared) {
		ranked[places[i]] = d
	}
}

// byPath answers a query that is the dotted path of a function or a site.
func (c *Catalog) byPath(query string) (exact []*document) {
	path := strings.TrimPrefix(strings.Trim(query, " \t\r\n`()"), "bowmark.")
	for _, d := range c.documents {
		if strings.EqualFold(path, d.info.Path) || (d.site != "" && strings.EqualFold(path, d.unit)) {
			exact = append(exact, d)
		}
	}
	return exact
}

// score weighs each term by its rarity, and favours the functions that have
// more of the terms.
func (c *Catalog) score(query string) []match {
	matches := make([]match, len(c.documents))
	hits := make([]float64, len(c.documents))
	weights := make([]float64, len(c.documents))
	for _, term := range Terms(query) {
		units := map[string]bool{}
		for i, d := range c.documents {
			if weights[i] = d.weight(term); weights[i] > 0 {
				units[d.unit] = true
			}
		}
		for i, weight := range weights {
			if weight > 0 {
				matches[i].score += weight * math.Log(1+float64(c.units)/float64(len(units)))
				hits[i]++
			}
		}
	}
	spelled, mostHits := words(query), slices.Max(append(hits, 1))
	for i, d := range c.documents {
		m := &matches[i]
		m.document, m.score = d, m.score*math.Sqrt(hits[i])
		if d.info.Writes {
			m.score *= writeShare
		}
		switch m.named = d.site != "" && d.namedBy(spelled, c.isCapability); {
		case m.named:
			// A name may also be a plain word, as "booking" is, so it counts for less
			// where another function has more of the query.
			m.score += 2 * weightUnit * math.Log(1+float64(c.units)) * (max(hits[i], 1) / mostHits)
		case d.site != "":
			m.score *= unnamedSiteShare
		}
	}
	return matches
}
