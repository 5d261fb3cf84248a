package learned_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

func TestChoiceResumesElsewhereAndOnlyOnce(t *testing.T) {
	s, offers := newShop(t), tokens{}
	var booked []string
	s.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: offers.issue("visit")})
	})
	s.api("GET /offers", func(r *http.Request, _ gjson.Result) any {
		var list []object
		for _, t := range teas(r.FormValue("kind")) {
			list = append(list, object{"offerId": offers.issue(t.Name), "name": t.Name})
		}
		return object{"offers": list}
	})
	s.api("POST /orders", func(r *http.Request, body gjson.Result) any {
		if _, err := r.Cookie("visit"); err != nil {
			return http.StatusForbidden
		}
		booked = append(booked, offers[body.Get("offerId").String()])
		return object{"ok": true, "number": len(booked)}
	})
	folder := learned.Folder(t.TempDir())
	_, err := folder.Save(s.learn(func(v *visitor, in string) {
		v.open("/")
		v.post("/orders", object{"offerId": v.get("/offers?kind=" + in).Get("offers.0.offerId").String()})
	}, "green", "black"))
	require.NoError(t, err)

	// Each call has a client and a library of its own, as a new process would.
	call := func(args string) (gjson.Result, error) {
		functions, err := folder.Functions()
		require.NoError(t, err)
		lib, err := bowmark.NewLibrary(functions)
		require.NoError(t, err)
		raw, err := lib.Call(s.client().Bind(t.Context()), "learned.teas", json.RawMessage(args))
		return gjson.ParseBytes(raw), err
	}
	asked, err := call(`{"kind":"herbal"}`)
	require.NoError(t, err)
	require.Equal(t, "input_required", asked.Get("status").String())
	resume := func(option string) string {
		return toJSON(object{"resume": asked.Get("resume").String(), asked.Get("choice.name").String(): option})
	}
	_, err = call(resume("nonesuch"))
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
	done, err := call(resume(asked.Get("choice.options.3.value").String()))
	require.NoError(t, err)
	assert.JSONEq(t, `{"status":"succeeded","verified":true,"via":"http","id":"3","rows":[{"ok":true,"number":3}],"warnings":[]}`, done.Raw)
	_, err = call(resume(asked.Get("choice.options.3.value").String()))
	assert.ErrorContains(t, err, "resumed already")
	assert.Equal(t, []string{"Sencha", "Assam", "Rose"}, booked)
}

func TestAnEditKeepsWhatItDoesNotTouch(t *testing.T) {
	s, issued := newShop(t), tokens{}
	const unset = `<input type=checkbox name=staff><select multiple name=teams><option>red<option>blue</select>`
	forms := map[string]string{
		"anna": `<input name=mail value=anna@shop.test><input type=checkbox name=active checked>` + unset,
		"bert": `<input name=mail value=bert@shop.test><input type=checkbox name=active checked>` +
			strings.Replace(unset, ">red", " selected>red", 1),
		"carol": `<input name=mail value=c@else.test><input type=checkbox name=active><input name=off disabled>` +
			strings.NewReplacer("staff", "staff checked", "<option", "<option selected").Replace(unset),
	}
	var saved url.Values
	s.page("GET /people/{name}", func(_ http.ResponseWriter, r *http.Request) string {
		return `<form method=post id=edit><input type=hidden name=t value=` + issued.issue("ok") + `><input name=town value=Nowhere>` +
			forms[r.PathValue("name")] + `<input type=checkbox name=notify checked><input type=submit name=delete></form>`
	})
	s.page("POST /people/{name}", func(w http.ResponseWriter, r *http.Request) string {
		require.NotEmpty(t, issued[r.FormValue("t")])
		saved = r.PostForm
		http.Redirect(w, r, "/saved", http.StatusSeeOther)
		return ""
	})
	s.page("/saved", func(http.ResponseWriter, *http.Request) string { return "<p>Lives in " + saved.Get("town") + "</p>" })
	site := s.learn(func(v *visitor, name string) {
		rest := map[string]string{"anna": "&town=Bergen", "bert": "&town=Cork&teams=red"}[name] // and both clear notify
		v.submit("/people/"+name, "t="+between(v.open("/people/"+name), "name=t value=", ">")+"&mail="+name+"%40shop.test&active=on"+rest)
	}, "anna", "bert")

	require.Empty(t, site.Unexplained())
	s.call(site, learned.Request{"people": "carol", "town": "Delft"})
	saved.Del("t")
	assert.Equal(t, url.Values{"town": {"Delft"}, "mail": {"c@else.test"}, "staff": {"on"}, "teams": {"red", "blue"}}, saved)
}

