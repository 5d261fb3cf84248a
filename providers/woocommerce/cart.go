package woocommerce

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const tokenHeader = "Cart-Token"

type cart struct {
	Count  int `json:"items_count"`
	Errors []struct{ Message string }
	Totals struct {
		units
		Total string `json:"total_price"`
	}
	Items []cartItem
}

type cartItem struct {
	Key, Name, Permalink string
	ID                   int64
	Quantity             int
	Variation            []choice
	Prices               struct {
		units
		Price string
	}
	Totals struct {
		units
		Total       string `json:"line_total"`
		Tax         string `json:"line_total_tax"`
		Subtotal    string `json:"line_subtotal"`
		SubtotalTax string `json:"line_subtotal_tax"`
	}
}

// total returns the line's total on the same terms as its price. The API's totals never
// have tax, and a price has it if the shop shows it so. Nothing in the answer says which,
// so the price is compared with the subtotal, which is before coupons as a price is.
func (item cartItem) total() shop.Price {
	t := item.Totals
	net, tax := t.price(cmp.Or(t.Subtotal, t.Total)).Amount(), t.price(cmp.Or(t.SubtotalTax, t.Tax)).Amount()
	shown := item.Prices.price(item.Prices.Price).Amount().Mul(item.Quantity)
	if tax.IsZero() || shown.Compare(net.Add(tax.Div(2, 6))) <= 0 { // nearer to the net, whatever the rounding
		return t.price(t.Total)
	}
	return shop.NewPrice(t.price(t.Total).Amount().Add(t.price(t.Tax).Amount()))
}

type choice struct {
	Attribute string `json:"attribute"`
	Value     string `json:"value"`
}

func (c cart) row(token string) (*shop.Cart, error) {
	row := &shop.Cart{Token: token, ItemCount: c.Count, Currency: c.Totals.Currency, Total: c.Totals.price(c.Totals.Total)}
	if c.Items == nil || row.Total == "" {
		return nil, fault.Changed("a cart without its lines or total")
	}
	var subtotal bowmark.Amount
	for _, item := range c.Items {
		var values []string
		for _, chosen := range item.Variation {
			values = append(values, html.UnescapeString(chosen.Value))
		}
		line := shop.Line{
			LineKey: item.Key, VariantID: strconv.FormatInt(item.ID, 10), Quantity: item.Quantity, URL: kit.Optional(item.Permalink),
			ProductTitle: html.UnescapeString(item.Name), VariantTitle: kit.Optional(strings.Join(values, " / ")),
			Price: item.Prices.price(item.Prices.Price), LineTotal: item.total(),
		}
		row.Lines, subtotal = append(row.Lines, line), subtotal.Add(line.LineTotal.Amount())
	}
	row.Subtotal = shop.NewPrice(subtotal)
	for _, e := range c.Errors {
		row.Warnings = append(row.Warnings, bowmark.Warning{Site: "woocommerce", Code: bowmark.CodeCaveat, Message: kit.Line(e.Message)})
	}
	return row, nil
}

// tokenPlace is where the session keeps a shop's token: among its cookies, so
// that it is saved with them, but under a path that is never asked for.
func tokenPlace(base string) *url.URL {
	u, _ := url.Parse(base + "/.cart-token") // base was checked
	return u
}

func tokenOf(call *bowmark.Call, base string) string {
	for _, c := range call.Visit().Jar().Cookies(tokenPlace(base)) {
		if c.Name == tokenHeader {
			return c.Value
		}
	}
	return ""
}

