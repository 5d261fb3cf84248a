package runs

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// shop is a site whose paths say how it answers: /503 with that status, /drop
// with none, /gate once it is opened, and /moved with a redirect.
type shop struct {
	url      string
	location string
	arrived  chan string // at the gate
	open     func()

	mu   sync.Mutex
	seen []string
}

func newShop(t *testing.T, location string) *shop {
	gate := make(chan struct{})
	s := &shop{location: location, arrived: make(chan string, 100), open: sync.OnceFunc(func() { close(gate) })}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen = append(s.seen, r.Method+" "+r.URL.Path)
		s.mu.Unlock()
		switch status, _ := strconv.Atoi(r.URL.Path[1:]); {
		case status != 0:
			w.WriteHeader(status)
		case r.URL.Path == "/drop":
			panic(http.ErrAbortHandler)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/200", http.StatusSeeOther)
		case r.URL.Path == "/gate":
			s.arrived <- r.Method
			select {
			case <-gate:
			case <-r.Context().Done():
				s.arrived <- "hung up"
			}
		}
	}))
	t.Cleanup(site.Close)
	s.url = site.URL
	return s
}

func (s *shop) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string{}, s.seen...)
}

type (
	script struct {
		Steps []string `json:"steps"`
	}
	reply struct {
		Verified bool   `json:"verified"`
		Echo     string `json:"echo,omitempty"`
	}
	priceRequest struct {
		Tea   string `json:"tea"`
		Grams int    `json:"grams,omitempty"`
	}
	pageRequest struct {
		URL string `json:"url"`
	}
)

// follow sends each step, "METHOD /path"; "fail CODE" fails, and "unverified" says so.
func (s *shop) follow(ctx context.Context, call *bowmark.Call, req script) (*reply, error) {
	for _, step := range req.Steps {
		switch method, path, _ := strings.Cut(step, " "); method {
		case "fail":
			return nil, fault.New(fault.Code(path), "as asked")
		case "unverified":
			return &reply{}, nil
		default:
			if _, err := call.Do(ctx, reach.Request{Method: method, URL: s.url + path + "?token=private"}); err != nil {
				return nil, err
			}
		}
	}
	return &reply{Verified: true}, nil
}

func (s *shop) functions() []bowmark.Function {
	price := func(path, summary string) bowmark.Function {
		return bowmark.Define(bowmark.Def[priceRequest, reply]{
			Path: path, Summary: summary, Args: []bowmark.Arg{{Name: "tea", Field: "tea"}, {Name: "options"}},
			Run: func(_ context.Context, _ *bowmark.Call, req priceRequest) (*reply, error) {
				switch req.Tea {
				case "coffee":
					return nil, fault.Argument("tea", "want a tea")
				case "sawdust":
					return nil, fault.Changed("no price")
				}
				return &reply{Echo: strconv.Itoa(req.Grams) + " " + req.Tea}, nil
			},
		})
	}
	return []bowmark.Function{
		bowmark.Define(bowmark.Def[script, reply]{Path: "shop.browse", Summary: "Browse the shelves.", Run: s.follow}),
		bowmark.Define(bowmark.Def[script, reply]{Path: "shop.order", Summary: "Place an order.", Writes: true, Run: s.follow}),
		price("tea.price", "Give the price of a tea."),
		price("tea.quote", "Give the wholesale price of a tea."),
		bowmark.Define(bowmark.Def[pageRequest, reply]{
			Path: "page.read", Summary: "Read a page at a URL.",
			Run: func(_ context.Context, _ *bowmark.Call, req pageRequest) (*reply, error) {
				return &reply{Echo: req.URL}, nil
			},
		}),
	}
}

// testServer is a service with what its tests need.
type testServer struct {
	*Service
	t *testing.T
}

// serve starts another server on the shop's store.
func (s *shop) serve(t *testing.T, cfg Config, more ...bowmark.Function) testServer {
	t.Helper()
	lib, err := bowmark.NewLibrary(s.functions(), more)
	require.NoError(t, err)
	index := catalog.New(lib)
	cfg.Library, cfg.Catalog = func() *bowmark.Library { return lib }, func() *catalog.Catalog { return index }
	cfg.DB, err = store.Open(t.Context(), s.location)
	require.NoError(t, err)
	if cfg.Client == nil {
		cfg.Client, err = bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true, NoBrowser: true, NoWait: true}})
		require.NoError(t, err)
	}
	service, err := Start(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() {
		s.open()
		assert.NoError(t, service.Close())
		assert.NoError(t, cfg.Client.Close())
		assert.NoError(t, cfg.DB.Close())
	})
	return testServer{service, t}
}

func call(function string, steps ...string) Request {
	arg, _ := json.Marshal(script{steps})
	return Request{Function: function, Args: []json.RawMessage{arg}}
}

func fields(object string) (f Fields) {
	if err := json.Unmarshal([]byte(object), &f); err != nil {
		panic(err)
	}
	return f
}

func (s testServer) start(req Request) string {
	s.t.Helper()
	run, err := s.Submit(s.t.Context(), req)
	require.NoError(s.t, err)
	return run.ID
}

// await returns a run once it has stopped, which must be with that status.
func (s testServer) await(id string, want Status) *Run {
	s.t.Helper()
	run, err := s.Get(s.t.Context(), id, patience)
	require.NoError(s.t, err)
	require.Equal(s.t, want, run.Status, run.Error)
	return run
}

func (s testServer) resume(id, input string, want Status) *Run {
	s.t.Helper()
	_, err := s.Resume(s.t.Context(), id, fields(input))
	require.NoError(s.t, err)
	return s.await(id, want)
}

const (
	patience = time.Minute
	glance   = 10 * time.Millisecond
)

// counts returns how many writes were dispatched, uncertain and unstarted.
func counts(r *Run) [3]int {
	if r.Receipt == nil {
		return [3]int{}
	}
	return [3]int{len(r.Receipt.Dispatched), len(r.Receipt.Uncertain), len(r.Receipt.Unstarted)}
}
