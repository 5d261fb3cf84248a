package compile

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// clockSlack allows for how loosely recorders time the end of an exchange.
const clockSlack = 250 * time.Millisecond

// before returns the groups whose answers g could use, the latest first.
func (c *compiler) before(g *group) []*group {
	var earlier []*group
	for _, o := range slices.Backward(c.groups[:g.index]) {
		inTime := !c.isNoise(o) && o.first().answer.Status < http.StatusInternalServerError
		for i, x := range o.xs {
			// A page's scripts run before all of it has arrived.
			inTime = inTime && !x.started.After(g.xs[i].started) && (x.document || !x.ended.After(g.xs[i].started.Add(clockSlack)))
		}
		if inTime {
			earlier = append(earlier, o)
		}
	}
	return earlier
}

// sent reports whether the request itself held value, so that its answer only echoes it.
func (x *exchange) sent(value string) bool {
	return slices.ContainsFunc(x.leaves, func(leaf payload.Leaf) bool {
		text := leaf.Text
		if leaf.Path == pathLeaf {
			text, _ = url.PathUnescape(text)
		}
		return holdsWord(text, value)
	})
}

func holdsWord(text, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i + 1
		if response.Bounded(text, from-1, from-1+len(word)) {
			return true
		}
	}
	return false
}

// formDefault explains a field of a posted form, or a token in a query, by the control of that name,
// even if it never varied: it may for another input, or on another day.
func (c *compiler) formDefault(g *group, leaf payload.Leaf, values []string) *binding {
	x := g.first()
	form := x.body
	if leaf.Path == "query/"+leaf.Key && tokenField.MatchString(leaf.Key) { // recordings of one session have the same token
		form = x.query
	} else if form == nil || form.Kind != payload.Form && form.Kind != payload.Multipart || leaf.Path != "body/"+leaf.Key {
		return nil
	}
	for _, o := range c.before(g) {
		var best *binding
		for _, key := range sortedKeys(o.first().offersOf()) {
			if key.source.Field != leaf.Key || o.isOneOfMany(key) {
				continue
			}
			b := &binding{group: o, key: key, values: values}
			if slices.Equal(o.valuesAt(key), values) && (best == nil || o.shared(key, form) > o.shared(best.key, form)) {
				best = b
			}
		}
		// A field of some other form that has the name and the value is chance.
		if best != nil && (!same(values) || 2*o.shared(best.key, form) >= len(form.Kids)-1) {
			return best
		}
	}
	return nil
}

var tokenField = regexp.MustCompile(`(?i)nonce|token|csrf|sesskey`)

// valuesAt returns the value at a place in each recording's answer, or nil.
func (g *group) valuesAt(key offerKey) []string {
	var values []string
	for _, x := range g.xs {
		offers := x.offersOf()[key]
		if len(offers) == 0 {
			return nil
		}
		values = append(values, offers[0].value)
	}
	return values
}

// isOneOfMany reports whether the place is only the first item of a list.
func (g *group) isOneOfMany(key offerKey) bool {
	selector, attr := key.source.CSS, key.source.Attr
	if key.source.Field != "" {
		selector, attr = cmp.Or(selector, "html")+" input[name="+cssString(key.source.Field)+"]", "value"
	}
	if selector == "" || key.options != "" || har.IsSecretName(key.name) {
		return false
	}
	return slices.ContainsFunc(g.xs, func(x *exchange) bool {
		options := x.answer.Options(selector)
		return !same(each(options, func(o response.Option) string {
			value, _ := o.Value(recipe.Source{Attr: attr})
			return value
		}))
	})
}

// shared counts the fields that were sent and that the form at key has.
func (g *group) shared(key offerKey, form *payload.Node) (n int) {
	for _, field := range form.Kids {
		key.name, key.source.Field = field.Name, field.Name
		if g.first().offersOf()[key] != nil {
			n++
		}
	}
	return n
}

