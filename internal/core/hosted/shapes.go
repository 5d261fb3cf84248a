package hosted

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// translation converts between a function's shapes here and on hosted Bowmark.
type translation struct {
	// args returns hosted's arguments for ours. It is nil where they agree.
	args func([]json.RawMessage) []json.RawMessage
	// field is where our result has what hosted returns bare, or "" if hosted's object is our result.
	field string
	// row converts a row, or the one object, in place.
	row func(site string, row object)
}

type object = map[string]any

// translations has the functions whose released shapes differ from hosted Bowmark's.
var translations = map[string]translation{
	"providers.newegg.search":          {field: "listings", row: listing},
	"providers.bhphoto.search":         {field: "listings", row: listing},
	"providers.microcenter.search":     {field: "listings", row: listing},
	"providers.walmart.search":         {field: "listings", row: walmartListing, args: walmartQuery},
	"providers.newegg.getProduct":      {field: "product", row: product},
	"providers.bhphoto.getProduct":     {field: "product", row: product},
	"providers.microcenter.getProduct": {field: "product", row: product},
	"providers.walmart.getProduct":     {field: "product", row: walmartProduct, args: walmartItem},
	"providers.soundcloud.search":      {field: "tracks", row: track},
	"providers.soundcloud.getTrack":    {field: "track", row: track},
	"providers.soundcloud.getPlaylist": {row: playlist},
}

// TranslateArgs returns in with the arguments that the service takes.
func (c *Client) TranslateArgs(ctx context.Context, in Invocation) Invocation {
	if t := translations[in.Path]; t.args != nil && len(in.Args) > 0 && !c.ours(ctx) {
		in.Args = t.args(in.Args)
	}
	return in
}

// TranslateResult returns a result of hosted Bowmark in our shape, and the keys of args that it ignored. A result of
// another shape is left for the decoder to judge.
func TranslateResult(path string, args []json.RawMessage, result json.RawMessage) (_ json.RawMessage, ignored []string) {
	t, ok := translations[path]
	var value any
	dec := json.NewDecoder(bytes.NewReader(result))
	dec.UseNumber()
	if !ok || dec.Decode(&value) != nil {
		return result, nil
	}
	rows, isList := value.([]any)
	if !isList {
		rows = []any{value}
	}
	for _, item := range rows {
		row, isObject := item.(object)
		if !isObject || (row["title"] == nil && row["name"] == nil) {
			return result, nil
		}
		t.row(SplitPath(path)[1], row)
	}
	if t.field != "" {
		value = object{t.field: value}
	}
	if t.field == "listings" && len(args) > 1 && gjson.GetBytes(args[1], "page").Int() > 1 {
		ignored = []string{"page"}
	}
	return mustEncode(value), ignored
}

// mustEncode encodes what has come from JSON.
func mustEncode(value any) json.RawMessage {
	raw, _ := json.Marshal(value)
	return raw
}

func rename(row object, theirs, ours string) {
	if value, ok := row[theirs]; ok {
		row[ours] = value
		delete(row, theirs)
	}
}

func setDefault(row object, key string, value any) {
	if row[key] == nil {
		row[key] = value
	}
}

// listing takes a row with a price to be in stock, as our providers do where a store does not say.
func listing(site string, row object) {
	product(site, row)
	setDefault(row, "condition", "unknown")
	setDefault(row, "inStock", row["price"] != nil)
}

func product(site string, row object) {
	row["store"] = site
	setDefault(row, "currency", "USD")
}

func walmartListing(site string, row object) {
	rename(row, "itemId", "id")
	rename(row, "name", "title")
	rename(row, "reviewCount", "ratingCount")
	listing(site, row)
}

// walmartAvailability has our words for the site's labels, in lower case and without separators.
var walmartAvailability = map[string]any{"instock": "InStock", "outofstock": "OutOfStock", "preorder": "PreOrder"}

func walmartProduct(site string, row object) {
	rename(row, "itemId", "sku")
	rename(row, "name", "title")
	rename(row, "reviewCount", "ratingCount")
	label, _ := row["availability"].(string)
	row["availability"] = walmartAvailability[strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToLower(label))]
	product(site, row)
}

func walmartQuery(args []json.RawMessage) []json.RawMessage {
	return []json.RawMessage{mustEncode(object{"query": args[0]})}
}

func walmartItem(args []json.RawMessage) []json.RawMessage {
	item := gjson.ParseBytes(args[0]).Str
	if u, err := url.Parse(strings.TrimSpace(item)); err == nil {
		item = path.Base(u.Path)
	}
	return []json.RawMessage{mustEncode(object{"itemId": item})}
}

func track(site string, row object) {
	row["source"] = site
	if id, ok := row["id"].(json.Number); ok {
		row["id"] = id.String()
	}
}

func playlist(site string, row object) {
	rename(row, "trackCount", "total")
	tracks, _ := row["tracks"].([]any)
	for _, item := range tracks {
		if one, ok := item.(object); ok {
			track(site, one)
		}
	}
}
