package search

// The everyday wording by which the library finds each function.
var (
	webKeywords = []string{
		"search the web ...", "web search ...", "search online ...", "search the internet ...", "internet", "search engine",
		"search results", "google ...", "look up ...", "look it up", "find online", "find pages", "find websites",
		"find information on ...", "information about", "info on", "find out", "research", "sources on", "official website", "homepage",
		"web query", "query the web", "on the web", "search for information ...", "web results", "websites about", "pages about",
		"sites about", "find sources", "find resources", "find articles", "look online ...", "web lookup", "run a search",
	}
	newsKeywords = []string{
		"headline", "breaking", "current events", "what happened in ...", "what happened", "what's happening", "what is happening",
		"what's going on", "latest on ...", "press coverage", "media coverage", "in the press", "top stories", "recent articles",
		"latest articles", "newspaper", "stories on", "stories about", "recent stories", "latest stories", "reporting on",
		"being reported", "the media", "the press", "journalist", "papers saying", "latest developments", "updates on", "going on in",
		"happening in", "happening with", "trending",
	}
)
