package content

import "golang.org/x/net/html/atom"

// choose strikes the furniture and returns the root of the main content.
func (t tree) choose() int {
	page := t[0].total
	t.strike(0, pruned, func(_ int, e *element) bool {
		return e.hints&(isFurniture|isComments) != 0 && share(e.total.prose, page.prose) < 0.6
	})
	root := 0
	t.visit(0, func(i int, e *element) {
		if share(e.total.prose, t[0].total.prose) > 0.8 && e.node.DataAtom != atom.P && e.total.prose > 500 {
			root = i
		}
	})
	return root
}
