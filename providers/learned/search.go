package learned

import (
	"cmp"
	"context"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/scout"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// SearchOptions say what [LearnSearch] cannot find out.
type SearchOptions struct {
	// Name is the NAME of learned.NAME: letters, digits, "_" and "-".
	Name string
	// Summary says what is searched. The default names the host.
	Summary string
	// Words are tried before those of the site's own text. Three must each find something else.
	Words []string
	// Outcome, Rows and Edits are as in [Options].
	Outcome, Rows string
	Edits         *Edits
}

// LearnSearch learns the search of the page at address, with no recording. The site takes
// one input, "q", and gives rows.
//
// It finds an OpenSearch description, a SearchAction, a form or a box that a script listens to, and
// tries that with words from the site's own text. The recipe is accepted only if words that it was not
// made from give rows that bear on them, and nonsense gives none. An error names the step that failed.
//
// It submits nothing but the search, uses a browser only where plain requests find nothing, and stops at
// 500 requests for pages and data, or after five minutes. With [bowmark.WithLogin], it searches signed in.
func LearnSearch(ctx context.Context, address string, opts SearchOptions) (*Site, error) {
	if err := recipe.CheckName(opts.Name); err != nil {
		return nil, err
	}
	start, err := weburl.Parse(address)
	if err != nil || start.Scheme != "http" && start.Scheme != "https" || start.User != nil {
		return nil, fault.Argument("url", "want an address such as https://example.com/, with no user name or password in it")
	}
	for _, word := range opts.Words {
		if recipe.Slug(word, "") == "" {
			return nil, fault.Argument("words", "want words to search for, and %q has no letter or digit", word)
		}
	}
	if opts.Summary == "" {
		opts.Summary = "Searches " + start.Host + " (" + strings.ReplaceAll(opts.Name, "_", " ") + ") for the words in q."
	}
	l := &searchLearner{opts: opts}
	l.entry = &recipe.Recipe{Site: custody.Origin(start), SignIn: &recipe.SignIn{Page: start.String(), Forms: true}}
	report, err := scout.Run(ctx, l, start, opts.Words)
	if err != nil {
		return nil, err
	}
	r := l.site.recipe // as the scout left it
	l.site.evidence, l.site.doubts = report.Evidence, append(l.site.doubts, report.Doubts...)
	if l.site.yaml, err = r.Marshal(); err != nil {
		return nil, err
	}
	return l.site.In(""), nil
}

// searchLearner is the [scout.Learner] of one search.
type searchLearner struct {
	opts SearchOptions
	// entry is a recipe that only signs in.
	entry *recipe.Recipe
	// guard holds the secrets of the login with which the site is visited, or is nil.
	guard *custody.Guard
	// site is the last that was learned.
	site *Site
}

func (l *searchLearner) Visit(ctx context.Context, f func(context.Context, *bowmark.Call) error) error {
	return inCallOf(ctx, unitOf(l.entry), func(ctx context.Context, call *bowmark.Call) error {
		if _, anonymous := call.Login(); anonymous == nil {
			l.guard = callctx.Of(ctx).Guard()
		}
		return f(ctx, call)
	})
}

func (l *searchLearner) Learn(ctx context.Context, logs []*har.Log, hints scout.Hints) (_ *recipe.Recipe, err error) {
	var recordings []*Recording
	for _, log := range logs {
		recordings = append(recordings, &Recording{log: log})
	}
	var signIn *recipe.SignIn
	if l.guard != nil {
		signIn = &recipe.SignIn{Page: l.entry.SignIn.Page, Forms: true}
	}
	o := l.opts
	l.site, err = learn(ctx, Options{Name: o.Name, Summary: o.Summary, Writes: new(false), Outcome: o.Outcome,
		Rows: cmp.Or(o.Rows, hints.Rows), Edits: o.Edits, Offline: hints.Shown}, background{signIn: signIn}, recordings)
	if err != nil {
		return nil, err
	}
	if r := l.site.recipe; hints.Shown {
		r.Mode, r.Result.Rendered, r.Unexplained = recipe.Observed, true, []string{"results that a script works out in the page"}
		l.site.notes = append(l.site.notes, "each call needs a browser, because of "+r.Unexplained[0])
	}
	// The recordings share a session, so its tokens do not give themselves away by varying.
	if text := string(l.site.yaml); l.guard != nil && l.guard.Redact(text) != text {
		return nil, fault.New(fault.Unsupported, "the recipe would hold a secret of the session; record the search, from signed out")
	}
	return l.site.recipe, nil
}

func (*searchLearner) Call(ctx context.Context, r *recipe.Recipe, word string) (*replay.Outcome, error) {
	// The user's changes to the fields may leave out the one that holds the word.
	unedited := *r
	unedited.Result.Rename, unedited.Result.Drop = nil, nil
	return (&trial{worked: true}).call(ctx, &unedited, map[string]string{scout.Input: word})
}
