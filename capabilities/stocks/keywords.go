package stocks

// The everyday wording by which the library finds each function.
var (
	quoteKeywords = []string{
		"stock price", "share price", "stock quote", "stock market", "price of shares", "shares worth", "trading at", "stock doing",
		"stock up or down", "market index", "s&p", "dow jones", "nasdaq", "ftse", "dax", "nikkei", "etf price", "fund price",
		"52 week high", "futures price",
	}
	historyKeywords = []string{
		"stock history", "past stock prices", "share price over", "stock price over", "historical stock prices", "share price history",
		"stock chart", "stock performance", "shares performed", "stock returns", "closing price", "ohlc", "candlestick", "dividend",
		"stock split",
	}
	searchKeywords = []string{"ticker", "ticker symbol", "stock symbol", "stock code", "etf", "mutual fund", "index fund"}
)
