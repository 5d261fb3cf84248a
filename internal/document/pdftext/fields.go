package pdftext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Flags of an annotation and of a field.
const (
	flagHidden     = 1 << 1
	flagPassword   = 1 << 13
	flagRadio      = 1 << 15
	flagPushButton = 1 << 16
)

// entry is something that was filled in: a field's value, or text typed onto the page.
type entry struct {
	label, value string
	box          [4]float64
}

// entriesOf returns what was filled in on a page.
func (r *reader) entriesOf(annotations types.Object) (entries []entry) {
	for _, o := range r.array(annotations) {
		if r.lacks(o, "Widget") && r.lacks(o, "FreeText") { // links can be many
			continue
		}
		annotation := r.dict(o)
		if r.integer(annotation["F"])&flagHidden != 0 {
			continue
		}
		var e entry
		switch r.name(annotation["Subtype"]) {
		case "Widget":
			e = r.fieldEntry(annotation)
		case "FreeText":
			e.value = cmp.Or(r.textOf(annotation["Contents"]), r.appearanceText(annotation))
		}
		if e.value != "" && r.write(len(e.label)+len(e.value)+3) && r.keep(128) {
			r.numbers(e.box[:], annotation["Rect"])
			entries = append(entries, e)
		}
	}
	return entries
}

// unplacedEntries returns the values of the fields that no page has shown.
func (r *reader) unplacedEntries(fields types.Object, depth int) (entries []entry) {
	for _, o := range r.array(fields) {
		field := r.dict(o)
		if depth > maxDepth || !r.spend(streamCost) {
			break
		}
		if field["V"] != nil && r.integer(field["F"])&flagHidden == 0 {
			if e := r.fieldEntry(field); e.value != "" && r.write(len(e.label)+len(e.value)+3) {
				entries = append(entries, e)
			}
		} else if r.firstVisit(field) {
			entries = append(entries, r.unplacedEntries(field["Kids"], depth+1)...)
		}
	}
	return entries
}

// inherited returns a key's value in a field or in the nearest of its parents, and the field that has it.
func (r *reader) inherited(field types.Dict, key string) (types.Object, types.Dict) {
	for depth := 0; field != nil && depth < maxDepth && r.spend(16); depth++ {
		if value := r.resolve(field[key]); value != nil {
			return value, field
		}
		field = r.dict(field["Parent"])
	}
	return nil, nil
}

// fieldEntry returns the value of the field that a widget shows. A field with several widgets is given once.
func (r *reader) fieldEntry(widget types.Dict) entry {
	get := func(key string) types.Object {
		value, _ := r.inherited(widget, key)
		return value
	}
	_, field := r.inherited(widget, "T")
	if field == nil {
		field = widget
	}
	flags := r.integer(get("Ff"))
	if flags&(flagPassword|flagPushButton) != 0 || !r.firstVisit(field) {
		return entry{}
	}
	e := entry{label: cmp.Or(r.textOf(field["TU"]), r.textOf(field["T"]))}
	switch value := get("V"); r.name(get("FT")) {
	case "Btn":
		e.value = r.buttonText(cmp.Or(r.textOf(value), r.name(widget["AS"])), flags&flagRadio != 0, r.array(get("Opt")))
	case "Sig":
		if signature := r.dict(value); signature != nil {
			e.value = strings.TrimSpace("signed " + r.textOf(signature["Name"]))
		}
	default:
		e.value = r.choiceText(value, get("Opt"))
		if value == nil {
			e.value = r.appearanceText(widget)
		}
	}
	return e
}

func (r *reader) buttonText(state string, radio bool, options types.Array) string {
	// With options, the states are their indexes.
	if index := int(parseNumber([]byte(state + " "))); strings.Trim(state, "0123456789") == "" && state != "" && index < len(options) {
		state = r.textOf(options[max(index, 0)])
	}
	switch {
	case state == "" || state == "Off":
		if radio {
			return ""
		}
		return "[ ]"
	case radio:
		return state
	case state == "Yes" || state == "On" || state == "1":
		return "[x]"
	}
	return "[x] " + state
}

// choiceText returns a text value, or what the chosen options show.
func (r *reader) choiceText(value, options types.Object) string {
	var texts []string
	for _, chosen := range r.list(value) {
		text := r.textOf(chosen)
		for _, option := range r.array(options) {
			if pair := r.array(option); len(pair) == 2 && r.textOf(pair[0]) == text {
				text = r.textOf(pair[1])
				break
			}
		}
		if text != "" && r.keep(16+len(text)) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

// appearanceText returns the text that an annotation draws.
func (r *reader) appearanceText(annotation types.Dict) string {
	r.startPage()
	r.drawForm(r.dict(annotation["AP"])["N"], r.dict(r.acroForm["DR"]), 0)
	return r.page.finish()
}

// withEntries puts each entry after the label that ends just left of it, or else on a line after the text, with its own label.
func (r *reader) withEntries(text string, labels []lineEnd, entries []entry) string {
	const maxDistance = 200 // points
	values := map[int]string{}
	var below strings.Builder
	for _, e := range entries {
		left, low, high := min(e.box[0], e.box[2]), min(e.box[1], e.box[3]), max(e.box[1], e.box[3])
		i := slices.IndexFunc(labels, func(l lineEnd) bool { return l.y >= low && l.y <= high && l.x <= left+2 && l.x > left-maxDistance })
		r.spend(len(labels))
		if i >= 0 && values[i] == "" && !strings.HasPrefix(e.value, "[") {
			values[i] = " " + e.value
			continue
		}
		below.WriteByte('\n')
		if label := strings.TrimRight(e.label, ": "); label != "" {
			below.WriteString(label + ": ")
		}
		below.WriteString(e.value)
	}
	var out strings.Builder
	done := 0
	for i, label := range labels {
		if values[i] != "" {
			out.WriteString(text[done:label.offset] + values[i])
			done = label.offset
		}
	}
	return strings.TrimSpace(out.String() + text[done:] + "\n" + below.String())
}
