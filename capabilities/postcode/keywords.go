package postcode

// The everyday wording by which the library finds each function.
var keywords = []string{
	"postcode", "post code", "uk postal code", "constituency", "council area", "local authority", "which council", "electoral ward",
	"eastings", "northings",
}
