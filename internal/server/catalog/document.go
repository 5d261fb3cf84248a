package catalog

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/schema"
)

// How much a word of a query counts for a function, by where its definition has the word.
const (
	weightUnit    = 3.5
	weightKeyword = 3
	weightName    = 2.5
	weightSummary = 2
	// weightVague is that of each word of a keyword that names no subject, such as "how much".
	weightVague = 1.4
	// weightMention is that of an aside: the word belongs with the function, but does not lead to it.
	weightMention = 0.4
	// weightRelated is that of a field's name, or of a word that only a related function has.
	weightRelated = 0.2
)

// document is a function as the ranking sees it.
type document struct {
	fn   bowmark.Function
	info bowmark.Info
	unit string // "flights" or "providers.kayak"
	site string // "kayak", or empty for a capability

	weights map[string]float64 // by stem
	phrases []phrase
	// verbs are the words that begin its summary and keywords or stand in its name; spellings are all its words.
	verbs, spellings map[string]bool
	// name has the stems that tell it from the plainest function of its unit: "status" in "getFlightStatus".
	name []string
	// siteNames are the ways to write its site as one word, and siteWords the most words that they are written as.
	siteNames []string
	siteWords int
	// freeText reports that it takes a query, in which any word may stand.
	freeText bool
	takesURL bool
	siblings []*document
	// asked reports that it is a provider that some capability asks.
	asked bool
}

// phrase is a keyword of several words. A word that has a shape and no stem stands for any value of that shape.
type phrase struct {
	words []word
	// ordered is set where the order carries the meaning: "in stock", but not "car hire".
	ordered bool
	// open is set for a keyword that ends in "...": whatever follows it is an argument.
	open   bool
	weight float64
}

var (
	// plainVerbs say nothing of what sets a function apart from the others of its unit.
	plainVerbs = []string{"search", "find", "get", "list", "check", "read", "fetch", "show", "lookup"}

	placeholder = regexp.MustCompile(`\{[^{}]+\}|[^{}]+`)
	endOfClause = regexp.MustCompile(`[:;,.](\s|$)`)
)

func newDocument(fn bowmark.Function, info bowmark.Info) *document {
	dot := strings.LastIndex(info.Path, ".")
	d := &document{
		fn: fn, info: info, unit: info.Path[:dot],
		weights: map[string]float64{}, verbs: map[string]bool{}, spellings: map[string]bool{},
	}
	request := schema.Request(info)
	d.freeText = request.Properties["query"] != nil || request.Properties["q"] != nil
	d.takesURL = request.Properties["url"] != nil
	d.addFields(request, 2)
	d.addFields(schema.Result(info), 3)
	d.addUnit()
	d.addName(info.Path[dot+1:])
	d.addSummary()
	for _, keyword := range info.Keywords {
		d.addKeyword(keyword)
	}
	return d
}

// learned reports whether the function was learned from recordings. Those share a unit, but not a site.
func (d *document) learned() bool { return d.unit == "learned" || d.info.Unit.Registry != "" }

// add gives the specific words a weight, and the others no more than that of a mention.
func (d *document) add(weight float64, words ...word) {
	for _, w := range words {
		if w.class.structural() {
			continue
		}
		own := weight
		if !w.specific() {
			own = min(weight, weightMention)
		}
		d.weights[w.stem] = max(d.weights[w.stem], own)
		d.spellings[w.text] = d.spellings[w.text] || weight > weightRelated
	}
}

func (d *document) addFields(s *schema.Schema, depth int) {
	if s == nil || depth == 0 {
		return
	}
	d.addFields(s.Items, depth)
	for _, value := range s.Enum {
		if text, ok := value.(string); ok {
			d.add(weightRelated, splitName(text)...)
		}
	}
	for name, property := range s.Properties {
		d.add(weightRelated, splitName(name)...)
		d.addFields(property, depth-1)
	}
}

func (d *document) addUnit() {
	unit := d.info.Unit
	d.add(weightMention, split(unit.Summary)...)
	d.add(weightMention, splitName(strings.Join(unit.Sites, " "))...)
	site, isProvider := strings.CutPrefix(d.unit, "providers.")
	switch {
	case isProvider:
		d.site = site
		d.addSiteNames(site, unit.Title)
	case d.learned():
		d.addSiteNames(unit.Title, siteLabel(unit.Title))
	default:
		for _, name := range []string{d.unit, unit.Title} {
			words := splitName(name)
			switch {
			case len(words) != 1:
				d.addPhrase(words, weightUnit, false)
			case words[0].class == reading, english().synonyms[words[0].stem] != nil: // a verb too, as "place" is
				d.add(weightMention, words...)
			default: // a unit's one word is its subject, however common
				d.weights[words[0].stem], d.spellings[words[0].text] = weightUnit, true
			}
		}
	}
}

