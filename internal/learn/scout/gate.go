package scout

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// gate lets a page load itself and search, and drops what else it would send.
type gate struct {
	mu   sync.Mutex
	word string
	// typed is set once a word is in the box, and searched once a request with this one has left.
	typed, searched bool
	// dropped names the first request that typing set off and that was dropped, but for analytics.
	dropped string
}

func (g *gate) expect(word string, typed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.word, g.typed, g.searched = word, typed, false
}

func (g *gate) hasSearched() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.searched
}

func (g *gate) withheld() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.dropped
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
	g.mu.Lock()
	defer g.mu.Unlock()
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
		ok = !g.typed && x.Type != "document"
	}
	g.searched = g.searched || ok && carries
	if !ok && intent != compile.Reports && g.typed {
		g.dropped = cmp.Or(g.dropped, x.Method+" "+u.Path)
	}
	return ok
}
