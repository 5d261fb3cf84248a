package records

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const maxName = 40

var (
	camelHump = regexp.MustCompile(`([a-z])([A-Z][a-z])`)
	signNames = map[string]string{"#": "number", "№": "number", "%": "percent"}
)

// Name makes a field's name from a header or a label: its words in lower case, joined by "_". Latin letters lose their accents.
func Name(label string) string {
	if name := signNames[strings.TrimSpace(label)]; name != "" {
		return name
	}
	var bare []rune
	for _, c := range norm.NFD.String(camelHump.ReplaceAllString(label, "$1 $2")) {
		if !unicode.Is(unicode.Mn, c) || len(bare) > 0 && bare[len(bare)-1] > unicode.MaxASCII {
			bare = append(bare, unicode.ToLower(c))
		}
	}
	words := strings.FieldsFunc(norm.NFC.String(string(bare)), func(c rune) bool { return !isWordy(c) && !unicode.IsMark(c) })
	name := []rune(strings.Join(words, "_"))
	return strings.TrimRight(string(name[:min(len(name), maxName)]), "_")
}

var (
	stableName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*(\d[A-Za-z_-]*)?$`)
	// stateClass matches classes that say where an element stands or what state it is in, and so differ between the rows of one list.
	stateClass = regexp.MustCompile(`(?i)^(odd|even|alt|alternate|first|last|active|selected|current|open|closed|unread|read|new|` +
		`disabled|clearfix|(is|has|js|ng)-.*|.*--.*|(css|sc|jsx|svelte)-.*|.*\d)$`)
	// lookClass matches classes that only say how an element looks.
	lookClass = regexp.MustCompile(`(?i)^([mp][trblxyse]?-.*|(text|bg|font|fw|fs|d|w|h|col|flex|grid|align|justify|items|float|pull|border|` +
		`rounded|gap|btn|fa|bi|icon|uk|has-text)(-.*)?|row|cell|left|right|center|small|big|large|bold|muted|light|dark|nowrap|truncate|` +
		`inline|block|inner|outer|wrap|wrapper|container|content|body|header|footer|main|item|link|value|data|field|ui|td.?|.{1,2})$`)
)

// classesOf returns the classes of n that can be part of a selector.
func classesOf(n *html.Node) []string {
	return slices.DeleteFunc(strings.Fields(dom.Attr(n, "class")), func(c string) bool {
		return !stableName.MatchString(c) || stateClass.MatchString(c)
	})
}

var classPrefix = regexp.MustCompile(`(?i)^.*__|^(.*[-_])?(column|col|field|cell|card|item|entry|result|post|product|list|row)[-_]`)

// className returns the name that the classes which all the nodes share give, or "".
func className(nodes []*html.Node) string {
	for _, class := range classesOf(nodes[0]) {
		if !every(nodes, func(n *html.Node) bool { return hasClass(n, class) }) {
			continue
		}
		if bare := classPrefix.ReplaceAllString(class, ""); bare == "id" || bare != "" && !lookClass.MatchString(bare) {
			return Name(bare)
		}
	}
	return ""
}

var contentNames = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{"url", regexp.MustCompile(`^(https?://|/)\S+$`)},
	{"email", regexp.MustCompile(`^[^@\s]+@[^@\s]+\.\w+$`)},
	{"price", regexp.MustCompile(`^(\p{Sc} ?[\d.,]+|[\d., ]+\p{Sc})$`)},
	{"size", regexp.MustCompile(`^[\d.,]+ ?([kKMGT]i?[Bo]?|B|bytes)$`)},
	{"time", regexp.MustCompile(`^\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?$`)},
	{"date", regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\pL+\.? \d\d?, \d{4}|\d\d?\.?[ -]\pL+\.?[ -]\d{4})([ T,]+\d.*)?$`)},
	{"number", regexp.MustCompile(`^-?[\d.,]+$`)},
}

// contentName returns what the values plainly are, or "".
func contentName(values []string) string {
	for _, c := range contentNames {
		if len(values) > 0 && every(values, c.pattern.MatchString) {
			return c.name
		}
	}
	if slices.ContainsFunc(values, func(v string) bool { return strings.Count(v, " ") >= 8 }) {
		return "description"
	}
	return ""
}

var (
	// plainNames are for texts of which nothing is known but their order.
	plainNames = strings.Fields("title detail note remark extra")
	ordinals   = strings.Fields("second third fourth fifth sixth seventh eighth ninth tenth")
)

// namer hands out names that differ.
type namer map[string]bool

// take returns the first of the names that is free, or else the first with a word that tells it apart. Empty names are passed over.
func (taken namer) take(names ...string) string {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if len(names) == 0 {
		names = plainNames
	}
	for _, name := range names {
		if !taken[name] {
			taken[name] = true
			return name
		}
	}
	for i := 0; ; i++ {
		name := strings.Repeat("further_", i/len(ordinals)) + ordinals[i%len(ordinals)] + "_" + names[0]
		if !taken[name] {
			taken[name] = true
			return name
		}
	}
}