func (d *document) addSiteNames(names ...string) {
	for _, name := range names {
		if parts := pieces(name); len(parts) > 0 {
			d.siteNames, d.siteWords = append(d.siteNames, strings.Join(parts, "")), max(d.siteWords, len(parts))
			d.add(weightRelated, splitName(name)...)
		}
	}
}

// siteLabel returns the part of a host that people call the site by: "example" in "www.example.co.uk".
func siteLabel(host string) string {
	host, _, _ = strings.Cut(host, ":")
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host) // an address has none
	label, _, _ := strings.Cut(domain, ".")
	if _, err := netip.ParseAddr(host); err == nil {
		return ""
	}
	return label
}

func (d *document) addName(name string) {
	words := splitName(name)
	for i, w := range words {
		if i == 0 || d.learned() || d.info.Writes {
			d.verbs[w.text] = true
		}
		if !w.class.structural() && !slices.Contains(plainVerbs, w.text) && d.weights[w.stem] < weightUnit {
			d.name = append(d.name, w.stem)
		}
	}
	// A name that is a subject by itself leads to the function only as its keywords say: not every quote is of a share.
	if len(words) != 1 || !d.hasKeywords() || !slices.Contains(english().subjects[words[0].stem], words[0].stem) {
		d.add(weightName, words...)
	}
	d.add(weightMention, split(name)...)
	object := slices.DeleteFunc(words, func(w word) bool { return w.class == reading || w.class.structural() })
	if len(object) > 1 || !d.hasKeywords() {
		d.addPhrase(object, weightName, false)
	}
}

// addSummary takes the summary for the function's subject only where no keywords say it better.
func (d *document) addSummary() {
	words := split(d.info.Summary)
	if len(words) == 0 {
		return
	}
	if !d.learned() || !d.namesAction() { // that of a learned write says only that it makes a change
		d.verbs[words[0].text], d.verbs[strings.TrimSuffix(words[0].text, "s")] = true, true
	}
	d.add(weightMention, words...)
	if d.hasKeywords() {
		words = split(endOfClause.Split(d.info.Summary, 2)[0])
		if end := slices.IndexFunc(words, func(w word) bool { return w.class == preposition }); end >= 0 && d.site == "" {
			words = words[:end]
		}
	}
	for _, w := range words {
		switch {
		case w.class == action && !d.hasKeywords() && !d.verbs[w.text] && !english().generic[w.stem]: // a noun: "an email"
			d.weights[w.stem] = max(d.weights[w.stem], weightSummary)
		case !w.capital || d.site == "": // a site's name counts only where the query spells all of it
			d.add(weightSummary, w)
		}
	}
}

// hasKeywords reports whether the function's author has said what it is asked for by. A learned one has only its host.
func (d *document) hasKeywords() bool { return len(d.info.Keywords) > 0 && !d.learned() }

// namesAction reports whether the function's name says what it does.
func (d *document) namesAction() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(d.verbs)), func(verb string) bool { return english().synonyms[stem(verb)] != nil })
}

func (d *document) addKeyword(keyword string) {
	var words []word
	for _, part := range placeholder.FindAllString(keyword, -1) {
		for _, w := range split(part) {
			if part[0] == '{' {
				w = word{shape: w.shape, class: generic}
			}
			words = append(words, w)
		}
	}
	if len(words) == 0 {
		return
	}
	if d.site != "" && unicode.IsUpper([]rune(keyword)[0]) {
		d.addSiteNames(keyword)
		return
	}
	if len(words) == 1 || words[1].class == determiner { // "book a room", but not "play count"
		d.verbs[words[0].text] = true
	}
	d.addPhrase(words, weightKeyword, strings.HasSuffix(keyword, "..."))
}

func (d *document) addPhrase(words []word, weight float64, open bool) {
	d.add(weightMention, words...)
	p := phrase{weight: weight, open: open}
	for _, w := range words {
		if !slices.Contains([]string{"a", "an", "the"}, w.text) {
			p.words, p.ordered = append(p.words, w), p.ordered || w.class.structural()
		}
	}
	if !slices.ContainsFunc(p.words, word.specific) {
		p.weight = weightVague
	}
	if len(p.words) > 0 {
		d.phrases = append(d.phrases, p)
	}
}

// relate lets functions know the words of their unit's other functions, and a site those of the capabilities that ask it.
func relate(documents []*document) {
	byUnit := map[string][]*document{}
	for _, d := range documents {
		if !d.learned() {
			byUnit[d.unit] = append(byUnit[d.unit], d)
		}
	}
	related := map[*document][]string{}
	for _, d := range documents {
		d.siblings = byUnit[d.unit]
		others := slices.Clone(d.siblings)
		for _, site := range d.info.Unit.Sites {
			for _, provider := range byUnit["providers."+site] {
				provider.asked, others = true, append(others, provider)
			}
		}
		for _, other := range others {
			related[other] = slices.AppendSeq(related[other], maps.Keys(d.weights))
		}
	}
	for d, stems := range related {
		for _, stem := range stems {
			d.weights[stem] = max(d.weights[stem], weightRelated)
		}
	}
}
