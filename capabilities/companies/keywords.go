package companies

// The everyday wording by which the library finds each function.
var (
	findKeywords   = []string{"cik", "central index key", "sec registrant", "sec filer"}
	lookupKeywords = []string{
		"revenue", "profit", "net income", "operating income", "earnings", "earnings per share", "eps", "financials", "financial results",
		"financial statements", "balance sheet", "income statement", "total assets", "liabilities", "shares outstanding", "public float",
		"fundamentals", "quarterly results", "annual sales", "turnover", "cash on hand", "how much cash", "xbrl",
	}
	filingsKeywords = []string{
		"sec filing", "company filings", "regulatory filings", "10-K", "10-Q", "8-K", "20-F", "annual report", "quarterly report",
		"proxy statement", "prospectus", "insider filings", "download annual report",
	}
)
