package bowmark_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/totp"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/vault"
)

type (
	clubRequest struct {
		URL string `json:"url"`
	}
	clubPage struct {
		Text     string            `json:"text"`
		Warnings []bowmark.Warning `json:"warnings"`
	}
	clubRun = func(context.Context, *bowmark.Call, clubRequest) (*clubPage, error)
)

func getPage(ctx context.Context, call *bowmark.Call, req clubRequest) (*clubPage, error) {
	res, err := call.Do(ctx, reach.Request{URL: req.URL})
	if err != nil {
		return nil, err
	}
	return &clubPage{Text: string(res.Body)}, nil
}

func clubFunc(signIn *bowmark.SignIn, run clubRun) *bowmark.Func[clubRequest, clubPage] {
	return bowmark.Define(bowmark.Def[clubRequest, clubPage]{Path: "providers.club.page", Unit: bowmark.Unit{SignIn: signIn}, Run: run})
}

// member is a client that has the club's login, and a function of the club.
type member struct {
	*bowmark.Client
	site *club.Site
	fn   *bowmark.Func[clubRequest, clubPage]
}

func newMember(t *testing.T, cfg bowmark.Config) (*member, context.Context) {
	t.Helper()
	cfg.Reach.AllowPrivate, cfg.Reach.NoBrowser, cfg.Reach.NoWait = true, true, true
	if cfg.Secrets == nil {
		cfg.Secrets = vault.Memory()
	}
	c, err := bowmark.New(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { _ = c.Close() })
	site := club.Start(t)
	require.NoError(t, c.SaveLogin(t.Context(), site.Login()))
	return &member{c, site, clubFunc(&bowmark.SignIn{Page: site.URL + "/login"}, getPage)}, bowmark.WithLogin(c.Bind(t.Context()), "club")
}

func (m *member) get(ctx context.Context, path string) error {
	page, err := m.fn.Call(ctx, clubRequest{m.site.URL + path})
	if err == nil && !bytes.Contains([]byte(page.Text), []byte(club.Notice)) {
		return fmt.Errorf("not the notice: %s", page.Text)
	}
	return err
}

func (m *member) status(t *testing.T) bowmark.LoginStatus {
	t.Helper()
	all, err := m.Logins(t.Context())
	require.NoError(t, err)
	return all[0]
}

func together(n int, do func()) {
	var wg sync.WaitGroup
	for range n {
		wg.Go(do)
	}
	wg.Wait()
}

func TestEachWallCostsOneSignIn(t *testing.T) {
	t.Parallel()
	for _, wall := range []string{"401", "403", "redirect", "form"} {
		t.Run(wall, func(t *testing.T) {
			t.Parallel()
			m, ctx := newMember(t, bowmark.Config{})
			for round := 1; round <= 3; round++ {
				together(20, func() { assert.NoError(t, m.get(ctx, "/members/"+wall)) })
				assert.Equal(t, round, m.site.Attempts())
				m.site.Expire()
			}
			assert.Zero(t, m.Health("providers.club.page").Failures)

			err := m.get(m.Bind(t.Context()), "/members/"+wall)
			need, ok := errors.AsType[*bowmark.Need](err)
			require.True(t, ok, "%v", err)
			assert.Equal(t, &bowmark.Need{URL: m.site.URL + "/login", Origins: []string{m.site.URL}}, need)
			assert.ErrorContains(t, err, "bowmark login "+m.site.URL)
		})
	}
}

func TestWrongPasswordIsSentOnce(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{})
	wrong := m.site.Login()
	wrong.Password = "not the password"
	for name, fn := range map[string]*bowmark.Func[clubRequest, clubPage]{
		"form": m.fn,
		"a sign-in that checks nothing": clubFunc(&bowmark.SignIn{Page: m.site.URL,
			Run: func(ctx context.Context, call *bowmark.Call, l bowmark.Login) error {
				_, err := call.Do(ctx, reach.Request{
					URL: m.site.URL + "/login", Body: []byte("pass=" + url.QueryEscape(l.Password)),
					Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
				})
				return err
			}}, getPage),
	} {
		before := m.site.Attempts()
		for range 3 {
			require.NoError(t, m.SaveLogin(ctx, wrong))
			together(10, func() {
				_, err := fn.Call(ctx, clubRequest{m.site.URL + "/members/form"})
				assert.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(err), "%s: %v", name, err)
			})
		}
		assert.Equal(t, before+1, m.site.Attempts(), name)
		assert.True(t, m.status(t).Refused, name)

		require.NoError(t, m.SaveLogin(ctx, m.site.Login()))
		require.NoError(t, m.get(ctx, "/members/form"))
	}
}

func TestAForbiddenPageDoesNotLockTheLoginOut(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{})
	for range 3 {
		assert.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(m.get(ctx, "/forbidden")))
	}
	require.NoError(t, m.get(ctx, "/members/401"))
	assert.Equal(t, 1, m.site.Attempts())
	m.site.Expire()
	require.NoError(t, m.get(ctx, "/members/401"))
}

