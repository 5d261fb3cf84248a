package compile

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// receiptOf returns how the answer to the last write names what was made, or nil if it does not.
func (c *compiler) receiptOf(p *plan) *recipe.Receipt {
	g := p.outcome
	if len(g.good()) < len(g.xs) && !all(g.xs, func(x *exchange) bool { return x.answer.Header.Get("Location") != "" }) {
		return nil
	}
	r := &recipe.Receipt{XML: g.xmlFacts()}
	var ids []string
	for _, source := range g.idSources() {
		if values := g.valuesBy(source); values != nil && (!same(values) || source.JSON != "" && ids == nil) && !g.wasSent(values) {
			r.ID, r.New, ids = &source, !same(values), values
		}
		if r.New {
			break
		}
	}
	for _, source := range g.urlSources() {
		values := g.valuesBy(source)
		if values == nil || same(values) || r.URL != nil || slices.ContainsFunc(values, secretField.MatchString) {
			continue
		}
		created := source.Header != "" && g.first().answer.Status == http.StatusCreated
		if created || ids != nil && holdsWord(values[0], ids[0]) {
			r.URL, r.New = &source, r.New || created
		}
	}
	_, content := c.written(p)
	for _, b := range content {
		if g.confirms(b.values, r) {
			r.Names = append(r.Names, recipe.Ref(b.input.Name+b.suffix))
		}
	}
	if r.ID == nil && r.URL == nil && r.Names == nil && r.XML == nil {
		return nil
	}
	return r
}

// valuesBy returns the value that source locates in each answer, or nil if one has none.
func (g *group) valuesBy(source recipe.Source) []string {
	values := each(g.xs, func(x *exchange) string {
		value, _ := x.answer.Value(source)
		return value
	})
	if slices.Contains(values, "") || slices.Contains(values, "0") {
		return nil
	}
	return values
}

// wasSent reports whether each recording had its value before the answer of g.
func (g *group) wasSent(values []string) bool {
	for i, x := range g.xs {
		upTo := x.trace.exchanges[:slices.Index(x.trace.exchanges, x)+1]
		if !slices.ContainsFunc(upTo, func(o *exchange) bool { return o.sent(values[i]) }) {
			return false
		}
	}
	return true
}

var (
	notOfRecord = regexp.MustCompile(`(?i)request|trace|correlation|span|user|author|owner|creator|parent|msg|message|notice|flash`)
	idInNotice  = regexp.MustCompile(`(?i)(\bid\b[^\d<>]{0,40}|#|\bn[or°º]\.? ?)\d+`)
	idInXML     = regexp.MustCompile(`(?i)(<(?:\w+_)?id>(?:<!\[CDATA\[)?|<\w+ id=["'])[\w-]+`)
)

// idSources lists the places of the answer that may hold the id of what was made, the likeliest first.
func (g *group) idSources() (sources []recipe.Source) {
	x := g.first()
	keys := sortedKeys(x.offersOf(), func(key offerKey) bool {
		inAddress := key.escaped && (key.source.URL || key.source.Header == "Location")
		inJSON := !key.escaped && key.source.JSON != "" && !key.needsLabel && strings.Count(key.source.JSON, ".") <= 4
		return (inAddress || inJSON) && len(x.offersOf()[key]) == 1 && nameIn(key.name, "id uuid guid key number no ref reference slug") &&
			!har.IsSecretName(key.name) &&
			(inAddress && !strings.HasPrefix(key.source.Pattern, "[") || !notOfRecord.MatchString(key.name+key.source.JSON))
	})
	slices.SortStableFunc(keys, func(a, b offerKey) int {
		rank := func(key offerKey) int {
			return 2*strings.Count(key.options+key.source.JSON, ".") + slices.Index([]bool{strings.EqualFold(key.name, "id"), true}, true)
		}
		return cmp.Or(rank(a)-rank(b), strings.Compare(b.source.Pattern, a.source.Pattern))
	})
	for _, key := range keys {
		if key.options != "" {
			key.source.JSON = strings.ReplaceAll(key.options, "[*]", "[0]") + key.source.JSON[1:]
		}
		sources = append(sources, key.source)
	}
	after := func(re *regexp.Regexp, text, path, value string) {
		for _, m := range re.FindAllStringSubmatch(text, 8) {
			if len(m[1]) > 3 || path != "" && len(text) < 300 { // a shorter lead would match elsewhere on a page
				sources = append(sources, recipe.Source{JSON: path, Pattern: regexp.QuoteMeta(m[1]) + value})
			}
		}
	}
	if x.answer.IsXML() {
		after(idInXML, x.answer.Text, "", `([\w-]+)`)
	}
	response.Walk(x.answer.JSON, func(at response.Place, v any) {
		if text, ok := v.(string); ok && at.List == "" && len(text) < 300 && nameIn(at.Key, "message msg notice") {
			after(idInNotice, text, at.Path, `(\d+)`)
		}
	})
	for _, page := range x.answer.Pages("<") {
		for _, l := range page.Lines() {
			if l.Notice {
				after(idInNotice, l.Text, page.In.Markup, `(\d+)`)
			}
		}
	}
	return sources
}

func (g *group) urlSources() []recipe.Source {
	sources := []recipe.Source{{Header: "Location"}}
	if g.first().answer.Redirected {
		sources = append(sources, recipe.Source{URL: true})
	}
	for _, key := range sortedKeys(g.first().offersOf(), func(key offerKey) bool {
		return key.options == "" && !key.escaped && key.source.JSON != "" && nameIn(key.name, "url uri href self link permalink location")
	}) {
		sources = append(sources, key.source)
	}
	return sources
}

// confirms reports whether each answer both says that it succeeded and names its value. An echo alone does neither.
func (g *group) confirms(values []string, r *recipe.Receipt) bool {
	for i, x := range g.xs {
		a := x.answer
		verdict := a.Status == http.StatusCreated || len(g.step.Check.Equals) > 0 ||
			slices.ContainsFunc(r.XML, func(fact string) bool { return strings.Contains(fact, "=") })
		if len(values[i]) < 3 || !a.Announces(values[i]) && (!verdict || a.Kind != recipe.KindJSON && !a.IsXML() || !a.Shows(values[i])) {
			return false
		}
	}
	return true
}

// maxXMLFacts is the most that a receipt says of an XML answer.
const maxXMLFacts = 12

// xmlFacts returns the elements that each XML answer has, and the values by which it says that all went well.
func (g *group) xmlFacts() []string {
	var verdicts, elements []string
	for _, fact := range common(each(g.xs, func(x *exchange) (facts []string) {
		for _, n := range x.answer.XML() {
			if (verdictKey.MatchString(n.Name) || n.Name == "stat") && goodWord.MatchString(n.Text) {
				facts = append(facts, n.Path+"="+n.Text)
			} else if !strings.Contains(n.Path, "@") && strings.Count(n.Path, "/") < 3 {
				facts = append(facts, n.Path)
			}
		}
		return facts
	})) {
		if strings.Contains(fact, "=") {
			verdicts = append(verdicts, fact)
		} else {
			elements = append(elements, fact)
		}
	}
	facts := slices.Concat(verdicts, elements)
	return facts[:min(len(facts), maxXMLFacts)]
}
