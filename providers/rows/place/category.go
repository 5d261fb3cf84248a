package place

import (
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// categories has the values of each OpenStreetMap key that may be asked for by name. Other names follow a colon.
var categories = [][2]string{
	{"amenity", "atm:cash_machine:cashpoint bank bar bicycle_parking bicycle_rental:bike_rental bus_station cafe:coffee:coffee_shop " +
		"car_wash charging_station:ev_charger:ev_charging cinema:movie_theater clinic dentist doctors:doctor drinking_water fast_food " +
		"fuel:gas_station:petrol_station hospital ice_cream library nightclub parking:car_park pharmacy:drugstore:chemist " +
		"place_of_worship police:police_station post_box post_office pub restaurant school taxi:taxi_rank theatre:theater " +
		"toilets:toilet:public_toilet:restroom university veterinary:vet"},
	{"highway", "bus_stop"},
	{"leisure", "fitness_centre:gym park playground swimming_pool"},
	{"railway", "station:train_station:railway_station subway_entrance tram_stop"},
	{"shop", "bakery bicycle:bike_shop books:bookshop:bookstore butcher car_repair convenience:convenience_store florist " +
		"hairdresser:barber hardware:hardware_store laundry:laundromat mall supermarket:grocery:grocery_store"},
	{"tourism", "attraction camp_site:campsite hostel hotel museum viewpoint"},
}

// tagShape admits nothing that has a meaning in a site's query language.
var tagShape = regexp.MustCompile(`^[a-z_]{1,40}=[a-z0-9_]{1,60}$`)

// checkCategory turns a name, singular or plural, into its tag.
func checkCategory(category *string) error {
	if *category = strings.ToLower(strings.TrimSpace(*category)); tagShape.MatchString(*category) {
		return nil
	}
	asked := strings.Join(kit.Words(*category), "_")
	var known []string
	for _, c := range categories {
		for entry := range strings.FieldsSeq(c[1]) {
			names := strings.Split(entry, ":")
			for _, name := range names {
				if asked == name || asked == name+"s" || asked == name+"es" || asked == strings.TrimSuffix(name, "y")+"ies" {
					*category = c[0] + "=" + names[0]
					return nil
				}
			}
			known = append(known, names[0])
		}
	}
	return fault.Argument("category", `%.60q is not known; want an OpenStreetMap tag such as "cuisine=sushi", or one of %s`,
		*category, strings.Join(known, ", "))
}
