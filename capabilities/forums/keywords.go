package forums

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"forum", "search a forum", "message board", "discussion board", "community forum", "support forum", "community thread",
		"community discussion", "discussions about", "threads about", "anyone asked", "programming question", "q&a site",
	}
	threadKeywords = []string{
		"forum thread", "forum topic", "whole thread", "summarize a thread",
		"accepted answer", "top answer", "answers to question",
	}
)
