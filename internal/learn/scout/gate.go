package scout

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// gate lets a page load itself and search, and drops what else it would send.
type gate struct {
	word string
	// typed is set once the word is in the box, and searched once a request with it has left.
	typed, searched atomic.Bool
	first           atomic.Pointer[string]
}

var (
	keepsTrace = regexp.MustCompile(`(?i)\b(history|recent|logs?|events?|track\w*|analytics)\b`)
	mutation   = regexp.MustCompile(`"query"\s*:\s*"(\s|\\n)*mutation\b`)
	// asksForRows matches the addresses and the fields of a POST that may be a search.
	asksForRows = regexp.MustCompile(`(?i)search|quer(y|ies)|find|filter|lookup|result|list|keyword|\b(q|s|term)\b`)
)

func (g *gate) admit(_ context.Context, x browser.Exchange) bool {
	u, err := url.Parse(x.URL)
	if err != nil {
		return false
	}
	contentType := x.RequestHeader.Get("Content-Type")
	carries, names, verbs := holds(u.Path, g.word), u.Path, ""
	var parser payload.Parser
	for _, leaf := range append(parser.Query(u.RawQuery).Leaves(""), parser.Body(contentType, x.RequestBody).Leaves("")...) {
		if holds(leaf.Text, g.word) {
			carries, names = true, names+" "+leaf.Key
		} else if isAny(strings.ToLower(leaf.Key), verbNames+" method") {
			verbs += " " + leaf.Text
		}
	}
	// The word may be in the path, and be any word.
	u.Path = response.NewMask(g.word).Echoes(u.Path)
	intent := compile.IntentOf(x.Method, u, contentType, x.RequestBody)
	ok := intent == compile.Reads
	switch {
	case x.Method == http.MethodGet && x.Type != "document" && x.Type != "xhr" && x.Type != "fetch":
		return true
	case x.Method == http.MethodGet && carries:
		ok = ok && !namesOther(u)
	case intent != compile.Writes || x.Method != http.MethodPost || namesOther(u) || isOther(verbs) || keepsTrace.MatchString(u.Path) ||
		mutation.Match(x.RequestBody):
	case carries:
		ok = asksForRows.MatchString(names + verbs)
	default: // many pages fetch their own parts by POST
		ok = !g.typed.Load() && x.Type != "document"
	}
	if ok && carries {
		g.searched.Store(true)
	}
	if name := x.Method + " " + u.Path; !ok && intent != compile.Reports && g.typed.Load() {
		g.first.CompareAndSwap(nil, &name)
	}
	return ok
}

// withheld names the first request that typing set off and that was dropped, but for analytics, or is "".
func (g *gate) withheld() string {
	if name := g.first.Load(); name != nil {
		return *name
	}
	return ""
}
