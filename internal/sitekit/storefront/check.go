package storefront

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach/fault"
)

// Base returns a shop's host or URL as a URL with no slash at its end.
func Base(host string) (string, error) {
	u := kit.WebURL(host)
	if u == nil || u.User != nil {
		return "", fault.Argument("shop", `want the shop's host, such as "shop.example.com"`)
	}
	return u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/"), nil
}

// hostOf returns the host of a base, without "www.".
func hostOf(base string) string {
	_, rest, _ := strings.Cut(base, "://")
	host, _, _ := strings.Cut(rest, "/")
	return strings.TrimPrefix(host, "www.")
}

// checkShop makes a base of *name. The URL of a product or a collection stands
// for its shop.
func (e Engine) checkShop(name *string) error {
	base, err := Base(cmp.Or(*name, e.Shop))
	if err != nil {
		return err
	}
	if own, _ := Base(e.Shop); e.Shop != "" && hostOf(own) != hostOf(base) {
		return fault.Argument("shop", "these functions serve only %s", hostOf(own))
	}
	base, _, _ = strings.Cut(base+"/", e.ProductPath)
	base, _, _ = strings.Cut(base+"/", "/collections/")
	*name = strings.TrimRight(base, "/")
	return nil
}

// Ref names one product.
type Ref struct {
	// Handle is not percent-encoded.
	Base, Handle string
	// Page is the product's page: the one that was given, or the usual one.
	Page string
}

func (e Engine) ref(r shop.ProductRequest) (Ref, error) {
	ref := Ref{Base: r.Shop, Handle: strings.TrimSpace(r.Handle)}
	if strings.Contains(ref.Handle, "/") {
		page, err := Base(ref.Handle)
		u, _ := url.Parse(page) // Base made it
		if err != nil || u.Path == "" {
			return ref, fault.Argument("handle", `want a product's handle, or its URL such as "https://shop.example.com%sblue-mug"`, e.ProductPath)
		}
		if named, err := Base(r.Shop); err == nil && hostOf(named) != hostOf(page) {
			return ref, fault.Argument("handle", "the URL is of %s, not of %s; leave shop out to read it", hostOf(page), hostOf(named))
		}
		ref.Page, ref.Handle = page, path.Base(u.EscapedPath())
		ref.Base = page
		if !strings.Contains(page, e.ProductPath) {
			ref.Base = cmp.Or(r.Shop, u.Scheme+"://"+u.Host)
		}
	}
	if plain, err := url.PathUnescape(ref.Handle); err == nil {
		ref.Handle = plain
	}
	if strings.Trim(ref.Handle, ".") == "" {
		return ref, fault.Argument("handle", `want a product's handle, such as "blue-mug", or its URL`)
	}
	err := e.checkShop(&ref.Base)
	ref.Page = cmp.Or(ref.Page, ref.Base+e.ProductPath+url.PathEscape(ref.Handle))
	return ref, err
}

func checkQuery(query *string) error {
	*query = strings.TrimSpace(*query)
	if *query == "" {
		return fault.Argument("query", "want the words to search for; listProducts gives the whole catalogue")
	}
	return nil
}

func checkCursor(cursor string) error {
	if _, err := strconv.ParseUint(cmp.Or(cursor, "0"), 10, 30); err != nil {
		return fault.Argument("cursor", "%.40q is not a cursor; pass that of the page before, or none", cursor)
	}
	return nil
}

// Position returns the page, from 1, on which a cursor stands when pages have
// size rows, and how many rows of it were seen already. A cursor counts rows, so
// that the size may change between calls.
func Position(cursor string, size int) (page, seen int) {
	rows, _ := strconv.Atoi(cursor) // checked, or empty for the start
	return rows/size + 1, rows % size
}

// CursorAfter returns the cursor that follows a whole page.
func CursorAfter(page, size int) *string { return new(strconv.Itoa(page * size)) }

// checkItems leaves one item for each variant, with its quantity filled in.
func checkItems(items *[]shop.Item) error {
	if len(*items) == 0 {
		return fault.Argument("items", `want at least one, such as [{"variantId": "4711", "quantity": 1}]`)
	}
	var merged []shop.Item
	for _, item := range *items {
		id, err := strconv.ParseUint(strings.TrimSpace(item.VariantID), 10, 63)
		if err != nil || id == 0 {
			return fault.Argument("items", "%.40q is not a variant's id, which is all digits; getProduct lists them", item.VariantID)
		}
		if item.Quantity < 0 || item.Quantity > 1e6 {
			return fault.Argument("items", "the quantity %d is not between 1 and a million", item.Quantity)
		}
		item = shop.Item{VariantID: strconv.FormatUint(id, 10), Quantity: cmp.Or(item.Quantity, 1)}
		if i := slices.IndexFunc(merged, func(m shop.Item) bool { return m.VariantID == item.VariantID }); i >= 0 {
			merged[i].Quantity += item.Quantity
		} else {
			merged = append(merged, item)
		}
	}
	*items = merged
	return nil
}
