package shopping_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/shopping"
	"github.com/bowmark/bowmark/capabilities/pcparts"
	"github.com/bowmark/bowmark/capabilities/products"
	"github.com/bowmark/bowmark/capabilities/retail"
	"github.com/bowmark/bowmark/capabilities/shops"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/shopify"
	"github.com/bowmark/bowmark/providers/woocommerce"
	"github.com/bowmark/bowmark/reach/fixture"
)

func TestSamplesAnswerEveryExample(t *testing.T) {
	client, err := bowmark.ClientFrom(fixture.Samples(t))
	require.NoError(t, err)
	all := slices.Concat(pcparts.Functions(), retail.Functions(), products.Functions(), shops.Functions(), shopify.Provider{}.Functions(),
		woocommerce.Provider{}.Functions())
	for _, f := range providers.All() {
		if site := strings.Split(f.Info().Path, ".")[1]; slices.Contains(slices.Concat(shopping.Parts(), shopping.Retail()).Names(), site) {
			all = append(all, f)
		}
	}
	require.Len(t, all, 34)
	for _, f := range all {
		ctx, trace := bowmark.WithTrace(client.NewSession().Bind(t.Context()))
		_, err := f.CallJSON(ctx, f.ExampleArgs("2027-02-08")...)
		require.NoError(t, err, f.Info().Path)
		for _, step := range trace.Steps() {
			assert.Nil(t, step.Err, step.Path)
			assert.Empty(t, step.Warnings, step.Path)
		}
	}
}
