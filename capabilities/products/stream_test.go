package products_test

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/products"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleStreamAvailability() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; Config{} is the real web
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	urls := []string{"https://www.ifixit.com/products/pro-tech-toolkit"}
	for res, err := range products.StreamAvailability(client.Bind(context.Background()), slices.Values(urls)) {
		if err != nil {
			fmt.Println(res.RequestedURL, err)
			continue
		}
		fmt.Println(res.RequestedURL, res.Price)
	}
	// Output: https://www.ifixit.com/products/pro-tech-toolkit 69.95 USD
}

// paced returns a context whose client keeps its pace, at a shop that first refuses for so many seconds, if any.
func paced(t *testing.T, pace reach.Pace, retryAfter string) context.Context {
	var asked atomic.Bool
	shop := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if retryAfter != "" && !asked.Swap(true) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		_, _ = io.WriteString(w, product(`"price":5,"priceCurrency":"EUR"`))
	})
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: testkit.Transport(shop), NoBrowser: true, Pace: pace}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client.Bind(t.Context())
}

func mugs(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < n && yield(fmt.Sprint("https://shop.test/mug?n=", i)); {
			i++
		}
	}
}

// outcomes counts a stream's results by their code, which is empty for an answer.
func outcomes(ctx context.Context, t *testing.T, urls iter.Seq[string]) map[bowmark.Code]int {
	codes, seen := map[bowmark.Code]int{}, map[string]bool{}
	for res, err := range products.StreamAvailability(ctx, urls) {
		assert.Equal(t, err == nil, res.OK)
		assert.False(t, seen[res.RequestedURL], "%s came twice", res.RequestedURL)
		codes[res.Code]++
		seen[res.RequestedURL] = true
	}
	return codes
}

func TestStreamWaitsItsTurn(t *testing.T) {
	for name, c := range map[string]struct {
		pace       reach.Pace
		retryAfter string
		urls       int
		want       map[bowmark.Code]int
		least      time.Duration
	}{
		"at the default pace":    {urls: 1000, want: map[bowmark.Code]int{"": 1000}, least: 98 * time.Second},
		"past one call's budget": {pace: reach.Pace{Every: 5 * time.Minute}, urls: 6, want: map[bowmark.Code]int{"": 6}, least: 25 * time.Minute},
		"when the host says wait": {
			retryAfter: "300", urls: 30, want: map[bowmark.Code]int{"": 29, bowmark.CodeRateLimited: 1}, least: 5 * time.Minute,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				assert.Equal(t, c.want, outcomes(paced(t, c.pace, c.retryAfter), t, mugs(c.urls)))
				assert.GreaterOrEqual(t, time.Since(start), c.least)
			})
		})
	}
}

func TestStreamFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := paced(t, reach.Pace{Every: time.Hour}, "")
		assert.Equal(t, map[bowmark.Code]int{bowmark.CodeBadArgument: 1}, outcomes(ctx, t, slices.Values([]string{"not a URL"})))

		short, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		assert.Equal(t, map[bowmark.Code]int{"": 1, bowmark.CodeRateLimited: 2}, outcomes(short, t, mugs(3)), "the turns are past the deadline")

		cancel()
		assert.Equal(t, map[bowmark.Code]int{bowmark.CodeCanceled: 1}, outcomes(short, t, mugs(3)))
	})
}
