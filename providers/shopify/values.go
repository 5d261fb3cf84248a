package shopify

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
)

// money is a price in either of Shopify's units: a string is a decimal, and a
// number counts hundredths, even of a currency that has none. Empty is no price.
type money shop.Price

func (m *money) UnmarshalJSON(data []byte) error {
	if string(data) == "null" || string(data) == `""` {
		return nil
	}
	var a bowmark.Amount
	if err := a.UnmarshalJSON(data); err != nil {
		return err
	}
	if data[0] != '"' {
		a = a.Div(100, 4)
	}
	*m = money(shop.NewPrice(a))
	return nil
}

// option is an object, or its name alone.
type option struct {
	Name   string
	Values []string
}

func (o *option) UnmarshalJSON(data []byte) error {
	type object option
	return stringOr(data, &o.Name, (*object)(o))
}

// image is an object, or its address alone.
type image struct {
	Src, Alt   string
	VariantIDs []int64 `json:"variant_ids"`
}

func (i *image) UnmarshalJSON(data []byte) error {
	type object image
	return stringOr(data, &i.Src, (*object)(i))
}

func stringOr(data []byte, s *string, object any) error {
	if data[0] == '"' {
		return json.Unmarshal(data, s)
	}
	return json.Unmarshal(data, object)
}

func (i image) row() *shop.Image {
	if i.Src == "" {
		return nil
	}
	row := &shop.Image{URL: i.Src, AltText: kit.Optional(i.Alt)}
	if strings.HasPrefix(i.Src, "//") {
		row.URL = "https:" + i.Src
	}
	for _, id := range i.VariantIDs {
		row.VariantIDs = append(row.VariantIDs, strconv.FormatInt(id, 10))
	}
	return row
}
