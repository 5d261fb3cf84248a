package flight

import (
	"slices"
	"strings"
)

// metros gives the airports of each IATA city code that is not itself the code
// of an airport.
var metros = map[string]string{
	"BAK": "GYD",
	"BHZ": "CNF PLU",
	"BJS": "PEK PKX",
	"BUE": "EZE AEP",
	"BUH": "OTP BBU",
	"CHI": "ORD MDW RFD",
	"DTT": "DTW",
	"EAP": "BSL MLH",
	"IZM": "ADB",
	"JKT": "CGK HLP",
	"LON": "LHR LGW STN LTN LCY SEN",
	"MIL": "MXP LIN BGY",
	"MOW": "SVO DME VKO ZIA",
	"NYC": "JFK LGA EWR SWF",
	"OSA": "KIX ITM UKB",
	"PAR": "CDG ORY BVA",
	"REK": "KEF RKV",
	"RIO": "GIG SDU",
	"ROM": "FCO CIA",
	"SAO": "GRU CGH VCP",
	"SEL": "ICN GMP",
	"SPK": "CTS OKD",
	"STO": "ARN BMA NYO VST",
	"TCI": "TFN TFS",
	"TYO": "NRT HND",
	"WAS": "IAD DCA BWI",
	"YEA": "YEG",
	"YMQ": "YUL YHU",
	"YTO": "YYZ YTZ YHM",
}

// serves reports whether airport is the place that was asked for.
func serves(airport, asked string) bool {
	return airport == "" || airport == asked || slices.Contains(strings.Fields(metros[asked]), airport)
}

// Airports returns the airports of a metro code such as NYC, or else code itself.
func Airports(code string) []string {
	if airports, ok := metros[code]; ok {
		return strings.Fields(airports)
	}
	return []string{code}
}
