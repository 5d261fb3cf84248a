package render

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/reach/fault"
)

var markdown = sync.OnceValue(func() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithHorizontalRule("---"), commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
	))
	c.Register.Renderer(renderOurs, converter.PriorityEarly)
	c.Register.TextTransformer(escapeEntities, converter.PriorityEarly)
	c.Register.PostRenderer(dropIfEnded, converter.PriorityEarly)
	c.Register.TextTransformer(escapeBrackets, converter.PriorityLate)
	return c
})

const (
	// batchSize is about how many bytes of blocks are converted at once. The
	// library cannot be stopped inside most of its passes.
	batchSize = 64 << 10
	// longText is the length from which a text's escapes are settled here. The
	// library looks along the line for each, which is quadratic.
	longText = 4 << 10
)

// Markdown writes a tree from [Clean] as GitHub-flavoured markdown. It uses
// the tree up, and returns at once when ctx ends.
func Markdown(ctx context.Context, clean *html.Node) (string, error) {
	var parts []string
	batch, size := dom.Element(atom.Div), 0
	for block := clean.FirstChild; block != nil && ctx.Err() == nil; block = clean.FirstChild {
		clean.RemoveChild(block)
		line, isPlain := plainBlock(block)
		if !isPlain {
			size += sizeOf(block)
			batch.AppendChild(block)
		}
		if batch.FirstChild != nil && (isPlain || size > batchSize || clean.FirstChild == nil) {
			convert := convert
			if size > 2*batchSize {
				convert = convertAside
			}
			part, err := convert(ctx, batch)
			if err != nil {
				return "", err
			}
			parts, batch, size = append(parts, part), dom.Element(atom.Div), 0
		}
		if isPlain {
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, "\n\n"), ctx.Err()
}

// sizeOf weighs a block as the text that takes as long to convert, up to a few batches.
func sizeOf(block *html.Node) (size int) {
	for n := range dom.All(block) {
		size += 16 + len(n.Data)
		if size > 4*batchSize {
			break
		}
	}
	return size
}

func convert(ctx context.Context, blocks *html.Node) (string, error) {
	for n := range dom.All(blocks) {
		if rows := dom.Packed(n); n.DataAtom == atom.Tr && rows != "" { // out of reach of the library's passes over text
			n.Attr = append(n.Attr, html.Attribute{Key: heldRows, Val: rows})
			n.RemoveChild(n.FirstChild)
		}
	}
	out, err := markdown().ConvertNode(blocks, converter.WithContext(ctx))
	if err != nil {
		return "", fault.New(fault.Internal, "writing markdown: %w; ask for the text format instead", err)
	}
	return string(out), ctx.Err()
}

// convertAside is convert for a block so large that the caller cannot wait for
// the library's pass to end. The work stops after that pass.
func convertAside(ctx context.Context, blocks *html.Node) (string, error) {
	var out string
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if v := recover(); v != nil {
				err = fault.New(fault.Internal, "writing markdown: %v; ask for the text format instead", v)
			}
			done <- err
		}()
		out, err = convert(ctx, blocks)
	}()
	select {
	case err := <-done:
		return out, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

var entity = regexp.MustCompile(`&(#?\w+;)`)

// escapeEntities keeps text that spells an entity from being read as one.
func escapeEntities(_ converter.Context, text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllString(text, "&amp;$1")
}

// escapeBrackets settles that every "[" is escaped. The library would search the
// rest of the line for each one's partner, which is quadratic on a long line.
func escapeBrackets(_ converter.Context, text string) string {
	if len(text) > longText {
		text = text[:64] + settled.Replace(text[64:]) // what starts a line is still the library's to judge
	}
	return strings.ReplaceAll(text, undecided+"[", `\[`)
}

const undecided = string(marker.MarkerEscaping)

var settled = strings.NewReplacer(undecided+"*", `\*`, undecided+"_", `\_`, undecided+"`", "\\`", undecided+"~", `\~`,
	undecided+`\`, `\\`, undecided+"[", `\[`, undecided+"]", `\]`, undecided, "")

func dropIfEnded(ctx converter.Context, content []byte) []byte {
	if ctx.Err() != nil {
		return nil
	}
	return content
}

func renderOurs(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	switch {
	case ctx.Err() != nil:
	case n.DataAtom == atom.Table:
		renderTable(ctx, w, n)
	case n.DataAtom == atom.Li:
		renderItem(ctx, w, n)
	case n.DataAtom == atom.Span && n.FirstChild != nil: // a formula or a task's box, which is not to be escaped
		_, _ = w.WriteString(n.FirstChild.Data) // w is a buffer
	case n.DataAtom == atom.Sup, n.DataAtom == atom.Sub:
		ctx.RenderNodes(ctx, w, dom.TextNode(scriptText(n)))
	default:
		return converter.RenderTryNext
	}
	return converter.RenderSuccess
}

// inCell mends what would end a cell or its row. The library's table plugin
// lets a bar inside code do so.
var inCell = strings.NewReplacer("  \n", "<br>", "\n", "<br>", undecided+"|", `\|`, "|", `\|`)

// renderTable takes the first row as the header, which markdown must have.
func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) {
	var cell bytes.Buffer
	out, first := []byte("\n\n"), true
	for row := range Rows(table) {
		if ctx.Err() != nil {
			return
		}
		for _, c := range row {
			out = append(out, "| "...)
			if text := c.FirstChild; text != nil && text == c.LastChild && text.Type == html.TextNode && needsNoEscape(text.Data) {
				out = append(out, text.Data...)
			} else if text != nil {
				cell.Reset()
				ctx.RenderChildNodes(ctx, &cell, c)
				out = append(out, inCell.Replace(string(bytes.TrimSpace(cell.Bytes())))...)
			}
			out = append(out, ' ')
		}
		out = append(out, "|\n"...)
		if first {
			out, first = append(out, strings.Repeat("|---", len(row))+"|\n"...), false
		}
		_, _ = w.Write(out) // w is a buffer
		out = out[:0]
	}
	_ = w.WriteByte('\n')
}

// renderItem puts a sublist straight under its item's line, with no blank one.
func renderItem(ctx converter.Context, w converter.Writer, item *html.Node) {
	for c := range item.ChildNodes() {
		isList := c.DataAtom == atom.Ul || (c.DataAtom == atom.Ol && !dom.HasAttr(c, "start"))
		if !isList || c.PrevSibling == nil || dom.IsBlock(c.PrevSibling.DataAtom) {
			ctx.RenderNodes(ctx, w, c)
			continue
		}
		var list bytes.Buffer
		ctx.RenderNodes(ctx, &list, c)
		_, _ = w.WriteString("\n" + strings.TrimLeft(list.String(), "\n")) // w is a buffer
	}
}