// exchange asks a cart route with the session's token, and keeps the new one.
func exchange(ctx context.Context, call *bowmark.Call, base, route string, body []byte) (*shop.Cart, *reach.Response, error) {
	// A page that a browser renders has no token, and so is another cart.
	req := reach.Request{URL: base + api + route, Body: body, Header: http.Header{}, MaxRung: reach.RungCookies}
	token := tokenOf(call, base)
	if token != "" {
		req.Header.Set(tokenHeader, token)
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	var c cart
	res, err := ask(ctx, call, req, &c)
	if err != nil {
		return nil, res, err
	}
	token = cmp.Or(res.Header.Get(tokenHeader), token)
	if token != "" && strings.HasPrefix(res.URL.String(), base+api) {
		place := tokenPlace(base)
		call.Visit().Jar().SetCookies(place, []*http.Cookie{{Name: tokenHeader, Value: token, Path: place.Path, HttpOnly: true}})
	}
	row, err := c.row(token)
	return row, res, err
}

// openCart returns the session's cart, and the shop's base after any redirect.
func openCart(ctx context.Context, call *bowmark.Call, base string) (*shop.Cart, string, error) {
	c, res, err := exchange(ctx, call, base, "/cart", nil)
	if err != nil {
		return nil, "", standard(err)
	}
	// The token does not follow a redirect to another host, so ask there again.
	if final, _, ok := strings.Cut(res.URL.String(), api); ok && final != base {
		base = final
		if c, _, err = exchange(ctx, call, base, "/cart", nil); err != nil {
			return nil, "", err
		}
	}
	if c.Token == "" {
		return nil, "", fault.New(fault.Unsupported, "the shop sent no %s, so it cannot keep a cart for this client", tokenHeader)
	}
	return c, base, nil
}

func getCart(ctx context.Context, call *bowmark.Call, base string) (*shop.Cart, error) {
	c, _, err := openCart(ctx, call, base)
	return c, err
}

// add sends the items one by one, as the API wants, once all are known to exist.
func add(ctx context.Context, call *bowmark.Call, req shop.AddRequest) (*shop.Cart, error) {
	before, base, err := openCart(ctx, call, req.Shop)
	if err != nil {
		return nil, err
	}
	bodies := make([][]byte, len(req.Items))
	for i, item := range req.Items {
		bodies[i], err = addBody(ctx, call, base, item)
		if err != nil {
			return nil, err
		}
	}
	after := before
	var refusal error
	for i, body := range bodies {
		c, res, err := exchange(ctx, call, base, "/cart/add-item", body)
		switch why := reasonIn(res); {
		case err == nil:
			after = c
		case fault.CodeOf(err) == fault.RateLimited:
			if after == before {
				return nil, err
			}
			call.Warn(bowmark.CodeRateLimited, "variant %s and those after it were not added: %s", req.Items[i].VariantID, fault.From(err).Message)
			storefront.WarnShort(call, req.Items, before, after)
			return after, nil
		case why != "":
			refusal = fault.Argument("items", "the shop refused variant %s: %.300s", req.Items[i].VariantID, why)
			call.Warn(bowmark.CodeIncomplete, "%s", fault.From(refusal).Message)
		case after != before || (res != nil && res.Status < http.StatusBadRequest):
			return nil, storefront.Unconfirmed(err) // to call again would add some twice
		default:
			return nil, err
		}
	}
	if after == before {
		return nil, refusal
	}
	storefront.WarnShort(call, req.Items, before, after)
	return after, nil
}

// addBody describes an item. A variation must name its options, which stand in
// its permalink as attribute_NAME=VALUE.
func addBody(ctx context.Context, call *bowmark.Call, base string, item shop.Item) ([]byte, error) {
	p, err := fetchByID(ctx, call, base, item.VariantID)
	switch {
	case fault.CodeOf(err) == fault.NotFound:
		return nil, fault.Argument("items", "the shop has no variant %s; getProduct lists them", item.VariantID)
	case err != nil:
		return nil, err
	case p.Type == "variable":
		return nil, fault.Argument("items", "%s is a product with variants; add one of those, which getProduct lists", item.VariantID)
	}
	_, query, _ := strings.Cut(p.Permalink, "?")
	options, _ := url.ParseQuery(html.UnescapeString(query)) // the shop judges what is missing
	var choices []choice
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if name, ok := strings.CutPrefix(key, "attribute_"); ok {
			choices = append(choices, choice{name, options.Get(key)})
		}
	}
	return json.Marshal(struct {
		ID        json.Number `json:"id"`
		Quantity  int         `json:"quantity"`
		Variation []choice    `json:"variation,omitempty"`
	}{json.Number(item.VariantID), item.Quantity, choices})
}

// reasonIn returns the shop's own reason for refusing an item, or "".
func reasonIn(res *reach.Response) string {
	if res == nil || (res.Status != http.StatusBadRequest && res.Status != http.StatusConflict) {
		return ""
	}
	return kit.Line(gjson.GetBytes(res.Body, "message").Str)
}
