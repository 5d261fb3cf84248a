package weather

// The everyday wording by which the library finds each function.
var (
	forecastKeywords = []string{
		"forecast", "temperature", "temp", "rain", "rainy", "snow", "snowfall", "sunny", "sunshine", "cloudy", "wind", "windy", "storm",
		"thunderstorm", "humidity", "humid", "frost", "freezing", "fog", "heatwave", "precipitation", "umbrella", "how hot", "how cold",
		"how warm", "be hot", "be cold", "be warm", "it hot", "it cold", "it warm", "chilly", "degrees in", "degrees outside",
		"need a jacket", "need a coat", "bring a jacket", "bring a coat", "wear a coat", "wear a jacket", "pack a coat", "nice out",
		"what to wear", "like outside", "sunrise", "sunset", "pour", "drizzle", "shower", "hail", "sleet", "thunder", "overcast", "breezy",
		"gust", "muggy", "foggy", "icy", "UV", "sunscreen", "raincoat", "high in", "low in", "high tomorrow", "high today", "outlook for",
		"week ahead", "beach day", "be dry", "be wet", "be nice", "be clear", "clear skies", "conditions in", "how many degrees",
		"get cold", "get hot", "cold out", "hot out", "cold tomorrow", "hot tomorrow", "cold tonight", "warm tomorrow", "hot today",
		"cold today", "warm enough",
	}
)
