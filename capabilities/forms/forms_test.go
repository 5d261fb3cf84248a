package forms_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/forms"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleGetFields() {
	client, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	res, err := forms.GetFields(client.Bind(context.Background()), forms.Request{URL: "https://example.com/order"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range res.Forms[0].Fields {
		fmt.Println(*f.Name, *f.Label, f.Type, f.Required, f.Options)
	}
	// Output:
	// email E-mail email true []
	// tea Tea choice false [{assam Assam} {sencha Sencha}]
	// packing Packing radio false [{loose Loose} {bags In bags}]
}

const site = "https://example.com"

func serve(t *testing.T, noBrowser bool, pages map[string]string) context.Context {
	t.Helper()
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{
		NoBrowser: noBrowser, NoWait: true, Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if page, ok := pages[r.URL.Path]; ok {
				fmt.Fprint(w, "<!doctype html>"+page)
			} else if r.URL.Path == "/account" {
				http.Redirect(w, r, "/login", http.StatusFound)
			} else {
				http.NotFound(w, r)
			}
		})),
	}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client.Bind(t.Context())
}

func TestForms(t *testing.T) {
	t.Parallel()
	for page, want := range map[string]string{
		`<base href=/a/><form id=f action=find><input type=hidden name=in value=all><input name=q placeholder=Search value=tea>
		<input name=trap style="display: none"><input type=submit></form><input form=f type=NUMBER name=n aria-label="How many">`: `[{
			"action": "https://example.com/a/find", "method": "GET", "hiddenValues": {"in": "all"}, "fields": [
			{"name": "q", "label": "Search", "type": "text", "required": false, "value": "tea"},
			{"name": "n", "label": "How many", "type": "number", "required": false}]}]`,
		`<table><form method=post><input type=hidden name=token value=t><tr><td>Password: *<td><input type=password name=p value=secret>
		<tr><td>Send by<td><input type=checkbox name=by value=air> Air <input type=checkbox name=by value=sea checked> Sea</form></table>`: `[{
			"action": "https://example.com/", "method": "POST", "fields": [
			{"name": "p", "label": "Password", "type": "password", "required": true},
			{"name": "by", "label": "Send by", "type": "checkbox", "required": false, "value": "sea",
			"options": [{"value": "air", "label": "Air"}, {"value": "sea", "label": "Sea"}]}]}]`,
		`<p id=l>Port</p><input role=combobox aria-labelledby=l aria-controls=o aria-required=true>
		<ul id=o role=listbox><li role=option data-value=DVR>Dover</ul><template><input name=later></template>`: `[{
			"action": null, "method": "GET", "fields": [
			{"name": null, "label": "Port", "type": "combobox", "required": true, "options": [{"value": "DVR", "label": "Dover"}]}]}]`,
		`<p>Write to us<iframe src=/frame></iframe><iframe src=/pixel height=0></iframe>`: `[{
			"action": "https://example.com/frame", "method": "GET", "frameUrl": "https://example.com/frame", "fields": [
			{"name": "text", "label": "Message", "type": "textarea", "required": false}]}]`,
	} {
		ctx := serve(t, true, map[string]string{"/": page, "/frame": "<form><div><label>Message</label><textarea name=text></textarea></div>"})
		res, err := forms.GetFields(ctx, forms.Request{URL: site + "/"})
		require.NoError(t, err, page)
		got, _ := json.Marshal(res.Forms)
		assert.JSONEq(t, want, string(got))
		assert.Equal(t, len(res.Forms[0].Fields), res.FieldCount)
		assert.Empty(t, res.Warnings)
	}
}

func TestWhatStandsInTheWay(t *testing.T) {
	t.Parallel()
	ctx := serve(t, true, map[string]string{
		"/login": "<title>Sign in</title><form><input name=user><input type=password name=pass></form>",
		"/steps": "<h2>Step 1 of 3</h2><form><input name=zip><button>Next</button></form><iframe src=/gone></iframe>",
		"/none":  "<p>Only words.",
	})
	get := func(path string) (*forms.Result, error) { return forms.GetFields(ctx, forms.Request{URL: site + path}) }

	res, err := get("/gone")
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.Equal(t, http.StatusNotFound, *res.ReadFailure.HTTPStatus)

	res, err = get("/account")
	require.NoError(t, err)
	assert.True(t, res.NeedsLogin)
	assert.Equal(t, 2, res.FieldCount)
	assert.Contains(t, fmt.Sprint(res.Warnings), "asks for a sign-in")

	res, err = get("/steps")
	require.NoError(t, err)
	assert.True(t, res.MultiStep)
	assert.Equal(t, new("Step 1 of 3"), res.StepLabel)
	assert.Contains(t, fmt.Sprint(res.Warnings), "/gone was not read")

	res, err = get("/none")
	require.NoError(t, err)
	assert.Empty(t, res.Forms)
	assert.NotNil(t, res.EscalationReason, "no browser has confirmed that there is no field")

	for _, req := range []forms.Request{{}, {URL: site, Strategy: "quick"}, {URL: site, Strategy: "fetch", Open: "Book"}} {
		_, err := forms.GetFields(ctx, req)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
	}
}

func TestFormsThatAScriptMakes(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	testkit.NeedChromium(t)
	ctx := serve(t, false, map[string]string{"/": `<p>Rooms by the harbour.<div id=box></div>
		<button id=book onclick="box.innerHTML += '<input name=nights>'">Book now</button><script>box.innerHTML = "<input name=q>"</script>`})
	for open, want := range map[string]int{"": 1, "Book now": 2, "button#book": 2} {
		res, err := forms.GetFields(ctx, forms.Request{URL: site, Open: open, Timeout: 3 * time.Minute})
		require.NoError(t, err)
		assert.Equal(t, want, res.FieldCount, open)
		assert.Equal(t, open != "", res.OpenedWith != nil)
		assert.Nil(t, res.EscalationReason)
	}
}
