package vulnerabilities

// The everyday wording by which the library finds each function.
var (
	lookupKeywords = []string{
		"cve", "cve details", "cve id", "cvss", "cvss score", "severity of cve", "cve exploited", "cve severity",
		"vulnerability details", "kev", "cwe",
	}
	searchKeywords = []string{
		"vulnerability", "vulnerabilities in", "cves for", "cves in", "find cves", "search cves", "recent cves", "security flaw",
		"security hole", "security bug", "security advisory", "security advisories for", "known exploit", "zero day",
		"about vulnerability", "exploits in", "vulnerable",
	}
	packageKeywords = []string{
		"package vulnerability", "package vulnerable", "dependency vulnerability", "vulnerable dependency", "vulnerable version",
		"{4.17.20} vulnerable", "audit a package", "audit dependencies", "audit a module", "npm audit", "npm vulnerability",
		"pypi vulnerability", "module vulnerability", "library vulnerability", "package security issue", "dependency security issue",
		"package cve", "patched version", "version fixes vulnerability", "supply chain security", "purl",
		"{4.17.20} have cves", "{4.17.20} vulnerability",
	}
)
