package hotels_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; the zero Config asks the real sites
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	res, err := hotels.Search(client.Bind(context.Background()),
		hotels.Request{Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, h := range res.Hotels {
		fmt.Println(h.Price, h.Currency, h.Name, h.Sites)
	}
	fmt.Println(len(res.Warnings), "warnings")
	// Output:
	// 200 USD Sardinha Hostel [booking]
	// 288 USD Miradouro Guest House [kayak]
	// 452 USD Hotel Azulejo Lisbon [trivago booking google_hotels]
	// 1180 USD Palacio das Gaivotas [kayak trivago google_hotels]
	// 0 warnings
}
