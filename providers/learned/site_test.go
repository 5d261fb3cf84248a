package learned_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

const origin = "https://shop.test"

// shop is a site of our own, in memory.
type shop struct {
	*http.ServeMux
	t *testing.T
	// override, if set, answers in place of the site when it returns true.
	override func(http.ResponseWriter, *http.Request) bool
	ctx      context.Context
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{ServeMux: http.NewServeMux(), t: t}
	s.ctx = s.client().Bind(t.Context())
	return s
}

func (s *shop) client() *bowmark.Client {
	return newClient(s.t, reach.Config{Transport: testkit.Transport(s), NoBrowser: true, NoWait: true})
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.override == nil || !s.override(w, r) {
		s.ServeMux.ServeHTTP(w, r)
	}
}

// instead has path answered with a fixed status and body.
func (s *shop) instead(path string, status int, body string) {
	s.override = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == path {
			w.Header().Set("Content-Type", http.DetectContentType([]byte(body)))
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
		return r.URL.Path == path
	}
}

type object = map[string]any

func toJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// api serves what f returns as JSON. f is given the request's body.
func (s *shop) api(pattern string, f func(r *http.Request, body gjson.Result) any) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		v := f(r, gjson.ParseBytes(body))
		w.Header().Set("Content-Type", "application/json")
		if status, ok := v.(int); ok {
			w.WriteHeader(status)
			v = object{"message": http.StatusText(status)}
		}
		_, _ = io.WriteString(w, toJSON(v))
	})
}

func framed(main string) string {
	return `<!DOCTYPE html><html><head><title>Shop</title></head><body>` +
		`<nav><ul><li><a href="/">Home</a><li><a href="/help">Help</a></ul></nav>` +
		`<div id="page"><main><div class="body">` + main +
		`</div></main></div><footer><p>Open daily</p><p>Since 1901</p><p>Terms</p><p>Jobs</p></footer></body></html>`
}

// page serves what f returns inside the site's frame.
func (s *shop) page(pattern string, f func(w http.ResponseWriter, r *http.Request) string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if main := f(w, r); main != "" {
			_, _ = io.WriteString(w, framed(main))
		}
	})
}

type tea struct {
	ID    int     `json:"id"`
	Name  string  `json:"name"`
	Price float64 `json:"price"`
}

func teas(kind string) []tea {
	found := map[string][]tea{
		"green":  {{11, "Sencha", 14}, {12, "Gyokuro", 38}, {13, "Hojicha", 9.5}},
		"black":  {{21, "Assam", 9}, {22, "Uva", 13}},
		"white":  {{31, "Silver Needle", 41}},
		"herbal": {{41, "Mint", 3}, {42, "Linden", 4}, {43, "Sage", 5}, {44, "Rose", 6}, {45, "Nettle", 7}},
	}[strings.ToLower(kind)]
	return append([]tea{}, found...)
}

func cards(list []tea) string {
	out := `<ul class="teas">`
	for _, t := range list {
		out += fmt.Sprintf(`<li class="tea"><a href="/tea/%d">%s</a> <span class="price">%v</span></li>`, t.ID, t.Name, t.Price)
	}
	return out + "</ul>"
}

// tokens hands out tokens, and knows them again.
type tokens map[string]string

func (t tokens) issue(value string) string {
	token := "t0k3n" + rand.Text()
	t[token] = value
	return token
}

// visitor does what a page would, and keeps a HAR as a proxy does: with no steps and no resource types.
type visitor struct {
	t       *testing.T
	client  *http.Client
	entries []*har.Entry
}

