// Package paging reads what a page says of the rows beyond its own.
package paging

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/providers/kit"
)

const (
	number = `\d{1,3}(?:[.,]\d{3})+|\d+`
	// maxLine is the longest text that is taken for a count or a message, and not for prose.
	maxLine = 100
	// maxProse is the most that the long paragraphs of a page with an empty list hold.
	maxProse = 600
)

var (
	counted = regexp.MustCompile(`(?i)(?:^|\s|\()(` + number + `)\+? (?:results|items|products|matches|hits|jobs|listings|records|entries|` +
		`ergebnisse|treffer|produkte|résultats|produits|resultados|productos|risultati)\b`) //nolint:misspell // Spanish
	notTotal = regexp.MustCompile(`(?i)per page|pro seite|par page|cart|basket|\bbag\b|selected|compare|^(show|view|display) \d+ \pL+$`)
	pageOf   = regexp.MustCompile(`(?i)\b(?:page|seite|página|pagina) (\d+) ?(?:of|von|sur|de|di|van|/) ?(\d+)\b`)
	moreText = regexp.MustCompile(`(?i)^\W*((load|show|view|see) (\d+ )?more( (results|items|products|posts|jobs|rows|stories))?|` +
		`more results|next( page)?|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar) más)\W*$`)
)

// Signs are what one page says of its list.
type Signs struct {
	// Next is the link to the next page, or nil.
	Next *url.URL
	// Total counts the rows of the whole list, if its From is set.
	Total response.Total
	// More says how the page shows that it has more rows, which no link leads to. It is "" if it does not.
	More string
}

// Read returns the signs on a page whose list is in the elements. It takes those out of the page: a row's own links and numbers say
// nothing of the list.
func Read(a *response.Answer, elements []*html.Node, rows int) Signs {
	near := surroundings(elements)
	for _, n := range elements {
		dom.Detach(n)
	}
	more := a.More()
	s := Signs{Next: next(a, more.Next), Total: a.Total(&recipe.Result{Layout: records.Cards, CSS: "*"}, response.Mask{}, rows)}
	if s.Total.From == "" && more.Total > 0 {
		s.Total = response.Total{N: more.Total, From: "its range of rows"}
	}
	for _, l := range a.Lines() {
		if len(l.Text) > maxLine {
			continue
		}
		if m := counted.FindStringSubmatch(l.Text); m != nil && s.Total.From == "" && !l.Chrome && !notTotal.MatchString(l.Text) &&
			!isOption(l.Node) && kit.Value(kit.Count(m[1])) >= rows {
			s.Total = response.Total{N: kit.Value(kit.Count(m[1])), From: strconv.Quote(l.Text)}
		}
		if m := pageOf.FindStringSubmatch(l.Text); m != nil && kit.Value(kit.Count(m[1])) < kit.Value(kit.Count(m[2])) {
			s.More = fmt.Sprintf("the page says %q", m[0])
		}
	}
	s.More = cmp.Or(moreControl(near), s.More)
	return s
}

// isOption reports whether n is in a choice, such as a filter, whose count is that of another list.
func isOption(n *html.Node) bool {
	return goquery.NewDocumentFromNode(n).Closest("a, li, label, button").Length() > 0
}

func label(control *goquery.Selection) string {
	return cmp.Or(control.AttrOr("aria-label", ""), kit.Text(control), control.AttrOr("value", ""), control.AttrOr("title", ""))
}

func isEnabled(control *goquery.Selection) bool {
	return control.Closest("[disabled], [aria-disabled=true], .disabled, .is-disabled").Length() == 0 &&
		!slices.ContainsFunc(control.AddSelection(control.Parents()).Nodes, records.IsHidden)
}

// surroundings returns what follows the last of the elements closely, which is where a list has its controls.
func surroundings(elements []*html.Node) (near []*html.Node) {
	const levels = 6
	if len(elements) == 0 {
		return nil
	}
	for n, level := elements[len(elements)-1], 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		for next := n.NextSibling; next != nil; next = next.NextSibling {
			if next.Type == html.ElementNode && next.Data != "footer" && next.Data != "aside" {
				near = append(near, next)
			}
		}
	}
	return near
}

// moreControl describes a control among the nodes that would show more rows, or returns "".
func moreControl(nodes []*html.Node) string {
	const controls = "a, button, [role=button], input[type=submit], input[type=button]"
	for _, n := range nodes {
		own := goquery.NewDocumentFromNode(n)
		for _, control := range own.Filter(controls).AddSelection(own.Find(controls)).EachIter() {
			if text := label(control); moreText.MatchString(text) && isEnabled(control) {
				return fmt.Sprintf("the page has a %q control", text)
			}
		}
	}
	return ""
}

var countOfOne = regexp.MustCompile(`(?i)(^|\s)1 (result|match|hit|product|job|listing|record|entry|` +
	`ergebnis|treffer|résultat|resultado)\b`)

// CountsOne reports whether a page says that its list has one row.
func CountsOne(a *response.Answer) bool {
	return slices.ContainsFunc(a.Lines(), func(l response.Line) bool {
		return len(l.Text) <= maxLine && countOfOne.MatchString(l.Text) && !notTotal.MatchString(l.Text) && records.IsContent(l.Node)
	})
}

// aboutOthers matches what pages about one thing have none of.
var aboutOthers = regexp.MustCompile(`(?i)review|comment|rating|question|repl[yi]|notification|wish ?list`)

// Nothing returns the message in which a page says that its list is empty, or "". A page with a text of its own says no such thing,
// whatever its search box holds ready.
func Nothing(a *response.Answer) (message string) {
	prose := 0
	for _, l := range a.Lines() {
		switch {
		case l.Chrome || l.Control:
		case len(l.Text) > 2*maxLine:
			prose += len(l.Text)
		case message == "" && response.MeansNothing(l.Text) && !notTotal.MatchString(l.Text) && !aboutOthers.MatchString(l.Text) &&
			!isOption(l.Node) && records.IsContent(l.Node):
			message = l.Text
		}
	}
	if prose > maxProse {
		return ""
	}
	return message
}
