package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// graphic writes what can be read of a chart, a diagram or an embedded object, all of which are in parts of their own.
func (r *reader) graphic(e element, rels relations) {
	switch e.Name {
	case "chart":
		for root := range r.part(rels.of(e).part) {
			r.chart(root)
		}
	case "relIds":
		l := lists{writer: r.writer}
		for root := range r.part(rels.byID[e.Attr("dm")].part) {
			for point := range root.Find("pt") {
				if text := r.textIn(point); strings.TrimSpace(text) != "" {
					l.item(0, bullet, r.capture(func() { r.text(text) }))
				}
			}
		}
		l.closeFrom(0)
	default:
		r.gap("the file embeds objects of other programs, which were not read")
	}
	e.Skip()
}

// series is one line, or one colour of bars, in a chart.
type series struct {
	name           string
	labels, values map[int]string
}

// chart writes a chart's title, and the values that the file keeps for it as a table with a column for each series.
func (r *reader) chart(root element) {
	var all []series
	title := ""
	for e := range root.Find("title", "ser", "plotArea") {
		switch {
		case e.Name == "plotArea":
			title = cmp.Or(title, " ") // later titles are those of axes
		case e.Name == "title" && title == "":
			title = r.textIn(e)
		case e.Name == "ser" && len(all) < maxSpan:
			all = append(all, r.series(e))
		case e.Name == "ser":
			r.gap("a chart with very many series was cut")
		}
	}
	r.element("p", strings.TrimSuffix("Chart: "+strings.TrimSpace(title), ": "))
	text := func(s string) cell { return r.newCell(r.capture(func() { r.text(s) }), 1, 1) }
	var rows [][]cell
	for len(all) > 0 && !r.stopped() {
		// Series share a table while they share their labels, which those of a scatter chart need not.
		n := 1
		for n < len(all) && (len(all[n].labels) == 0 || maps.Equal(all[n].labels, all[0].labels)) {
			n++
		}
		rows = append(rows[:0], []cell{text("")})
		points := map[int]string{}
		for _, s := range all[:n] {
			rows[0] = append(rows[0], text(s.name))
			maps.Copy(points, s.values)
		}
		for _, i := range slices.Sorted(maps.Keys(points)) {
			if r.stopped() {
				break
			}
			row := []cell{text(cmp.Or(all[0].labels[i], strconv.Itoa(i+1)))}
			for _, s := range all[:n] {
				row = append(row, text(s.values[i]))
			}
			rows = append(rows, row)
		}
		r.table(rows)
		all = all[n:]
	}
}

func (r *reader) series(ser element) (s series) {
	for e := range ser.Children() {
		switch e.Name {
		case "tx":
			for v := range e.Find("v") {
				s.name = v.Text()
			}
			r.keep(s.name)
		case "cat", "xVal":
			s.labels = r.points(e)
		case "val", "yVal":
			s.values = r.points(e)
		}
	}
	return s
}

func (r *reader) points(parent element) map[int]string {
	points := map[int]string{}
	var format numberFormat
	for e := range parent.Find("formatCode", "pt") {
		if e.Name == "formatCode" {
			format = parseFormat(e.Text())
		} else if text := strings.TrimSpace(e.Text()); points[e.Int("idx")] == "" && r.keep(text, "") {
			points[e.Int("idx")] = format.apply(text, false)
		}
	}
	return points
}
