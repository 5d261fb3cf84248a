package compile

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// input is something that the user typed, with its value in each recording.
type input struct {
	recipe.Input
	values []string
	// items holds the values as lists, if they are that.
	items [][]string
	// variants are the forms in which a page may send it.
	variants []*binding
	// named is false for an input that was inferred.
	named, used bool
}

// changes lists what pages do to a value before they send it, the least first.
var changes = [][]string{
	nil, {"trim"}, {"crlf"}, {"lower"}, {"upper"}, {"trim", "lower"}, {"trim", "upper"}, {"escape"}, {"xml"},
	{"spaces:+"}, {"spaces:_"}, {"slug:-"}, {"slug:_"}, {"spaces:-"}, {"lower", "spaces:+"}, {"base64"}, {"base64url"},
	{"date:01/02/2006"}, {"date:02/01/2006"}, {"date:02.01.2006"}, {"date:2006/01/02"}, {"date:20060102"}, {"date:02-01-2006"},
	{"date:01-02-2006"}, {"date:1/2/2006"}, {"date:2/1/2006"}, {"date:060102"}, {"date:Jan 2, 2006"}, {"date:2 Jan 2006"}, {"date:s"},
	{"date:ms"},
}

// The ways in which pages send lists and checkboxes.
var (
	listChanges    = [][]string{{"list"}, {"join:,"}, {"join:, "}, {"join:;"}, {"join: "}}
	booleanChanges = [][]string{nil, {"bool:1/0"}, {"bool:on/off"}, {"bool:yes/no"}, {"bool:True/False"}, {"bool:Y/N"}, {"bool:on/"},
		{"bool:1/"}}
)

func newInput(name string, values []string) *input {
	in := &input{Input: recipe.Input{Name: name, Type: recipe.String}, values: values}
	ways := changes
	for _, value := range values {
		if items, ok := payload.ListItems(value); ok {
			in.items = append(in.items, items)
		}
	}
	if len(in.items) == len(values) {
		ways = slices.Concat(listChanges, changes)
	} else {
		in.items = nil
	}
	if in.isBoolean() {
		ways = booleanChanges
	}
	in.variants = variantsOf(values, ways)
	for _, b := range in.variants {
		b.input = in
	}
	return in
}

func (in *input) isBoolean() bool {
	return len(in.values) > 0 && all(in.values, isBoolean)
}

func isBoolean(text string) bool { return text == "true" || text == "false" }

// noteType sets the type of the input by a place in which it is sent, after filters.
func (in *input) noteType(leaf payload.Leaf, filters []string) {
	joined := slices.ContainsFunc(filters, func(f string) bool { return strings.HasPrefix(f, "join:") })
	switch {
	case in.isBoolean():
		in.Type = recipe.Boolean
	case leaf.Kind == payload.List || leaf.Kind == payload.Numbers || joined:
		in.Type = recipe.Array
	case leaf.Kind == payload.Number && len(filters) == 0:
		in.Type = recipe.Number
	}
}

// variantsOf returns the distinct forms that values take after each list of filters.
func variantsOf(values []string, ways [][]string) (variants []*binding) {
	for _, filters := range ways {
		b := &binding{filters: filters}
		for _, value := range values {
			if changed, err := recipe.Apply(value, filters...); err == nil && (changed != "" || value == "" || value == "false" || value == "[]") {
				b.values = append(b.values, changed)
			}
		}
		if len(b.values) == len(values) && !slices.ContainsFunc(variants, func(o *binding) bool { return slices.Equal(o.values, b.values) }) {
			variants = append(variants, b)
		}
	}
	return variants
}

