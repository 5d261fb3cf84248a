package response

import (
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

func holdsWords(text, value string) bool {
	words := recipe.Slug(value, " ")
	return words != "" && strings.Contains(" "+recipe.Slug(text, " ")+" ", " "+words+" ")
}

// Announces reports whether a notice of the page, and no alarm, names value.
func (a *Answer) Announces(value string) bool {
	return slices.ContainsFunc(a.Lines(), func(l Line) bool { return l.Notice && !l.Alarm && holdsWords(l.Text, value) })
}

// FormShows reports whether a field of the page is filled with value.
func (a *Answer) FormShows(value string) bool {
	return a.Doc().Find("input, textarea").FilterFunction(func(_ int, field *goquery.Selection) bool {
		return holdsWords(FieldValue(field.Nodes[0])+field.Text(), value)
	}).Length() > 0
}
