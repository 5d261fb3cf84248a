package catalog

import (
	"slices"
	"strings"
)

// What a word that a function does not know counts against it, by how likely it is to be what the query is about.
const (
	costVeto   = 100
	costLikely = 2.6
	costSome   = 1
	costSlight = 0.1
)

// enough is the evidence, less its costs, at which a function is taken to do the task.
const enough = 1.1

// maxGap is how many other words may stand between two of an ordered phrase.
const maxGap = 3

// maxDistance is how far from the first the words of another phrase may stand.
const maxDistance = 5

// match is how one function fits a query.
type match struct {
	*document
	q *query
	// evidence has, for each term of the query, how much it counts for the function.
	evidence []float64
	// inPhrase marks the terms that spell a keyword of several words, and argument those that follow an open one.
	inPhrase, argument []bool
	// named reports that the query names the function's site.
	named bool
	// found reports that the function does the task. cost is what counts against that.
	found bool
	cost  float64
	score float64
}

func newMatch(d *document, q *query) *match {
	n := len(q.terms)
	m := &match{document: d, q: q, evidence: make([]float64, n), inPhrase: make([]bool, n), argument: make([]bool, n)}
	for i, t := range q.terms {
		switch {
		case t.text == "learned" && d.learned():
			m.evidence[i] = weightSummary
		case q.genericVerb(i):
			m.evidence[i] = min(d.weights[t.stem], weightRelated)
		case t.shape == shapeURL && d.takesURL && !d.hasKeywords() && slices.ContainsFunc(q.terms, d.hasVerb):
			m.evidence[i] = weightVague
		case t.specific() || t.class == generic || (t.class == action && !d.hasVerb(t) && (!t.verb || !d.hasKeywords())):
			m.evidence[i] = d.weights[t.stem]
		case !t.class.structural():
			m.evidence[i] = min(d.weights[t.stem], weightMention)
		}
	}
	for _, p := range d.phrases {
		places := p.find(q.terms)
		for _, i := range places {
			m.evidence[i], m.inPhrase[i] = max(m.evidence[i], p.weight), m.inPhrase[i] || len(places) > 1
		}
		if p.open && places != nil {
			for i := slices.Max(places) + 1; i < n; i++ {
				m.argument[i] = true
			}
		}
	}
	m.findSite()
	// A subject of several words is known only as a whole: a shop is not a coffee shop.
	for _, t := range q.terms {
		from, to := t.subject[0], t.subject[1]
		if to-from > 1 && !m.argument[from] && !d.knowsTogether(q.terms[from:to]) {
			clear(m.evidence[from:to])
		}
	}
	return m
}

func (d *document) hasVerb(t term) bool { return t.verb && d.verbs[t.text] }

func (d *document) knowsTogether(terms []term) bool {
	return slices.ContainsFunc(d.phrases, func(p phrase) bool { return len(p.find(terms)) > 1 }) ||
		strings.Contains(strings.Join(stems(d.info.Summary), " "), terms[0].stem+" "+terms[1].stem)
}

// find returns the places of the phrase's words among terms, or nil if any is missing.
func (p phrase) find(terms []term) []int {
	for start := range terms {
		if !p.has(0, terms[start]) {
			continue
		}
		places := []int{start}
		for n := 1; n < len(p.words); n++ {
			from, to := max(0, start-maxDistance), min(len(terms), start+maxDistance+1)
			if p.ordered {
				from = places[len(places)-1] + 1
				to = min(len(terms), from+maxGap+1)
			}
			for i := from; i < to; i++ {
				if p.has(n, terms[i]) && !slices.Contains(places, i) {
					places = append(places, i)
					break
				}
			}
		}
		if len(places) == len(p.words) {
			return places
		}
	}
	return nil
}

// has reports whether t is the phrase's nth word. Another form of it will do, unless the form is what the keyword
// means: "cheapest" is more than "cheap", "these pages" more than "this page", and "openings" is not "open".
func (p phrase) has(n int, t term) bool {
	w := p.words[n]
	switch {
	case w.stem == "":
		return t.shape == w.shape
	case t.stem != w.stem:
		return false
	case t.certainVerb && t.class == action:
		return t.text == w.text || strings.HasSuffix(t.text, "ing")
	case strings.HasSuffix(w.text, "est"), w.class == generic && strings.HasSuffix(w.text, "s"):
		return t.text == w.text
	}
	return !w.specific() || t.specific() || t.class == generic || (len(p.words) > 1 && t.class == action)
}

// findSite looks for the site's name, however it is spaced ("best buy", "BestBuy"), or for a link to it. A name of one
// word is not spelled with a capability's: "cheap flights" is a task, not Cheapflights.
func (m *match) findSite() {
	terms := m.q.terms
	for from := range terms {
		spelled, plain := "", true
		for to := from; to < min(from+4, len(terms)) && m.siteNames != nil; to++ {
			t := terms[to]
			spelled, plain = spelled+strings.Join(pieces(t.text), ""), plain && !t.capability
			if t.shape == shapeURL || t.shape == shapeHost {
				host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(t.text, "https://"), "http://"), "/")
				if slices.Contains(m.siteNames, siteLabel(host)) {
					m.named, m.evidence[to] = true, max(m.evidence[to], weightSummary)
				}
			}
			if slices.Contains(m.siteNames, spelled) && (plain || to-from < m.siteWords) && m.readsAsName(from, to) {
				m.named = true
				for i := from; i <= to; i++ {
					m.evidence[i] = weightUnit
				}
			}
		}
	}
}

