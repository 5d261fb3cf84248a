package jobs

// The everyday wording by which the library finds each function.
var (
	atCompanyKeywords = []string{
		"job", "hiring", "career", "job opening", "openings at", "vacancy", "open role", "roles at", "open position", "positions at",
		"work at ...", "work for ...", "employment", "employer", "recruiting", "internship", "job board", "job posting", "job salary",
		"remote role", "engineering role", "any openings", "openings for", "have openings", "current openings", "recruit",
		"looking for engineers", "positions available", "roles available", "roles open", "what roles", "job ad", "find work",
		"staff wanted",
	}
)
