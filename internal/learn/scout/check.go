package scout

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// probe is one search, as a person would have seen it.
type probe struct {
	word string
	log  *har.Log
	// lines is the text that was shown, and path where.
	lines []string
	path  string
	// withheld names a request that the page was not let send, if there was one.
	withheld string
	// novel holds the lines that nonsense did not give.
	novel []string
}

// compare sets p.novel.
func (p *probe) compare(blank *probe) {
	own, other := response.NewMask(p.word), response.NewMask(blank.word)
	// A page that is named after the word, where nonsense got none, is the one result and no list.
	if holds(p.path, p.word) && !holds(blank.path, blank.word) && p.path != blank.path {
		return
	}
	usual := map[string]int{}
	for _, line := range blank.lines {
		usual[other.Shape(line)]++
	}
	for _, line := range p.lines {
		shapes := []string{own.Shape(line), other.Shape(line)}
		if at := slices.IndexFunc(shapes, func(shape string) bool { return usual[shape] > 0 }); at >= 0 {
			usual[shapes[at]]--
		} else {
			p.novel = append(p.novel, line)
		}
	}
}

// holding returns the novel lines that hold the word.
func (p *probe) holding() []string {
	return slices.DeleteFunc(slices.Clone(p.novel), func(line string) bool { return !holds(line, p.word) })
}

// repeats reports whether two words found the same.
func (p *probe) repeats(o *probe) bool {
	mask := response.NewMask(p.word, o.word)
	return slices.EqualFunc(p.novel, o.novel, func(a, b string) bool { return mask.Echoes(a) == mask.Echoes(b) })
}

// holds reports whether text has a word, whatever its case, accents and ending.
func holds(text, word string) bool {
	stem := []rune(recipe.Slug(word, " "))
	return strings.Contains(recipe.Slug(text, " "), string(stem[:max(min(len(stem), 5), len(stem)-3)]))
}

// vocabulary is a set of words.
type vocabulary map[string]bool

func vocabularyOf(texts []string) vocabulary {
	v := vocabulary{}
	for _, text := range texts {
		for word := range strings.FieldsSeq(recipe.Slug(text, " ")) {
			v[word] = true
		}
	}
	return v
}

// covers reports whether v has half of the words of text, which leaves room for labels and for other ways to write a date.
func (v vocabulary) covers(text string) bool {
	words := strings.Fields(recipe.Slug(text, " "))
	return 2*count(words, func(word string) bool { return v[word] }) >= len(words)
}

func count[T any](items []T, f func(T) bool) (n int) {
	for _, item := range items {
		if f(item) {
			n++
		}
	}
	return n
}

// valuesOf returns the texts of a row apart from its links, which may repeat the word whatever they lead to.
func valuesOf(row response.Row) (texts, links []string) {
	response.Walk(row, func(_ response.Place, v any) {
		if text, ok := response.Scalar(v); ok && dom.IsWeb(text) {
			links = append(links, text)
		} else if ok {
			texts = append(texts, text)
		}
	})
	return texts, links
}

// check calls the recipe with the word of p, and compares its rows with what the site showed. It returns how many they are.
func (s *scout) check(ctx context.Context, r *recipe.Recipe, p *probe, recorded []*probe) (int, *failure) {
	out, err := s.learner.Call(ctx, r, p.word)
	if err != nil {
		return 0, &failure{step: stepCheck, err: err}
	}
	if len(out.Rows) == 0 {
		return 0, stepCheck.fails("the recipe gives no rows for %q, for which the site shows some", p.word)
	}
	var all []string
	var silent []response.Row
	shown := vocabularyOf(p.lines)
	for i, row := range out.Rows {
		texts, links := valuesOf(row)
		all = append(append(all, texts...), links...)
		texts = slices.DeleteFunc(texts, func(text string) bool { return !holds(text, p.word) })
		if len(texts) == 0 {
			silent = append(silent, row)
		} else if len(r.Result.Filters) > 0 && i < firstScreen && !slices.ContainsFunc(texts, shown.covers) {
			return 0, stepCheck.fails("the page filters its rows by itself, and for %q does not show %.80q", p.word, texts[0])
		}
	}
	if 2*len(silent) > len(out.Rows) && !s.leadTo(ctx, silent, p.word) {
		return 0, stepCheck.fails("%d of the %d rows for %q do not bear on it", len(silent), len(out.Rows), p.word)
	}
	found := p.results(recorded)
	if read := count(found, vocabularyOf(all).covers); 3*read < 2*len(found) {
		return 0, stepCheck.fails("the rows for %q have only %d of the %d lines in which the site shows it; name the rows",
			p.word, read, len(found))
	}
	return len(out.Rows), nil
}

var linkTarget = regexp.MustCompile(`\]\([^)]*\)`)

// firstScreen is how many rows a page that has more of them shows at least.
const firstScreen = 10

// results returns the lines that hold the word, but for those that frame any word's results, such as a heading.
func (p *probe) results(others []*probe) []string {
	mask := response.NewMask(p.word)
	return slices.DeleteFunc(p.holding(), func(line string) bool {
		return slices.ContainsFunc(others, func(o *probe) bool {
			theirs := response.NewMask(o.word)
			return slices.ContainsFunc(o.holding(), func(other string) bool { return theirs.Shape(other) == mask.Shape(line) })
		})
	})
}

// leadTo reports whether the first and the last of some rows link to pages that hold a word, as they do where a
// search reads whole texts and shows only titles.
func (s *scout) leadTo(ctx context.Context, rows []response.Row, word string) bool {
	for _, row := range []response.Row{rows[0], rows[len(rows)-1]} {
		_, links := valuesOf(row)
		if own, ok := row["url"].(string); ok {
			links = []string{own}
		}
		var text string
		if len(links) > 0 {
			if u, err := url.Parse(links[0]); err == nil && s.mayFollow(u) {
				_ = s.learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) error { // a page that fails holds nothing
					page, err := (&tape{call: call}).get(ctx, u)
					if err == nil {
						text, err = page.Markdown()
					}
					return err
				})
			}
		}
		if !holds(linkTarget.ReplaceAllString(text, ""), word) {
			return false
		}
	}
	return true
}

func (s *scout) checkNonsense(ctx context.Context, r *recipe.Recipe) *failure {
	switch out, err := s.learner.Call(ctx, r, checkWord); {
	case err != nil:
		return &failure{step: stepNonsense, err: err}
	case len(out.Rows) > 0:
		return stepNonsense.fails("the site gives %d rows for %q and does not say that it found nothing, so its results cannot be "+
			"told from suggestions", len(out.Rows), checkWord)
	case !out.Verified:
		return stepNonsense.fails("the empty answer for %q is in doubt: %s", checkWord, strings.Join(out.Doubts, "; "))
	}
	return nil
}
