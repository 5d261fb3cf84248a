package records

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	// dataWords are the words in a class that say what an element holds.
	dataWords = setOf("title name brand vendor seller price discount rating review reviews score votes count author user username date " +
		"time location address company salary category tag tags badge label status stock availability sku description summary excerpt " +
		"snippet subtitle size color colour year rank shipping delivery condition comments replies views source duration")
	// utilityClass matches the classes of style frameworks that lookClass lets pass.
	utilityClass = regexp.MustCompile(`^(leading|tracking|line|max|min|space|overflow|whitespace|break|object|self|order|top|bottom|cursor|` +
		`transition|duration|opacity|shadow|hover|group|no|hidden|visible|sm|md|lg|xl|u)(-|$)|^(relative|absolute|uppercase|lowercase|` +
		`capitalize|underline|italic|grow|shrink|reverse)$`)
	// unsayable matches words that no language has, as in a class that a tool has generated.
	unsayable = regexp.MustCompile(`\d|^.{1,2}$|^[^aeiouy]+$|[^aeiouy]{5}|q($|[^u])|[jvwxz][^aeiouy]|^[^aeiouy][jvxz]`)
	priceText = regexp.MustCompile(`^(?:[A-Z]{0,3} ?\p{Sc} ?\d[\d.,' ]*(?:[A-Z]{3})?|\d[\d.,' ]*\p{Sc})$`)
)

// className is [className], but on a page that is seen alone it passes over generated classes and those of style frameworks, and keeps
// only the telling words of one that has any.
func (d *designer) className(nodes []*html.Node) string {
	if !d.alone {
		return className(nodes)
	}
	var plain string
	for _, class := range classesOf(nodes[0]) {
		if lookClass.MatchString(class) || utilityClass.MatchString(class) ||
			!every(nodes, func(n *html.Node) bool { return hasClass(n, class) }) {
			continue
		}
		bare := classPrefix.ReplaceAllString(class, "")
		words := strings.Split(Name(bare), "_")
		if slices.ContainsFunc(words, func(w string) bool { return dataWords[w] }) {
			return strings.Join(slices.DeleteFunc(words, func(w string) bool { return !dataWords[w] && isNoise(w) }), "_")
		}
		if plain == "" && bare == strings.ToLower(bare) && !lookClass.MatchString(bare) && !slices.ContainsFunc(words, unsayable.MatchString) {
			plain = Name(bare)
		}
	}
	return plain
}

func isNoise(word string) bool {
	return unsayable.MatchString(word) || lookClass.MatchString(word) || word == "holder" || word == "product"
}

// arePrices reports whether most of the values are prices or ranges of them.
func arePrices(values []string) bool {
	return 2*count(values, func(v string) bool {
		least, _, _ := strings.Cut(strings.Replace(v, "–", "-", 1), "-")
		return IsPrice(strings.TrimSpace(least))
	}) > count(values, hasWords)
}

// IsPrice reports whether text is one amount with the sign of a currency, and nothing else.
func IsPrice(text string) bool { return priceText.MatchString(text) }

var formerWords = setOf("was old compare strike strikethrough struck msrp rrp original former")

// priceNames returns what a part that holds prices could be called.
func (d *designer) priceNames(p *part) []string {
	isFormer := func(n *html.Node) bool {
		return n.Data == "del" || n.Data == "s" || slices.ContainsFunc(nameWords(n), func(word string) bool { return formerWords[word] })
	}
	if n := p.nodes[0]; isFormer(n) || isFormer(n.Parent) {
		return []string{"former_price"}
	}
	if own := d.className(p.nodes); strings.Contains(own, "price") {
		return []string{"price", own, "other_price"}
	}
	return []string{"price", "other_price"}
}