func TestFormWriteIsReadBack(t *testing.T) {
	s, issued := newShop(t), tokens{}
	var notes []string
	keep := true
	form := func(text string) string {
		return `<form method=post><input type=hidden name=t value="` + issued.issue("ok") + `"><textarea name=text>` +
			html.EscapeString(text) + `</textarea></form>`
	}
	s.page("GET /new", func(http.ResponseWriter, *http.Request) string { return form("") })
	s.page("GET /notes", func(http.ResponseWriter, *http.Request) string {
		return "<h1>Notes</h1><ul><li>" + strings.Join(notes, "<li>") + "</ul>"
	})
	s.page("POST /new", func(w http.ResponseWriter, r *http.Request) string {
		switch text := r.FormValue("text"); {
		case issued[r.FormValue("t")] == "" || text == "spam":
			return `<p class="errorlist">Ei käy</p>` + form(text)
		case text == "quiet":
			return form(text)
		case keep:
			notes = append(notes, html.EscapeString(text))
		}
		http.Redirect(w, r, "/notes", http.StatusSeeOther)
		return ""
	})
	site := s.learn(func(v *visitor, in string) {
		v.submit("/new", "t="+between(v.open("/new"), `value="`, `"`)+"&text="+url.QueryEscape(in))
	}, "first note", "second note")
	require.True(t, site.Writes())
	assert.Len(t, notes, 2, "a write is never tried")

	assert.True(t, s.call(site, learned.Request{"text": "a <third> & more"}).Verified)
	_ = s.fails(site, learned.Request{"text": "spam"}, learned.CodeRefused)
	_ = s.fails(site, learned.Request{"text": "quiet"}, bowmark.CodeOutcomeUnknown)
	keep = false
	assert.ErrorContains(t, s.fails(site, learned.Request{"text": "dropped"}, bowmark.CodeOutcomeUnknown), "does not show")
	_, err := site.Relearn(s.ctx)
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
}

func TestUserSaysWhetherItWrites(t *testing.T) {
	s := newShop(t)
	s.api("POST /rpc", func(_ *http.Request, body gjson.Result) any { return teas(body.Get("kind").String()) })
	script := func(v *visitor, in string) { v.post("/rpc", object{"kind": in}) }
	assert.True(t, s.learn(script, "green", "black").Writes(), "when unsure, it is a write")
	site, err := s.compile(learned.Options{Writes: new(false)}, "", script, "green", "black")
	require.NoError(t, err)
	s.finds(site, "kind", "name")
}

func TestUpload(t *testing.T) {
	s, stored := newShop(t), map[string]string{}
	s.HandleFunc("POST /files", func(w http.ResponseWriter, r *http.Request) {
		f, head, err := r.FormFile("doc")
		require.NoError(t, err)
		data, _ := io.ReadAll(f)
		stored[head.Filename] = string(data)
		_, _ = io.WriteString(w, `{"saved":true}`)
	})
	site := s.learn(func(v *visitor, in string) {
		var body strings.Builder
		w := multipart.NewWriter(&body)
		part, _ := w.CreateFormFile("doc", in)
		_, _ = io.WriteString(part, "private "+in)
		require.NoError(t, w.Close())
		v.do("POST", "/files", body.String(), "Content-Type", w.FormDataContentType())
	}, "a.txt", "b.txt")
	assert.NotContains(t, string(site.YAML()), "private")
	s.call(site, learned.Request{"doc": learned.Upload{Name: "c.bin", Data: []byte("\x00\xff\r\n--")}})
	assert.Equal(t, "\x00\xff\r\n--", stored["c.bin"])
	_ = s.fails(site, learned.Request{"doc": "/etc/hostname"}, bowmark.CodeBadArgument)
}

