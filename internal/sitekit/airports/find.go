package airports

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Place is an airport, or a city with several.
type Place struct {
	// Airports has the main one first.
	Airports []Airport
	// Metro is the code that stands for them all, if there is one.
	Metro string
}

// Code returns what a search takes for p: "LHR", "LON" or "BKK,DMK".
func (p Place) Code() string { return cmp.Or(p.Metro, strings.Join(p.Codes(), ",")) }

// Codes returns the codes of p's airports.
func (p Place) Codes() []string {
	codes := make([]string, len(p.Airports))
	for i, a := range p.Airports {
		codes[i] = a.Code
	}
	return codes
}

// String returns p as "Portland, Oregon, United States (PDX)".
func (p Place) String() string {
	a := p.Airports[0]
	parts := slices.DeleteFunc([]string{a.City, RegionName(a.Region), RegionName(a.Country)}, func(s string) bool { return s == "" })
	return strings.Join(parts, ", ") + " (" + p.Code() + ")"
}

// PlaceOf returns the place that has a metro or airport code.
func PlaceOf(code string) (p Place, ok bool) {
	codes := Metro(code)
	if codes == nil {
		codes = []string{code}
	} else {
		p.Metro = code
	}
	for _, code := range codes {
		if a, ok := ByCode(code); ok {
			p.Airports = append(p.Airports, a)
		}
	}
	return p, len(p.Airports) > 0
}

// IsArea reports whether text is the name or the code of a country or region.
func IsArea(text string) bool { return areas()[key(text)] != nil }

// Find returns the places that a city's or an airport's name can mean, the
// largest first. Each of within names a country or region that they must be in.
// A name that is only part of theirs, as "Heathrow" is, counts if no city with
// scheduled flights has the whole of it.
func Find(name string, within ...string) []Place {
	wanted := key(name)
	words := tellingWords(wanted)
	if len(words) == 0 {
		return nil
	}
	towns := inAreas(byTown()[wanted], within)
	if found := group(scheduled(towns)); found != nil {
		if i := slices.IndexFunc(found, Place.bestKnown); i >= 0 {
			return found[i : i+1]
		}
		// An airport that only lists the name among its towns does not outrank the cities of that name.
		isOwn := func(e *entry) bool { return e.towns[0] == wanted }
		if found[0].Airports[0].Service < Large && !slices.ContainsFunc(scheduled(towns), isOwn) {
			return group(slices.Clone(towns))
		}
		return found
	}
	if IsArea(name) && len(within) == 0 { // "Malta" is its one airport, and "France" is not part of "Fort-de-France"
		if found := group(scheduled(inAreas(entries(), []string{name}))); len(found) == 1 && len(wanted) > 3 {
			return found
		}
		return nil
	}
	var named, partly []*entry
	whole := spaced(words, " ")
	for _, e := range inAreas(entries(), within) {
		switch {
		case !hasAll(e.words, whole) || slices.Contains(towns, e):
		case slices.Contains(e.names, wanted):
			named = append(named, e)
		case e.goesBy(words):
			partly = append(partly, e)
		}
	}
	if found := group(scheduled(named)); found != nil {
		return found
	}
	// A small town's own airport is as likely meant as a larger one that has the word.
	if found := group(slices.Concat(towns, named, scheduled(partly))); found != nil {
		return found
	}
	if len(within) == 0 {
		if found := findWithArea(strings.Fields(wanted)); found != nil {
			return found
		}
	}
	if plain := umlauts.Replace(wanted); byTown()[plain] != nil && plain != wanted {
		return Find(plain, within...)
	}
	if len(words) < 2 { // one word of a small airport's name is too little to go by
		return nil
	}
	return group(partly)
}

// umlauts undoes the spelling of "München" as "Muenchen".
var umlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

// findWithArea reads the last words as a country or region: "portland maine".
func findWithArea(words []string) []Place {
	for i := 1; i < len(words); i++ {
		if area := strings.Join(words[i:], " "); IsArea(area) {
			return Find(strings.Join(words[:i], " "), area)
		}
	}
	return nil
}

func (p Place) bestKnown() bool {
	return slices.ContainsFunc(p.Airports, func(a Airport) bool { return strings.Contains(bestKnown, a.Code) })
}

// spaced returns each of words after a space and before end.
func spaced(words []string, end string) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = " " + word + end
	}
	return all
}

func hasAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// goesBy reports whether words are all from one of e's names, or are one of its
// towns, whole, and words of such a name or its code. Only a large airport is
// known by a part of its former and local names.
func (e *entry) goesBy(words []string) bool {
	own := e.names
	if e.Service < Large {
		own = own[:1]
	}
	names := slices.Concat(own, e.towns, []string{strings.ToLower(e.Code)})
	for _, town := range slices.Concat([]string{""}, e.towns) {
		rest, hasTown := words, hasAll(" "+strings.Join(words, " ")+" ", spaced(strings.Fields(town), " "))
		if hasTown {
			rest = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(strings.Fields(town), word) })
		}
		if slices.ContainsFunc(names, func(name string) bool { return hasAll(" "+name+" ", spaced(rest, " ")) }) {
			return true
		}
	}
	return false
}

// inAreas returns those of all that are in every country or region named.
func inAreas(all []*entry, names []string) []*entry {
	for _, name := range names {
		codes := areas()[key(name)]
		all = slices.DeleteFunc(slices.Clone(all), func(e *entry) bool { return !e.within(codes) })
	}
	return all
}

