package videos

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"find video", "search videos", "videos about", "videos of", "videos on", "video tutorial", "video review", "video showing",
		"video explaining", "how to video", "youtube videos", "clip of", "footage", "vlog", "music video", "movie trailer",
	}
	getKeywords = []string{
		"video views", "video length", "video duration", "long video", "video description", "video details", "video channel",
		"video thumbnail", "who uploaded", "uploader", "view count",
	}
)
