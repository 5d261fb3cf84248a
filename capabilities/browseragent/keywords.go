package browseragent

// The everyday wording by which the library finds each function.
var (
	startKeywords = []string{
		"browser", "automate", "automation", "click", "autonomous browsing", "fill in a form", "fill out a form", "navigate a site",
		"drive a browser", "control a browser", "computer use", "web agent", "agent browse", "agent do", "get an agent to",
		"browse for me", "browse a site",
	}
)
