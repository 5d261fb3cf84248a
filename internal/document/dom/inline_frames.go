package dom

import (
	"context"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxFrameDepth bounds frames within frames, since each level parses the same text again.
	maxFrameDepth = 3
	// frameCost is what starting the parser costs, counted in nodes.
	frameCost = 100
)

// placeInlineFrames turns each frame whose document is in its srcdoc attribute into a block with that document's body. The frames
// share the page's limit of nodes; past a limit, the page counts as cut.
func placeInlineFrames(ctx context.Context, doc *Document, maxNodes int) error {
	frames := inlineFrames(doc)
	for depth := 1; len(frames) > 0; depth++ {
		var deeper []*html.Node
		for _, frame := range frames {
			doc.nodes += frameCost
			if doc.nodes > maxNodes || depth > maxFrameDepth {
				doc.Cut = true
				return nil
			}
			inner, err := parseOne(ctx, []byte(Attr(frame, "srcdoc")), maxNodes-doc.nodes, false)
			if err != nil {
				return err
			}
			doc.nodes, doc.Cut, doc.HasTeX = doc.nodes+inner.nodes, doc.Cut || inner.Cut, doc.HasTeX || inner.HasTeX
			deeper = append(deeper, inlineFrames(inner)...)
			showInstead(frame, inner.Body)
		}
		frames = deeper
	}
	return nil
}

// inlineFrames leaves out a frame that has an address too: its srcdoc is most often a poster for a video, and the address is named.
func inlineFrames(doc *Document) (frames []*html.Node) {
	if !doc.mayHaveInlineFrames {
		return nil
	}
	for n := range All(doc.Body) {
		if n.DataAtom == atom.Iframe && Attr(n, "srcdoc") != "" && !isTiny(n) && (Attr(n, "src") == "" || Attr(n, "src") == "about:blank") {
			frames = append(frames, n)
		}
	}
	return frames
}

// showInstead keeps the frame's attributes, which say whether it is hidden and what it is for.
func showInstead(frame, body *html.Node) {
	frame.DataAtom, frame.Data = atom.Div, atom.Div.String()
	for frame.FirstChild != nil {
		Detach(frame.FirstChild)
	}
	for body.FirstChild != nil {
		child := body.FirstChild
		Detach(child)
		frame.AppendChild(child)
	}
}