// readsAsName tells a site's name from the plain word that it may also be, as "booking" and "target" are.
func (m *match) readsAsName(from, to int) bool {
	terms := m.q.terms
	if terms[from].value {
		return false
	}
	return from == 0 || to > from || terms[from].capital || terms[from].shape != "" || terms[from-1].class == preposition ||
		terms[from-1].verb || !m.q.sentence
}

// judge decides whether the function does the task: some clause must lead to it, and nothing there may lead elsewhere.
func (m *match) judge() {
	m.cost = costVeto
	for anchor := range m.q.terms {
		if !m.leads(anchor) {
			continue
		}
		support, cost := 0.0, 0.0
		for i, t := range m.q.terms {
			// Other clauses are the background, unless the evidence is vague.
			if t.clause == m.q.terms[anchor].clause || m.evidence[anchor] < weightSummary {
				support, cost = max(support, m.evidence[i]), cost+m.costOf(i, anchor)
			}
		}
		m.cost = min(m.cost, cost)
		m.found = m.found || support-cost >= enough
	}
	if m.knowsAll(false) {
		m.found, m.cost = true, 0
	}
	// A site that the query does not name is found only for what its capability does not do.
	if m.asked && !m.named {
		m.found = m.found && m.knowsAll(true)
	}
	// A change must be asked for.
	asked := slices.ContainsFunc(m.q.terms, func(t term) bool { return t.verb || t.class == action })
	if m.info.Writes && !asked && m.q.sentence && !m.hasKeyword() {
		m.found = false
	}
}

// hasKeyword reports whether the query has one of the function's own keywords, or a word of its name.
func (m *match) hasKeyword() bool {
	return slices.Contains(m.evidence, weightKeyword) || slices.Contains(m.evidence, weightName) || slices.Contains(m.evidence, weightVague)
}

// leads reports whether a term is reason to consider the function.
func (m *match) leads(i int) bool {
	return m.evidence[i] >= weightVague && !m.q.terms[i].value
}

// knowsAll reports whether the function's own text has every word of the query, and those are more than verbs.
// With butValues, names and numbers need not be known.
func (m *match) knowsAll(butValues bool) bool {
	nouns := 0
	for i, t := range m.q.terms {
		switch {
		case t.class.structural() || t.class == modifier:
		case butValues && (t.capital || t.shape != "" || t.value):
		case t.verb && !m.does(i), m.evidence[i] < weightMention && t.class != reading:
			return false
		case !t.verb || len(m.q.terms) == 1:
			nouns++
		}
	}
	return nouns > 1 || (nouns == 1 && (!m.q.sentence || butValues))
}

// costOf returns what term i counts against the function, where the term at anchor leads to it.
func (m *match) costOf(i, anchor int) float64 {
	t, a := m.q.terms[i], m.q.terms[anchor]
	vague := m.evidence[anchor] < weightSummary
	switch {
	case t.verb && (i <= anchor || vague) && !m.does(i):
		if t.specific() && m.q.prepositionBetween(i, anchor) { // "catch me up on the news"
			return costSome
		}
		return costVeto
	case t.verb && m.does(i), m.evidence[i] > 0 && (t.class != action || t.verb || m.spellings[t.text] || m.named), t.value, m.argument[i]:
		return 0
	case t.isSubject() || (t.capability && vague) || (t.class == action && !t.verb && !english().generic[t.stem]):
		return m.costOfSubject(i, anchor)
	case vague && m.freeText && !m.named && !m.inPhrase[anchor] && m.q.isPlace(i): // its query is a thing, which is in no place
		return costSome
	case !t.specific() || t.shape != "" || t.capital:
		return 0
	case m.freeText && (vague || m.named):
		return 0
	case vague && m.inPhrase[anchor]:
		return costSlight / 2
	case vague && a.shape == "":
		return costSome
	case vague:
		return costSlight
	case t.phrase > a.phrase:
		return costSlight
	case i > anchor && m.q.commonNoun(t) && !a.verb && !m.q.inPredicate(i): // the head of "flight simulator"
		return costLikely
	case t.phrase < a.phrase && m.governs(i, anchor): // the head of "legroom on a flight"
		return costLikely
	}
	return costSlight
}

// costOfSubject is costOf for a word that is known to name a subject.
func (m *match) costOfSubject(i, anchor int) float64 {
	t, a := m.q.terms[i], m.q.terms[anchor]
	switch {
	case m.evidence[anchor] < weightSummary:
		return costVeto
	case t.phrase > a.phrase:
		return costSlight
	case t.phrase == a.phrase && i < anchor && (m.freeText || t.capital || m.evidence[anchor] == weightUnit): // "spa hotel"
		return costSlight
	}
	return costVeto
}

// does reports whether the function does what the verb at i asks.
func (m *match) does(i int) bool {
	t := m.q.terms[i]
	switch {
	case m.verbs[t.text], m.inPhrase[i], slices.ContainsFunc(english().synonyms[t.stem], func(verb string) bool { return m.verbs[verb] }):
		return true
	case t.class == reading:
		return !m.info.Writes
	}
	return (!t.certainVerb && m.spellings[t.text]) || (t.class != action && m.evidence[i] >= weightSummary)
}

// governs reports whether term i is the noun that the anchor's phrase only qualifies.
func (m *match) governs(i, anchor int) bool {
	terms := m.q.terms
	start := slices.IndexFunc(terms, func(t term) bool { return t.phrase == terms[anchor].phrase })
	measure := i > 0 && terms[i-1].shape == "number" // "5 g of tea"
	return !measure && start == i+1 && terms[start].class == preposition && start < anchor && m.q.commonNoun(terms[i]) && !terms[anchor].verb
}