func TestSignInWithCodeAndBearerToken(t *testing.T) {
	s, issued := newShop(t), tokens{}
	const password = "plum & otter"
	s.api("POST /login", func(_ *http.Request, body gjson.Result) any {
		if body.Get("email").String() != "ann@shop.test" || body.Get("password").String() != password {
			return object{"error": "wrong password " + body.Get("password").String()}
		}
		return object{"challenge": issued.issue("half")}
	})
	s.api("POST /login/otp", func(_ *http.Request, body gjson.Result) any {
		if issued[body.Get("challenge").String()] != "half" || body.Get("otp").String() != "246810" {
			return http.StatusUnauthorized
		}
		return object{"token": issued.issue("whole")}
	})
	s.api("GET /teas", func(r *http.Request, _ gjson.Result) any {
		if issued[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")] != "whole" {
			return http.StatusUnauthorized
		}
		return teas(r.FormValue("kind"))
	})
	site, err := s.compile(learned.Options{Offline: true}, "", func(v *visitor, in string) {
		half := v.post("/login", object{"email": "ann@shop.test", "password": password}).Get("challenge").String()
		v.get("/teas?kind="+in, "Authorization",
			"Bearer "+v.post("/login/otp", object{"challenge": half, "otp": mailedCode}).Get("token").String())
	}, "green", "black")
	require.NoError(t, err)
	assert.NotRegexp(t, "otter|ann@|246810", string(site.YAML())+site.Skill())
	_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeNeedsUser)

	s.ctx = as(s.ctx, t, site, "ann@shop.test", "wrong horse")
	assert.NotContains(t, s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeNeedsUser).Error(), "horse")
	s.ctx = as(s.ctx, t, site, "ann@shop.test", password)
	s.finds(site, "kind", "name")
}

// Each chain is learned from two plain words, and must then carry any text to the server unharmed.
func TestAnyInputSurvivesEachChain(t *testing.T) {
	for name, tc := range chains {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			var got string
			s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
				got = tc.read(r)
				_, _ = io.WriteString(w, `{"ok":true}`)
			})
			site, err := s.compile(learned.Options{}, "text", tc.send, "alpha", "omega")
			require.NoError(t, err)
			rapid.Check(t, func(t *rapid.T) {
				text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("${}|\"'\\/&=+%#?. \r\na")))).Draw(t, "text")
				_, err := site.Call(s.ctx, learned.Request{"text": text})
				if name == "path" && (strings.ContainsAny(text, `/\`) || strings.Trim(text, ".") == "" && len(text) < 3) {
					require.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
					return
				}
				require.NoError(t, err)
				require.Equal(t, text, got)
			})
		})
	}
}

func TestFolder(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(r.FormValue("kind")) })
	folder := learned.Folder(t.TempDir())
	for _, kind := range []string{"green", "black"} {
		_, err := folder.AddRecording("teas", s.visit(func(v *visitor) { v.get("/teas?kind=" + kind) }))
		require.NoError(t, err)
	}
	recordings, err := folder.Recordings("teas")
	require.NoError(t, err)
	site, err := learned.Learn(s.ctx, learned.Options{Name: "teas"}, recordings...)
	require.NoError(t, err)
	site, err = folder.Save(site)
	require.NoError(t, err)
	assert.Contains(t, site.Skill(), `bowmark call learned.teas '{"kind":"green"}'`)
	assert.Equal(t, "number", gjson.GetBytes(site.ResultSchema(), "properties.rows.items.properties.price.type").String())

	var rows []tea
	require.NoError(t, s.call(site, learned.Request{"kind": "black"}).DecodeRows(&rows))
	assert.Equal(t, teas("black"), rows)
	client, _ := bowmark.ClientFrom(s.ctx)
	assert.Equal(t, 1, client.Health("learned.teas").Calls)

	for edit, want := range map[[2]string]string{
		{"version: 2", "version: 3"}:                             "format version 3",
		{"${kind}", "${knid}"}:                                   "nothing before it gives ${knid}",
		{"${kind}", "${kind|loud}"}:                              "no such filter",
		{"origin: https://shop.test", "origin: https://${kind}"}: "want an origin",
		{"writes:", "write:"}:                                    "field write not found",
		{"name: teas", "name: other"}:                            "make them the same",
	} {
		require.NoError(t, os.WriteFile(folder.Path("teas"), []byte(strings.Replace(string(site.YAML()), edit[0], edit[1], 1)), 0o600))
		_, err := folder.List()
		assert.ErrorContains(t, err, want, fmt.Sprint(edit))
	}
	require.NoError(t, folder.Remove("teas"))
	_, err = folder.Load("teas")
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(folder.Remove("..")))
}
