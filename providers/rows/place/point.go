package place

import (
	"math"
	"regexp"
	"strconv"

	"github.com/bowmark/bowmark/reach/fault"
)

// Point is a position on the earth, in degrees.
type Point struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

var pointShape = regexp.MustCompile(`^\s*([-+]?\d+(?:\.\d+)?)\s*,\s*([-+]?\d+(?:\.\d+)?)\s*$`)

// ParsePoint reads a request's field if it has the form "latitude,longitude", and returns nil if it has another.
func ParsePoint(field, text string) (*Point, error) {
	m := pointShape.FindStringSubmatch(text)
	if m == nil {
		return nil, nil
	}
	var p Point
	p.Latitude, _ = strconv.ParseFloat(m[1], 64) // too large a number is infinite, and is refused below
	p.Longitude, _ = strconv.ParseFloat(m[2], 64)
	if !p.valid() {
		return nil, fault.Argument(field, "want a latitude of -90 to 90 and then a longitude of -180 to 180, got %.60q", text)
	}
	return &p, nil
}

// PointOf returns the point of two coordinates. ok is false if one is missing or out of range.
func PointOf(latitude, longitude *float64) (p Point, ok bool) {
	if latitude == nil || longitude == nil {
		return p, false
	}
	p = Point{*latitude, *longitude}
	return p, p.valid()
}

func (p Point) valid() bool { return math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180 }

// Degrees returns the coordinates as decimals, never with an exponent.
func (p Point) Degrees() (latitude, longitude string) {
	return strconv.FormatFloat(p.Latitude, 'f', -1, 64), strconv.FormatFloat(p.Longitude, 'f', -1, 64)
}

// Pair returns "latitude,longitude".
func (p Point) Pair() string {
	latitude, longitude := p.Degrees()
	return latitude + "," + longitude
}

// MetersTo returns the distance to q in a straight line.
func (p Point) MetersTo(q Point) int {
	const radian, earthRadius = math.Pi / 180, 6371008.8
	north, east := math.Sin((q.Latitude-p.Latitude)*radian/2), math.Sin((q.Longitude-p.Longitude)*radian/2)
	h := north*north + math.Cos(p.Latitude*radian)*math.Cos(q.Latitude*radian)*east*east
	return int(math.Round(2 * earthRadius * math.Asin(math.Sqrt(min(h, 1)))))
}
