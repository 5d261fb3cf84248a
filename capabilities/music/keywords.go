package music

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"song", "who sings", "who sang", "singer", "band", "artist", "album", "tune", "remix", "tracks by", "find a track",
		"search tracks", "top tracks", "popular tracks", "hits by", "biggest hits", "greatest hits", "listen to", "discography", "jazz",
		"hip hop", "techno", "lofi", "who recorded", "who performs", "musician", "rapper", "single by", "track by", "record by",
		"track called", "soundtrack", "cover version", "beats", "classical music", "find tracks",
	}
	trackKeywords = []string{
		"track details", "track info", "track metadata", "song details", "song info", "song metadata", "song length", "how long song",
		"how long track", "how many plays", "play count", "song genre", "track genre", "song release date", "cover art", "song artwork",
		"track link", "song link", "track {https://example.com}", "song {https://example.com}",
	}
)
