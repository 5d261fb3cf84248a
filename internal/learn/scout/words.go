package scout

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// How likely a text is to be part of what the site searches.
const (
	inFrame = 0.2
	inProse = 1
	inTitle = 1.5
	inList  = 3
	inFound = 4
)

// maxTexts bounds the texts that are taken from one page, and maxColumns the columns whose headers are known.
const maxTexts, maxColumns = 2000, 50

// pool holds the site's texts, to take trial words from.
type pool struct {
	given []string
	texts []*text
	// byShape holds each text under its form without numbers.
	byShape map[string]*text
}

type text struct {
	words  []string
	weight float64
	// times counts its repeats by the kind of page. What every row or every kind of page repeats is a label.
	times map[string]int
	// column is the header above it, if it is in a table.
	column string
}

// dull holds words that searches skip, or that belong to a site's controls.
var dull = vocabularyOf([]string{`about above after again also been before being between both could does each from have here into just
	like many more most much must only other over same should some such than that their them then there these they this those under until
	very were what when where which while will with would your yours account actions admin back cancel click close comment comments contact
	content continue create delete download edit error filter find help home http https last latest link list loading login logout menu
	modified next page pages posted powered previous published read reading recent reply results save search select settings show sign skip
	submit toggle updated view welcome january february march april june july august september october november december`})

var (
	letters  = regexp.MustCompile(`[\pL\pM\d]+`)
	unspaced = regexp.MustCompile(`\p{Han}{2}|[\p{Katakana}ー]{3,8}|\p{Hangul}{2,4}|\p{Thai}{4,6}`)
)

// wordsIn returns the words of a text that are worth a search, as they are written.
func wordsIn(line string) (words []string) {
	for _, word := range letters.FindAllString(line, 60) {
		if parts := unspaced.FindAllString(word, -1); parts != nil {
			words = append(words, parts...)
		} else if n := len([]rune(word)); n >= 4 && n <= 16 && !dull[strings.ToLower(word)] && !strings.ContainsFunc(word, unicode.IsDigit) {
			words = append(words, word)
		}
	}
	return words
}

// batch adds the texts of one page.
type batch struct {
	*pool
	kind  string
	times map[*text]int
}

func (p *pool) batch(kind string) *batch { return &batch{p, kind, map[*text]int{}} }

// add returns nil for a line with no word.
func (b *batch) add(line string, mask response.Mask, weight float64) *text {
	words := wordsIn(line)
	if len(words) == 0 || len(b.times) >= maxTexts {
		return nil
	}
	shape := mask.Shape(line)
	t := b.byShape[shape]
	if t == nil {
		t = &text{words: words, times: map[string]int{}}
		b.byShape[shape], b.texts = t, append(b.texts, t)
	}
	b.times[t]++
	t.weight, t.times[b.kind] = max(t.weight, weight), max(t.times[b.kind], b.times[t])
	return t
}

var frameMark = regexp.MustCompile(`(?i)(^|[\s_-])(nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|toolbar|tabs|` +
	`banner|contentinfo)($|[\s_-])`)

// isFrame reports whether an element is of the site's navigation.
func isFrame(n *html.Node) bool {
	return isAny(n.Data, "nav footer aside") || n.Data == "header" && n.Parent.Data != "article" ||
		n.Data != "body" && n.Data != "html" && frameMark.MatchString(attrs(n, "id class role"))
}

// addPage takes the texts of a page, but for the nodes that it does not show. isRow tells those of its main list.
func (p *pool) addPage(page *response.Answer, isRow, hidden func(*html.Node) bool) {
	b := p.batch(kindOf(page.URL))
	var visit func(n *html.Node, weight float64, column string)
	visit = func(n *html.Node, weight float64, column string) {
		switch {
		case len(b.times) >= maxTexts || isAny(n.Data, "head button label select th legend") && n.Type == html.ElementNode || hidden(n):
			return
		case n.Type == html.TextNode:
			if t := b.add(dom.OneLine(n.Data), response.Mask{}, weight); t != nil {
				t.column = cmp.Or(t.column, column)
			}
		case isFrame(n):
			weight = inFrame
		case weight < inList && isRow(n):
			weight = inList
		case weight == inFrame && isAny(n.Data, "main article"):
			weight = inProse
		case weight == inProse && isAny(n.Data, "a h2 h3 h4 dt td"):
			weight = inTitle
		}
		if n.DataAtom == atom.Td {
			column = headerOf(n)
		}
		for kid := range n.ChildNodes() {
			visit(kid, weight, column)
		}
	}
	visit(page.Doc().Nodes[0], inProse, "")
}

