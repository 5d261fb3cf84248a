package places

// The everyday wording by which the library finds each function.
var (
	geocodeKeywords = []string{
		"geocode", "geocoding", "coordinates", "latitude", "longitude", "lat long", "lat lon", "lat lng", "gps position", "gps location",
		"on the map", "on a map", "address of", "located", "landmark",
	}
	reverseKeywords = []string{
		"reverse geocode", "reverse geocoding", "coordinates to address", "address from coordinates", "address at coordinates",
		"address for coordinates", "at these coordinates", "gps to address", "lat long to address", "which street", "what street",
	}
	nearbyKeywords = []string{
		"near me", "around me", "nearest", "closest", "walking distance", "points of interest", "amenities", "things to do", "restaurant",
		"cafe", "coffee shop", "pub", "bar", "fast food", "where to eat", "somewhere to eat", "pharmacy", "chemist", "drugstore", "hospital",
		"dentist", "atm", "cash machine", "supermarket", "grocery store", "bakery", "gas station", "petrol station", "charging station",
		"ev charger", "toilet", "restroom", "post office", "playground", "gym", "museum", "attraction", "car park", "parking near",
		"opening hours", "hairdresser", "laundromat",
	}
)
