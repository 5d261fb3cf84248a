package read

// The everyday wording by which the library finds each function.
var (
	pageKeywords = []string{
		"{https://example.com}", "read {example.com}", "open {https://example.com}", "web page", "webpage", "this page", "this link",
		"this url", "this site", "this website", "read a page", "read a link", "read a url", "read a website", "fetch a page",
		"fetch a url", "open a link", "page content", "page text", "website content", "website text", "extract text", "download a page",
		"convert to markdown", "turn into markdown", "summarize a page", "summarize {https://example.com}", "scrape", "article",
		"blog post", "markdown", "html", "pdf", "rss", "feed", "documentation page", "page say", "site say", "link say", "page at",
		"docx", "xlsx", "pptx",
		"text from", "contents of page", "content of site", "plain text", "readable", "docs page", "document at", "load a page",
		"visit a page", "visit {example.com}", "go to {example.com}", "fetch {example.com}", "what is on {example.com}", "get a page",
		"open {example.com}", "convert a page",
	}
	pagesKeywords = []string{
		"several pages", "several urls", "several links", "multiple pages", "multiple urls", "multiple links", "many pages", "many urls",
		"these pages", "these urls", "these links", "these articles", "list of urls", "list of links", "pages at once", "links at once",
		"urls at once", "batch", "bulk", "{https://example.com} {https://example.com}", "these sites", "these websites",
		"several websites", "multiple websites", "several sites", "bunch of links", "bunch of urls", "bunch of pages", "in parallel",
		"each url", "each link", "{10} urls", "{10} links", "{10} pages", "download these pages", "read these pages",
		"download a list of pages",
	}
	rowsKeywords = []string{
		"table on {example.com}", "table on a page", "table from a page", "table from a website", "html table", "scrape a table",
		"extract a table", "scrape a list", "scrape listings", "rows of a page", "page as rows", "list on a page", "extract rows",
		"paginated list", "pagination", "follow the pager", "tabular data",
	}
	intoKeywords = []string{
		"css selector", "css selectors", "selectors", "queryselector", "extract fields", "scrape fields", "extract by selector",
		"structured data from a page", "fields from a page",
	}
	urlsKeywords = []string{
		"crawl", "crawler", "spider", "sitemap", "site map", "map a site", "map a website", "site structure", "all pages", "every page",
		"all urls", "every url", "all links", "every link", "list pages", "list urls", "what pages", "which pages",
		"pages on {example.com}", "pages of a site", "links on", "subpages", "discover pages", "pages exist", "pages does", "enumerate",
		"site links", "urls on", "urls of", "urls under", "whole site", "entire site", "entire website", "whole website", "index a site",
		"how many pages",
	}
)
