package chunk

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/document/page"
)

func TestSplit(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		text string
		size int
		want []string
	}{
		"nothing": {" \n", 10, nil},
		"paths": {"Intro\n\n# A\n\n## B\n\nb\n\n### C\n\nc\n\n## D\n\n## E\n\ne", 100,
			[]string{": Intro", "A/B: # A\n\n## B\n\nb", "A/B/C: ### C\n\nc", "A/D: ## D", "A/E: ## E\n\ne"}},
		"a comment is no heading": {"# A\n\n````sh\n# note\n\n```\n# more\n````\n\nend", 100,
			[]string{"A: # A\n\n````sh\n# note\n\n```\n# more\n````\n\nend"}},
		"code that fits stays whole": {"Some words.\n\n```go\na()\n\nb()\n```", 20, []string{": Some words.", ": ```go\na()\n\nb()\n```"}},
		"code is fenced again": {"```go\none()\n\ttwo()\nthree()\nfour()\n```", 24,
			[]string{": ```go\none()\n\ttwo()\n```", ": ```go\nthree()\nfour()\n```"}},
		"code in a quote": {"> ~~~\n> one()\n> two()\n> six()\n> ~~~", 27,
			[]string{": > ~~~\n> one()\n> two()\n> ~~~", ": > ~~~\n> six()\n> ~~~"}},
		"a table's header is repeated": {"| a |\n|---|\n| 1 |\n| 2 |\n| 3 |", 24,
			[]string{": | a |\n|---|\n| 1 |\n| 2 |", ": | a |\n|---|\n| 3 |"}},
		"sentences":      {"One two. Three four five. Six", 14, []string{": One two.", ": Three four", ": five. Six"}},
		"no spaces":      {"満潮は正午です。干潮は六時", 9, []string{": 満潮は正午です。", ": 干潮は六時"}},
		"a file as such": {"\ufeffTides\r\n=====\r\n\r\nHigh\r\n", 100, []string{"Tides: Tides\r\n=====\r\n\r\nHigh"}},
		"plain titles": {"# **The** `a_b` [C#](https://x.test/a_(b)) \\[1] &amp; *c*[¶](#c \"Link (here)\")", 100,
			[]string{"The a_b C# [1] & c: # **The** `a_b` [C#](https://x.test/a_(b)) \\[1] &amp; *c*[¶](#c \"Link (here)\")"}},
	} {
		var got []string
		for _, c := range Split(tt.text, tt.size, true) {
			got = append(got, strings.Join(c.Headings, "/")+": "+c.Content)
		}
		assert.Equal(t, tt.want, got, name)
	}
	assert.Equal(t, []Chunk{{[]string{}, "# a\n\n# b"}}, Split("# a\n\n# b", 100, false))
}

var fenceLine = regexp.MustCompile("^[-*+>.0-9 \t]*(`{3,})([^`]*)$")

// fenced returns the blocks of code in markdown of our own writing, and whether the last is closed.
func fenced(text string) (all []string, closed bool) {
	open, lines := "", []string(nil)
	for line := range strings.SplitSeq(text, "\n") {
		m := fenceLine.FindStringSubmatch(line)
		switch lines = append(lines, line); {
		case m != nil && open == "":
			open, lines = m[1], []string{line}
		case m != nil && len(m[1]) >= len(open) && strings.TrimSpace(m[2]) == "":
			open, all = "", append(all, strings.Join(lines, "\n"))
		}
	}
	return all, open == ""
}

var tables = regexp.MustCompile(`(?m)^\|.*\|\n(?:\|---)+\|(?:\n\|.*\|)*$`)

// flaw returns the first promise that the chunks of text break, or "". It shares no code with Split.
func flaw(text string, size int, whole bool) string {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	chunks, left, all := Split(text, size, true), squeeze(text), ""
	for _, c := range chunks {
		if _, closed := fenced(c.Content); whole && !closed {
			return fmt.Sprintf("a fence is left open in %q", c.Content)
		}
		if utf8.RuneCountInString(c.Content) > size || !utf8.ValidString(c.Content) {
			return fmt.Sprintf("%q is too long or not UTF-8", c.Content)
		}
		all += c.Content + "\x00"
	}
	// Each chunk is the next part of the text, but for up to two lines before it and one after.
	places := map[int]bool{0: true}
	for _, c := range chunks {
		lines, next := strings.Split(c.Content, "\n"), map[int]bool{}
		for from := range min(3, len(lines)) {
			for to := max(from, len(lines)-1); to <= len(lines); to++ {
				added := strings.Join(lines[:from], "") + strings.Join(lines[to:], "")
				if added != "" && !strings.Contains(added, "```") && !strings.Contains(added, "~~~") && !strings.Contains(added, "|---") {
					continue
				}
				part := squeeze(strings.Join(lines[from:to], ""))
				for at := range places {
					if strings.HasPrefix(left[at:], part) {
						next[at+len(part)] = true
					}
				}
			}
		}
		places = next
	}
	if !places[len(left)] {
		return "text was lost or added"
	}
	blocks, _ := fenced(text)
	for _, b := range append(blocks, tables.FindAllString(text, -1)...) {
		if whole && utf8.RuneCountInString(b) <= size && !strings.Contains(all, strings.TrimSpace(b)) {
			return fmt.Sprintf("%q fits and was split", b)
		}
	}
	return ""
}

func TestAnyTextKeepsItsWordsAndTheSize(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "\n\n", "\r\n", " ", "# ", "### ", "```", "```go\n", "\n```\n", "~~~", "> ", "- ", "| a | b |\n", "|---|---|\n", "===",
		"word ", "Ends. ", "雪", "averyveryverylongwordwithnospaceinit",
	})
	testkit.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 80).Draw(t, "pieces"), "")
		require.Empty(t, flaw(text, rapid.IntRange(1, 80).Draw(t, "size"), false))
	})
}

func TestCorpus(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	files, err := filepath.Glob(filepath.Join(testkit.Shared(t, "corpus/pages"), "*.html*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := page.MainMarkdown(page.Source{Body: testkit.Corpus(t, "pages/"+filepath.Base(file))})
		require.NoError(t, err)
		for _, size := range []int{200, 2000} {
			assert.Empty(t, flaw(text, size, true), "%s in %d", file, size)
		}
	}
}
