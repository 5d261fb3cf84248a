package googleflights

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// resultsLength is the least length of a payload that answers a search. Those
// seen have 27 or more elements, and the front page's has two.
const resultsLength = 20

// parseShopping reads a search page or a GetShoppingResults answer. Each frame
// of the latter improves on the one before.
func parseShopping(body []byte) (list fares.List, err error) {
	all, err := payloads(body)
	if err != nil {
		return list, err
	}
	answered := false
	for _, payload := range slices.Backward(all) {
		var d [resultsLength]gjson.Result
		length := spread(gjson.Parse(payload), d[:])
		listed := false
		for _, group := range d[2:4] { // the top flights, and the others
			rows := group.Get("0")
			if rows.Type != gjson.Null && !rows.IsArray() || group.Type != gjson.Null && !group.IsArray() {
				return list, fault.Changed("a group of flights is not a list")
			}
			each(rows, func(row gjson.Result) {
				listed = true
				addRow(&list, row)
			})
		}
		if listed {
			return list, list.Err()
		}
		answered = answered || length == resultsLength
	}
	if !answered {
		return list, fault.Changed("Google sent its front page, not results; check that both airports exist")
	}
	return list, nil
}

func addRow(list *fares.List, row gjson.Result) {
	var r [5]gjson.Result
	var f [18]gjson.Result
	spread(row, r[:])
	spread(r[0], f[:])

	var segments []flight.Segment
	readable, ground := true, false
	each(f[2], func(element gjson.Result) {
		s, vehicle := readSegment(element)
		readable = readable && s.Depart != "" && s.Arrive != ""
		ground = ground || fares.Ground(s, vehicle)
		segments = append(segments, s)
	})
	if ground {
		return
	}
	if !readable || segments == nil {
		list.Unread++
		return
	}
	it := flight.Itinerary{
		ID: text(f[17]), SelfTransfer: f[12].Bool(),
		Legs: []flight.Leg{flight.NewLeg(segments, int(f[9].Int()))},
	}
	each(f[1], func(name gjson.Result) { it.Airlines = append(it.Airlines, text(name)) })
	it.Price, it.Currency = readPrice(r[1])
	if bags := (flight.Bags{Checked: count(r[4].Get("6.0")), CarryOn: count(r[4].Get("6.1"))}); bags != (flight.Bags{}) {
		it.Bags = &bags
	}
	list.Rows = append(list.Rows, it)
}

func count(r gjson.Result) *int {
	if r.Type != gjson.Number {
		return nil
	}
	return new(int(r.Int()))
}

func readSegment(element gjson.Result) (segment flight.Segment, vehicle string) {
	var s [23]gjson.Result
	var name [4]gjson.Result
	spread(element, s[:])
	spread(s[22], name[:])
	return flight.Segment{
		Carrier: text(name[0]), Number: text(name[1]), CarrierName: text(name[3]),
		From: text(s[3]), To: text(s[6]), Depart: localTime(s[20], s[8]), Arrive: localTime(s[21], s[10]),
	}, s[17].Str
}

// text copies a string, so that a row does not keep the whole answer in memory.
func text(r gjson.Result) string { return strings.Clone(r.Str) }

// localTime reads [y, m, d] and [h, m], where a zero is null or left out, and
// midnight may be no list at all. It returns "" for a date that is not one.
func localTime(date, clock gjson.Result) flight.LocalTime {
	var p [5]gjson.Result
	if spread(date, p[:3]) < 3 || p[0].Int() < 2000 {
		return ""
	}
	spread(clock, p[3:])
	at := time.Date(int(p[0].Int()), time.Month(p[1].Int()), int(p[2].Int()), int(p[3].Int()), int(p[4].Int()), 0, 0, time.UTC)
	if t, ok := flight.ParseLocalTime(at.Format(time.RFC3339)); ok {
		return t
	}
	return ""
}
