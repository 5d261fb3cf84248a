package shopify

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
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

// cart is the answer of cart.js. Its older shape lacks the final prices and the
// subtotal.
type cart struct {
	Token, Currency string
	ItemCount       int   `json:"item_count"`
	Subtotal        money `json:"items_subtotal_price"`
	Total           money `json:"total_price"`
	Items           []struct {
		Key, URL       string
		Quantity       int
		VariantID      int64  `json:"variant_id"`
		ProductTitle   string `json:"product_title"`
		VariantTitle   string `json:"variant_title"`
		Price          money
		FinalPrice     money `json:"final_price"`
		LinePrice      money `json:"line_price"`
		FinalLinePrice money `json:"final_line_price"`
	}
}

func fetchCart(ctx context.Context, call *bowmark.Call, base string) (cart, *reach.Response, error) {
	var c cart
	res, err := get(ctx, call, base+"/cart.js", &c)
	if err == nil && (c.Items == nil || c.Currency == "" || c.Total == "") {
		err = fault.Changed("a cart without its lines, total or currency")
	}
	return c, res, standard(err)
}

// readCart returns the cart, and the shop's base after any redirect.
func readCart(ctx context.Context, call *bowmark.Call, base string) (*shop.Cart, string, error) {
	c, res, err := fetchCart(ctx, call, base)
	if err != nil {
		return nil, "", err
	}
	origin := res.URL.Scheme + "://" + res.URL.Host
	base = origin + strings.TrimSuffix(res.URL.EscapedPath(), "/cart.js")
	row := &shop.Cart{
		Token: c.Token, ItemCount: c.ItemCount, Currency: c.Currency, CartURL: base + "/cart", CheckoutURL: base + "/checkout",
		Subtotal: shop.Price(cmp.Or(c.Subtotal, c.Total)), Total: shop.Price(c.Total),
	}
	for _, item := range c.Items {
		line := shop.Line{
			LineKey: item.Key, VariantID: strconv.FormatInt(item.VariantID, 10), Quantity: item.Quantity,
			ProductTitle: item.ProductTitle, VariantTitle: kit.Optional(item.VariantTitle),
			Price: shop.Price(cmp.Or(item.FinalPrice, item.Price)), LineTotal: shop.Price(cmp.Or(item.FinalLinePrice, item.LinePrice)),
		}
		if item.URL != "" {
			line.URL = new(origin + item.URL)
		}
		row.Lines = append(row.Lines, line)
	}
	return row, base, nil
}

func getCart(ctx context.Context, call *bowmark.Call, base string) (*shop.Cart, error) {
	c, _, err := readCart(ctx, call, base)
	if err == nil {
		warnScale(call, c.Currency)
	}
	return c, err
}

// add reads the cart before and after, since neither a success nor a refusal
// says how many units went in. The first read also finds the host that the shop
// redirects to, which a POST would not survive.
func add(ctx context.Context, call *bowmark.Call, req shop.AddRequest) (*shop.Cart, error) {
	before, base, err := readCart(ctx, call, req.Shop)
	if err != nil {
		return nil, err
	}
	res, err := call.Do(ctx, addRequest(base, req.Items))
	refusal := refusalIn(res)
	if err != nil && refusal == nil {
		return nil, err
	}
	after, err := getCart(ctx, call, base)
	switch {
	case err != nil:
		return nil, storefront.Unconfirmed(err)
	case after.ItemCount > before.ItemCount && refusal != nil:
		call.Warn(bowmark.CodeIncomplete, "%s", refusal.Message)
	case refusal != nil:
		return nil, refusal
	case after.ItemCount <= before.ItemCount:
		return nil, fault.New(fault.OutcomeUnknown,
			"the shop did not refuse the add, but its cart has not grown; call getCart before you add again")
	}
	storefront.WarnShort(call, req.Items, before, after)
	return after, nil
}

func addRequest(base string, items []shop.Item) reach.Request {
	lines := make([]map[string]any, len(items))
	for i, item := range items {
		lines[i] = map[string]any{"id": json.Number(item.VariantID), "quantity": item.Quantity}
	}
	body, _ := json.Marshal(map[string]any{"items": lines}) // the ids were checked
	return reach.Request{
		URL: base + "/cart/add.js", Body: body, Judge: locked,
		Header: http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}},
	}
}

// refusalIn returns the shop's own reason for refusing an add, or nil.
func refusalIn(res *reach.Response) *fault.Error {
	if res == nil ||
		(res.Status != http.StatusUnprocessableEntity && res.Status != http.StatusNotFound && res.Status != http.StatusBadRequest) {
		return nil
	}
	why := cmp.Or(gjson.GetBytes(res.Body, "description").Str, gjson.GetBytes(res.Body, "message").Str, "no reason given")
	return fault.Argument("items", "the shop refused: %.300s", why)
}