func (s *shop) visit(script func(*visitor)) *learned.Recording {
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	v := &visitor{t: s.t}
	v.client = &http.Client{Jar: jar, Transport: testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		var sent []byte
		if r.Body != nil {
			sent, _ = io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(string(sent)))
		}
		res, err := testkit.Transport(s).RoundTrip(r)
		require.NoError(s.t, err)
		got, _ := io.ReadAll(res.Body)
		res.Body = io.NopCloser(strings.NewReader(string(got)))
		v.entries = append(v.entries, har.NewEntry(r, sent, res, got, time.Now(), 0))
		return res, nil
	})}
	script(v)
	data, err := har.New(v.entries...).Marshal()
	require.NoError(s.t, err)
	rec, err := learned.ParseRecording(data)
	require.NoError(s.t, err)
	return rec
}

// do sends a request with headers given as names and values in turn.
func (v *visitor) do(method, path, body string, headers ...string) string {
	if strings.HasPrefix(path, "/") {
		path = origin + path
	}
	req, err := http.NewRequest(method, path, strings.NewReader(body))
	require.NoError(v.t, err)
	req.Header.Set("Accept", "*/*")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := v.client.Do(req)
	require.NoError(v.t, err)
	defer res.Body.Close()
	got, _ := io.ReadAll(res.Body)
	return string(got)
}

func (v *visitor) open(path string) string { return v.do("GET", path, "", "Accept", "text/html") }

func (v *visitor) submit(path, form string) string {
	return v.do("POST", path, form, "Accept", "text/html", "Content-Type", "application/x-www-form-urlencoded")
}

func (v *visitor) get(path string, headers ...string) gjson.Result {
	return gjson.Parse(v.do("GET", path, "", headers...))
}

func (v *visitor) post(path string, body any, headers ...string) gjson.Result {
	return gjson.Parse(v.do("POST", path, toJSON(body), append(headers, "Content-Type", "application/json")...))
}

func between(text, before, after string) string {
	return regexp.MustCompile(regexp.QuoteMeta(before) + "(.*?)" + regexp.QuoteMeta(after)).FindStringSubmatch(text)[1]
}

// compile learns from the script run with each value. If name is not empty, it names the input.
func (s *shop) compile(opts learned.Options, name string, script func(v *visitor, in string), values ...string) (*learned.Site, error) {
	var recordings []*learned.Recording
	for _, value := range values {
		rec := s.visit(func(v *visitor) { script(v, value) })
		if name != "" {
			rec.Inputs = inputs{name: value}
		}
		recordings = append(recordings, rec)
	}
	opts.Name = "teas"
	site, err := learned.Learn(s.ctx, opts, recordings...)
	if err != nil {
		return nil, err
	}
	s.t.Logf("%s", site.YAML())
	assert.NotContains(s.t, string(site.YAML()), "t0k3n")
	return site.In(s.t.TempDir()), nil
}

// learn infers the inputs, and wants a recipe that needs no browser.
func (s *shop) learn(script func(v *visitor, in string), values ...string) *learned.Site {
	s.t.Helper()
	site, err := s.compile(learned.Options{}, "", script, values...)
	require.NoError(s.t, err)
	require.Empty(s.t, site.Notes())
	return site
}

func (s *shop) call(site *learned.Site, req learned.Request) *learned.Result {
	s.t.Helper()
	res, err := site.Call(s.ctx, req)
	require.NoError(s.t, err)
	require.Equal(s.t, learned.Succeeded, res.Status)
	return res
}

// finds checks a read of teas by kind: one that was not recorded, and nonsense.
func (s *shop) finds(site *learned.Site, input, field string) {
	s.t.Helper()
	assert.False(s.t, site.Writes())
	res := s.call(site, learned.Request{input: "herbal"})
	assert.Equal(s.t, []string{"Mint", "Linden", "Sage", "Rose", "Nettle"}, column(s.t, res, field))
	assert.Empty(s.t, res.Warnings)
	assert.Equal(s.t, []learned.Row{}, s.call(site, learned.Request{input: "zzqx"}).Rows)
}

func (s *shop) fails(site *learned.Site, req learned.Request, code bowmark.Code) error {
	s.t.Helper()
	res, err := site.Call(s.ctx, req)
	assert.Equal(s.t, code, bowmark.CodeOf(err), "%v %v", res, err)
	return err
}
