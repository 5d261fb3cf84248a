package read_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"testing"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fixture"
	"github.com/bowmark/bowmark/read"
)

func TestMain(m *testing.M) {
	testkit.SkipWithoutChromium("ExampleAction")
	m.Run()
}

// teaShop returns a context whose calls are answered by the bundled samples.
func teaShop() context.Context {
	c, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		log.Fatal(err)
	}
	return c.Bind(context.Background())
}

func ExampleRows() {
	list, err := read.Rows(teaShop(), "https://example.com/teas", &read.RowOptions{MaxPages: 5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(list.Rows), "rows from", list.Pages, "pages; complete:", list.Complete)
	for _, column := range list.Columns {
		fmt.Println(column.Name, column.Type, list.Rows[4][column.Name])
	}
	// Output:
	// 5 rows from 2 pages; complete: true
	// url url https://example.com/teas/yunnan
	// title string Yunnan
	// origin string China
	// price string €9.90
	// price_amount number 9.90
	// price_currency string EUR
}

func ExampleInto() {
	type Shop struct {
		Count int `css:"h1 + p"`
		Teas  []struct {
			Name  string         `css:"h2"`
			Link  url.URL        `css:"h2 a@href"`
			Price bowmark.Amount `css:".price"`
		} `css:"li.tea"`
	}
	shop, err := read.Into[Shop](teaShop(), "https://example.com/teas", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shop.Count, shop.Teas[0].Name, shop.Teas[0].Price.Fixed(2), shop.Teas[0].Link.String())
	// Output: 5 Assam 6.50 https://example.com/teas/assam
}

func ExampleAction() {
	site := func(w http.ResponseWriter, r *http.Request) {
		tides := "High water is at noon, " + r.Header.Get("X-Port") + " time."
		html(`<p id=out></p><button onclick="out.append('`+tides+`')">Show tides</button>`)(w, r)
	}
	c, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: testkit.Transport(http.HandlerFunc(site))}})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	page, err := read.Page(c.Bind(context.Background()), "https://example.com/tides", &read.Options{
		RequestHeaders: map[string]string{"X-Port": "Dover"},
		Actions:        []read.Action{{Click: "text=Show tides"}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(page.Content)
	// Output: High water is at noon, Dover time.
}