func scheduled(all []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(all), func(e *entry) bool { return e.Service < Medium })
}

// group makes one place of the airports that are near each other, without those
// that have no airline if another may. The largest place is first.
func group(found []*entry) (places []Place) {
	slices.SortStableFunc(found, func(a, b *entry) int { return cmp.Compare(b.Service, a.Service) })
	for _, e := range found {
		i := slices.IndexFunc(places, func(p Place) bool { return p.Airports[0].near(e.Airport) })
		switch {
		case i < 0:
			places = append(places, Place{Airports: []Airport{e.Airport}})
		case e.Service > Unscheduled && !e.outlies(places[i].Airports[0]):
			places[i].Airports = append(places[i].Airports, e.Airport)
		}
	}
	for i, p := range places {
		metro := metroOf(p.Airports[0].Code)
		if metro != "" && slices.ContainsFunc(p.Airports[1:], func(a Airport) bool { return metroOf(a.Code) == metro }) {
			places[i], _ = PlaceOf(metro)
		}
	}
	return places
}

// outlies reports a smaller airport that the data files under a city, though it
// is far from the city's main one and not named after it.
func (e *entry) outlies(main Airport) bool {
	return e.Service < main.Service && e.km(main) > 60 && metroOf(e.Code) == "" &&
		!strings.Contains(strings.Join(e.names, " "), key(main.City))
}

// Suggest returns at most limit places for what has been typed so far, the best
// first: the place with that code, the cities of that name, and then those whose
// names begin so. A city with several airports is followed by each of them.
func Suggest(text string, limit int) (places []Place) {
	add := func(p Place) {
		if len(places) < limit && !slices.ContainsFunc(places, func(other Place) bool { return other.Code() == p.Code() }) {
			places = append(places, p)
		}
	}
	addCity := func(p Place) {
		add(p)
		for _, a := range p.Airports {
			add(Place{Airports: []Airport{a}})
		}
	}
	name, area, _ := strings.Cut(text, ",")
	coded, isCode := PlaceOf(strings.ToUpper(strings.TrimSpace(text)))
	if isCode && coded.Airports[0].Service >= Medium {
		addCity(coded)
	}
	for _, e := range completions(name, key(area), limit) {
		if city := cityOf(e); len(city.Airports) > 1 && strings.HasPrefix(e.towns[0], key(name)) {
			addCity(city)
		}
		add(Place{Airports: []Airport{e.Airport}})
	}
	if isCode && coded.Airports[0].Service < Medium {
		places = places[:min(len(places), limit-1)]
		add(coded)
	}
	return places
}

// completions returns the best airports whose words begin with those of name, in
// a country or region whose name begins with area.
func completions(name, area string, limit int) []*entry {
	whole := key(name)
	// The last word may be unfinished, so "st" is tried as it stands and as "saint".
	typed, expanded := spaced(fold(name), ""), spaced(tellingWords(whole), "")
	if len(expanded) == 0 {
		return nil
	}
	var codes []string
	for name, more := range areas() {
		if area != "" && strings.HasPrefix(name, area) {
			codes = append(codes, more...)
		}
	}
	var found []*entry
	rank := map[*entry]int{}
	for _, e := range entries() {
		if (area != "" && !e.within(codes)) || (!hasAll(e.words, typed) && !hasAll(e.words, expanded)) {
			continue
		}
		found, rank[e] = append(found, e), int(e.Service)
		if e.Service >= Medium {
			rank[e] += 16
		}
		if slices.Contains(e.towns, whole) {
			rank[e] += 8
		}
		if slices.ContainsFunc(e.towns, func(town string) bool { return strings.HasPrefix(town, whole) }) {
			rank[e] += 4
		}
	}
	slices.SortStableFunc(found, func(a, b *entry) int { return cmp.Compare(rank[b], rank[a]) })
	return found[:min(len(found), limit)]
}

// cityOf returns the place of the airports with scheduled flights that serve
// e's city.
func cityOf(e *entry) Place {
	same := slices.DeleteFunc(slices.Clone(byTown()[e.towns[0]]), func(other *entry) bool {
		return other != e && (other.Service < Medium || !other.near(e.Airport))
	})
	return group(same)[0]
}

// shortTowns maps each town of three letters, in capitals, to its airports with
// scheduled flights. It is apart from entries since every search by code asks it.
var shortTowns = sync.OnceValue(func() map[string][]*entry {
	towns := map[string][]*entry{}
	for _, line := range lines() {
		a := parse(line)
		if a.Service < Medium {
			continue
		}
		for town := range strings.SplitSeq(a.City+"|"+a.towns, "|") {
			if utf8.RuneCountInString(town) == 3 {
				name := strings.ToUpper(key(town))
				towns[name] = append(towns[name], &entry{Airport: a})
			}
		}
	}
	return towns
})

// Namesake returns the city whose name a code spells, if the code is not of that
// city: Goa for GOA, which is Genoa's.
func Namesake(code string) (Place, bool) {
	found := slices.Clone(shortTowns()[code])
	if found == nil || slices.ContainsFunc(found, func(e *entry) bool { return e.Code == code }) {
		return Place{}, false
	}
	return group(slices.CompactFunc(found, func(a, b *entry) bool { return a.Code == b.Code }))[0], true
}
