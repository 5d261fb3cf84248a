package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Why an [Edit] cannot be made.
var (
	ErrNoItem       = errors.New("no item")
	ErrSeveralItems = errors.New("several items")
	ErrOtherShape   = errors.New("the document has another shape")
)

// ParseJSON reads a document with its keys in order, and leaves its strings as they are.
func ParseJSON(text string) (*Node, bool) { return Parser{}.document(text, 0) }

// Document reads JSON as it would be read in a request, with the layers in its strings opened.
func (p Parser) Document(text string) (*Node, bool) { return p.document(text, maxDepth-1) }

func (p Parser) document(text string, depth int) (*Node, bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	return p.json(dec, depth), true
}

// Unwrapped returns what is inside the encodings of n.
func (n *Node) Unwrapped() *Node {
	for n != nil && n.Kind.wraps() {
		n = n.Kids[0]
	}
	return n
}

func (n *Node) kids() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

func (n *Node) edited() (*Node, error) {
	part, err := n.original()
	if err != nil {
		return nil, err
	}
	// Every place is found first, since a change may alter the value by which its item is known.
	changes := n.Get("changes").kids()
	targets := make([][]*Node, len(changes))
	for i, c := range changes {
		targets[i], err = part.follow(c.Get("at").kids())
		if err != nil {
			return nil, err
		}
	}
	for i, c := range changes {
		if c.Get("remove") != nil {
			part.remove(targets[i])
			continue
		}
		for _, target := range targets[i] {
			if err := target.opened().apply(c); err != nil {
				return nil, err
			}
		}
	}
	return part, nil
}

// original returns the part of its document that an edit sends.
func (n *Node) original() (*Node, error) {
	doc, ok := ParseJSON(n.Get("from").String())
	if !ok {
		return nil, fmt.Errorf("%w: it is not JSON", ErrOtherShape)
	}
	found, err := doc.follow(n.Get("at").kids())
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, ErrOtherShape
	}
	return found[0], nil
}

// AlreadySet reports whether the edits under n set something, and their documents have all that already.
func (n *Node) AlreadySet() bool {
	set, differing := n.countSet()
	return set > 0 && differing == 0
}

func (n *Node) countSet() (set, differing int) {
	if n.Kind != Edit {
		for _, kid := range n.Kids {
			s, d := kid.countSet()
			set, differing = set+s, differing+d
		}
		return set, differing
	}
	part, err := n.original()
	if err != nil || n.Resolve() != nil {
		return 0, 1
	}
	for _, c := range n.Get("changes").kids() {
		targets, _ := part.follow(c.Get("at").kids()) // with none, what it sets differs
		for _, member := range c.Get("set").kids() {
			set++
			if len(targets) != 1 || targets[0].opened().Get(member.Name).String() != member.String() {
				differing++
			}
		}
	}
	return set, differing
}

// IsEmpty reports whether n is nil, null, false, zero, or a text, list or object with nothing in it.
func (n *Node) IsEmpty() bool {
	return n == nil || len(n.Kids) == 0 && slices.Contains([]string{"", "0", "false", "null"}, n.Text)
}

// follow returns the nodes at a path.
func (n *Node) follow(path []*Node) ([]*Node, error) {
	if len(path) == 0 {
		return []*Node{n}, nil
	}
	next, err := n.opened().step(path[0])
	var found []*Node
	for _, kid := range next {
		more, err := kid.follow(path[1:])
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, err
}

// opened returns n or, for a string that holds JSON, that JSON, whose changes are then the string's.
func (n *Node) opened() *Node {
	if n.Kind == Text {
		if inner, ok := ParseJSON(n.Text); ok {
			n.Kind, n.Kids = JSON, []*Node{inner}
		}
	}
	return n.Unwrapped()
}

func (n *Node) step(s *Node) ([]*Node, error) {
	switch index, _ := strconv.Atoi(s.Text); {
	case s.Kind == Text && n.Get(s.Text) != nil:
		return []*Node{n.Get(s.Text)}, nil
	case s.Kind == Number && n.Kind == Array && index >= 0 && index < len(n.Kids):
		return n.Kids[index : index+1], nil
	case s.Kind != Object || n.Kind != Array:
		return nil, fmt.Errorf("%w: it has nothing at %s", ErrOtherShape, s)
	case len(s.Kids) == 0:
		return n.Kids, nil
	}
	key, want := s.Kids[0].Name, s.Kids[0].Text
	items := slices.DeleteFunc(slices.Clone(n.Kids), func(item *Node) bool {
		if item.Kind == Object {
			item = item.Get(key)
		}
		return item == nil || !item.Kind.isLeaf() || item.Text != want
	})
	switch len(items) {
	case 0:
		return nil, fmt.Errorf("%w whose %s is %q", ErrNoItem, key, want)
	case 1:
		return items, nil
	}
	return nil, fmt.Errorf("%w whose %s is %q", ErrSeveralItems, key, want)
}

func (n *Node) remove(items []*Node) {
	n.Kids = slices.DeleteFunc(slices.Clone(n.Kids), func(kid *Node) bool { return slices.Contains(items, kid) })
	for _, kid := range n.Kids {
		kid.remove(items)
	}
}

func (n *Node) apply(c *Node) error {
	if item := c.Get("add"); item != nil {
		if n.Kind != Array {
			return fmt.Errorf("%w: %s is not a list", ErrOtherShape, c.Get("at"))
		}
		item = item.Clone()
		item.Name = ""
		n.Kids = append(n.Kids, item)
		return nil
	}
	if n.Kind != Object {
		return fmt.Errorf("%w: %s is not an object", ErrOtherShape, c.Get("at"))
	}
	listed := func(list string, kid *Node) bool {
		return slices.ContainsFunc(c.Get(list).kids(), func(key *Node) bool { return key.Text == kid.Name })
	}
	n.Kids = slices.DeleteFunc(n.Kids, func(kid *Node) bool {
		return listed("drop", kid) || listed("dropEmpty", kid) && kid.IsEmpty() || c.Get("only") != nil && !listed("only", kid)
	})
	for _, member := range c.Get("default").kids() {
		if n.Get(member.Name) == nil {
			n.Kids = append(n.Kids, member.Clone())
		}
	}
	for _, member := range c.Get("set").kids() {
		if old := n.Get(member.Name); old != nil {
			*old = *member.Clone()
		} else {
			n.Kids = append(n.Kids, member.Clone())
		}
	}
	return nil
}