func TestASignInOutlivesItsCaller(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{})
	first, cancel := context.WithCancel(ctx)
	gone := make(chan struct{})
	m.site.Before = func(r *http.Request) {
		if r.Method == http.MethodPost {
			cancel()
			<-gone
		}
	}
	require.ErrorIs(t, m.get(first, "/members/401"), context.Canceled)
	close(gone)
	require.NoError(t, m.get(ctx, "/members/401"))
	assert.Equal(t, 1, m.site.Attempts())
}

func TestCodes(t *testing.T) {
	t.Parallel()
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	key, err := totp.Parse(seed)
	require.NoError(t, err)

	m, ctx := newMember(t, bowmark.Config{})
	m.site.Code = func(code string) bool {
		return code == key.Code(time.Now()) || code == key.Code(time.Now().Add(-30*time.Second))
	}
	require.ErrorContains(t, m.get(ctx, "/members/401"), "SignInCode")
	assert.False(t, m.status(t).Refused)
	login := m.site.Login()
	login.TOTP = seed
	require.NoError(t, m.SaveLogin(ctx, login))
	require.NoError(t, m.get(ctx, "/members/401"))

	m, ctx = newMember(t, bowmark.Config{SignInCode: func(_ context.Context, name string) (string, error) { return name + "-4821\n", nil }})
	m.site.Code = func(code string) bool { return code == "club-4821" }
	require.NoError(t, m.get(ctx, "/members/401"))
}

func TestSecretsKeepToTheirOrigins(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{})
	other := club.Start(t)
	other.Before = func(r *http.Request) {
		assert.Equal(t, "/public", r.RequestURI)
		assert.Empty(t, r.Cookies(), "cookies ignore ports, and a login must not")
	}
	_, err := m.fn.Call(ctx, clubRequest{other.URL + "/public"})
	require.NoError(t, err)
	for _, form := range club.Encodings(club.Password) {
		_, err := clubFunc(nil, func(ctx context.Context, call *bowmark.Call, _ clubRequest) (*clubPage, error) {
			_, err := call.Do(ctx, reach.Request{URL: other.URL + "/login", Body: []byte("p=" + form)})
			return nil, err
		}).Call(ctx, clubRequest{})
		assert.Equal(t, bowmark.CodeForbiddenAddress, bowmark.CodeOf(err), form)
	}
	_, err = clubFunc(&bowmark.SignIn{Page: other.URL + "/login"}, getPage).Call(ctx, clubRequest{other.URL})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestNoSecretComesOut(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	logger := slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug}))
	m, ctx := newMember(t, bowmark.Config{Logger: logger})
	ctx, trace := bowmark.WithTrace(ctx)
	var token string
	m.site.Before = func(r *http.Request) {
		if c, err := r.Cookie("member"); err == nil {
			token = c.Value
		}
	}
	for _, end := range []func(*bowmark.Call, *clubPage) error{
		func(call *bowmark.Call, p *clubPage) error { call.Warn(bowmark.CodeCaveat, "%s", p.Text); return nil },
		func(_ *bowmark.Call, p *clubPage) error { return fault.Changed("%w", errors.New(p.Text)) },
		func(_ *bowmark.Call, p *clubPage) error { return &fault.Error{Message: "no", Err: errors.New(p.Text)} },
		func(_ *bowmark.Call, p *clubPage) error { panic(p.Text) },
	} {
		page, err := clubFunc(nil, func(ctx context.Context, call *bowmark.Call, req clubRequest) (*clubPage, error) {
			page, err := getPage(ctx, call, req)
			if err != nil {
				return nil, err
			}
			return page, end(call, page)
		}).Call(ctx, clubRequest{m.site.URL + "/echo"})
		for fmt.Fprintln(&out, page); err != nil; err = errors.Unwrap(err) {
			fmt.Fprintln(&out, err)
		}
	}
	login := m.site.Login()
	logger.Info("saved", "login", login, "in", struct{ L bowmark.Login }{login})
	fmt.Fprintf(&out, "%v %+v %#v %+v", login, &login, []bowmark.Login{login}, trace.Steps())

	assert.Contains(t, out.String(), custody.Placeholder)
	club.AssertHidden(t, club.Password, "the output", out.String())
	club.AssertHidden(t, token, "the output", out.String())
}

