package places

// The everyday wording by which the library finds each function.
var (
	geocodeKeywords = []string{
		"geocode", "geocoding", "coordinates", "latitude", "longitude", "lat long", "lat lon", "lat lng", "gps", "on the map", "on a map",
		"address of", "located", "location of", "landmark", "address into coordinates", "turn an address into", "convert an address to",
	}
	reverseKeywords = []string{
		"reverse geocode ...", "reverse geocoding", "coordinates to address", "address from coordinates", "address at coordinates",
		"address for coordinates", "at these coordinates", "gps to address", "lat long to address", "which street", "what street",
		"address from lat", "address from gps", "at {48} {2}",
	}
	nearbyKeywords = []string{
		"near me", "charge my ev", "places near", "places around", "places to eat", "around me", "nearest", "closest", "walking distance",
		"points of interest", "amenities", "things to do", "restaurant", "cafe", "coffee shop", "pub", "bar", "fast food", "where to eat",
		"somewhere to eat", "pharmacy", "chemist", "drugstore", "hospital", "dentist", "atm", "cash machine", "supermarket",
		"grocery store", "bakery", "gas station", "petrol station", "charging station", "ev charger", "toilet", "restroom", "post office",
		"playground", "gym", "museum", "attraction", "car park", "parking near", "opening hours", "hairdresser", "laundromat",
		"coffee near",
	}
)