func sortedKeys(offers map[offerKey][]offer, keep ...func(offerKey) bool) []offerKey {
	var keys []offerKey
	for key := range offers {
		if all(keep, func(f func(offerKey) bool) bool { return f(key) }) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b offerKey) int {
		return cmp.Or(len(a.source.JSON)-len(b.source.JSON), strings.Compare(a.name, b.name), strings.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	return keys
}

// offered returns the places in earlier answers that hold part of values, the
// most believable first.
func (c *compiler) offered(g *group, leaf payload.Leaf, values []string) []*binding {
	if isHeader(leaf) && same(values) && !har.IsSecretName(leaf.Key) && !opaque(values[0]) && leaf.Key != "If-Match" {
		return nil
	}
	plain := values
	if leaf.Path == pathLeaf {
		plain = each(values, func(v string) string {
			text, _ := url.PathUnescape(v)
			return text
		})
	}
	var found []*binding
	for _, o := range c.before(g) {
		for _, b := range o.holding(plain) {
			if isHeader(leaf) && har.IsSecretName(leaf.Key) {
				b = pinned(b)
			}
			if believable(b, leaf, plain) {
				b = placed(b, leaf)
				if b != nil && b.within(values) {
					found = append(found, b)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *binding) int { return rank(b, leaf) - rank(a, leaf) })
	// What authorises the task cannot come from an answer that is only given to those who have it.
	if nameIn(leaf.Key, "authorization auth bearer access") {
		return append(c.fromSignIn(leaf, plain), found...)
	}
	return append(found, c.fromSignIn(leaf, plain)...)
}

// holding returns the places of g's answers that hold a part of values in each recording.
func (g *group) holding(values []string) []*binding {
	longest := func(i int, key offerKey) (best offer) {
		for _, o := range g.xs[i].offersOf()[key] {
			if len(o.value) > len(best.value) && holdsWord(values[i], o.value) {
				best = o
			}
		}
		return best
	}
	var found []*binding
	for _, key := range sortedKeys(g.first().offersOf(), func(key offerKey) bool { return !key.needsLabel && longest(0, key).value != "" }) {
		b, echo := &binding{group: g, key: key}, true
		for i, x := range g.xs {
			pick := longest(i, key)
			b.picks, b.values = append(b.picks, pick), append(b.values, pick.value)
			echo = echo && x.sent(pick.value)
		}
		if key.escaped {
			b.filters = []string{"unescape"}
		}
		if !echo && !slices.Contains(b.values, "") && !g.isOneOfMany(key) {
			found = append(found, b)
		}
	}
	return found
}

func namesAgree(a, b string) bool {
	a, b = strings.Join(wordsOf(a), ""), strings.Join(wordsOf(b), "")
	return a != "" && b != "" && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}

// believable reports whether a match is more than chance.
func believable(b *binding, leaf payload.Leaf, values []string) bool {
	value, named := b.values[0], namesAgree(b.key.name, leaf.Key)
	whole := value == values[0] || leaf.Path == pathLeaf && strings.Contains(values[0]+"/", "/"+strings.Trim(value, "/")+"/")
	isID := nameIn(b.key.name, idWords)
	if !same(b.values) {
		if b.key.escaped && b.key.source.Attr == "href" { // a page has many links with small numbers in them
			whole = whole && (named || leaf.Path == pathLeaf && b.key.name == segmentName(values[0], value))
		}
		return all(b.values, func(v string) bool { return len(v) >= 6 }) || whole && (named || isID || len(value) >= 3)
	}
	producer := b.group.first()
	switch {
	case opaque(value) || len(value) >= 6 && (har.IsSecretName(b.key.name) || har.IsSecretName(leaf.Key)):
		return !b.isChoice() || b.group.depends && whole
	case b.isChoice() || !whole || b.key.escaped && (producer.document || leaf.Path == pathLeaf && !b.isLastOf(producer)):
		return false
	case b.key.source.Header == "Etag":
		return true
	case producer.mayWrite(): // what a write gives is new each time, unless the site was reset
		return isID || named
	}
	return b.group.depends && (named || leaf.Path == pathLeaf) && nameIn(b.key.name, "id uuid version revision rev") &&
		producer.answer.Kind == recipe.KindJSON
}

// segmentName names the part of a path that is value, by the part before it.
func segmentName(path, value string) string {
	segments := strings.Split(path, "/")
	return nameAfter(segments[max(slices.Index(segments, value)-1, 0)])
}

func nameAfter(segment string) string {
	return identifier(strings.TrimSuffix(segment, "s")+" id", "id")
}

// isLastOf reports whether b is the last part of the address of what x created.
func (b *binding) isLastOf(x *exchange) bool {
	return strings.HasSuffix(x.answer.Header.Get("Location"), "/"+url.PathEscape(b.values[0]))
}

func rank(b *binding, leaf payload.Leaf) (score int) {
	for weight, holds := range []bool{
		nameIn(b.key.name, idWords), !b.key.escaped, namesAgree(b.key.name, leaf.Key), b.group.first().mayWrite(),
		b.group.depends && b.isChoice(), !b.isChoice(),
	} {
		if holds {
			score += 1 << weight
		}
	}
	return score
}

// fromSignIn returns the tokens that only the answer to signing in held.
func (c *compiler) fromSignIn(leaf payload.Leaf, values []string) []*binding {
	if c.signIn == nil || len(c.signIn.traces) != len(c.traces) {
		return nil
	}
	var found []*binding
	for _, o := range slices.Backward(c.signIn.groups) {
		for _, b := range o.holding(values) {
			b = pinned(b)
			b.signedIn = true
			// The page that a sign-in leads to has plain values too, which are no part of the session.
			plain := same(b.values) && !opaque(b.values[0]) && !har.IsSecretName(leaf.Key) && o.first().answer.Kind == recipe.KindHTML
			if !plain && !b.isChoice() && o.first().method != http.MethodGet && believable(b, leaf, values) {
				b = placed(b, leaf)
				if b != nil {
					found = append(found, b)
				}
			}
		}
	}
	return found
}

var (
	tokenRun = regexp.MustCompile(`[\w+/=.~-]{6,}`)
	leadIn   = regexp.MustCompile(`[A-Za-z_$][\w$-]*[^\w\n]{1,12}$`)
)

// inText looks for tokens in scripts and pages, by the text that leads up to them.
func (c *compiler) inText(g *group, leaf payload.Leaf, values []string) []*binding {
	pattern := tokenRun
	if leaf.Path == pathLeaf {
		pattern = segmentRun
	}
	var found []*binding
	for _, tokens := range matchesIn(pattern, values) {
		if same(tokens) && !opaque(tokens[0]) && !c.isSecret(leaf, tokens[0]) || tokens[0] == "Bearer" || same(tokens) &&
			leaf.Key == "sha256Hash" {
			continue
		}
		for _, o := range c.before(g) {
			if source, ok := o.locate(tokens); ok && o.first().succeeded() && !o.first().sent(tokens[0]) {
				found = append(found, placed(&binding{group: o, key: offerKey{source: source, name: leaf.Key}, values: tokens}, leaf))
				break
			}
		}
	}
	return slices.DeleteFunc(found, func(b *binding) bool { return b == nil })
}

var segmentRun = regexp.MustCompile(`[\w.~-]{6,}`)

// locate returns a pattern that finds each recording's token in its answer.
func (g *group) locate(tokens []string) (recipe.Source, bool) {
	text := g.first().answer.Text
	for from, tries := 0, 0; tries < 8; tries++ {
		i := strings.Index(text[from:], tokens[0])
		if i < 0 {
			break
		}
		from += i + 1
		lead := leadIn.FindString(text[max(0, from-61) : from-1])
		if lead == "" || !opaqueFree(lead) {
			continue
		}
		for _, class := range []string{`([\w+/=.~-]+)`, `([\w.~-]+)`, `([\w-]+)`} {
			source := recipe.Source{Pattern: regexp.QuoteMeta(lead) + class}
			if slices.Equal(tokens, each(g.xs, func(x *exchange) string {
				value, _ := x.answer.Value(source)
				return value
			})) {
				return source, true
			}
		}
	}
	return recipe.Source{}, false
}

// opaqueFree reports whether text holds nothing that could be a token.
func opaqueFree(text string) bool {
	return !slices.ContainsFunc(tokenRun.FindAllString(text, -1), opaque)
}
