package shops

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"search a shop", "search a store", "online store", "online shop", "storefront", "brand's own shop", "search {example.com} for",
		"products {example.com}", "does {example.com} sell", "find on {example.com}", "this shop", "this store", "shop sell", "store sell",
		"boutique", "in a shop", "on a shop",
	}
	productKeywords = []string{
		"variant", "what sizes", "which sizes", "sizes available", "come in", "colour", "color", "sku", "product handle",
		"product options", "available sizes", "product variants",
	}
	listProductsKeywords = []string{
		"catalog", "catalogue", "all products", "every product", "all items", "everything sells", "product range", "inventory",
		"export products", "list products",
	}
	addToCartKeywords = []string{
		"add to cart", "add to basket", "add to bag", "put in the cart", "put in the basket", "put in the bag", "add to trolley",
	}
	cartKeywords = []string{
		"cart", "basket", "shopping cart", "shopping bag", "in my bag", "trolley", "subtotal",
	}
)
