package currency

// The everyday wording by which the library finds each function.
var (
	rateKeywords = []string{
		"currency", "exchange rate", "conversion rate", "convert money", "exchange money", "forex", "fx", "dollar", "euro", "pounds to",
		"pounds in", "in pounds", "to pounds", "british pound", "pound against", "strong pound", "pound worth", "sterling", "yen", "yuan",
		"rupee", "peso", "franc", "krona", "krone", "baht", "lira", "zloty", "rand", "ringgit", "rupiah", "shekel", "reais", "dirham",
		"forint", "usd", "eur", "gbp", "jpy", "cad", "aud", "chf", "cny", "inr", "mxn", "nzd", "sek", "nok", "dkk", "pln", "brl", "krw",
		"sgd", "hkd", "zar", "thb", "worth in {USD}", "change money", "change dollars", "change euros", "change pounds", "into pounds",
		"money worth", "rate {USD} {EUR}", "rouble", "ruble", "koruna", "naira", "renminbi", "korean won", "brazilian real", "bucks",
		"quid",
	}
)
