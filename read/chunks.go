package read

import (
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/read/internal/chunk"
)

const defaultChunkSize = 2000

// Chunk is a part of a page's content, for a search index or a model.
type Chunk struct {
	// Headings are those that the chunk stands under, the outermost first, as plain text.
	Headings []string `json:"headings"`
	Content  string   `json:"content"`
}

// Chunks splits Content at its headings into parts of at most maxChars characters, or 2,000 if that is not positive.
// No text is lost. A paragraph, a block of code or a table stays whole if it fits in a chunk; if not, each part of the
// code has its fences, and each part of the table its header.
//
// Only markdown has headings. Content in another format is split by its paragraphs.
func (r *Result) Chunks(maxChars int) []Chunk {
	if maxChars <= 0 {
		maxChars = defaultChunkSize
	}
	parts := chunk.Split(r.Content, maxChars, (r.Format == FormatMarkdown || r.Format == "") && r.Kind != string(extract.JSON))
	chunks := make([]Chunk, len(parts))
	for i, part := range parts {
		chunks[i] = Chunk(part)
	}
	return chunks
}
