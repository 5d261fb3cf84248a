//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fixture"
)

// defaultSites gives a part of the host of each site that a search asks.
var defaultSites = []struct{ name, domain string }{
	{"kayak", "kayak"}, {"google_flights", "google"}, {"kiwi", "skypicker"}, {"skiplagged", "skiplagged"},
}

func sampleSearch() flights.Request {
	return flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10", Timeout: 5 * time.Second}
}

// searches makes 20,000 searches, 500 at a time. In each, every site has one
// chance in five of failing.
func searches(ctx context.Context, scale float64) (string, error) {
	reference, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		return "", err
	}
	defer reference.Close()
	before := held()
	sites := startSites()
	defer sites.Close()
	client, err := bowmark.New(bowmark.Config{Now: samples.Now, Reach: reach.Config{
		AllowPrivate: true, NoBrowser: true, NoWait: true, Proxy: "direct", WrapTransport: sites.reroute,
	}})
	if err != nil {
		return "", err
	}
	defer client.Close()

	s := &searcher{client: client, reference: reference}
	total := int(20000 * scale)
	var heaps []float64
	for _, span := range [][2]int{{0, total / 10}, {total / 10, total}} {
		g, ctx := errgroup.WithContext(ctx)
		g.SetLimit(500)
		for n := span[0]; n < span[1] && ctx.Err() == nil; n++ {
			g.Go(func() error { return s.search(ctx, n) })
		}
		if err := g.Wait(); err != nil {
			return "", err
		}
		heaps = append(heaps, liveHeap())
	}

	err = client.Close()
	sites.Close()
	after, leaked := backTo(before)
	if heaps[1] > 1.2*heaps[0] {
		err = fmt.Errorf("the heap grew %.2f times", heaps[1]/heaps[0])
	}
	return fmt.Sprintf("%d searches, no wrong row; %d failing sites, all named; "+
		"%d sound ones dropped as late or resting, all named; %d searches with no answer; "+
		"heap %.1f MB after a tenth and %.1f MB after all (%.2f times); %+v before, %+v after",
		total, s.failing.Load(), s.sound.Load(), s.unanswered.Load(), heaps[0], heaps[1], heaps[1]/heaps[0],
		before, after), errors.Join(err, leaked)
}

type searcher struct {
	client, reference          *bowmark.Client
	expected                   sync.Map // the sites that answered, to their rows
	failing, sound, unanswered atomic.Int64
}

// search makes search number n and checks its outcome.
func (s *searcher) search(ctx context.Context, n int) error {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	failing := map[string]string{}
	for _, site := range defaultSites {
		if random.IntN(5) == 0 {
			failing[site.domain] = faults[random.IntN(len(faults))]
		}
	}
	// A session shares no fetch, so every search really asks every site.
	traced, trace := bowmark.WithTrace(s.client.NewSession().Bind(withFaults(ctx, failing)))
	res, err := flights.Search(traced, sampleSearch())
	if err != nil && bowmark.CodeOf(err) != bowmark.CodeAllFailed {
		return fmt.Errorf("search %d: %w", n, err)
	}

	var answered []string
	for _, step := range trace.Steps() {
		if step.Err != nil && step.Err.Code == bowmark.CodeInternal {
			return fmt.Errorf("search %d: %w", n, step.Err.Err)
		} else if step.Provider != "" && step.Err == nil {
			answered = append(answered, step.Provider)
		}
	}
	for _, site := range defaultSites {
		fault, ok := failing[site.domain], slices.Contains(answered, site.name)
		switch {
		case ok && fault != "":
			return fmt.Errorf("search %d: %s's %s passed for an answer", n, site.name, fault)
		case ok:
		case !names(res, err, site.name):
			return fmt.Errorf("search %d: %s was dropped and not named", n, site.name)
		case fault != "":
			s.failing.Add(1)
		default:
			s.sound.Add(1)
		}
	}
	if err != nil {
		s.unanswered.Add(1)
		return nil
	}
	return s.compare(ctx, n, answered, res)
}

func names(res *flights.Result, err error, site string) bool {
	if err != nil {
		return strings.Contains(err.Error(), site+": ")
	}
	return slices.ContainsFunc(res.Warnings, func(w bowmark.Warning) bool { return w.Site == site })
}

// compare holds res to what the same sites give with no load and no faults.
func (s *searcher) compare(ctx context.Context, n int, answered []string, res *flights.Result) error {
	req := sampleSearch()
	req.Sites, req.Timeout = slices.Sorted(slices.Values(answered)), time.Minute
	key := strings.Join(req.Sites, " ")
	want, ok := s.expected.Load(key)
	if !ok {
		calm, err := flights.Search(s.reference.Bind(ctx), req)
		if err != nil {
			return err
		}
		want, _ = s.expected.LoadOrStore(key, calm.Flights)
	}
	thin := slices.ContainsFunc(res.Warnings, func(w bowmark.Warning) bool { return w.Code == bowmark.CodeIncomplete })
	if !thin && !reflect.DeepEqual(want, res.Flights) {
		return fmt.Errorf("search %d: the rows from %s are not the right ones", n, key)
	}
	return nil
}
