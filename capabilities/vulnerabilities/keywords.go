package vulnerabilities

// The everyday wording by which the library finds each function.
var (
	lookupKeywords  = []string{}
	searchKeywords  = []string{}
	packageKeywords = []string{}
)
