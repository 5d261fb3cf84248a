package browser

import (
	"bytes"
	"context"
	"image/jpeg"
	"image/png"
	"mime"
	"mime/multipart"
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

const formPage = `<title>Order</title><h1>New order</h1><p>Some <b>bold</b> text.</p><p hidden>unseen</p>
<table><tr><td>a</td><td>b</td></tr></table>
<form method=post action=/sent enctype=multipart/form-data>
<input type=hidden name=action value=save>
<label for=q>Search</label><input id=q name=q value=old>
<input type=password name=pw placeholder=Password>
<input type=date name=day aria-label=Day>
<select name=size aria-label=Size><option value=s>Small<option value=l>Large</select>
<input type=checkbox name=gift id=gift hidden><label for=gift>Gift</label>
<input type=file name=file hidden>
<button>Send</button></form>
<div contenteditable id=editor>draft</div><a href=/popup target=_blank>More</a>
<div id=host></div><script>host.attachShadow({mode: "open"}).innerHTML = "<button>One</button><button>Two</button>"</script>`

func eval(t *testing.T, tab *Tab, js string) string {
	t.Helper()
	value, err := tab.Eval(deadline(t), js)
	require.NoError(t, err)
	return string(value)
}

func TestSnapshotAndSelectors(t *testing.T) {
	s := newSite(t, map[string]string{"/": formPage})
	tab, ctx := open(t, shared, s.proxied(), s.URL), deadline(t)
	require.NoError(t, tab.Fill(ctx, "[name=pw]", "hunter2"))
	eval(t, tab, `document.forms[0].pw.type = "text"`)

	snapshot, err := tab.Snapshot(ctx)
	require.NoError(t, err)
	assert.Equal(t, "Title: Order\nURL: "+s.URL+`/

# New order
Some bold text.
a | b
@e1 textbox "Search" name="q" value="old"
@e2 textbox "Password" name="pw" (filled)
@e3 date "Day" name="day"
@e4 select "Size" name="size" selected="Small" options="Small","Large"
@e5 checkbox "Gift" name="gift"
@e6 file "" name="file"
@e7 button "Send"
@e8 textbox "" value="draft"
@e9 link "More" href="/popup"
@e10 button "One"
@e11 button "Two"`, snapshot)
	again, err := tab.Snapshot(ctx)
	require.NoError(t, err)
	assert.Equal(t, snapshot, again)

	button, err := tab.Describe(ctx, "@e7")
	require.NoError(t, err)
	assert.Equal(t, &Element{
		Selector: "html > body > form > button", Tag: "button", Type: "submit", Label: "Send", Submits: true,
		FormMethod: "POST", FormAction: s.URL + "/sent", Origin: s.URL,
	}, button)

	labels := map[string]string{}
	for i := 1; i <= 11; i++ {
		selector, err := tab.SelectorOf(ctx, "@e"+strconv.Itoa(i))
		require.NoError(t, err)
		el, err := tab.Describe(ctx, "@e"+strconv.Itoa(i))
		require.NoError(t, err)
		labels[selector] = el.Label
	}
	require.Len(t, labels, 11)
	require.NoError(t, tab.Navigate(ctx, s.URL+"/again"))
	for selector, label := range labels {
		el, err := tab.Describe(ctx, selector)
		require.NoError(t, err)
		assert.Equal(t, label, el.Label, selector)
	}
	assert.ErrorContains(t, tab.Click(ctx, "@e7"), "take a new snapshot")
}

func TestFormIsSentWhole(t *testing.T) {
	testkit.Slow(t)
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, map[string]string{"/": formPage, "/sent": "<p id=thanks>"})
		tab, ctx := open(t, shared, s.recording(options(s)), s.URL), deadline(t)
		data := bytes.Repeat([]byte{0, 0xff, '\r', '\n', 0x80}, 100_000)
		require.NoError(t, tab.Fill(ctx, "#q", "wrong"))
		require.NoError(t, tab.Press(ctx, "Control+a"))
		require.NoError(t, tab.Type(ctx, "río"))
		require.NoError(t, tab.Press(ctx, "+"))
		require.NoError(t, tab.FillSecret(ctx, "[name=pw]", "hunter2", []string{s.URL}))
		require.NoError(t, tab.Fill(ctx, "[name=day]", "2027-03-10"))
		require.NoError(t, tab.Select(ctx, "select", "large"))
		require.NoError(t, tab.Click(ctx, "#gift"))
		require.NoError(t, tab.Upload(ctx, "[name=file]", File{Name: "a.bin", Data: data}))
		require.NoError(t, tab.Fill(ctx, "#editor", "final"))
		assert.JSONEq(t, `"final"`, eval(t, tab, "editor.innerText"))
		require.NoError(t, tab.Focus(ctx, "#q"))
		require.NoError(t, tab.Press(ctx, "Enter"))
		sent := s.exchange(t, "/sent")
		require.NoError(t, sent.Err)
		require.NoError(t, tab.WaitFor(ctx, "#thanks"))

		_, params, err := mime.ParseMediaType(sent.RequestHeader.Get("Content-Type"))
		require.NoError(t, err)
		form, err := multipart.NewReader(bytes.NewReader(sent.RequestBody), params["boundary"]).ReadForm(1 << 20)
		require.NoError(t, err)
		assert.Equal(t, map[string][]string{
			"action": {"save"}, "q": {"río+"}, "pw": {"hunter2"}, "day": {"2027-03-10"}, "size": {"l"}, "gift": {"on"},
		}, form.Value)
		assert.True(t, bytes.Contains(sent.RequestBody, data), "the file is whole")
	})
}

