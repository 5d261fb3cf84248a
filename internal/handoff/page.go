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

	errOver = fault.New(fault.Closed, "A sign-in link works once, in one browser, for a few minutes. Run your task again to get a new one.")
)

// ServeHTTP serves the page of the link that the path ends with.
//
// Only the page's script takes a link, so that a chat's preview does not use it up.
func (d *Desk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ref, secret, _ := strings.Cut(path.Base(r.URL.Path), ".")
	t, do, name := d.ticket(ref), r.URL.Query().Get("do"), "bowmark_"+ref
	live := t != nil && same(t.secret, secret) && t.state() == Pending
	cookie, err := r.Cookie(name)
	held := live && err == nil && t.heldBy(cookie.Value)

	switch {
	case do == "" && (held || (live && t.unopened())):
		t.view(r.Context()).ServeHTTP(w, r)
	case do == "":
		liveview.Notice(w, http.StatusGone, "This link is no longer open", errOver.Message)
	case do == "open" && live && !held:
		if err = liveview.Read(r, new(struct{})); err == nil {
			err = t.hand(w, name)
		}
		liveview.Reply(w, err)
	case !held:
		liveview.Reply(w, errOver)
	case do == "watch" || do == "input":
		t.view(r.Context()).ServeHTTP(w, r)
	default:
		liveview.Reply(w, t.act(r, do))
	}
}

func (t *ticket) hand(w http.ResponseWriter, cookie string) error {
	holder := t.claim()
	if holder == "" {
		return errOver
	}
	// With no Path, it applies wherever a proxy has mounted the page.
	http.SetCookie(w, &http.Cookie{Name: cookie, Value: holder, MaxAge: int(time.Until(t.expires).Seconds()) + 1, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return nil
}

// act does what a button of the page asks.
func (t *ticket) act(r *http.Request, do string) error {
	var form struct{ Username, Password, TOTP, Also string }
	err, state := liveview.Read(r, &form), Done
	switch {
	case err != nil || do == "open":
		return err
	case do == "cancel":
		state = Cancelled
	case do == "finish" && t.URL != "":
		err = t.finish(r.Context())
	case do == "save" && form.Password != "":
		origins := slices.Concat(t.Origins, strings.Fields(strings.ReplaceAll(form.Also, ",", " ")))
		err = Save(r.Context(), t.desk.client, bowmark.Login{
			Name: t.Login, Origins: origins, Username: strings.TrimSpace(form.Username), Password: form.Password, TOTP: strings.TrimSpace(form.TOTP),
		})
	default:
		err = fault.New(fault.BadArgument, "Fill in the form first.")
	}
	if err == nil {
		t.end(ending(state))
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

func (t *ticket) view(ctx context.Context) *liveview.View {
	_, host, _ := strings.Cut(t.Origins[0], "://")
	v := &liveview.View{Script: template.JS(panelJS), Drive: func() bool { return true }} //nolint:gosec // our own file
	noBrowser := t.desk.client.Reach().BrowserAvailable()
	switch {
	case t.Puzzle:
		v.Title, v.Lead = host+" wants to see a person", "Your task is waiting at a puzzle. Pass it in the browser below."
	case t.URL != "" && noBrowser == nil:
		v.Title, v.Lead = "Sign in to "+host, "Your task is waiting for this site. Sign in once here, or save the login so that you are not asked again."
	case t.Value != "":
		v.Title, v.Lead = "Save your "+t.Value+" for "+host, "It goes into the vault. Scripts and agents can use it by name, and never see it."
	default:
		v.Title, v.Lead = "Save your login for "+host, "It goes into the vault. Scripts and agents can use it by name, and never see it."
	}
	if t.URL != "" && noBrowser == nil {
		v.Tab = t.browser
	}
	old, _ := t.desk.keeper.Login(ctx, t.Login) // none is none to replace
	var html strings.Builder
	_ = panel.Execute(&html, map[string]any{ // a Builder takes every write
		"Request": t.Request, "Live": v.Tab != nil, "Replaces": old.Password != "", "Minutes": int(time.Until(t.expires).Minutes()) + 1,
	})
	v.Panel = template.HTML(html.String()) //nolint:gosec // html/template escaped it
	return v
}
