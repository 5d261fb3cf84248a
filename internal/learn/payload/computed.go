package payload

import (
	"errors"
	"slices"
)

// The kinds that only a recipe holds. [Node.Resolve] replaces them by plain ones.
const (
	// Boolean is a leaf that is sent as true or false of JSON.
	Boolean Kind = "boolean"
	// List is a leaf whose text is a JSON array of strings. It is sent as a field
	// for each item in a form, and elsewhere as an array.
	List Kind = "list"
	// Numbers is a List whose items are numbers of JSON.
	Numbers Kind = "numbers"
	// If has the kids "when" and "then". The second is sent if the first is "true", as a checkbox is.
	If Kind = "if"
	// Edit is a document that was read in this run, with changes: see [Node.Resolve].
	Edit Kind = "edit"
)

func (k Kind) isLeaf() bool {
	return k == Text || k == Number || k == Literal || k == Boolean || k == List || k == Numbers
}

func (k Kind) isComputed() bool { return k == List || k == Numbers || k == If || k == Edit }

// IsForm reports whether a node of this kind holds fields whose names may repeat.
func (k Kind) IsForm() bool { return k == Form || k == Semicolons || k == Multipart }

// ListText returns items as the text of a [List].
func ListText(items []string) string {
	list := &Node{Kind: Array}
	for _, item := range items {
		list.Kids = append(list.Kids, &Node{Kind: Text, Text: item})
	}
	return list.String()
}

// ListItems reads a JSON array of strings and numbers.
func ListItems(text string) (items []string, ok bool) {
	list, ok := ParseJSON(text)
	if !ok || list.Kind != Array {
		return nil, false
	}
	for _, item := range list.Kids {
		if item.Kind != Text && item.Kind != Number {
			return nil, false
		}
		items = append(items, item.Text)
	}
	return items, true
}

// Resolve replaces the computed nodes under n, whose texts must have been filled in.
//
// An Edit has "from", a JSON document; "at", the path in it of what is sent; and "changes", a list.
// A path is a list of keys, of indexes, and of {key: value} for the one item of a list that has
// that value, or {} for each item. A change has its own "at", and any of "only", "drop" and
// "dropEmpty", lists of keys; "default" and "set", objects; "add", an item; and "remove".
func (n *Node) Resolve() error {
	if n == nil {
		return nil
	}
	var kids []*Node
	for _, kid := range n.Kids {
		if err := kid.Resolve(); err != nil {
			return err
		}
		plain, err := kid.plain(n.Kind.IsForm())
		if err != nil {
			return err
		}
		for _, p := range plain {
			p.Name = kid.Name
		}
		kids = append(kids, plain...)
	}
	if n.Kind.wraps() && len(kids) != 1 {
		return errors.New("an encoding is left with nothing in it")
	}
	n.Kids = kids
	return nil
}

// plain returns what is sent in the place of n.
func (n *Node) plain(inForm bool) ([]*Node, error) {
	switch n.Kind {
	case Boolean:
		if n.Text != "true" && n.Text != "false" {
			return nil, errors.New("want true or false")
		}
		return []*Node{{Kind: Literal, Text: n.Text}}, nil
	case List, Numbers:
		return n.items(inForm)
	case If:
		if then := n.Get("then"); then != nil && n.Get("when").String() == "true" {
			return []*Node{then}, nil
		}
		return nil, nil
	case Edit:
		doc, err := n.edited()
		return []*Node{doc}, err
	}
	return []*Node{n}, nil
}

func (n *Node) items(inForm bool) ([]*Node, error) {
	items, ok := ListItems(n.Text)
	kind := Text
	if n.Kind == Numbers {
		kind = Number
		ok = ok && !slices.ContainsFunc(items, func(item string) bool { return !IsNumber(item) })
	}
	if !ok {
		return nil, errors.New("want a list of " + string(kind) + " items")
	}
	var nodes []*Node
	for _, item := range items {
		nodes = append(nodes, &Node{Kind: kind, Text: item})
	}
	if inForm {
		return nodes, nil
	}
	return []*Node{{Kind: Array, Kids: nodes}}, nil
}
