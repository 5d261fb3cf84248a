package ipaddress

// The everyday wording by which the library finds each function.
var (
	lookupKeywords = []string{}
)
