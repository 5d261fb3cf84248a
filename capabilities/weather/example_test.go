package weather_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/weather"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleForecast() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := weather.Forecast(client.Bind(context.Background()), weather.Request{Location: "Oslo", Days: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.ResolvedName)
	for _, day := range res.Days {
		fmt.Println(day.Date, day.Summary)
	}
	// Output:
	// Oslo, Norway
	// 2027-02-08 Light rain
	// 2027-02-09 Light snow
}
