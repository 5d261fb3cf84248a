package robots

import "strings"

// Tags are what a page asks of crawlers, in its robots <meta> tags and X-Robots-Tag headers.
type Tags struct{ NoIndex, NoFollow bool }

// ParseTags reads values such as "noindex, nofollow". In each, what follows the name of an agent and a colon holds
// for that agent alone.
func ParseTags(agent string, values ...string) (t Tags) {
	for _, value := range values {
		ours := true
		for item := range strings.SplitSeq(strings.ToLower(value), ",") {
			if name, rest, ok := strings.Cut(item, ":"); ok {
				name = strings.TrimSpace(name)
				if strings.HasPrefix(name, "max-") || name == "unavailable_after" {
					continue
				}
				ours, item = name == token(agent), rest
			}
			for word := range strings.FieldsSeq(item) {
				t.NoIndex = t.NoIndex || ours && (word == "noindex" || word == "none")
				t.NoFollow = t.NoFollow || ours && (word == "nofollow" || word == "none")
			}
		}
	}
	return t
}
