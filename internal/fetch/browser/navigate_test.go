package browser

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fault"
)

func TestDocumentIsTheLiveDOM(t *testing.T) {
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		const page = `<!DOCTYPE html><div id=host><b>slotted</b></div><button onclick="this.id='clicked'">Go</button><script>
			alert("hello"); confirm("sure?");
			host.attachShadow({mode: "open"}).innerHTML = "<p>shadow <slot></slot></p>";
			fetch("/data").then(r => r.text()).then(text => document.body.append(text, navigator.userAgent, "webdriver:" + navigator.webdriver));
			setInterval(() => document.title = Date.now(), 20);
		</script>`
		s := newSite(t, map[string]string{"/": page, "/data": "fetched later"})
		tab := open(t, shared, options(s), s.URL)
		require.NoError(t, tab.Click(deadline(t), "button"))
		require.NoError(t, tab.WaitFor(deadline(t), "#clicked"))
		require.NoError(t, tab.Settle(deadline(t)))

		doc := document(t, tab)
		assert.Equal(t, s.URL+"/", doc.URL)
		assert.Equal(t, http.StatusOK, doc.Status)
		assert.Equal(t, page, string(doc.Body))
		assert.Contains(t, doc.HTML, `<div id="host"><p>shadow <b>slotted</b></p></div>`)
		assert.Contains(t, doc.HTML, "fetched later"+tab.UserAgent()+"webdriver:false")
		assert.NotContains(t, tab.UserAgent(), "Headless")
		assert.Empty(t, s.refused, "the browser contacts nothing by itself")
	})
}

func TestAnswersThatAreNotPages(t *testing.T) {
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, nil)
		tab := open(t, shared, options(s), "")
		for _, tt := range []struct {
			path, kind, disposition, body string
			status                        int
		}{
			{"/json", "application/json", "", `{"a":1}`, 200},
			{"/csv", "text/csv", "attachment", "a,b\n\xff\x00", 200},
			{"/sjis", "text/html; charset=shift_jis", "", "<p>\x93\xfa\x96\x7b", 200},
			{"/long", "application/json", "attachment", `"` + strings.Repeat("日本語", 300_000) + `"`, 200},
			{"/missing", "text/html", "", "<p>no</p>", 404},
			{"/pdf", "application/pdf", "", "%PDF-1.4\n", 200},
			{"/empty", "text/html", "", "", 503},
			{"/nothing", "text/html", "", "", 204},
			{"/odd", "text/html", "", "<p>odd</p>", 999},
		} {
			s.HandleFunc(tt.path, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", tt.kind)
				w.Header().Set("Content-Disposition", tt.disposition)
				w.WriteHeader(tt.status)
				_, _ = io.WriteString(w, tt.body)
			})
			require.NoError(t, tab.Navigate(deadline(t), s.URL+tt.path), tt.path)
			doc := document(t, tab)
			assert.Equal(t, s.URL+tt.path, doc.URL)
			assert.Equal(t, tt.status, doc.Status, tt.path)
			assert.Equal(t, tt.kind, doc.Header.Get("Content-Type"))
			assert.True(t, tt.body == string(doc.Body), "the body of %s", tt.path)
		}
	})
}

func TestNavigationFailures(t *testing.T) {
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, map[string]string{
			"/big":    strings.Repeat("x", 2000),
			"/leaves": `<script>location = "http://other.test/"</script>`,
		})
		s.Handle("/away", http.RedirectHandler("https://other.test/", http.StatusFound))
		s.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
		s.Handle("/ftp", http.RedirectHandler("ftp://other.test/", http.StatusFound))
		s.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "900")
			_, _ = io.WriteString(w, "<p>half")
		})
		opts := options(s)
		opts.MaxBody = 1000
		tab := open(t, shared, opts, "")

		for _, url := range []string{"http://other.test/", "https://other.test/", s.URL + "/away"} {
			assert.Same(t, errGuard, tab.Navigate(deadline(t), url), url)
		}
		for url, code := range map[string]fault.Code{
			"file:///nothing":   fault.ForbiddenAddress,
			"javascript:void 0": fault.ForbiddenAddress,
			"example":           fault.BadArgument,
			s.URL + "/big":      fault.TooLarge,
			s.URL + "/loop":     fault.TooLarge,
			s.URL + "/ftp":      fault.ForbiddenAddress,
			s.URL + "/cut":      fault.Unreachable,
		} {
			err := tab.Navigate(deadline(t), url)
			assert.Equal(t, code, fault.CodeOf(err), "%s: %v", url, err)
		}

		_ = tab.Navigate(deadline(t), s.URL+"/leaves") // it may or may not see the second navigation
		eventually(t, func() bool {
			_, err := tab.Document(deadline(t))
			return fault.CodeOf(err) == fault.ForbiddenAddress
		})
	})
}
