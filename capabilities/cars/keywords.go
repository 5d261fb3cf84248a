package cars

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"car hire", "hire a car", "rent a car", "car rental", "rental at airport", "rent a vehicle", "vehicle rental", "rent a van",
		"van rental", "rent an SUV", "SUV", "minivan", "convertible", "auto rental", "hertz", "avis", "sixt", "europcar", "book a car",
		"pick up a car", "rental vehicle", "hire a van", "hire a vehicle", "something to drive", "wheels", "rent a truck",
		"rent something", "rent at airport", "hire at airport", "need a vehicle", "get a vehicle",
	}
)
