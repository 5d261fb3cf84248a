package response

import (
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Form returns what a browser would send for the form at selector, left
// untouched, but for its buttons and files.
func (a *Answer) Form(selector string) (fields url.Values, found bool) {
	form := a.Doc().Find(selector).First()
	return a.FieldsOf(form), form.Length() > 0
}

// FieldsOf is [Answer.Form] for a form that has been found.
func (a *Answer) FieldsOf(form *goquery.Selection) url.Values {
	fields := url.Values{}
	for _, control := range a.Doc().Find("input[name], textarea[name], select[name]").EachIter() {
		if owner, named := control.Attr("form"); named && owner != form.AttrOr("id", "") || !named && !form.Contains(control.Nodes[0]) {
			continue
		}
		name := control.AttrOr("name", "")
		if name == "" || control.Is("[disabled], fieldset[disabled] *") {
			continue
		}
		for _, value := range valuesOf(control) {
			fields.Add(name, value)
		}
	}
	return fields
}

// field returns the value of the first of a form's controls that has a name and would be sent.
func (a *Answer) field(s recipe.Source) (string, bool) {
	scope := a.Doc().Selection
	if s.CSS != "" {
		scope = scope.Find(s.CSS).First()
	}
	for _, control := range scope.Find("input, textarea, select").EachIter() {
		if control.AttrOr("name", "") != s.Field {
			continue
		}
		if values := valuesOf(control); len(values) > 0 {
			return values[0], true
		}
	}
	return "", false
}

func valuesOf(control *goquery.Selection) []string {
	switch goquery.NodeName(control) {
	case "textarea":
		value, _ := recipe.Apply(control.Text(), "crlf")
		return []string{value}
	case "select":
		chosen := control.Find("option[selected]")
		if chosen.Length() == 0 && !control.Is("[multiple]") {
			chosen = control.Find("option").First()
		}
		return chosen.Map(func(_ int, option *goquery.Selection) string { return option.AttrOr("value", TextOf(option)) })
	}
	switch strings.ToLower(control.AttrOr("type", "")) {
	case "submit", "image", "button", "reset", "file":
		return nil
	case "checkbox", "radio":
		if !control.Is("[checked]") {
			return nil
		}
		return []string{control.AttrOr("value", "on")}
	}
	return []string{control.AttrOr("value", "")}
}
