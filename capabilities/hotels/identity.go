package hotels

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bowmark/bowmark/providers/rows/hotel"
)

// identity is what tells one property from another across sites, which share no
// id. It errs towards two rows: a wrong merge hides a hotel and misprices one.
type identity struct {
	// key is the name's telling words, sorted.
	key string
	// city is the town, and places that with the neighbourhood, run together.
	city, places string
}

var (
	fillers = []string{"the", "hotel", "and", "a", "an", "by", "at", "in"}
	// chains are the owners that some sites append, as in "by IHG".
	chains = []string{"ihg", "marriott", "hilton", "wyndham", "hyatt", "accor", "radisson", "sheraton", "melia", "sonesta"}
)

func identify(d hotel.Details, location string) identity {
	var city, area []string
	if d.City != nil {
		city = words(*d.City)
	}
	if d.Neighborhood != nil && d.City != nil {
		area = words(*d.Neighborhood)
	}
	asked, _, _ := strings.Cut(location, ",")
	idle := slices.Concat(fillers, city, words(asked))

	name := words(d.Name)
	var telling []string
	for i, word := range name {
		owner := i > 1 && slices.Contains(chains, word) && slices.Contains([]string{"by", "a", "an"}, name[i-1])
		if !owner && !slices.Contains(idle, word) {
			telling = append(telling, word)
		}
	}
	if len(telling) == 0 { // "Hotel Lisbon"
		telling = name
	}
	slices.Sort(telling)
	return identity{strings.Join(telling, " "), strings.Join(city, ""), strings.Join(slices.Concat(city, area), "")}
}

// same reports whether the names agree and the towns, where given, do too.
func (a identity) same(b identity) bool {
	return a.key == b.key && (strings.Contains(a.places, b.city) || strings.Contains(b.places, a.city))
}

// words splits text, without case, accents and apostrophes.
func words(text string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r) || strings.ContainsRune("'’ʼ`´", r):
			return -1
		case unicode.In(r, unicode.L, unicode.M, unicode.N):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFD.String(text)))
}
