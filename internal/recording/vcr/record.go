// Package vcr records a client's traffic to a HAR file and replays it, for
// test fixtures and for the command's --record and --replay.
package vcr

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/decompress"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Recorder is a transport that keeps what passes through it.
type Recorder struct {
	network *reach.Client
	maxBody int64

	mu      sync.Mutex
	entries []*har.Entry
	secrets []string // of the logins that calls used
}

// Record changes cfg so that its traffic, the browser's too, goes through the
// returned Recorder to the network that cfg had, guard and proxy included.
func Record(cfg *reach.Config) (*Recorder, error) {
	network, err := reach.New(*cfg)
	if err != nil {
		return nil, err
	}
	r := &Recorder{network: network, maxBody: cmp.Or(cfg.MaxBodyBytes, 256<<20)}
	cfg.Transport, cfg.WrapTransport = r, nil
	return r, nil
}

// RoundTrip implements [http.RoundTripper].
func (r *Recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	sent, err := readBody(req)
	if err != nil {
		return nil, err
	}
	out := req.Clone(req.Context())
	out.Body, out.ContentLength = http.NoBody, int64(len(sent))
	if len(sent) > 0 {
		out.Body = io.NopCloser(bytes.NewReader(sent))
	}
	out.Close = true // net/http resends on a reused connection, and this may be a write

	start := time.Now()
	res, body, err := r.exchange(out)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range callctx.Of(req.Context()).Guard().Secrets() {
		if !slices.Contains(r.secrets, secret) {
			r.secrets = append(r.secrets, secret)
		}
	}
	r.entries = append(r.entries, har.NewEntry(req, sent, res, body, start, time.Since(start)))
	return res, err
}

// exchange returns the answer with its body read and decompressed.
func (r *Recorder) exchange(req *http.Request) (*http.Response, []byte, error) {
	network := hosted.Network(req)
	if network == nil {
		network = r.network.Transport()
	}
	res, err := network.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	defer res.Body.Close()
	decoded, closeAll, err := decompress.Decode(res.Body, res.Header)
	defer closeAll()
	if err != nil {
		return nil, nil, err
	}
	body, err := io.ReadAll(io.LimitReader(decoded, r.maxBody+1))
	if err != nil {
		return nil, nil, err
	}
	if int64(len(body)) > r.maxBody {
		return nil, nil, fault.New(fault.TooLarge, "the answer from %s is too large to record (MaxBodyBytes)", req.URL.Host)
	}
	res.Body, res.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return res, body, nil
}

// Save ends the recording and writes it to path, without its cookies, tokens,
// keys and the given secrets.
func (r *Recorder) Save(path string, secrets ...string) error {
	return cmp.Or(r.scrubbed(har.Rules{Values: secrets}).WriteFile(path), r.network.Close())
}

// saving serialises the tests that add to files, and saved has the tests that have done so in this process.
var (
	saving sync.Mutex
	saved  = map[[2]string]bool{}
)

// SaveFor is [Recorder.Save] for a file that several tests may share. It replaces what an earlier run of that test
// recorded, and entries of no test, and keeps the rest.
func (r *Recorder) SaveFor(path, test string, rules har.Rules) error {
	log := r.scrubbed(rules)
	for _, e := range log.Entries {
		e.Test = test
	}
	saving.Lock()
	defer saving.Unlock()
	key := [2]string{filepath.Clean(path), test}
	if old, err := har.ReadFile(path); err == nil { // a file that cannot be read is replaced
		kept := slices.DeleteFunc(old.Entries, func(e *har.Entry) bool { return e.Test == "" || (e.Test == test && !saved[key]) })
		log.Entries = append(kept, log.Entries...)
	}
	saved[key] = true
	return cmp.Or(log.WriteFile(path), r.network.Close())
}

func (r *Recorder) scrubbed(rules har.Rules) *har.Log {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortStableFunc(r.entries, func(a, b *har.Entry) int { return a.Started.Compare(b.Started.Time) })
	log := har.New(r.entries...)
	rules.Values = slices.Concat(rules.Values, r.secrets)
	log.ScrubWith(rules)
	return log
}

func readBody(req *http.Request) ([]byte, error) {
	if req.Body == nil {
		return nil, nil
	}
	defer req.Body.Close()
	return io.ReadAll(req.Body)
}