// headerOf returns the start of the text that the first row of a table has above a cell.
func headerOf(cell *html.Node) string {
	width := func(n *html.Node) int {
		if n.DataAtom != atom.Td && n.DataAtom != atom.Th {
			return 0
		}
		span, _ := strconv.Atoi(dom.Attr(n, "colspan"))
		return max(span, 1)
	}
	at := 0
	for n := cell.PrevSibling; n != nil && at < maxColumns; n = n.PrevSibling {
		at += width(n)
	}
	if first := dom.Find(cell.Parent.Parent.Parent, atom.Tr); first != nil && first != cell.Parent && at < maxColumns {
		for n := range first.ChildNodes() {
			if at -= width(n); at < 0 {
				return plainWords(response.Clip(dom.Text(n), 80))
			}
		}
	}
	return ""
}

// addFound takes the lines of results that hold the word, which are sure to be searched.
func (p *pool) addFound(hit *probe) {
	b := p.batch(hit.word)
	for _, line := range hit.holding() {
		b.add(line, response.NewMask(hit.word), inFound)
	}
}

// textOf returns the text of a line that has been added, or nil.
func (p *pool) textOf(line string) *text { return p.byShape[response.Mask{}.Shape(dom.OneLine(line))] }

// next returns the best word that has not been tried, or "". It is of a text that suits, while those have any.
func (p *pool) next(tried []string, suits func(*text) bool) string {
	isTried := func(word string) bool {
		return slices.ContainsFunc(tried, func(t string) bool { return strings.EqualFold(t, word) })
	}
	if at := slices.IndexFunc(p.given, func(word string) bool { return !isTried(word) }); at >= 0 {
		return p.given[at]
	}
	suiting := slices.DeleteFunc(slices.Clone(p.texts), func(t *text) bool { return !suits(t) })
	return cmp.Or(bestOf(suiting, isTried), bestOf(p.texts, isTried))
}

func bestOf(texts []*text, isTried func(string) bool) (best string) {
	textsOf := map[string][]*text{}
	var order []string
	for _, t := range texts {
		for _, word := range t.words {
			key := strings.ToLower(word)
			if textsOf[key] == nil && !isTried(word) {
				order = append(order, word)
			}
			if n := len(textsOf[key]); n == 0 || textsOf[key][n-1] != t {
				textsOf[key] = append(textsOf[key], t)
			}
		}
	}
	var most float64
	for _, word := range order {
		if score := promiseOf(textsOf[strings.ToLower(word)], isTried); score > most {
			best, most = word, score
		}
	}
	return best
}

// promiseOf scores a word by the best of the texts that have it. One from beside a word that was tried is likely
// to give the same rows, and one that two results have will give several.
func promiseOf(texts []*text, isTried func(string) bool) (score float64) {
	var weights []float64
	for _, t := range texts {
		weight := t.weight / float64(1+2*count(t.words, isTried))
		if len(t.times) > 2 || slices.Max(slices.Collect(maps.Values(t.times))) > 2 {
			weight /= 3
		}
		weights = append(weights, weight)
	}
	slices.Sort(weights)
	for i, weight := range weights[max(0, len(weights)-3):] {
		score += weight / float64(min(len(weights), 3)-i)
	}
	if count(texts, func(t *text) bool { return t.weight == inFound && len(t.times) == 1 }) > 1 {
		score += inFound
	}
	return score
}
