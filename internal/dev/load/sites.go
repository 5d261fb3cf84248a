//go:build linux

package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/recording/samples"
)

// faults are the ways in which a site fails.
var faults = []string{"stall", "reset", "cut", "429", "rubbish"}

// faultsKey holds, in a search's context, the fault of each failing site by domain.
type faultsKey struct{}

// sites is one loopback server that stands for every site, with the samples.
type sites struct{ *httptest.Server }

func startSites() sites { return sites{httptest.NewServer(http.HandlerFunc(answer))} }

// reroute is a WrapTransport that sends every request to s, by real connections.
func (s sites) reroute(next http.RoundTripper) http.RoundTripper {
	return rerouted{next, s.Listener.Addr().String()}
}

type rerouted struct {
	next http.RoundTripper
	addr string
}

func (t rerouted) RoundTrip(r *http.Request) (*http.Response, error) {
	out := r.Clone(r.Context())
	out.Host, out.URL.Scheme, out.URL.Host = r.URL.Host, "http", t.addr
	failing, _ := r.Context().Value(faultsKey{}).(map[string]string)
	for domain, fault := range failing {
		if strings.Contains(r.URL.Host, domain) {
			out.Header.Set("X-Fault", fault)
		}
	}
	return t.next.RoundTrip(out)
}

func withFaults(ctx context.Context, failing map[string]string) context.Context {
	return context.WithValue(ctx, faultsKey{}, failing)
}

func answer(w http.ResponseWriter, r *http.Request) {
	asked := r.Clone(r.Context())
	asked.URL.Host = r.Host
	sample, err := samples.Transport{}.RoundTrip(asked)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer sample.Body.Close()
	w.Header().Set("Content-Type", sample.Header.Get("Content-Type"))

	switch r.Header.Get("X-Fault") {
	case "stall":
		<-r.Context().Done()
	case "reset":
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(0)
			_ = conn.Close()
		}
	case "cut":
		w.Header().Set("Content-Length", strconv.FormatInt(sample.ContentLength, 10))
		_, _ = io.CopyN(w, sample.Body, sample.ContentLength/2)
	case "429":
		w.WriteHeader(http.StatusTooManyRequests)
	case "rubbish":
		_, _ = io.WriteString(w, "{\"flights\":[[\x00\xff<p>")
	default:
		_, _ = io.Copy(w, sample.Body)
	}
}
