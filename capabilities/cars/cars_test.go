package cars_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/cars"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach/fixture"
)

var atSFO = cars.Request{Pickup: "sfo", PickupDate: "2027-03-10", DropoffDate: "2027-03-14"}

// walled is the samples, but for one site.
type walled struct {
	samples.Transport
	site string
}

func (w walled) PageAnswer(page *url.URL) []byte {
	if strings.Contains(page.Host, w.site) {
		return []byte(`{"captchaRedirectUrl":"/x"}`)
	}
	return w.Transport.PageAnswer(page)
}

func TestAnyOneSiteMayFail(t *testing.T) {
	for _, site := range []string{"kayak", "momondo", "cheapflights"} {
		res, err := cars.Search(providertest.Bind(t, walled{site: site}, nil), atSFO)
		require.NoError(t, err, site)
		require.Len(t, res.Cars, 2)
		assert.NotContains(t, res.Cars[0].Sites, site)
		require.Len(t, res.Warnings, 1)
		assert.Equal(t, site, res.Warnings[0].Site)
	}
	_, err := cars.Search(providertest.Bind(t, walled{site: "."}, nil), atSFO)
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestAnAgeIsWarnedOf(t *testing.T) {
	req := atSFO
	req.DriverAge, req.Sites, req.Limit = 21, []string{"kayak"}, 1
	res, err := cars.Search(fixture.Samples(t), req)
	require.NoError(t, err)
	assert.Len(t, res.Cars, 1)
	require.Len(t, res.Warnings, 1)
	assert.Equal(t, bowmark.CodeNotApplied, res.Warnings[0].Code)
}

func TestRefusals(t *testing.T) {
	for field, spoil := range map[string]func(*cars.Request){
		"pickup":      func(r *cars.Request) { r.Pickup = "San Francisco" },
		"dropoff":     func(r *cars.Request) { r.Dropoff = "LAX" },
		"pickupDate":  func(r *cars.Request) { r.PickupDate = "10/3/2027" },
		"dropoffDate": func(r *cars.Request) { r.DropoffDate = "2027-03-09" },
		"pickupHour":  func(r *cars.Request) { r.PickupHour = new(24) },
		"driverAge":   func(r *cars.Request) { r.DriverAge = 9 },
	} {
		req := atSFO
		spoil(&req)
		_, err := cars.Search(fixture.Samples(t), req)
		var e *bowmark.Error
		require.ErrorAs(t, err, &e, field)
		assert.Equal(t, field, e.Field)
	}
}
