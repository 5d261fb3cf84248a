package payload

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MarshalYAML writes a tree as plain YAML. A layer is a map of one key, such as
// $json or $form, and a key of the site's own that starts with "$" gets another.
func (n *Node) MarshalYAML() (any, error) { return n.yaml(), nil }

func scalar(s string) *yaml.Node {
	y := &yaml.Node{}
	y.SetString(s)
	if strings.ContainsAny(s, "\n\r\t") && y.Tag == "!!str" {
		y.Style = yaml.DoubleQuotedStyle // block styles do not keep all white space
	}
	return y
}

func mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: content}
}

func (n *Node) yaml() *yaml.Node {
	layer := func(inner *yaml.Node) *yaml.Node { return mapping(scalar("$"+string(n.Kind)), inner) }
	switch {
	case n.Kind == Text:
		return scalar(n.Text)
	case n.Kind == Literal, n.Kind == Number && IsNumber(n.Text):
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	case n.Kind.isLeaf():
		return layer(scalar(n.Text))
	case n.Kind.wraps():
		return layer(n.Kids[0].yaml())
	case n.Kind == Array:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, kid := range n.Kids {
			list.Content = append(list.Content, kid.yaml())
		}
		return list
	case n.Kind == Object:
		return n.fields()
	}
	return layer(n.fields())
}

// fields writes named nodes as a map, or as a list of maps if a name repeats.
func (n *Node) fields() *yaml.Node {
	all, list, seen := mapping(), &yaml.Node{Kind: yaml.SequenceNode}, map[string]bool{}
	for _, kid := range n.Kids {
		name := kid.Name
		if strings.HasPrefix(name, "$") {
			name = "$" + name
		}
		pair := []*yaml.Node{scalar(name), kid.yaml()}
		all.Content, list.Content = append(all.Content, pair...), append(list.Content, mapping(pair...))
		seen[name] = true
	}
	if len(seen) < len(n.Kids) && n.Kind != Object {
		return list
	}
	return all
}

// UnmarshalYAML reads what MarshalYAML writes.
func (n *Node) UnmarshalYAML(y *yaml.Node) error {
	switch y.Kind {
	case yaml.ScalarNode:
		return n.readScalar(y)
	case yaml.SequenceNode:
		n.Kind = Array
		for _, item := range y.Content {
			if err := n.add("", item); err != nil {
				return err
			}
		}
		return nil
	case yaml.MappingNode:
		if len(y.Content) == 2 {
			if kind, ok := strings.CutPrefix(y.Content[0].Value, "$"); ok && !strings.HasPrefix(kind, "$") {
				return n.readLayer(Kind(kind), y.Content[1])
			}
		}
		n.Kind = Object
		return n.readFields(y)
	}
	return fmt.Errorf("line %d: write the value out; aliases are not read here", y.Line)
}

func (n *Node) readScalar(y *yaml.Node) error {
	switch tag := y.ShortTag(); {
	case tag == "!!null":
		n.Kind, n.Text = Literal, "null"
	case tag == "!!bool":
		n.Kind, n.Text = Literal, strings.ToLower(y.Value)
	case tag != "!!str" && IsNumber(y.Value) && y.Style == 0:
		n.Kind, n.Text = Number, y.Value
	case tag == "!!binary":
		n.Kind = Text
		return y.Decode(&n.Text)
	default:
		n.Kind, n.Text = Text, y.Value
	}
	return nil
}

func (n *Node) readLayer(kind Kind, y *yaml.Node) error {
	n.Kind = kind
	switch {
	case kind.isLeaf() && kind != Text && kind != Literal:
		n.Text = y.Value
		return nil
	case kind.wraps():
		return n.add("", y)
	case !kind.IsForm() && kind != File && kind != If && kind != Edit:
		return fmt.Errorf("line %d: $%s is not an encoding; write $$%[2]s for a key of that name", y.Line, kind)
	case y.Kind != yaml.SequenceNode:
		return n.readFields(y)
	}
	for _, item := range y.Content {
		if err := n.readFields(item); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) readFields(y *yaml.Node) error {
	if y.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: want names with values", y.Line)
	}
	for i := 0; i < len(y.Content); i += 2 {
		name := y.Content[i].Value
		if strings.HasPrefix(name, "$$") {
			name = name[1:]
		}
		if err := n.add(name, y.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) add(name string, y *yaml.Node) error {
	kid := &Node{Name: name}
	n.Kids = append(n.Kids, kid)
	return kid.UnmarshalYAML(y)
}
