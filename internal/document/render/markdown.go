package render

import (
	"bytes"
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
	c.Register.TextTransformer(escapeBrackets, converter.PriorityLate)
	return c
})

// Markdown writes a tree from [Clean] as GitHub-flavoured markdown. It uses
// the tree up.
func Markdown(clean *html.Node) (string, error) {
	out, err := markdown().ConvertNode(clean)
	if err != nil {
		return "", fault.New(fault.Internal, "writing markdown: %w; ask for the text format instead", err)
	}
	return string(out), nil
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
	return strings.ReplaceAll(text, string(marker.MarkerEscaping)+"[", `\[`)
}

func renderOurs(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	switch n.DataAtom {
	case atom.Table:
		renderTable(ctx, w, n)
	case atom.Li:
		renderItem(ctx, w, n)
	default:
		return converter.RenderTryNext
	}
	return converter.RenderSuccess
}

// inCell mends what would end a cell or its row. The library's table plugin
// lets a bar inside code do so.
var inCell = strings.NewReplacer("  \n", "<br>", "\n", "<br>", string(marker.MarkerEscaping)+"|", `\|`, "|", `\|`)

// renderTable takes the first row as the header, which markdown must have.
func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) {
	var cell bytes.Buffer
	out := []byte("\n\n")
	for i, row := range rows(table) {
		columns := 0
		for c := range row.ChildNodes() {
			cell.Reset()
			ctx.RenderChildNodes(ctx, &cell, c)
			out = append(append(append(out, "| "...), inCell.Replace(string(bytes.TrimSpace(cell.Bytes())))...), ' ')
			columns++
		}
		if out = append(out, "|\n"...); i == 0 {
			out = append(out, strings.Repeat("|---", columns)+"|\n"...)
		}
	}
	_, _ = w.Write(append(out, '\n')) // w is a buffer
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