func TestAWriteIsSentAgainOnlyIfItWasTurnedAway(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{})
	between := func() {}
	twoNotes := bowmark.Define(bowmark.Def[clubRequest, clubPage]{
		Path: "providers.club.note", Writes: true, Unit: m.fn.Info().Unit,
		Run: func(ctx context.Context, call *bowmark.Call, _ clubRequest) (*clubPage, error) {
			for range 2 {
				if _, err := call.Do(ctx, reach.Request{URL: m.site.URL + "/notes", Body: []byte("hello")}); err != nil {
					return nil, err
				}
				between()
			}
			return new(clubPage), nil
		},
	})
	require.NoError(t, m.get(ctx, "/members/401"))
	m.site.Expire()
	_, err := twoNotes.Call(ctx, clubRequest{})
	require.NoError(t, err)
	assert.Equal(t, 2, m.site.Notes())

	between = m.site.Expire
	_, err = twoNotes.Call(ctx, clubRequest{})
	assert.Equal(t, bowmark.CodeOutcomeUnknown, bowmark.CodeOf(err))
	assert.Equal(t, 3, m.site.Notes())
	assert.Equal(t, "expired", m.status(t).Session)
}

func TestALoginReachesOnlyTheCallsThatNameIt(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{CacheTTL: time.Hour})
	walled := func(ctx context.Context) {
		t.Helper()
		assert.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(m.get(ctx, "/members/401")))
	}
	require.NoError(t, m.get(ctx, "/members/401"))
	walled(m.Bind(t.Context()))

	session := m.NewSessionAs("club").Bind(t.Context())
	require.NoError(t, m.get(session, "/members/401"))
	walled(bowmark.WithLogin(session, ""))

	tenant, err := m.Derive(bowmark.Tenant{})
	require.NoError(t, err)
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(m.get(tenant.Bind(ctx), "/members/401")))
	tenant, err = m.Derive(bowmark.Tenant{Secrets: vault.Memory()})
	require.NoError(t, err)
	walled(tenant.Bind(ctx))
}

func TestAnAttendedCallTakesTheSitesOnlyLogin(t *testing.T) {
	t.Parallel()
	m, _ := newMember(t, bowmark.Config{})
	ctx := callctx.Attend(m.Bind(t.Context()), new(custody.Attendant))
	require.NoError(t, m.get(ctx, "/members/401"))
	second := m.site.Login()
	second.Name = "second"
	require.NoError(t, m.SaveLogin(ctx, second))
	assert.ErrorContains(t, m.get(ctx, "/members/401"), "several logins (club, second)")
}

func TestTheLastArgumentNamesALogin(t *testing.T) {
	t.Parallel()
	m, _ := newMember(t, bowmark.Config{})
	ctx := m.Bind(t.Context())
	for name, value := range map[string]string{"user": club.Username, "pw": club.Password} {
		require.NoError(t, m.SaveLogin(ctx, bowmark.Login{Name: name, Origins: []string{m.site.URL}, Password: value}))
	}
	request := json.RawMessage(`{"url":"` + m.site.URL + `/members/401"}`)
	for last, want := range map[string]bowmark.Code{
		`{"connection":"club"}`:                             "",
		`{"connection":{"__secretRef":true,"name":"club"}}`: "",
		`{"login":{"__secretRef":true,"name":"club"}}`:      "",
		`{"login":{"username":{"__secretRef":true,"name":"user"},"password":{"__secretRef":true,"name":"pw"}}}`: "",
		`{"login":{"username":"ada","password":"hunter2"}}`:                                                     bowmark.CodeBadArgument,
		`{"connection":"nobody"}`: bowmark.CodeNeedsUser,
	} {
		_, err := m.fn.CallJSON(ctx, request, json.RawMessage(last))
		assert.Equal(t, want, bowmark.CodeOf(err), "%s: %v", last, err)
		assert.NotContains(t, fmt.Sprint(err), "hunter2")
	}
}

func TestManagingLogins(t *testing.T) {
	t.Parallel()
	m, ctx := newMember(t, bowmark.Config{})
	assert.Equal(t, bowmark.LoginStatus{Name: "club", Origins: []string{m.site.URL}, Password: true, Session: "none"}, m.status(t))
	require.NoError(t, m.get(ctx, "/members/401"))
	assert.Equal(t, "active", m.status(t).Session)
	require.NoError(t, m.Logout(ctx, "club"))
	assert.Equal(t, "logged_out", m.status(t).Session)
	require.NoError(t, m.get(ctx, "/members/401"))
	assert.Equal(t, 2, m.site.Attempts())

	require.NoError(t, m.DeleteLogin(ctx, "club"))
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(m.DeleteLogin(ctx, "club")))
	left, err := m.Secrets().Keys(ctx, "")
	require.NoError(t, err)
	assert.Empty(t, left)

	for field, bad := range map[string]bowmark.Login{
		"name":    {Name: "../up", Origins: []string{"a.test"}},
		"origins": {Name: "a", Origins: []string{"*.a.test"}},
		"totp":    {Name: "a", Origins: []string{"a.test"}, TOTP: "123456"},
	} {
		assert.Equal(t, field, fault.From(m.SaveLogin(ctx, bad)).Field)
	}
}
