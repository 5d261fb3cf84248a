package papers

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{}
	getKeywords    = []string{}
)
