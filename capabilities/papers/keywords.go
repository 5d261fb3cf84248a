package papers

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"papers on", "papers about", "papers by", "academic paper", "research paper", "scientific paper", "scientific literature",
		"scholarly", "literature review", "literature on", "journal article", "research article", "preprint", "peer reviewed",
		"studies on", "studies about", "studies of", "scientific study", "research on", "research say", "publications by",
		"academic research", "google scholar", "meta analysis", "bibliography",
		"sources for thesis", "academic sources",
	}
	getKeywords = []string{
		"doi", "citation count", "paper citations", "times cited", "paper retracted", "retraction", "abstract of", "paper abstract",
		"paper authors", "wrote paper", "paper pdf", "open access", "arxiv id", "paper metadata",
	}
)
