package hotels

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"accommodation", "lodging", "hostel", "motel", "inn", "resort", "guesthouse", "guest house", "bed and breakfast", "b&b",
		"place to stay", "where to stay", "where stay", "somewhere to stay", "stay in", "stay near", "stay night", "night at", "nights in",
		"to sleep", "where sleep", "room night", "room in", "room for", "double room", "bed night", "holiday apartment", "book a room",
		"book a hotel", "book a stay", "spend the night", "overnight stay", "stay at", "stay for", "places to crash", "somewhere to crash",
		"suite", "rooms available", "nightly rate", "per night", "bnb", "vacation rental", "hilton", "marriott", "hyatt",
	}
)
