package content

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// Claims are what a page says of itself, in its head and its JSON-LD.
type Claims struct {
	Genre Genre
	// Dated reports that it gives a date of publication.
	Dated bool
	// Front reports that it is a site's front page, which is no one article whatever else it says.
	Front bool
	// Titles are its title and its headlines for search engines and social networks.
	Titles []string
	// Descriptions are its summaries for them.
	Descriptions []string
	// Body is the text of its article.
	Body string
}

// letters is text without spaces, punctuation and ASCII case, in which the
// head and the body of a page often differ.
type letters []byte

func (l letters) add(text string) letters {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9':
			l = append(l, c|0x20)
		case c == 0xC2: // no-break spaces, soft hyphens, guillemets
			i++
		case c == 0xE2: // dashes, quotation marks, ellipses
			i += 2
		case c >= 0x80:
			l = append(l, c)
		}
	}
	return l
}

// probe is how many letters of a claim must stand in the page for it to be found there.
const probe = 40

// maxTitle is the most bytes of a headline.
const maxTitle = 500

// headline returns the element that has most of one of the titles, or else the
// only h1. It returns 0 if there is none.
func (p *page) headline(titles []string) (best int) {
	var claimed []letters
	for _, title := range titles {
		claimed = append(claimed, letters(nil).add(title[:min(len(title), maxTitle)]))
	}
	var most, first int
	p.visit(0, func(i int, e *element) {
		length := e.to - e.from
		if length < 4 || length > maxTitle || e.own.headings == 0 && (e.own.text <= label/2 || e.total.link > 0) {
			return
		}
		if e.tag() == atom.H1 && first == 0 {
			first = i
		}
		for _, title := range claimed {
			if score := p.likeness(i, title); score > most {
				best, most = i, score
			}
		}
	})
	if best == 0 && p.tree[0].total.titles == 1 && p.tree[first].total.link == 0 {
		return first
	}
	return best
}

// likeness scores an element as the headline that a title has in it.
func (p *page) likeness(i int, title letters) (score int) {
	e := &p.tree[i]
	text := p.textOf(e)
	switch {
	case 3*len(text) >= len(title) && bytes.Contains(title, text):
		score = 8 * len(text)
	case e.own.headings > 0 && len(title) > label && bytes.Contains(text, title):
		score = 8 * len(title)
	default:
		return 0
	}
	switch {
	case e.tag() == atom.H1:
		score += score / 4
	case e.own.headings == 0 && (p.isIn(i, isFurniture) || !bytes.HasPrefix(title, text)): // a breadcrumb, or the site's name
		return 0
	case e.own.headings == 0:
		score /= 4
	}
	if !bytes.HasPrefix(title, text) && e.total.link > 0 { // the site's name, which leads home
		score /= 2
	}
	return score
}

func (p *page) textOf(e *element) letters { return p.letters[e.from:e.to] }

// echoes returns the blocks of prose, struck or not, in which the summaries stand.
func (p *page) echoes(summaries []string) (blocks []int) {
	for _, summary := range summaries {
		text := letters(nil).add(summary[:min(len(summary), 2000)])
		// A summary may start with the headline or a dateline, and end cut short.
		for _, start := range [...]int{0, (len(text) - probe) / 2} {
			if start < 0 || start+probe > len(text) {
				continue
			}
			for from, found := 0, 0; found < 6; found++ {
				at := bytes.Index(p.letters[from:], text[start:start+probe])
				if at < 0 {
					break
				}
				from += at + probe
				if block := p.blockOf(p.at(int32(from - probe/2))); p.tree[block].own.prose > 0 && block != p.head {
					blocks = append(blocks, block)
				}
			}
		}
	}
	return blocks
}

// at returns the innermost element that has a position of the letters.
func (t tree) at(position int32) int {
	i := sort.Search(len(t), func(i int) bool { return t[i].from > position }) - 1
	for i > 0 && t[i].to <= position {
		i = t[i].parent
	}
	return i
}

// opening returns the echo that follows the headline most closely, which is
// where the story starts, or 0.
func (p *page) opening(echoes []int) (best int) {
	for _, i := range echoes {
		if i > p.head && !p.isHidden(i) && (best == 0 || i < best) {
			best = i
		}
	}
	return best
}

func (t tree) isHidden(i int) bool {
	for ; i > 0; i = t[i].parent {
		if t[i].fate == hidden {
			return true
		}
	}
	return false
}

// given returns the letters of the content.
func (p *page) given(roots []int) (text letters) {
	for _, root := range roots {
		from := p.tree[root].from
		for i := root + 1; i < p.tree[root].end; i++ {
			if e := &p.tree[i]; e.fate != kept {
				text, from, i = append(text, p.letters[from:e.from]...), e.to, e.end-1
			}
		}
		text = append(text, p.letters[from:p.tree[root].to]...)
	}
	return text
}

// agrees reports whether text has a fair part of the longer words of a claim.
// A claim with few of them agrees with any text.
func agrees(text letters, claim string) bool {
	const longWord, enoughWords, mostWords = 5, 8, 60
	var words, found int
	text = text[:min(len(text), 256<<10)]
	for word := range strings.FieldsSeq(claim) {
		stem := letters(nil).add(word)
		if len(stem) < longWord || len(stem) > probe || words == mostWords {
			continue
		}
		words++
		if bytes.Contains(text, stem[:max(longWord, len(stem)-2)]) {
			found++
		}
	}
	return words < enoughWords || 4*found >= words
}

// quotes reports whether text has the start, the middle or the end of a claim word for word.
func quotes(text, claim letters) bool {
	for _, start := range [...]int{0, (len(claim) - probe) / 2, len(claim) - probe} {
		if start >= 0 && start+probe <= len(claim) && bytes.Contains(text, claim[start:start+probe]) {
			return true
		}
	}
	return false
}

// reconsider chooses again if the content lacks the words of the page's
// description, and the part of the page around the headline has them.
func (p *page) reconsider(roots []int, description string) []int {
	t := p.tree
	if p.head == 0 || p.genre == Product || agrees(p.given(roots), description) {
		return roots
	}
	apart := func(i int) bool {
		return !slices.ContainsFunc(roots, func(root int) bool { return t.holds(i, root) || t.holds(root, i) })
	}
	for i := t[p.head].parent; i > 0 && apart(i); i = t[i].parent {
		if t[i].to-t[p.head].to >= sentence && agrees(p.letters[t[p.head].to:t[i].to], description) {
			t[i].fate, t[i].chosen = kept, true
			return append([]int{i}, roots...)
		}
	}
	return roots
}

// check holds the content of an article against what the page says of it.
func (p *page) check(c *Choice, roots []int, claims Claims) {
	if claims.Front || claims.Genre != Article && (claims.Genre != Unknown || claims.Body == "") {
		return
	}
	text, body := p.given(roots), letters(nil).add(claims.Body)
	if len(body) > paragraph && !quotes(text, body) && !agrees(text, claims.Body) {
		c.Roots = []*html.Node{paragraphs(claims.Body)}
		return
	}
	c.Doubtful = !agrees(text, strings.Join(slices.Concat(claims.Descriptions, claims.Titles[:min(1, len(claims.Titles))]), " ")) ||
		len(body) > 3*len(text)+paragraph
}

// paragraphs returns an element with a paragraph for each line of text.
func paragraphs(text string) *html.Node {
	all := dom.Element(atom.Div)
	for _, line := range strings.SplitN(text, "\n", 5000) {
		if strings.TrimSpace(line) != "" {
			p := dom.Element(atom.P)
			p.AppendChild(dom.TextNode(line))
			all.AppendChild(p)
		}
	}
	return all
}
