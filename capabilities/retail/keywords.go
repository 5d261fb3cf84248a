package retail

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"buy", "where to buy", "shop for", "does sell", "shopping for", "price", "cost", "how much", "cheap", "cheapest", "deal",
		"bargain", "on sale", "discount", "compare prices", "price comparison", "lowest price", "best price", "who sells", "retailer",
		"across stores", "which store", "refurbished", "order online", "headphones", "earbuds", "AirPods", "TV", "television", "laptop",
		"tablet", "iPad", "iPhone", "smartphone", "smartwatch", "console", "PlayStation", "PS5", "Xbox", "Nintendo", "speaker", "printer",
		"appliance", "vacuum", "blender", "microwave", "fridge", "air fryer", "coffee maker", "mattress", "furniture", "toy", "lego",
		"sneakers", "shoes", "going for", "find a deal", "where can i get", "good price", "best value", "less than {100}", "under {100}",
		"camera", "monitor", "keyboard", "mouse", "kindle", "charger", "sofa", "desk", "chair", "washing machine", "dishwasher", "toaster",
		"kettle", "drill", "backpack", "jacket", "stroller", "bike", "gadget", "electronics",
	}
)
