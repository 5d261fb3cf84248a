package recipe

// Choice picks one of an answer's options.
type Choice struct {
	// Name is the request field by which the caller says which.
	Name string `yaml:"name"`
	// In is set if the options are JSON in a page.
	In Embedded `yaml:"in,omitempty,flow"`
	// Options is a JSON path or a CSS selector. The sources below are relative to it.
	Options string            `yaml:"options"`
	Label   Source            `yaml:"label,omitempty"`
	Take    map[string]Source `yaml:"take"`
	// Match is a template. The one option whose label equals it is taken unasked.
	Match string `yaml:"match,omitempty"`
	// Many reports that Match gives a list of labels. Each variable of Take is then a list too.
	Many bool `yaml:"many,omitempty"`
	// First takes the first option unasked, as every recording did.
	First bool `yaml:"first,omitempty"`
}

// Choices are those made from one answer.
type Choices []*Choice

// UnmarshalYAML also reads a single choice that is in no list, as version 1 has it.
// It has the older signature, with which unknown fields are still refused.
func (c *Choices) UnmarshalYAML(decode func(any) error) error {
	var shape any
	if err := decode(&shape); err != nil {
		return err
	}
	if _, isList := shape.([]any); isList {
		return decode((*[]*Choice)(c))
	}
	*c = Choices{{}}
	return decode((*c)[0])
}

// Choices lists the choices that a run may need.
func (r *Recipe) Choices() []*Choice {
	var all []*Choice
	for _, s := range r.Steps {
		all = append(all, s.Choose...)
	}
	return all
}
