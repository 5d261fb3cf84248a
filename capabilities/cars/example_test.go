package cars_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/cars"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; the zero Config asks the real sites
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	res, err := cars.Search(client.Bind(context.Background()),
		cars.Request{Pickup: "SFO", PickupDate: "2027-03-10", DropoffDate: "2027-03-14"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, c := range res.Cars {
		fmt.Println(c.Price, c.Currency, c.CarName, "from", c.Agency, c.Sites)
	}
	fmt.Println(len(res.Warnings), "warnings")
	// Output:
	// 131.2 USD Mitsubishi Mirage from Fox [kayak momondo cheapflights]
	// 248 USD Toyota RAV4 from Alamo [kayak momondo cheapflights]
	// 0 warnings
}
