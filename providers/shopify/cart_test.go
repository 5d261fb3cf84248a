package shopify_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach/fault"
)

// till is a shop at www.shop.test that has ten of variant 1, and a cart for each cookie.
type till struct {
	mu    sync.Mutex
	carts []int
	posts int
	// failAdd is the status of an add that took effect, and failRead that of a read after it.
	failAdd, failRead int
}

func (s *till) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Host != "www.shop.test" {
		http.Redirect(w, r, "https://www.shop.test"+r.URL.Path, http.StatusMovedPermanently)
		return
	}
	id := len(s.carts)
	if c, err := r.Cookie("cart"); err == nil {
		id, _ = strconv.Atoi(c.Value)
	} else {
		s.carts = append(s.carts, 0)
		http.SetCookie(w, &http.Cookie{Name: "cart", Value: strconv.Itoa(id), Path: "/"})
	}
	if r.Method == http.MethodGet {
		if s.posts > 0 && s.failRead != 0 {
			w.WriteHeader(s.failRead)
		}
		fmt.Fprintf(w, `{"currency":"USD","item_count":%d,"total_price":%d,"items":[{"variant_id":1,"quantity":%[1]d}]}`, s.carts[id],
			100*s.carts[id])
		return
	}
	s.posts++
	body, _ := io.ReadAll(r.Body)
	if gjson.GetBytes(body, "items.0.id").Raw != "1" {
		http.Error(w, `{"status":"bad_request","message":"Cart Error","description":"Cannot find variant"}`, http.StatusNotFound)
		return
	}
	wanted := s.carts[id] + int(gjson.GetBytes(body, "items.0.quantity").Int())
	s.carts[id] = min(wanted, 10)
	if wanted > 10 {
		http.Error(w, `{"status":422,"description":"Only 10 are available."}`, http.StatusUnprocessableEntity)
		return
	}
	w.WriteHeader(cmp.Or(s.failAdd, http.StatusOK))
}

func add(ctx context.Context, id string, quantity int) (*shop.Cart, error) {
	return provider.AddToCart(ctx, shop.AddRequest{Shop: "shop.test", Items: []shop.Item{{VariantID: id, Quantity: quantity}}})
}

func TestCartLivesInItsSession(t *testing.T) {
	site := new(till)
	outside := providertest.Bind(t, testkit.Transport(http.HandlerFunc(site.serve)), nil)
	_, err := add(outside, "1", 1)
	assert.Equal(t, bowmark.CodeNoSession, bowmark.CodeOf(err))

	client, err := bowmark.ClientFrom(outside)
	require.NoError(t, err)
	ctx := client.NewSession().Bind(t.Context())
	var wg sync.WaitGroup
	for range 5 {
		wg.Go(func() {
			c, err := add(ctx, "1", 0)
			if assert.NoError(t, err) {
				assert.Empty(t, c.Warnings)
			}
		})
	}
	wg.Wait()
	c, err := provider.GetCart(ctx, shop.CartRequest{Shop: "shop.test"})
	require.NoError(t, err)
	assert.Equal(t, 5, c.ItemCount)
	assert.Equal(t, "https://www.shop.test/checkout", c.CheckoutURL)

	c, err = provider.GetCart(client.NewSession().Bind(t.Context()), shop.CartRequest{Shop: "shop.test"})
	require.NoError(t, err)
	assert.Zero(t, c.ItemCount)
}

func TestRefusalMayStillChangeTheCart(t *testing.T) {
	site := new(till)
	ctx := bind(t, site.serve)
	c, err := add(ctx, "1", 12)
	require.NoError(t, err)
	assert.Equal(t, 10, c.ItemCount)
	assert.Regexp(t, "Only 10 are available.*only 10 of 12 units", fmt.Sprint(c.Warnings))

	_, err = add(ctx, "1", 1)
	assert.ErrorContains(t, err, "Only 10 are available")
	_, err = add(ctx, "2", 1)
	assert.ErrorContains(t, err, "Cannot find variant")
	assert.Equal(t, 3, site.posts)
}

func TestAddIsNeverRetried(t *testing.T) {
	for _, site := range []*till{{failAdd: http.StatusBadGateway}, {failRead: http.StatusTooManyRequests}} {
		_, err := add(bind(t, site.serve), "1", 1)
		assert.Equal(t, bowmark.CodeOutcomeUnknown, bowmark.CodeOf(err))
		assert.False(t, fault.From(err).Retryable)
		assert.Equal(t, 1, site.posts)
	}
}
