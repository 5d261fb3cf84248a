package hotels_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach/fixture"
)

var lisbon = hotels.Request{Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14"}

// refusing is the samples, but for one site.
type refusing struct {
	samples.Transport
	site string
}

func (f refusing) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Host, f.site) {
		return providertest.Answer(http.StatusTooManyRequests, "text/plain", "").RoundTrip(r)
	}
	return f.Transport.RoundTrip(r)
}

func (f refusing) PageAnswer(page *url.URL) []byte {
	if strings.Contains(page.Host, f.site) {
		return []byte(`{"captchaRedirectUrl":"/x"}`)
	}
	return f.Transport.PageAnswer(page)
}

func TestAnyOneSiteMayFail(t *testing.T) {
	for _, site := range []string{"trivago", "booking", "kayak"} {
		res, err := hotels.Search(providertest.Bind(t, refusing{site: site}, nil), lisbon)
		require.NoError(t, err, site)
		assert.NotEmpty(t, res.Hotels)
		require.Len(t, res.Warnings, 1)
		assert.Equal(t, site, res.Warnings[0].Site)
	}
	_, err := hotels.Search(providertest.Bind(t, refusing{site: "."}, nil), lisbon)
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestPricesAreWholeStaysWithTaxes(t *testing.T) {
	res, err := hotels.Search(fixture.Samples(t), lisbon)
	require.NoError(t, err)
	hostel, kayaks, both := res.Hotels[0], res.Hotels[1], res.Hotels[2]
	assert.Equal(t, []string{"200", "16", "50"}, []string{hostel.Price.String(), hostel.Taxes.String(), hostel.NightPrice.String()})
	assert.Equal(t, []string{"288", "72"}, []string{kayaks.Price.String(), kayaks.NightPrice.String()})
	assert.Equal(t, "trivago", both.Source, "Booking.com's 440 is 474.50 with its taxes")
	assert.Equal(t, "474.5", both.Offers[1].Price.String())
	assert.Equal(t, "hotel", both.PropertyType, "which only Booking.com states")
}

// listing returns a source of properties, each given as "name" or "name@city".
func listing(site string, properties ...string) hotels.Source {
	return hotels.Source{Name: site, Ask: func(context.Context, hotel.Query) (*hotel.Result, error) {
		res := &hotel.Result{}
		for _, p := range properties {
			row := hotel.Listing{Price: new(bowmark.NewAmount(100, 0)), Currency: "USD"}
			name, city, placed := strings.Cut(p, "@")
			row.Name = name
			if placed {
				row.City = &city
			}
			res.Hotels = append(res.Hotels, row)
		}
		return res, nil
	}}
}

func TestOneHotelIsOneRow(t *testing.T) {
	for _, tt := range []struct {
		a, b string
		rows int
	}{
		{"Holiday Inn Lisbon-golden Gateway By Ihg", "Holiday Inn Golden Gateway, an IHG Hotel", 1},
		{"Hotel Riu Plaza Fishermans Wharf", "Riu Plaza Fisherman’s Wharf", 1},
		{"The Café Hotel@St. Julian's", "Cafe@St Julians", 1},
		{"Holiday Inn", "Holiday Inn Express", 2},
		{"Grand Hotel@Lisbon", "Grand Hotel@Cascais", 2},
		{"Sol Hotel", "Sol Hostel", 2},
		{"Ibis|Ibis", "Ibis", 3},
	} {
		req := lisbon
		req.Sites, req.Sources = []string{"a"}, []hotels.Source{listing("a", strings.Split(tt.a, "|")...), listing("b", tt.b)}
		res, err := hotels.Search(fixture.Samples(t), req)
		require.NoError(t, err)
		assert.Len(t, res.Hotels, tt.rows, "%s and %s", tt.a, tt.b)
	}
}

func TestLimit(t *testing.T) {
	for limit, want := range map[int][2]int{1: {1, 0}, 51: {4, 1}} {
		req := lisbon
		req.Limit = limit
		res, err := hotels.Search(fixture.Samples(t), req)
		require.NoError(t, err)
		assert.Equal(t, want, [2]int{len(res.Hotels), len(res.Warnings)})
	}
}

func TestBadRequests(t *testing.T) {
	for field, spoil := range map[string]func(*hotels.Request){
		"location": func(r *hotels.Request) { r.Location = " " },
		"checkIn":  func(r *hotels.Request) { r.CheckIn = "2020-01-01" },
		"checkOut": func(r *hotels.Request) { r.CheckOut = r.CheckIn },
		"adults":   func(r *hotels.Request) { r.Adults = -1 },
		"rooms":    func(r *hotels.Request) { r.Rooms = 3 },
		"currency": func(r *hotels.Request) { r.Currency = "$" },
		"limit":    func(r *hotels.Request) { r.Limit = -1 },
		"sites":    func(r *hotels.Request) { r.Sites = []string{"nowhere"} },
	} {
		req := lisbon
		spoil(&req)
		_, err := hotels.Search(fixture.Samples(t), req)
		var e *bowmark.Error
		require.ErrorAs(t, err, &e, field)
		assert.Equal(t, field, e.Field)
	}
}
