package shop

// SearchRequest is a search of one shop. Shop and Query are required.
type SearchRequest struct {
	// Shop is a host or a URL, such as "shop.example.com". A path is kept, for a
	// market such as "shop.example.com/en-gb" or a shop in a folder.
	Shop  string `json:"shop,omitempty" doc:"the shop's host, such as shop.example.com"`
	Query string `json:"query"`
	// ProductType keeps only the rows of that type or category.
	ProductType string `json:"productType,omitempty"`
	InStockOnly bool   `json:"inStockOnly,omitempty"`
	// Limit is 10 by default. Shopify gives at most 10, and WooCommerce 100.
	Limit int `json:"limit,omitempty" doc:"10 by default"`
}

// ProductRequest names one product.
type ProductRequest struct {
	// Shop is as in [SearchRequest]. It may be left out if Handle is a URL.
	Shop string `json:"shop,omitempty" doc:"the shop's host; not needed with a URL"`
	// Handle is a product's handle or its URL.
	Handle string `json:"handle" doc:"a product's handle or its URL"`
}

// ListRequest asks for a page of a shop's catalogue.
type ListRequest struct {
	// Shop is as in [SearchRequest].
	Shop string `json:"shop,omitempty" doc:"the shop's host, such as shop.example.com"`
	// Collection keeps to a Shopify collection's handle or a WooCommerce category.
	Collection string `json:"collection,omitempty" doc:"a collection's handle, or a category"`
	// Limit is 50 by default. Shopify gives at most 250, and WooCommerce 100.
	Limit int `json:"limit,omitempty" doc:"50 by default"`
	// Cursor is that of the page before, or empty for the first.
	Cursor string `json:"cursor,omitempty" doc:"from the page before"`
}

// AddRequest puts variants in the session's cart.
type AddRequest struct {
	// Shop is as in [SearchRequest].
	Shop  string `json:"shop,omitempty" doc:"the shop's host, such as shop.example.com"`
	Items []Item `json:"items"`
}

// Item is a variant to add.
type Item struct {
	// VariantID is the ID of a [Variant].
	VariantID string `json:"variantId"`
	// Quantity is added to what the cart holds. It is 1 by default.
	Quantity int `json:"quantity,omitempty" doc:"1 by default"`
}

// CartRequest asks for the session's cart.
type CartRequest struct {
	// Shop is as in [SearchRequest].
	Shop string `json:"shop,omitempty" doc:"the shop's host, such as shop.example.com"`
}