// nameInputs takes the inputs that the recordings name.
func (c *compiler) nameInputs() error {
	names := map[string]bool{}
	for _, t := range c.traces {
		for name := range t.notes.Inputs {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if err := recipe.CheckInputName(name); err != nil {
			return err
		}
		var values []string
		for i, t := range c.traces {
			value, ok := t.notes.Inputs[name]
			if !ok {
				return fault.Argument("inputs", "recording %d has no value for %q; give each input once for each recording", i+1, name)
			}
			values = append(values, value)
		}
		in := newInput(name, values)
		in.named = true
		c.inputs = append(c.inputs, in)
	}
	return nil
}

// freeName returns a name like hint that no variable has.
func (c *compiler) freeName(hint, fallback string) string {
	base := identifier(hint, fallback)
	taken := func(name string) bool {
		return recipe.CheckInputName(name) != nil || slices.Contains(slices.Collect(maps.Values(c.names)), name) ||
			slices.ContainsFunc(c.inputs, func(in *input) bool { return in.Name == name })
	}
	name := base
	for n := 2; taken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

// findFiles makes an input of each file that was sent.
func (c *compiler) findFiles() {
	for _, g := range c.groups {
		body := g.first().body
		if body == nil {
			continue
		}
		if media := g.first().header.Get("Content-Type"); body.Kind == payload.Text &&
			(!utf8.ValidString(body.Text) || binaryMedia.MatchString(media)) {
			name := c.fileInput("file", "")
			g.files["body"], g.files["header/Content-Type"] = recipe.Ref(name), recipe.Ref(name+".type")
		}
		for _, part := range body.Kids {
			if part.Kind == payload.File && part.Get("name").Text != "" {
				name, at := c.fileInput(part.Name, part.Get("name").Text), "body/"+part.Name
				g.files[at+"/name"], g.files[at+"/type"], g.files[at+"/content"] = recipe.Ref(name+".name"), recipe.Ref(name+".type"), recipe.Ref(name)
			}
		}
	}
}

var binaryMedia = regexp.MustCompile(`^(image|audio|video)/|pdf|zip|octet-stream`)

func (c *compiler) fileInput(field, fileName string) string {
	for _, in := range c.inputs {
		if len(in.values) > 0 && path.Base(strings.ReplaceAll(in.values[0], `\`, "/")) == fileName {
			in.Type, in.used = recipe.File, true
			in.variants = []*binding{{input: in, suffix: ".name", values: each(in.values, path.Base)}}
			return in.Name
		}
	}
	in := &input{Input: recipe.Input{Name: c.freeName(field, "file"), Type: recipe.File}, used: true}
	c.inputs = append(c.inputs, in)
	return in.Name
}

// inferInputs takes as an input each value that varies and has no other source.
func (c *compiler) inferInputs() {
	files := len(c.inputs)
	for _, g := range c.groups {
		if c.isNoise(g) || g.first().script {
			continue
		}
		c.explain(g)
		for _, s := range g.slots {
			// The option of a list that is the same whatever was typed is itself what the user gives.
			fixedList := slices.ContainsFunc(s.pieces, func(p piece) bool { return p.from != nil && p.from.isChoice() && !p.from.group.depends })
			if s.values != nil && !same(s.values) && !isHeader(s.leaf) && (s.unexplained || fixedList) {
				c.inferFrom(g, s)
			}
		}
		c.explain(g)
	}
	found := c.inputs[files:]
	c.inputs = slices.Concat(c.inputs[:files], slices.DeleteFunc(slices.Clone(found), func(in *input) bool {
		return slices.ContainsFunc(found, func(other *input) bool { return other != in && in.derivesFrom(other) })
	}))
	taken := c.inputs
	c.inputs = nil
	for _, in := range taken {
		in.Name = c.freeName(in.Name, "input")
		c.inputs = append(c.inputs, in)
	}
}

func (c *compiler) inferFrom(g *group, s *slot) {
	add := func(name string, values []string) {
		known := slices.IndexFunc(c.inputs, func(in *input) bool { return slices.Equal(in.values, values) })
		// Only the first page's address can hold an opaque value that no script computed.
		computed := all(values, opaque) && (g.index > 0 || !g.first().document) || har.IsSecretName(name) && !har.IsPasswordName(name)
		if known < 0 && !same(values) && !computed {
			c.inputs = append(c.inputs, newInput(name, values))
		}
	}
	if s.leaf.Path != pathLeaf {
		for _, values := range varyingParts(s.values) {
			add(s.leaf.Key, values)
		}
		return
	}
	segments := each(s.values, func(v string) []string { return strings.Split(v, "/") })
	for i := 1; i < len(segments[0]) && same(each(segments, func(s []string) int { return len(s) })); i++ {
		values := each(segments, func(s []string) string {
			plain, _ := url.PathUnescape(s[i])
			return plain
		})
		if ext := path.Ext(values[0]); len(ext) > 2 && all(values, func(v string) bool { return path.Ext(v) == ext }) {
			values = each(values, func(v string) string { return strings.TrimSuffix(v, ext) })
		}
		if !c.fits(g, s.leaf, each(segments, func(s []string) string { return s[i] })) {
			add(identifier(strings.TrimSuffix(segments[0][i-1], "s"), "path"), values)
		}
	}
}

// fits reports whether part of a value has a source that is not the user.
func (c *compiler) fits(g *group, leaf payload.Leaf, values []string) bool {
	pieces, ok := c.piecesOf(g, leaf, values)
	return ok && !slices.ContainsFunc(pieces, func(p piece) bool { return p.from != nil && p.from.isChoice() && !p.from.group.depends })
}

var (
	namespace = regexp.MustCompile(`^(?:[A-Za-z_][\w.-]*[:/=])+`)
	quoted    = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	operator  = regexp.MustCompile(`[=({<>]|\w:["']`)
)

// varyingParts returns what was typed into values: the quoted parts of an
// expression, the rest after a namespace, or else all of each.
func varyingParts(values []string) [][]string {
	frames := each(values, func(v string) string { return quoted.ReplaceAllString(v, `""`) })
	if same(frames) && frames[0] != values[0] && operator.MatchString(frames[0]) {
		parts := each(values, func(v string) []string { return quoted.FindAllString(v, -1) })
		var out [][]string
		for i := range parts[0] {
			out = append(out, each(parts, func(p []string) string { return p[i][1 : len(p[i])-1] }))
		}
		return out
	}
	prefixes := each(values, namespace.FindString)
	if rest := strings.TrimPrefix(values[0], prefixes[0]); same(prefixes) && rest != "" && rest[0] != '/' && rest[0] != ' ' {
		values = each(values, func(v string) string { return v[len(prefixes[0]):] })
	}
	return [][]string{values}
}

// derivesFrom reports whether in is only a changed, or half typed, form of other.
func (in *input) derivesFrom(other *input) bool {
	halfTyped := in.Name == other.Name || len(in.values[0]) > 1 && !payload.IsNumber(in.values[0])
	for i, value := range in.values {
		halfTyped = halfTyped && strings.HasPrefix(other.values[i], value)
	}
	gives := func(from, to *input) bool {
		return slices.ContainsFunc(from.variants, func(b *binding) bool { return slices.Equal(b.values, to.values) })
	}
	return halfTyped || gives(other, in) && !gives(in, other)
}
