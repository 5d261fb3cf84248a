package coins

// The everyday wording by which the library finds each function.
var keywords = []string{
	"crypto", "cryptocurrency", "coin price", "token price", "altcoin", "stablecoin", "bitcoin", "btc", "ethereum", "ether", "eth",
	"solana", "dogecoin", "doge", "xrp", "cardano", "litecoin", "monero", "usdt", "usdc", "convert bitcoin", "convert crypto",
	"btc to {USD}", "eth to {USD}",
}
