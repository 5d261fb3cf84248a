package ipaddress

// The everyday wording by which the library finds each function.
var (
	lookupKeywords = []string{
		"ip", "ip address", "ip lookup", "ip location", "ip geolocation", "geolocate", "geoip", "asn", "isp of", "which isp", "autonomous system",
		"ip owner", "who owns ip", "who owns {8.8.8.8}", "where is {8.8.8.8}", "country {8.8.8.8}", "locate {8.8.8.8}",
		"whois {8.8.8.8}", "whois ip", "reverse dns", "ipv4", "ipv6", "bogon",
		"trace an ip", "{8.8.8.8} private", "{8.8.8.8} belong", "network {8.8.8.8}", "isp {8.8.8.8}", "look up {8.8.8.8}",
	}
)
