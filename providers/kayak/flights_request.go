package kayak

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

var (
	stopFilters  = map[flight.Stops]string{flight.Nonstop: "stops=0", flight.OneStop: "stops=0,1"}
	cabinClasses = map[flight.Cabin]string{flight.Premium: "premium-economy", flight.Business: "business", flight.First: "first"}
	allianceIDs  = map[string]string{flight.Oneworld: "ONE_WORLD", flight.SkyTeam: "SKY_TEAM", flight.StarAlliance: "STAR_ALLIANCE"}
)

func sortMode(q flight.Query) string {
	if q.Sort == flight.ByDuration {
		return "duration_a"
	}
	return "price_a"
}

// flightsPage returns the results page's address, after the brand's own part.
func flightsPage(q flight.Query) string {
	var parts []string
	for i, r := range q.Routes() {
		if i == 0 || q.TripType() == flight.MultiCity {
			parts = append(parts, r.From+"-"+r.To)
		}
		parts = append(parts, string(r.Date))
	}
	if q.Cabin != flight.Economy {
		parts = append(parts, string(q.Cabin))
	}
	children := slices.Concat(slices.Repeat([]string{"1S"}, q.SeatInfants), slices.Repeat([]string{"1L"}, q.LapInfants))
	for _, age := range q.ChildAges.Items() {
		children = append(children, strconv.Itoa(age))
	}
	if q.Passengers > 1 || len(children) > 0 {
		parts = append(parts, fmt.Sprintf("%dadults", q.Passengers))
	}
	if len(children) > 0 {
		parts = append(parts, "children-"+strings.Join(children, "-"))
	}
	page := strings.Join(parts, "/") + "?sort=" + sortMode(q)
	if fs := filters(q); fs != nil {
		page += "&fs=" + strings.Join(fs, "%3B")
	}
	return page
}

// filters returns the parts of the parameter fs. Arrival windows are not among
// them: the site's are of one day, and would lose the flights that land on the next.
func filters(q flight.Query) (fs []string) {
	add := func(set bool, format string, args ...any) {
		if set {
			fs = append(fs, fmt.Sprintf(format, args...))
		}
	}
	add(stopFilters[q.Stops] != "", "%s", stopFilters[q.Stops])
	add(q.CarryOnBags > 0, "cfc=1")
	add(q.CheckedBags > 0, "bfc=%d", (q.CheckedBags-1)/q.Seats()+1)
	add(q.ExcludeBasic, "hidebasic=hidebasic")
	airlines := airlineFilter(q)
	add(airlines != "", "%s", airlines)

	takeoffs := make([]string, len(q.Routes()))
	for i := range takeoffs {
		if w, _ := q.Windows(i); !w.AllDay() {
			takeoffs[i] = fmt.Sprintf("%02d%02d,%02d%02d", w.From/60, w.From%60, w.To/60, w.To%60)
		}
	}
	add(strings.Join(takeoffs, "") != "", "takeoff=%s", strings.Join(takeoffs, "__"))
	add(q.MaxDurationMinutes > 0, "legdur=-%d", q.MaxDurationMinutes)
	add(q.MaxLayoverMinutes > 0 && q.MinLayoverMinutes == 0, "layoverdur=-%d", q.MaxLayoverMinutes)
	add(q.MaxLayoverMinutes > 0 && q.MinLayoverMinutes > 0, "layoverdur=%d-%d", q.MinLayoverMinutes, q.MaxLayoverMinutes)
	return fs
}

// airlineFilter returns one part, since a row must meet every part that is sent.
func airlineFilter(q flight.Query) string {
	var alliances []string
	for _, airline := range q.Airlines.Items() {
		alliances = append(alliances, allianceIDs[airline])
	}
	wanted, excluded := flight.Carriers(q.Airlines), flight.Carriers(q.ExcludeAirlines)
	switch {
	case alliances != nil && !slices.Contains(alliances, ""):
		return "alliance=" + strings.Join(alliances, ",")
	case len(wanted) == 1:
		return "airlines=" + wanted[0]
	case wanted != nil: // MULT keeps the trips that mix them
		return "airlines=" + strings.Join(wanted, ",") + ",MULT"
	case excluded != nil:
		return "airlines=-" + strings.Join(excluded, ",")
	}
	return ""
}

type object = map[string]any

func pollBody(q flight.Query, searchID string, page int) object {
	place := func(codes string) object {
		return object{"airports": strings.Split(codes, ","), "locationType": "airports"}
	}
	var legs []object
	for _, r := range q.Routes() {
		leg := object{"origin": place(r.From), "destination": place(r.To), "date": r.Date, "flex": "exact"}
		if class, ok := cabinClasses[q.Cabin]; ok { // naming economy is refused
			leg["cabinClass"] = class
		}
		legs = append(legs, leg)
	}
	details := travellers(q)
	kinds := make([]any, len(details))
	for i, traveller := range details {
		kinds[i] = traveller["ptc"]
	}
	search := object{"legs": legs, "sortMode": sortMode(q), "passengers": kinds, "passengerDetails": details}
	if searchID != "" {
		search["searchId"] = searchID
	}
	params := object{}
	if fs := filters(q); fs != nil {
		params["fs"] = strings.Join(fs, ";")
	}
	return object{"filterParams": params, "userSearchParams": search, "searchMetaData": object{"pageNumber": page, "searchTypes": []string{}}}
}

// travellers returns the party by passenger type code.
func travellers(q flight.Query) []object {
	all := slices.Concat(
		slices.Repeat([]object{{"ptc": "ADT"}}, q.Passengers),
		slices.Repeat([]object{{"ptc": "INS"}}, q.SeatInfants),
		slices.Repeat([]object{{"ptc": "INL"}}, q.LapInfants),
	)
	for _, age := range q.ChildAges.Items() {
		kind := "CHD"
		if age >= fares.YouthAge {
			kind = "YTH"
		}
		all = append(all, object{"ptc": kind, "age": age})
	}
	return all
}