func TestBadActions(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": formPage})
	tab, ctx := open(t, shared, s.proxied(), s.URL), deadline(t)
	_, thrown := tab.Eval(ctx, `throw new TypeError("oops")`)
	for want, err := range map[string]error{
		"neither a CSS selector": tab.Click(ctx, "a[["),
		"takes no text":          tab.Fill(ctx, "button", "x"),
		"does not accept that":   tab.Fill(ctx, "[name=day]", "tomorrow"),
		"not a <select>":         tab.Select(ctx, "#q", "x"),
		"not a file field":       tab.Upload(ctx, "#q"),
		"unknown key":            tab.Press(ctx, "Control+Nothing"),
		"unknown mouse event":    tab.Mouse(ctx, MouseEvent{}),
		"TypeError: oops":        thrown,
	} {
		assert.ErrorContains(t, err, want)
		assert.Equal(t, fault.BadArgument, fault.CodeOf(err), want)
	}
	assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(tab.FillSecret(ctx, "#q", "hunter2", nil)))
	assert.JSONEq(t, `"old"`, eval(t, tab, "q.value"))

	brief, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	err := tab.Click(brief, "#absent")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, "#absent: nothing matches it")
}

func TestFramesAndPopups(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	s := newSite(t, map[string]string{
		"shop.test/": `<div style="height:2000px"></div><iframe src="https://pay.test/" style="margin:90px"></iframe>
			<a href=/popup target=_blank>More</a>`,
		"pay.test/":       `<input name=card><button onclick="this.id='paid'">Pay</button>`,
		"shop.test/popup": `<title>Popup</title><button id=bye onclick="window.close()">Close</button>`,
	})
	tab, ctx := open(t, shared, Options{Transport: testkit.Transport(s)}, "https://shop.test/"), deadline(t)
	require.NoError(t, tab.Fill(ctx, "[name=card]", "4242"))
	snapshot, err := tab.Snapshot(ctx)
	require.NoError(t, err)
	assert.Contains(t, snapshot, "Frame: https://pay.test\n"+`@e2 textbox "" name="card" value="4242"`)
	require.NoError(t, tab.Click(ctx, regexp.MustCompile(`(@e\d+) button "Pay"`).FindStringSubmatch(snapshot)[1]))
	paid, err := tab.Describe(ctx, "#paid")
	require.NoError(t, err)
	assert.Equal(t, "https://pay.test", paid.Origin)

	require.NoError(t, tab.Click(ctx, "a"))
	require.NoError(t, tab.WaitFor(ctx, "#bye"))
	doc := document(t, tab)
	assert.Equal(t, "https://shop.test/popup", doc.URL)
	assert.Equal(t, http.StatusOK, doc.Status)
	require.NoError(t, tab.Click(ctx, "#bye"))
	require.NoError(t, tab.WaitFor(ctx, "#paid"))
}

