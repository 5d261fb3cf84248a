package products

// The everyday wording by which the library finds each function.
var (
	availabilityKeywords = []string{
		"in stock", "out of stock", "sold out", "restock", "stock level", "product availability", "item availability", "product available",
		"item available", "still available", "product page", "product link", "product url", "price link", "price url",
		"price {https://example.com}", "cost {https://example.com}", "how much {https://example.com}", "available {https://example.com}",
		"price check", "track a price", "price drop", "price of this", "this product", "this item", "back in stock", "available to buy",
		"is it available", "current price {https://example.com}", "stock {https://example.com}", "stock status", "check stock",
		"this listing", "on this listing", "product sku", "product gtin", "product barcode", "product variants", "sizes in stock",
	}
	searchKeywords = []string{
		"best rated", "top rated", "highest rated", "product ratings", "product reviews", "product search", "Amazon UK", "Amazon Germany",
		"Amazon Japan", "Amazon Canada", "Amazon France",
	}
)
