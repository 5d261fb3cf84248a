package extract_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestCorpusDocuments(t *testing.T) {
	t.Parallel()
	for name, wants := range map[string][]string{
		"test.docx":            {"\n# Abstract\n", "\n# Introduction\n", "\n| 7 | 8 | 9 | 10 | 11 | 12 |\n", "(image: "},
		"equations.docx":       {"For $m=1$,", `\frac{m\lambda }{a}`},
		"test.xlsx":            {"## Sheet1\n\n| Alpha | Beta |", "## 09060124-b5e7-4717-9d07-3c046eb\n\n| ColA |"},
		"habibi.pdf":           {"حَبيبي"},
		"libreoffice-form.pdf": {"Example for a Form", "First Name: Alice", "gdpr: [ ]"},
		"multicolumn.pdf":      {"Two-Column Document with Lorem Ipsum", "Austria 8.9 83,879 Vienna German"},
	} {
		doc, err := read(t, string(testkit.Corpus(t, "documents/"+name)), "")
		require.NoError(t, err, name)
		assert.Empty(t, doc.Gaps, name)
		for _, want := range wants {
			assert.Contains(t, doc.Content, want, name)
		}
	}
	_, err := read(t, string(testkit.Corpus(t, "documents/libreoffice-writer-password.pdf")), "")
	require.ErrorContains(t, err, "needs a password")
}
