// Package robots reads robots.txt files as RFC 9309 defines them.
package robots

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"time"
)

// maxSize is how much of a file is read; the RFC asks for at least 500 KiB.
const maxSize = 512 << 10

// Rules is a parsed file. It is safe for concurrent use, and nil allows all.
type Rules struct {
	groups   []group
	sitemaps []string
}

type group struct {
	agents []string
	rules  []rule
	delays []crawlDelay
}

// crawlDelay holds for the agents that its group had named before it.
type crawlDelay struct {
	time.Duration
	agents int
}

type rule struct {
	Pattern
	allow bool
}

// Pattern matches the start of a path and query. "*" stands for any characters, and a closing "$" for the end.
type Pattern struct {
	parts    []string // the pattern, split at its wildcards
	anchored bool
	length   int
}

// DenyAll returns the rules to assume while a site's file cannot be reached.
func DenyAll() *Rules { return Parse([]byte("User-agent: *\nDisallow: /")) }

// Parse reads a file. It never fails: lines that make no sense are passed over.
func Parse(data []byte) *Rules {
	if len(data) > maxSize {
		data = data[:bytes.LastIndexAny(data[:maxSize], "\r\n")+1]
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	r := &Rules{}
	naming := false // whether the last record was a user agent
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		switch name, value := record(line); name {
		case "user-agent", "useragent", "user agent":
			if !naming {
				r.groups = append(r.groups, group{})
			}
			g := &r.groups[len(r.groups)-1]
			g.agents, naming = append(g.agents, token(value)), true
		case "allow", "disallow", "dissallow", "disalow":
			naming = false
			if value != "" && len(r.groups) > 0 {
				g := &r.groups[len(r.groups)-1]
				g.rules = append(g.rules, rule{NewPattern(value), name == "allow"})
			}
		case "crawl-delay": // not of the RFC, so it does not end a list of agents
			if delay, err := time.ParseDuration(value + "s"); err == nil && len(r.groups) > 0 {
				g := &r.groups[len(r.groups)-1]
				g.delays = append(g.delays, crawlDelay{delay, len(g.agents)})
			}
		case "sitemap", "site-map":
			if value != "" {
				r.sitemaps = append(r.sitemaps, value)
			}
		}
	}
	return r
}

// Sitemaps returns the sitemap addresses, as the file spells them.
func (r *Rules) Sitemaps() []string {
	if r == nil {
		return nil
	}
	return slices.Clone(r.sitemaps)
}

// Allowed reports whether agent may fetch u. The agent is a product token such
// as "bowmark", or a User-Agent that begins with one. The longest matching rule
// decides, and Allow wins a tie.
func (r *Rules) Allowed(agent string, u *url.URL) bool {
	if r == nil || u.Path == "/robots.txt" {
		return true
	}
	name, path := r.nameOf(agent), Canonical(u.RequestURI())
	allowed, longest := true, -1
	for _, g := range r.groups {
		if !slices.Contains(g.agents, name) {
			continue
		}
		for _, rule := range g.rules {
			if (rule.length > longest || rule.length == longest && rule.allow) && rule.Matches(path) {
				allowed, longest = rule.allow, rule.length
			}
		}
	}
	return allowed
}

// Delay returns the time that agent is asked to leave between requests, by a Crawl-delay line.
func (r *Rules) Delay(agent string) (longest time.Duration) {
	if r == nil {
		return 0
	}
	name := r.nameOf(agent)
	for _, g := range r.groups {
		place := slices.Index(g.agents, name)
		for _, d := range g.delays {
			if 0 <= place && place < d.agents {
				longest = max(longest, d.Duration)
			}
		}
	}
	return longest
}

// nameOf returns the name of the groups that hold for agent.
func (r *Rules) nameOf(agent string) string {
	name := token(agent)
	if name == "" || !slices.ContainsFunc(r.groups, func(g group) bool { return slices.Contains(g.agents, name) }) {
		return "*"
	}
	return name
}

// record splits a line into its lower-case name and its value. The colon may be missing.
func record(line string) (name, value string) {
	line, _, _ = strings.Cut(line, "#")
	name, value, ok := strings.Cut(line, ":")
	if !ok {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		name, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
}

// token returns the product token that agent begins with, in lower case.
func token(agent string) string {
	agent = strings.TrimSpace(agent)
	if i := strings.IndexAny(agent, "/ \t(;,"); i >= 0 {
		agent = agent[:i]
	}
	return strings.ToLower(agent)
}

// NewPattern reads the value of an Allow or a Disallow line.
func NewPattern(pattern string) (r Pattern) {
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "*") {
		pattern = "/" + pattern
	}
	pattern, r.anchored = strings.CutSuffix(pattern, "$")
	if r.anchored {
		r.length++
	}
	for part := range strings.SplitSeq(pattern, "*") {
		part = Canonical(part)
		r.parts = append(r.parts, part)
		r.length += len(part) + 1
	}
	return r
}

// Matches tests a path and query from [Canonical]. It takes each part at its first place, so it never backtracks.
func (r Pattern) Matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.parts[0])
	last := len(r.parts) - 1
	for i := 1; ok && i <= last; i++ {
		if r.anchored && i == last {
			return strings.HasSuffix(rest, r.parts[i])
		}
		_, rest, ok = strings.Cut(rest, r.parts[i])
	}
	return ok && (!r.anchored || rest == "")
}

// Canonical spells a path one way: delimiters stay as they were written,
// unreserved characters are bare, and all else is escaped in upper case. That
// takes in "*" and "$", which a pattern can name only by their escapes.
func Canonical(s string) string {
	const hex = "0123456789ABCDEF"
	var b strings.Builder
	b.Grow(len(s))
	for i := 0; i < len(s); i++ {
		c, escaped := s[i], false
		if c == '%' && i+2 < len(s) {
			if plain, err := url.PathUnescape(s[i : i+3]); err == nil {
				c, escaped = plain[0], true
				i += 2
			}
		}
		if unreserved(c) || !escaped && strings.IndexByte("/?&=+;", c) >= 0 {
			b.WriteByte(c)
		} else {
			b.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return b.String()
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
