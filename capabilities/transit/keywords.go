package transit

// The everyday wording by which the library finds each function.
var (
	journeysKeywords = []string{
		"train", "rail", "railway", "bus", "coach", "tram", "metro", "subway", "ferry", "public transport", "public transit",
		"public transportation", "train times", "bus times", "timetable", "train schedule", "bus schedule", "bus route", "train route",
		"train connection", "journey planner", "by public transport", "by train", "by bus", "last train", "eurostar", "tgv", "amtrak",
	}
	departuresKeywords = []string{
		"departure board", "next train", "next bus", "next tram", "next metro", "next subway", "next ferry", "train departures",
		"bus departures", "station departures", "live departures", "train delayed", "train delay", "train late", "bus late",
		"bus delayed", "tram late", "train on time", "train cancelled", "train platform", "which platform", "trains leaving",
		"buses leaving",
	}
	stopsKeywords = []string{"train station", "railway station", "bus stop", "bus station", "tram stop", "metro station", "subway station"}
)
