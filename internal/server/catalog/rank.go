package catalog

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// A site that the query does not name counts for this share, so that the
	// capability that asks several sites comes first.
	unnamedSiteShare = 0.6
	// A write counts for this share, so that it comes first only if it is asked for.
	writeShare = 0.85
	// A word counts for this share where it only qualifies another: "hotel" in "hotel jobs" and in "weather at my hotel".
	qualifierShare = 0.6
	// Words that name no subject count for this share, so that two do not outweigh one that does.
	vagueShare = 0.7
	// A function must have this share of the best score to be listed, unless it is of the same unit as the best.
	listedShare = 0.55
	// maxNearest bounds the functions that are named when none does the task.
	maxNearest = 3
)

// rank returns the functions that do what a query asks, best first. If none does, it returns the nearest instead.
func (c *Catalog) rank(text string) (found, nearest []*document) {
	if exact := c.byPath(text); exact != nil {
		return exact, nil
	}
	matches := c.score(parse(text, c.capabilities))
	// Of equals, the function with the shorter name is the more general.
	slices.SortStableFunc(matches, func(a, b *match) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(len(a.name), len(b.name)))
	})
	found = best(slices.DeleteFunc(slices.Clone(matches), func(m *match) bool { return !m.found }))
	if found != nil {
		ownFirst(found)
		return found, nil
	}
	nearest = best(slices.DeleteFunc(matches, func(m *match) bool { return slices.Max(m.evidence) < weightVague }))
	return nil, nearest[:min(len(nearest), maxNearest)]
}

// best returns the leading matches, without the sites that a better capability already asks.
func best(matches []*match) (documents []*document) {
	covered := map[string]bool{}
	for _, m := range matches {
		sibling := m.found && slices.Contains(m.siblings, matches[0].document)
		if (m.score < matches[0].score*listedShare && !sibling) || (covered[m.site] && !m.named) {
			continue
		}
		for _, site := range m.info.Unit.Sites {
			covered[site] = true
		}
		documents = append(documents, m.document)
	}
	return documents
}

// score returns a match for each function that knows any word of the query.
func (c *Catalog) score(q *query) (matches []*match) {
	byDocument := map[*document]*match{}
	for _, d := range c.documents {
		m := newMatch(d, q)
		if slices.ContainsFunc(m.evidence, func(weight float64) bool { return weight > 0 }) {
			m.judge()
			matches, byDocument[d] = append(matches, m), m
		}
	}
	for _, m := range matches {
		m.score = m.total(m.withPlainSibling(byDocument))
	}
	return matches
}

// withPlainSibling returns the evidence, with that of the unit's plainest function where this one has a keyword that the
// other lacks: "airfare" may be a keyword of flights.search alone, and "cheapest day" of flights.sweep.
func (m *match) withPlainSibling(all map[*document]*match) (evidence []float64, refines bool) {
	evidence = slices.Clone(m.evidence)
	for _, d := range m.siblings {
		plain := all[d]
		if plain == nil || len(d.name) > 0 || len(m.name) == 0 {
			continue
		}
		for i, weight := range plain.evidence {
			refines = refines || (m.evidence[i] >= weightVague && weight < weightVague)
			evidence[i] = max(evidence[i], weight)
		}
	}
	if !refines {
		return m.evidence, false
	}
	return evidence, true
}

// total adds up the evidence. It counts most in the noun that the query is about.
func (m *match) total(evidence []float64, refines bool) (sum float64) {
	terms := m.q.terms
	first := slices.IndexFunc(terms, func(t term) bool { return (t.specific() || t.class == generic) && !t.verb })
	for i, t := range terms {
		weight := evidence[i]
		if weight == weightVague {
			weight *= vagueShare
		}
		qualifies := i+1 < len(terms) && terms[i+1].phrase == t.phrase && terms[i+1].specific() &&
			m.q.commonNoun(terms[i+1]) && evidence[i+1] < weightRelated
		switch {
		case t.value:
			weight = min(weight, weightRelated)
		case t.class.structural():
			weight = min(weight, weightVague) / 2
		case t.verb && m.verbs[t.text]:
			weight = max(weight, weightMention)
		case weight <= weightMention:
			weight /= 2
		case !t.verb && (qualifies || (first >= 0 && t.phrase > terms[first].phrase)):
			weight *= qualifierShare
		}
		sum += weight
	}
	if m.spellsKeyword() {
		sum += weightName
	}
	for _, part := range m.name {
		if !refines && !slices.ContainsFunc(terms, func(t term) bool { return t.stem == part }) {
			sum -= weightMention
		}
	}
	sum = max(sum-min(m.cost, costSome), weightRelated)
	switch {
	case m.named:
		sum += weightName
	case m.site != "":
		sum *= unnamedSiteShare
	}
	if m.info.Writes {
		sum *= writeShare
	}
	return sum
}

// spellsKeyword reports whether the query is one of the function's keywords of several words, and no more.
func (m *match) spellsKeyword() bool {
	return slices.ContainsFunc(m.phrases, func(p phrase) bool {
		return len(p.words) > 1 && len(p.words) == len(m.q.terms) && p.find(m.q.terms) != nil
	})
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
