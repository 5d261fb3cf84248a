package handoff

import (
	"context"
	_ "embed"
	"html/template"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/handoff/liveview"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	//go:embed panel.html
	panelHTML string
	//go:embed panel.js
	panelJS string

	panel = template.Must(template.New("").Parse(panelHTML))

	errLinkClosed = fault.New(fault.Closed,
		"A sign-in link works once, in one browser, for a few minutes. Run your task again to get a new one.")
)

// ServeHTTP serves the page of the link that the path ends with.
//
// Only the page's script takes a link, so that a chat's preview does not use it up.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ref, secret, _ := strings.Cut(path.Base(r.URL.Path), ".")
	l, do, name := s.link(ref), r.URL.Query().Get("do"), "bowmark_"+ref
	live := l != nil && same(l.secret, secret) && l.state() == Pending
	cookie, err := r.Cookie(name)
	held := live && err == nil && l.heldBy(cookie.Value)

	switch {
	case do == "" && (held || (live && l.unopened())):
		l.view(r.Context()).ServeHTTP(w, r)
	case do == "":
		liveview.Notice(w, http.StatusGone, "This link is no longer open", errLinkClosed.Message)
	case do == "open" && live && !held:
		if err = liveview.Read(r, new(struct{})); err == nil {
			err = l.setHolder(w, name)
		}
		liveview.Reply(w, err)
	case !held:
		liveview.Reply(w, errLinkClosed)
	case do == "watch" || do == "input":
		l.view(r.Context()).ServeHTTP(w, r)
	default:
		liveview.Reply(w, l.act(r, do))
	}
}

func (l *link) setHolder(w http.ResponseWriter, cookie string) error {
	holder := l.claim()
	if holder == "" {
		return errLinkClosed
	}
	// With no Path, it applies wherever a proxy has mounted the page.
	http.SetCookie(w, &http.Cookie{Name: cookie, Value: holder, MaxAge: int(time.Until(l.expires).Seconds()) + 1,
		HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return nil
}

// act does what a button of the page asks.
func (l *link) act(r *http.Request, do string) error {
	var form struct{ Username, Password, TOTP, Also string }
	err, state := liveview.Read(r, &form), Done
	switch {
	case err != nil || do == "open":
		return err
	case do == "cancel":
		state = Cancelled
	case do == "finish" && l.URL != "":
		err = l.finish(r.Context())
	case do == "save" && form.Password != "":
		origins := slices.Concat(l.Origins, strings.Fields(strings.ReplaceAll(form.Also, ",", " ")))
		err = Save(r.Context(), l.client, bowmark.Login{
			Name: l.Login, Origins: origins, Username: strings.TrimSpace(form.Username), Password: form.Password, TOTP: strings.TrimSpace(form.TOTP),
		})
	default:
		err = fault.New(fault.BadArgument, "Fill in the form first.")
	}
	if err == nil {
		l.end(endCause(state))
	}
	return err
}

// Save stores a login that a person has just typed. Even if it is the one that
// was refused, it is tried again.
func Save(ctx context.Context, client *bowmark.Client, login bowmark.Login) error {
	if err := client.SaveLogin(ctx, login); err != nil {
		return err
	}
	return client.Logout(ctx, login.Name)
}

func (l *link) view(ctx context.Context) *liveview.View {
	_, host, _ := strings.Cut(l.Origins[0], "://")
	v := &liveview.View{Script: template.JS(panelJS), Drive: func() bool { return true }} //nolint:gosec // our own file
	noBrowser := l.client.Reach().BrowserAvailable()
	switch {
	case l.Puzzle:
		v.Title, v.Lead = host+" wants to see a person", "Your task is waiting at a puzzle. Pass it in the browser below."
	case l.URL != "" && noBrowser == nil:
		v.Title, v.Lead = "Sign in to "+host,
			"Your task is waiting for this site. Sign in once here, or save the login so that you are not asked again."
	case l.Value != "":
		v.Title, v.Lead = "Save your "+l.Value+" for "+host, "It goes into the vault. Scripts and agents can use it by name, and never see it."
	default:
		v.Title, v.Lead = "Save your login for "+host, "It goes into the vault. Scripts and agents can use it by name, and never see it."
	}
	if l.URL != "" && noBrowser == nil {
		v.Tab = l.browser
	}
	old, _ := l.keeper.Login(ctx, l.Login) // a login that cannot be read is not announced as replaced
	var html strings.Builder
	_ = panel.Execute(&html, map[string]any{ // a Builder takes every write
		"Request": l.Request, "Live": v.Tab != nil, "Replaces": old.Password != "", "Minutes": int(time.Until(l.expires).Minutes()) + 1,
	})
	v.Panel = template.HTML(html.String()) //nolint:gosec // html/template escaped it
	return v
}
