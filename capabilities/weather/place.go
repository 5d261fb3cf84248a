package weather

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/zones"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/openmeteo"
	geo "github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach/fault"
)

type place = openmeteo.Place

// parsePoint reads a location that is coordinates, and refuses one that is
// neither that nor a name.
func parsePoint(location string) (p place, isPoint bool, err error) {
	point, err := geo.ParsePoint("location", location)
	if point != nil {
		p.Name, p.Latitude, p.Longitude = strings.Join(strings.Fields(location), ""), point.Latitude, point.Longitude
	} else if name, _, _ := strings.Cut(location, ","); err == nil && utf8.RuneCountInString(strings.TrimSpace(name)) < 2 {
		err = fault.Argument("location", `want a place such as "Oslo" or "Portland, Maine", or "latitude,longitude"`)
	}
	return p, point != nil, err
}

// locate returns the place that the request means.
func locate(ctx context.Context, call *bowmark.Call, req Request) (place, error) {
	if p, isPoint, err := parsePoint(req.Location); isPoint || err != nil {
		return p, err
	}
	parts := strings.Split(req.Location, ",")
	name, qualifiers := strings.TrimSpace(parts[0]), parts[1:]
	misfit := func(p place) bool {
		return slices.ContainsFunc(qualifiers, func(q string) bool { return !fits(p, q) })
	}

	// The service cuts its list before it filters, so the filter is ours.
	found, err := fanout.First(ctx, finders, openmeteo.GeocodeRequest{Name: name, Limit: 100}, req.Timeout)
	if err != nil {
		return place{}, err
	}
	all := found.Answers[0].Res.Places
	places := slices.DeleteFunc(slices.Clone(all), misfit)
	switch {
	case len(found.Warnings) > 0 && len(places) == 0:
		return place{},
			fault.New(found.Warnings[0].Code, `the place could not be looked up; try again, or give "latitude,longitude": %s`, found.Warnings[0])
	case len(all) == 0:
		e := fault.New(fault.NotFound,
			`no place is called %.60q; check the spelling, put a comma before its region, or give a town nearby or "latitude,longitude"`, name)
		e.Field, e.Fixable = "location", true
		return place{}, e
	case len(places) == 0:
		return place{}, fault.Argument("location", "no %.60q is in %.60q; there are: %s", name,
			strings.TrimSpace(strings.Join(qualifiers, ",")), labels(all, 10))
	}
	for _, w := range found.Warnings {
		call.Warn(w.Code, "the name was found in a built-in list of large cities, as %s, since %s", label(places[0]), w)
	}
	if others := rivals(places); len(others) > 0 {
		call.Warn(bowmark.CodeCaveat, "%.60q is ambiguous and was taken to be %s; add a region or country for another: %s", req.Location,
			label(places[0]), labels(others, 4))
	}
	return places[0], nil
}

// finders look a name up. The second keeps large cities working while Open-Meteo is down.
var finders = []fanout.Site[openmeteo.GeocodeRequest, openmeteo.GeocodeResult]{
	{Name: "open_meteo", Ask: openmeteo.Provider{}.Geocode},
	{Name: "built-in", Ask: func(_ context.Context, r openmeteo.GeocodeRequest) (*openmeteo.GeocodeResult, error) {
		res, name := new(openmeteo.GeocodeResult), kit.Fold(r.Name)
		for c := range zones.Cities() {
			if kit.Fold(c.Name) == name {
				res.Places = append(res.Places, place{
					Name: c.Name, Country: c.Country, CountryCode: c.CountryCode, Latitude: c.Latitude, Longitude: c.Longitude, Timezone: c.Zone,
				})
			}
		}
		return res, nil
	}},
}

// rivals returns the places that could be meant as well as the first: those of
// its name, elsewhere, with at least a hundredth of its people.
func rivals(places []place) []place {
	first := places[0]
	return slices.DeleteFunc(slices.Clone(places[1:]), func(p place) bool {
		return kit.Fold(p.Name) != kit.Fold(first.Name) || label(p) == label(first) ||
			100*kit.Value(p.Population) < kit.Value(first.Population)
	})
}

// fits reports whether p is in the region or country that qualifier names.
func fits(p place, qualifier string) bool {
	q := kit.Fold(strings.ReplaceAll(qualifier, ".", ""))
	_, long, short := strings.Cut(shortNames, ","+q+"=")
	long, _, _ = strings.Cut(long, ",")
	return q == "" || slices.ContainsFunc([]string{p.Region, p.District, p.Country, p.CountryCode}, func(area string) bool {
		area = strings.TrimPrefix(kit.Fold(area), "the ")
		return area == q || area == q+" county" || (short && area == long)
	})
}

// shortNames are the abbreviations that people write after a town.
const shortNames = ",uk=gb,britain=gb,great britain=gb,usa=us,america=us,united states of america=us,uae=ae,holland=nl," +
	"the netherlands=nl," +
	"al=alabama,ak=alaska,az=arizona,ar=arkansas,ca=california,co=colorado,ct=connecticut,de=delaware,dc=district of columbia," +
	"fl=florida,ga=georgia,hi=hawaii,id=idaho,il=illinois,in=indiana,ia=iowa,ks=kansas,ky=kentucky,la=louisiana,me=maine," +
	"md=maryland,ma=massachusetts,mi=michigan,mn=minnesota,ms=mississippi,mo=missouri,mt=montana,ne=nebraska,nv=nevada," +
	"nh=new hampshire,nj=new jersey,nm=new mexico,ny=new york,nc=north carolina,nd=north dakota,oh=ohio,ok=oklahoma,or=oregon," +
	"pa=pennsylvania,ri=rhode island,sc=south carolina,sd=south dakota,tn=tennessee,tx=texas,ut=utah,vt=vermont,va=virginia," +
	"wa=washington,wv=west virginia,wi=wisconsin,wy=wyoming," +
	"ab=alberta,bc=british columbia,mb=manitoba,nb=new brunswick,ns=nova scotia,on=ontario,qc=quebec,sk=saskatchewan," +
	"nsw=new south wales,qld=queensland,vic=victoria,"

func label(p place) string {
	parts := slices.DeleteFunc([]string{p.Name, p.Region, cmp.Or(p.Country, p.CountryCode)}, func(s string) bool { return s == "" })
	return strings.Join(slices.Compact(parts), ", ")
}

func labels(places []place, most int) string {
	var names []string
	for _, p := range places {
		if name := label(p); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "; ")
}
