package browser

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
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
		assert.Contains(t, doc.HTML, `<div id="host"><p>shadow <b>slotted</b></p></div>`)
		assert.Contains(t, doc.HTML, "fetched later"+tab.UserAgent()+"webdriver:false")
		assert.NotContains(t, tab.UserAgent(), "Headless")
		assert.Empty(t, s.refused, "the browser contacts nothing by itself")
	})
}

func TestAnswersThatAreNotPages(t *testing.T) {
	testkit.Slow(t)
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
			switch {
			case tt.path == "/sjis":
				assert.Contains(t, doc.HTML, "<p>日本</p>")
			case tt.kind == "text/html":
				assert.Contains(t, doc.HTML, tt.body, tt.path)
			default:
				assert.True(t, tt.body == string(doc.Body), "the body of %s", tt.path)
			}
		}
	})
}

func TestNavigationFailures(t *testing.T) {
	testkit.Slow(t)
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, map[string]string{
			"/big":    strings.Repeat("x", 2000),
			"/grows":  `<body><script>document.body.append("é".repeat(600))</script>`,
			"/leaves": `<script>location = "http://other.test/"</script>`,
		})
		s.Handle("/away", http.RedirectHandler("https://other.test/", http.StatusFound))
		s.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
		s.Handle("/ftp", http.RedirectHandler("ftp://other.test/", http.StatusFound))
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
		} {
			err := tab.Navigate(deadline(t), url)
			assert.Equal(t, code, fault.CodeOf(err), "%s: %v", url, err)
		}

		require.NoError(t, tab.Navigate(deadline(t), s.URL+"/grows"))
		_, err := tab.Document(deadline(t))
		assert.ErrorContains(t, err, "too_large: the rendered page")

		_ = tab.Navigate(deadline(t), s.URL+"/leaves") // it may or may not see the second navigation
		eventually(t, func() bool {
			_, err := tab.Document(deadline(t))
			return fault.CodeOf(err) == fault.ForbiddenAddress
		})
	})
}

// serveCutOff answers /KIND/FRAMING with half of a body, or with all of it for the framing "whole".
func serveCutOff(w http.ResponseWriter, r *http.Request) {
	kind, framing, _ := strings.Cut(r.URL.Path[1:], "/")
	w.Header().Set("Content-Type", map[string]string{"html": "text/html", "json": "application/json", "text": "text/plain"}[kind])
	body := []byte("[0")
	for i := range 20_000 {
		body = fmt.Appendf(body, ", %d", i*i)
	}
	body = append(body, ']')
	if strings.HasPrefix(framing, "gzip") || framing == "whole" {
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		_, _ = z.Write(body)
		_ = z.Close()
		body = packed.Bytes()
		w.Header().Set("Content-Encoding", "gzip")
	}
	if strings.HasSuffix(framing, "length") {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	if framing != "whole" {
		body = body[:len(body)/2]
	}
	_, _ = w.Write(body)
	if strings.HasSuffix(framing, "chunked") {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

func TestACutOffDocumentIsAnError(t *testing.T) {
	testkit.Slow(t)
	check := func(t *testing.T, tab *Tab, base string, kinds []string, framings ...string) {
		for _, kind := range kinds {
			for _, framing := range framings {
				err := tab.Navigate(deadline(t), base+"/"+kind+"/"+framing)
				assert.ErrorContains(t, err, "cut off", "%s, %s", kind, framing)
			}
			require.NoError(t, tab.Navigate(deadline(t), base+"/"+kind+"/whole"))
			assert.Contains(t, document(t, tab).HTML, "399960001]")
		}
	}
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, nil)
		s.HandleFunc("/", serveCutOff)
		check(t, open(t, shared, options(s), ""), s.URL, []string{"html", "text"}, "length", "chunked", "gzip-length", "gzip-chunked", "gzip")
	})
	t.Run("tunnelled", func(t *testing.T) {
		s := newSite(t, nil)
		secure := httptest.NewUnstartedServer(http.HandlerFunc(serveCutOff))
		secure.Config.ErrorLog = log.New(io.Discard, "", 0)
		secure.StartTLS()
		defer secure.Close()
		s.URL = "http://" + secure.Listener.Addr().String() // what its tabs may reach
		tab := open(t, shared, s.proxied(), "")
		require.NoError(t, proto.SecuritySetIgnoreCertificateErrors{Ignore: true}.Call(tab.page().session))
		check(t, tab, secure.URL, []string{"html", "json"}, "length", "chunked", "gzip-length", "gzip-chunked")
	})
}
