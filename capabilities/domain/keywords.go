package domain

// The everyday wording by which the library finds each function.
var (
	checkAvailabilityKeywords = []string{
		"whois", "domain name", "registrar", "tld", "dot com", "website name", "web address taken", "{example.com} available",
		"{example.com} taken", "{example.com} free", "{example.com} registered", "{example.com} expire", "who owns {example.com}",
		"who owns website", "owner of {example.com}", "can i register", "domain expiry", "domain expiration", "domain owner",
		"domain registration", "name {example.com}", "get {example.com}", "registered {example.com}", "own {example.com}", "url taken",
		"site name", "site expire", "nameserver",
	}
)