func TestClickWaitsForWhatItCanHit(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": `<body onclick="hits.push(event.target.id)"><script>hits = []</script>
		<style>@keyframes pulse { to { scale: 1.3 } }</style>
		<button id=pulsing style="animation: pulse .3s infinite alternate">Buy</button><span id=host></span>
		<button id=stuck onclick="for (;;);">Hang</button><div id=veil style="position:fixed;inset:0"></div>
		<script>host.attachShadow({mode: "open"}).innerHTML = "<button>Inner</button>"</script>`})
	tab, ctx := open(t, shared, s.proxied(), s.URL), deadline(t)
	briefly := func(target string) error {
		brief, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		return tab.Click(brief, target)
	}
	require.ErrorIs(t, briefly("#pulsing"), context.DeadlineExceeded)
	eval(t, tab, "veil.remove()")
	require.NoError(t, tab.Click(ctx, "#pulsing"))
	require.NoError(t, tab.Click(ctx, "#host"))
	assert.JSONEq(t, `["pulsing", "host"]`, eval(t, tab, "hits"))
	assert.ErrorIs(t, briefly("#stuck"), context.DeadlineExceeded, "a page that hangs keeps no caller waiting")
}

func TestAPersonDrivesTheLiveView(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": `<form action=/sent><input type=password name=pw
		style="position:fixed;left:0;top:0;width:200px;height:50px">
		<select name=size><option>s<option>l</select><button>Go</button></form>`, "/sent": "<p id=thanks>"})
	inputs := make(chan Input, 16)
	opts := s.proxied()
	opts.OnInput = func(in Input) { inputs <- in }
	tab, ctx := open(t, shared, opts, s.URL), deadline(t)

	watching, stop := context.WithCancel(ctx)
	err := tab.Watch(watching, func(f Frame) {
		defer stop()
		picture, err := jpeg.DecodeConfig(bytes.NewReader(f.JPEG))
		require.NoError(t, err)
		assert.Equal(t, f.Width, picture.Width)
	})
	require.ErrorIs(t, err, context.Canceled)
	shot, err := tab.Screenshot(ctx)
	require.NoError(t, err)
	_, err = png.DecodeConfig(bytes.NewReader(shot))
	require.NoError(t, err)

	require.NoError(t, tab.Mouse(ctx, MouseEvent{Type: "down", X: 20, Y: 20}))
	require.NoError(t, tab.Mouse(ctx, MouseEvent{Type: "up", X: 20, Y: 20}))
	require.NoError(t, tab.Key(ctx, KeyEvent{Key: "é"}))
	for _, key := range []string{"X", "Tab", "ArrowDown", "Shift+Tab", "Enter"} {
		require.NoError(t, tab.Press(ctx, key))
	}
	require.NoError(t, tab.WaitFor(ctx, "#thanks"))
	for _, want := range []Input{
		{"click", Element{Name: "pw", Password: true}, []string{}},
		{"fill", Element{Name: "pw", Password: true}, []string{"éX"}},
		{"select", Element{Name: "size"}, []string{"l"}},
		{"press", Element{Name: "pw", Password: true}, []string{"Enter"}},
	} {
		got := receive(t, inputs)
		assert.Contains(t, got.Element.Selector, want.Element.Name)
		got.Element = Element{Name: got.Element.Name, Password: got.Element.Password}
		assert.Equal(t, want, got)
	}
	assert.Empty(t, inputs)
}
