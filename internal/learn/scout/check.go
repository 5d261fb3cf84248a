package scout

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// probe is one search, as a person would have seen it.
type probe struct {
	word string
	log  *har.Log
	// page is the answer or, in a browser, the page as its scripts left it.
	page *response.Answer
	// lines is the text that was shown, and path where.
	lines []string
	path  string
	// redirected reports that a redirect led there, and posted that it was the answer to a POST.
	redirected, posted bool
	// withheld names a request that the page was not let send, if there was one.
	withheld string
	// novel holds the lines that nonsense did not give.
	novel []string
}

// compare sets p.novel.
func (p *probe) compare(blank *probe) {
	p.novel = nil
	// A search that leads on, where nonsense did not, or to a page that is named after the word, has gone to its one result.
	named := holds(p.path, p.word) && !holds(blank.path, blank.word) && p.path != blank.path
	if named || p.redirected && !blank.redirected && !p.posted {
		return
	}
	usual, mask := map[string]int{}, response.NewMask(p.word, blank.word)
	// A sentence that repeats the word may go on by how much was found.
	var echoes []string
	for _, line := range blank.lines {
		usual[mask.Shape(line)]++
		if strings.Contains(strings.ToLower(line), blank.word) && strings.Count(line, " ") >= 3 {
			echoes = append(echoes, mask.Shape(line))
		}
	}
	for _, line := range p.lines {
		shape := mask.Shape(line)
		if usual[shape]--; usual[shape] < 0 && !slices.ContainsFunc(echoes, func(e string) bool { return strings.HasPrefix(shape, e) }) {
			p.novel = append(p.novel, line)
		}
	}
}

// holding returns the novel lines that hold the word.
func (p *probe) holding() []string {
	return slices.DeleteFunc(slices.Clone(p.novel), func(line string) bool { return !holds(line, p.word) })
}

// repeats reports whether two words found the same. A line that is only the word is a result of its own.
func (p *probe) repeats(o *probe) bool {
	mask := response.NewMask(p.word, o.word)
	same := func(a, b string) bool { return a == b || mask.Echoes(a) == mask.Echoes(b) && mask.Echoes(a) != "*" }
	return slices.Equal(p.holding(), o.holding()) || slices.EqualFunc(p.novel, o.novel, same)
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

// covers returns a test of whether v has half of the words of a text, which leaves room for labels and for other ways
// to write a date. The word that was sought tells nothing, and does not count.
func (v vocabulary) covers(sought string) func(text string) bool {
	return func(text string) bool {
		words := strings.Fields(recipe.Slug(text, " "))
		others := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == recipe.Slug(sought, " ") })
		if len(others) > 0 {
			words = others
		}
		return 2*count(words, func(word string) bool { return v[word] }) >= len(words)
	}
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

var errOtherList = errors.New("the page may have a second list, which is not read")

// checkAll checks a recipe against the probes that it was not made from. Some may have more than the recipe reads if most
// have not, since some sites put a second list, such as of matching names, beside their results.
func (s *scout) checkAll(ctx context.Context, r *recipe.Recipe, others, recorded []*probe) (evidence string, _ *failure) {
	var partial []*failure
	var passed []string
	for _, p := range others {
		switch rows, f := s.check(ctx, r, p, recorded); {
		case f == nil:
			passed = append(passed, fmt.Sprintf("%d for %q", rows, p.word))
		case !errors.Is(f.err, errOtherList):
			return "", f
		default:
			partial = append(partial, f)
		}
	}
	if len(passed) <= len(partial) {
		return "", partial[0]
	}
	s.doubts = nil
	if partial != nil {
		s.doubts = []string{fault.From(partial[0].err).Message}
	}
	return "the rows were " + strings.Join(passed, ", ") + ", and none for nonsense", nil
}

// check calls the recipe with the word of p, and compares its rows with what the site showed. It returns how many they are.
func (s *scout) check(ctx context.Context, r *recipe.Recipe, p *probe, recorded []*probe) (int, *failure) {
	out, err := s.learner.Call(ctx, r, p.word)
	if fault.CodeOf(err) == fault.SiteChanged {
		return 0, stepCheck.fails("a call for %q fails, since the answer is unlike the recorded ones; %w", p.word, errOtherList)
	} else if err != nil {
		return 0, &failure{step: stepCheck, err: err}
	}
	if len(out.Rows) == 0 && slices.ContainsFunc(p.lines, response.MeansNothing) {
		return 0, stepCheck.fails("the site says that it has nothing for %q, and yet shows it; %w", p.word, errOtherList)
	} else if len(out.Rows) == 0 {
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
		} else if len(r.Result.Filters) > 0 && i < firstScreen && !slices.ContainsFunc(texts, shown.covers(p.word)) {
			return 0, stepCheck.fails("the page filters its rows by itself, and for %q does not show %.80q", p.word, texts[0])
		}
	}
	if 2*len(silent) > len(out.Rows) && !s.leadTo(ctx, silent, p.word) {
		return 0, stepCheck.fails("%d of the %d rows for %q do not bear on it", len(silent), len(out.Rows), p.word)
	}
	if n := p.repeatsOfLabel(recorded); len(out.Rows) == 1 && n > 1 && !rowsAreEvident(r) {
		return 0, stepCheck.fails("the recipe gives one row for %q, where the site seems to show %d; name the rows", p.word, n)
	}
	found := p.results(recorded)
	if read := count(found, vocabularyOf(all).covers(p.word)); 3*read < 2*len(found) {
		return 0, stepCheck.fails("the rows for %q have only %d of the %d lines in which the site shows it; %w",
			p.word, read, len(found), errOtherList)
	}
	return len(out.Rows), nil
}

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

// repeatsOfLabel returns the most times that p has a line which another word's results have too, such as "Posted on 3 May".
func (p *probe) repeatsOfLabel(others []*probe) (most int) {
	shapes := func(p *probe) map[string]int {
		times, mask := map[string]int{}, response.NewMask(p.word)
		for _, line := range p.novel {
			times[mask.Shape(line)]++
		}
		return times
	}
	own := shapes(p)
	for _, o := range others {
		for shape := range shapes(o) {
			if o != p && strings.ContainsFunc(shape, unicode.IsLetter) {
				most = max(most, own[shape])
			}
		}
	}
	return most
}

// rowsAreEvident reports whether an answer marks its rows, so that one of them shows what a row is. In cards, it could be the whole list.
func rowsAreEvident(r *recipe.Recipe) bool {
	return r.Result.JSON != "" || r.Result.Layout == records.Table
}

// leadTo reports whether the first and the last of some rows link to pages that hold a word, as they do where a
// search reads whole texts and shows only titles.
func (s *scout) leadTo(ctx context.Context, rows []response.Row, word string) bool {
	for _, row := range []response.Row{rows[0], rows[len(rows)-1]} {
		_, links := valuesOf(row)
		if own, ok := row["url"].(string); ok {
			links = []string{own}
		}
		if len(links) == 0 || !s.pageHolds(ctx, links[0], word) {
			return false
		}
	}
	return true
}

func (s *scout) pageHolds(ctx context.Context, address, word string) bool {
	u, err := url.Parse(address)
	if err != nil || !s.mayFollow(u) {
		return false
	}
	page := s.fetch(ctx, u)
	return page != nil && slices.ContainsFunc(page.Lines(), func(l response.Line) bool { return !l.Chrome && holds(l.Text, word) })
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
