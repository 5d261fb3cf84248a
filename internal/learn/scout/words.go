package scout

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// How likely a text is to be part of what the site searches.
const (
	inFrame = 0.2
	inProse = 1
	inTitle = 3
	inFound = 4
)

// maxTexts bounds the texts that are taken from one page.
const maxTexts = 2000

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
	// times counts its repeats on one page. What every row repeats is a label.
	times int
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

func (p *pool) add(line string, weight float64, times map[*text]int) {
	words := wordsIn(line)
	if len(words) == 0 || len(times) >= maxTexts {
		return
	}
	shape := response.Mask{}.Shape(line)
	t := p.byShape[shape]
	if t == nil {
		if p.byShape == nil {
			p.byShape = map[string]*text{}
		}
		t = &text{words: words}
		p.byShape[shape], p.texts = t, append(p.texts, t)
	}
	times[t]++
	t.weight, t.times = max(t.weight, weight), max(t.times, times[t])
}

var frameMark = regexp.MustCompile(`(?i)(^|[\s_-])(nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|toolbar|tabs|` +
	`banner|contentinfo)($|[\s_-])`)

// addPage takes the texts of a page that shows accepts.
func (p *pool) addPage(page *response.Answer, shows func(string) bool) {
	times := map[*text]int{}
	var visit func(n *html.Node, weight float64)
	visit = func(n *html.Node, weight float64) {
		switch {
		case n.Type == html.TextNode:
			if line := dom.OneLine(n.Data); line != "" && len(times) < maxTexts && shows(line) {
				p.add(line, weight, times)
			}
			return
		case records.IsHidden(n) || isAny(n.Data, "head button label select thead legend"):
			return
		case n.Data == "main" || n.Data == "article":
			weight = inProse
		case isAny(n.Data, "nav footer aside") || n.Data == "header" && n.Parent.Data != "article" ||
			n.Data != "body" && n.Data != "html" && frameMark.MatchString(attrs(n, "id class role")):
			weight = inFrame
		case weight == inProse && isAny(n.Data, "a h2 h3 h4 td dt"):
			weight = inTitle
		}
		for kid := range n.ChildNodes() {
			visit(kid, weight)
		}
	}
	visit(page.Doc().Nodes[0], inProse)
}

// addFound takes the lines of results, whose words the search is sure to have.
func (p *pool) addFound(lines []string) {
	times := map[*text]int{}
	for _, line := range lines {
		p.add(line, inFound, times)
	}
}

// next returns the best word that has not been tried, or "". A word of a few texts is likely to give several
// rows, and one from beside a word that was tried is likely to give the same rows.
func (p *pool) next(tried []string) (best string) {
	isTried := func(word string) bool {
		return slices.ContainsFunc(tried, func(t string) bool { return strings.EqualFold(t, word) })
	}
	if at := slices.IndexFunc(p.given, func(word string) bool { return !isTried(word) }); at >= 0 {
		return p.given[at]
	}
	weights := map[string][]float64{}
	var order []string
	for _, t := range p.texts {
		weight := t.weight / float64(1+2*count(t.words, isTried))
		if t.times > 2 {
			weight /= 2
		}
		for i, word := range t.words {
			key := strings.ToLower(word)
			if slices.Index(t.words, word) < i || isTried(word) {
				continue
			}
			if weights[key] == nil {
				order = append(order, word)
			}
			weights[key] = append(weights[key], weight)
		}
	}
	var most float64
	for _, word := range order {
		own := weights[strings.ToLower(word)]
		if score := slices.Max(own) * (1 + float64(min(len(own)-1, 2))/4); score > most {
			best, most = word, score
		}
	}
	return best
}
