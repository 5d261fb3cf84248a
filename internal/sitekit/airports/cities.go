package airports

import "strings"

// metros gives the airports of each IATA city code that is not itself the code
// of an airport. The main airport is first.
const metros = `
BAK GYD
BHZ CNF PLU
BJS PEK PKX
BUE EZE AEP
BUH OTP BBU
CHI ORD MDW RFD
DTT DTW
EAP BSL MLH
IZM ADB
JKT CGK HLP
LON LHR LGW STN LTN LCY SEN
MIL MXP LIN BGY
MOW SVO DME VKO ZIA
NYC JFK LGA EWR SWF
OSA KIX ITM UKB
PAR CDG ORY BVA
REK KEF RKV
RIO GIG SDU
ROM FCO CIA
SAO GRU CGH VCP
SEL ICN GMP
SPK CTS OKD
STO ARN BMA NYO VST
TCI TFN TFS
TYO NRT HND
WAS IAD DCA BWI
YEA YEG
YMQ YUL YHU
YTO YYZ YTZ YHM
`

// Metro returns the airports of a metro code such as NYC, or nil for any other.
func Metro(code string) []string {
	_, rest, found := strings.Cut(metros, "\n"+code+" ")
	if !found || len(code) != 3 {
		return nil
	}
	codes, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(codes)
}

// metroOf returns the metro code that takes in an airport, or "".
func metroOf(airport string) string {
	at := strings.Index(metros, " "+airport)
	if at < 0 {
		return ""
	}
	return metros[strings.LastIndexByte(metros[:at], '\n')+1:][:3]
}

// bestKnown lists the airports whose city is meant by its bare name, though a
// far smaller city with scheduled flights shares that name. The data has no
// passenger numbers to tell this by.
const bestKnown = "ATH BCN FCO GLA JAX LHR MAN MEL MXP SDQ SJU STL SVO SYD"

// extraNames gives the names that travellers use and the data lacks: a city's
// own, or that of the island or district which an airport serves.
const extraNames = `
AGP	Costa del Sol
ALC	Benidorm
AMS	Schiphol
ANR	Antwerpen|Anvers
ARN	Estocolmo
ATH	Athina|Αθήνα|Athen|Atenas
BEG	Beograd
BLR	Bangalore|Bengaluru
BRU	Bruxelles|Brussel
BSL	Basel
CCU	Calcutta
CFU	Corfu
CHQ	Crete
CIA	Roma
CPH	København
DCA	Washington DC
DEL	Delhi
DPS	Bali
FAO	Algarve
FCO	Roma
FNC	Madeira
GOT	Göteborg
GVA	Genève|Genf
HER	Crete
HNL	Oahu
IAD	Washington DC
JTR	Santorini
KBP	Kiev
KTI	Phnom Penh
LGA	LaGuardia
LGW	Londres|Londra
LHR	Londres|Londra
LIH	Kauai
LIN	Milano|Mailand
LIS	Lisboa|Lissabon
MAA	Madras
MAH	Menorca|Minorca
MLE	Maldives
MUC	München
MXP	Milano|Mailand
NAP	Napoli
NUE	Nürnberg
OGG	Maui
OTP	București
PEK	Peking
PKX	Peking
PMI	Mallorca|Majorca
PRG	Praha|Prag
SAI	Siem Reap
SGN	Saigon
SVQ	Sevilla|Seville
TFN	Tenerife
TRN	Torino
VCE	Venezia
VIE	Wien
WAW	Warszawa
`

// countryAliases are other names of countries, folded.
const countryAliases = `
usa	US
america	US
united states of america	US
uk	GB
britain	GB
great britain	GB
uae	AE
holland	NL
netherlands	NL
turkey	TR
turkiye	TR
czech republic	CZ
korea	KR
`
