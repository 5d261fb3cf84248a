package flights

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"airfare", "air fare", "fare", "plane", "airplane", "airline", "fly", "flying", "nonstop", "non stop", "layover", "red eye",
		"round trip", "one way", "return ticket", "business class", "first class", "economy class", "air travel", "get to by air",
		"book a flight", "buy a plane ticket", "{SFO} to {JFK}", "air ticket", "by air", "in economy", "premium economy", "stopover",
		"connecting flight", "jet", "ticket {SFO}", "from {SFO} to", "economy seat", "economy ticket",
	}
	sweepKeywords = []string{
		"cheapest day", "cheapest date", "cheapest week", "cheapest month", "cheapest time to", "best day to", "best time to fly",
		"which day", "what day", "when fly", "when cheapest", "when lowest", "flexible", "flexible dates", "date range", "fare calendar",
		"price calendar", "each day fare", "across dates", "which date", "what date", "best date", "any day", "lowest day", "which week",
		"which month", "cheapest weekend", "by day", "per day fare", "fares over", "across month", "whole month", "flexible flight",
		"several days", "different days", "different dates", "multiple dates", "over the month", "over the week", "across days",
	}
	flightStatusKeywords = []string{
		"flight status", "status {AA100}", "where is {AA100}", "track {AA100}", "track a flight", "flight tracker", "flight {AA100}",
		"{AA100} late", "{AA100} arrive", "{AA100} depart", "{AA100} leave", "{AA100} take off", "{AA100} cancelled", "{AA100} on time",
		"is flight cancelled", "was flight cancelled", "flight on time", "plane on time", "flight late", "plane late", "delay", "land",
		"landed", "gate", "which terminal", "flight arrive", "plane arrive", "arrival time", "departure time", "taken off", "running late",
		"running behind", "take off", "took off", "get in {AA100}", "time {AA100}", "when {AA100}", "is {AA100}", "in the air", "departed",
		"arrived", "boarding", "diverted", "on schedule", "flight tracking", "where is flight", "where is plane", "when does flight",
		"what time flight", "flight arrival", "flight number",
	}
	bookingOptionsKeywords = []string{
		"booking link", "booking options", "where to book", "who sells this flight", "flight seller", "buy this flight",
		"book this flight", "buy this itinerary", "book this itinerary", "this fare", "travel agency", "deep link", "sellers", "book it",
		"book that flight", "link to book", "where buy flight", "fare options",
	}
	exploreKeywords = []string{
		"fly anywhere", "flights to anywhere", "where can i fly", "where to fly", "fly somewhere", "cheap destinations",
		"destination ideas", "weekend getaway",
	}
	placesKeywords = []string{
		"airport code", "iata", "iata code", "airport time zone", "which airport", "what airport", "airports in", "airports of",
		"airport lookup", "look up an airport", "find an airport",
	}
	returnsKeywords = []string{
		"inbound flight", "flight back", "return leg", "return options", "returns for this flight",
	}
)
