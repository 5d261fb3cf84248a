package recipe

// Check says what a good answer looks like. In its texts, "#" is any number and
// "*" any input.
type Check struct {
	Status []int  `yaml:"status,flow"`
	Kind   string `yaml:"kind,omitempty"`
	// Redirects, for a write, is whether a good answer comes after a redirect.
	Redirects bool `yaml:"redirects,omitempty"`
	// LoginForm reports that a good page has a password field too.
	LoginForm bool `yaml:"loginForm,omitempty"`
	// SignInLink reports that a good page has a link to sign in too.
	SignInLink bool `yaml:"signInLink,omitempty"`
	// Equals holds the JSON of values by path, and Has paths that must exist.
	Equals map[string]string `yaml:"equals,omitempty"`
	Has    []string          `yaml:"has,omitempty,flow"`
	// Landmarks are CSS selectors, most of which must match.
	Landmarks []string `yaml:"landmarks,omitempty,flow"`
	// Says holds texts most of which must be on the page.
	Says []string `yaml:"says,omitempty"`
	// Usual holds alarming texts that good pages have too.
	Usual []string `yaml:"usual,omitempty"`
	// Nothing describes the answer when there is nothing to find.
	Nothing *Nothing `yaml:"nothing,omitempty"`
}

// Nothing describes a site's own way of saying that it found nothing.
type Nothing struct {
	Status int `yaml:"status"`
	// Says holds texts that are all on the page, and Lacks texts that are not.
	Says   []string          `yaml:"says,omitempty"`
	Lacks  []string          `yaml:"lacks,omitempty"`
	Equals map[string]string `yaml:"equals,omitempty"`
	// Empty selects an element that is there with nothing in it.
	Empty string `yaml:"empty,omitempty"`
}

// The kinds of result.
const (
	Rows    = "rows"
	Content = "content"
	Saved   = "file"
	None    = "none"
)

// Result says how to read the outcome.
type Result struct {
	Kind string `yaml:"kind"`
	// HTMLIn is the path of the HTML, where that comes inside JSON.
	HTMLIn string `yaml:"htmlIn,omitempty"`
	// JSON is the path of the list of rows or, with Single, of the only row.
	JSON   string `yaml:"json,omitempty"`
	Single bool   `yaml:"single,omitempty"`
	// CSS selects the rows. Heading is the text of their table's first row.
	CSS     string   `yaml:"css,omitempty"`
	Heading string   `yaml:"heading,omitempty"`
	Fields  []*Field `yaml:"fields,omitempty"`
	// Within selects the content, for pages whose main content is not what varies.
	Within string `yaml:"within,omitempty"`
	// MediaType is that of a file, and Magic how its content starts.
	MediaType string `yaml:"mediaType,omitempty"`
	Magic     string `yaml:"magic,omitempty"`
}

// Field is a field of the rows.
type Field struct {
	Name string `yaml:"name"`
	// Type is empty if the recordings showed none, or several.
	Type     string `yaml:"type,omitempty"`
	Optional bool   `yaml:"optional,omitempty"`
	// At leads from an HTML row to the field: children, parted by " > ".
	At   string `yaml:"at,omitempty"`
	Attr string `yaml:"attr,omitempty"`
	// Fields describes an object, or the objects of an array.
	Fields []*Field `yaml:"fields,omitempty"`
}

// Paging says how the last step asks for more rows. Links to a next page are
// followed without it.
type Paging struct {
	// Param is the position of the value that changes, such as "query/page".
	Param string `yaml:"param"`
	// Cursor locates the next value. Without it, the value is Start for the
	// first page and grows by one, or with ByRows by the number of rows.
	Cursor *Source `yaml:"cursor,omitempty"`
	Start  int     `yaml:"start,omitempty"`
	ByRows bool    `yaml:"byRows,omitempty"`
}
