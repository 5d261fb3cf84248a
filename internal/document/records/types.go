package records

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"
)

// DecimalComma is the Format of numbers written as 1.234,5.
const DecimalComma = "1.234,5"

// ISOSuffix ends the name of the field that holds, in ISO 8601, a date that the page prints in another way.
const ISOSuffix = "_iso"

var (
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	pointNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?$`)
	commaNumber = regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?$`)
	// notCounted matches the names of things that are written in digits and are no quantity.
	notCounted = regexp.MustCompile(`(^|_)(zip|postcode|phone|tel|code|sku|isbn|version|title|name|subject|description)($|_)`)
	ungroup    = strings.NewReplacer(",", "", " ", "", "'", "")
	fromComma  = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")
)

func parseNumber(text, format string) (json.Number, bool) {
	switch {
	case format == DecimalComma:
		return json.Number(fromComma.Replace(text)), commaNumber.MatchString(text)
	case plainNumber.MatchString(text):
		return json.Number(text), true
	}
	return json.Number(ungroup.Replace(text)), pointNumber.MatchString(text)
}

var (
	dayLayouts = []string{
		"2006-01-02", "2006/01/02", "2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006",
		"Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
	}
	clockLayouts = []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04 pm", ", 15:04", ", 3:04 PM"}
	hasYear      = regexp.MustCompile(`\b\d{4}\b`)
)

// dateLayout returns the one layout that reads all the values, or "". Day and month in an order that the values leave open give none.
func dateLayout(values []string) string {
	if !every(values, func(v string) bool { return len(v) <= 32 && hasYear.MatchString(v) }) {
		return ""
	}
	var fitting []string
	for _, day := range dayLayouts {
		for _, clock := range clockLayouts {
			if every(values, func(v string) bool { return isoDate(v, day+clock) != "" }) {
				fitting = append(fitting, day+clock)
			}
		}
	}
	if len(fitting) == 0 || len(fitting) > 1 && !hasLetters(fitting[0][:5]) {
		return ""
	}
	return fitting[0]
}

// ParseDate reads a date, perhaps with a time of day, in UTC. It reports false if text leaves the order of day and month open.
func ParseDate(text string) (time.Time, bool) {
	var found []time.Time
	for _, day := range dayLayouts {
		for _, clock := range clockLayouts {
			if t, err := time.Parse(day+clock, text); err == nil {
				found = append(found, t)
			}
		}
	}
	if len(found) == 0 || !allSame(found) {
		return time.Time{}, false
	}
	return found[0], true
}

func isoDate(text, layout string) string {
	t, err := time.Parse(layout, text)
	switch {
	case err != nil:
		return ""
	case strings.Contains(layout, ":"):
		return t.Format("2006-01-02T15:04:05")
	}
	return t.Format(time.DateOnly)
}

// blanks are what tables print for no value.
var blanks = setOf("- – — NULL n/a N/A")

// infer sets the type and the format of f from the texts that it has.
func (f *Field) infer(values []string) {
	values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" || blanks[v] })
	f.Type = String
	if len(values) == 0 || f.Attr == "href" || f.Attr == "src" {
		return
	}
	for _, format := range []string{"", DecimalComma} {
		isNumber := func(v string) bool {
			_, ok := parseNumber(v, format)
			return ok
		}
		if !notCounted.MatchString(f.Name) && every(values, isNumber) {
			f.Type, f.Format = Number, format
			return
		}
	}
	f.Format = dateLayout(values)
}

// set puts a text in a row as the field's type. A text that is not of that type stays as it is.
func (f *Field) set(row Row, text string) {
	if f.Type == Number {
		if n, ok := parseNumber(text, f.Format); ok {
			row[f.Name] = n
		} else if text != "" && !blanks[text] {
			row[f.Name] = text
		}
		return
	}
	row[f.Name] = text
	if f.HasISO() {
		if iso := isoDate(text, f.Format); iso != "" {
			row[f.Name+ISOSuffix] = iso
		}
	}
}

// HasISO reports whether rows have the field's value a second time, as a date in ISO 8601.
func (f *Field) HasISO() bool {
	return f.Type == String && f.Format != "" && !strings.HasPrefix(f.Format, time.DateOnly)
}

// TypeOf returns the type of a decoded JSON value, or "" for null.
func TypeOf(v any) string {
	switch v.(type) {
	case string:
		return String
	case json.Number:
		return Number
	case bool:
		return Boolean
	case map[string]any:
		return Object
	case []any:
		return Array
	}
	return ""
}
