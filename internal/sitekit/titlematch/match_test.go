package titlematch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/sitekit/titlematch"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

func TestJudge(t *testing.T) {
	for query, titles := range map[string]map[string]goods.Match{
		"RTX 4070": {
			"Kestrel GeForce RTX 4070 12GB GDDR6X Graphics Card":                     goods.Exact,
			"KESTREL DUAL-RTX4070-O12G Video Card for Desktop Gaming PC":             goods.Exact,
			"Kestrel GeForce RTX™ 4070 OC Graphics Card with Support Bracket":        goods.Exact,
			"Kestrel RTX 4070 Graphics Card 12GB GDDR6X 192-bit Triple Fan Cooler":   goods.Exact,
			"Kestrel RTX 4070 GPU, 12GB RAM, Dual Fan, Metal Backplate":              goods.Exact,
			"Kestrel Gaming GeForce RTX 4070 Desktop Graphics Card 12GB":             goods.Exact,
			"Kestrel GeForce RTX 4070 Ti 12GB":                                       goods.Variant,
			"Kestrel RTX4070Ti-O12G":                                                 goods.Variant,
			"Kestrel GeForce RTX 4070 SUPER":                                         goods.Variant,
			"Bastion Gaming PC - GeForce RTX 4070 - 32GB":                            goods.System,
			"Bastion Tower, Intel Core i7-14700F, RTX 4070, 32GB DDR5, 1TB":          goods.System,
			"Bastion 16\" Laptop with RTX 4070":                                      goods.System,
			"Bastion R16 Desktop (RTX 4070, Liquid Cooled)":                          goods.System,
			"Bastion Ryzen 7 7700 GeForce RTX 4070 Gaming Rig":                       goods.System,
			"RTX 4070 12VHPWR Cable":                                                 goods.Accessory,
			"RTX 4070 Graphics Card Holder":                                          goods.Accessory,
			"Linkway 16-pin Extension, compatible with RTX 4070":                     goods.Accessory,
			"Volt 750W Power Supply, RTX 4070 Ready":                                 goods.Accessory,
			"Linkway PCIe 5.0 Power Cord, 600W, RTX 4070 4080":                       goods.Accessory,
			"3PCS 88mm Cooling Fans Kestrel RTX 4070 4080 Graphics Card Replacement": goods.Accessory,
			"Kestrel GeForce RTX 4060":                                               goods.Other,
			"Kestrel Quadro 40700":                                                   goods.Other,
		},
		"rtx4070 ti":      {"GeForce RTX 4070 Ti": goods.Exact, "GeForce RTX 4070 Ti SUPER": goods.Variant, "GeForce RTX 4070": goods.Partial},
		"RX 7900 XT":      {"Radeon RX 7900XT": goods.Exact, "Radeon RX 7900 XTX": goods.Variant},
		"RTX 4070 cable":  {"12VHPWR Cable for RTX 4070": goods.Exact},
		"RTX 4070 laptop": {"Bastion Laptop, Core i7, RTX 4070, 1TB SSD": goods.Exact},
		"Ryzen 7 5800X": {
			"AMD Ryzen 7 5800X 8-Core Desktop Processor": goods.Exact, "AMD Ryzen 7 5800X3D Processor": goods.Variant,
			"AMD Ryzen 7 5800X Boxed Processor - Heatsink Not Included": goods.Exact, "AMD Ryzen 7 5800X Processor without Cooler": goods.Exact,
		},
		"32GB DDR5": {"Quill 32 GB DDR5 Laptop Memory": goods.Exact, "Bastion Laptop 32GB DDR5 RAM": goods.System,
			"Quill 32GB DDR4": goods.Other},
		"10000mAh portable charger": {"Portable Chargers 10,000mAh with Cable": goods.Exact,
			"Case for 10000mAh Portable Charger": goods.Accessory},
		"iPhone 15": {"Apple iPhone 15 128GB": goods.Exact, "Apple iPhone 15 Pro": goods.Variant,
			"iPhone 15 Clear Case": goods.Accessory},
		"iPhone 15 case": {"Slim Case for iPhone 15": goods.Exact, "iPhone 15 Slim Cover": goods.Partial},
		"wireless earbuds": {"Wireless Earbuds Bluetooth 5.3 Charging Case": goods.Exact,
			"Wireless Earbuds Case Cover": goods.Accessory},
		"earbuds": {"Sample Fit True Wireless Earbuds": goods.Exact},
		"чайник":  {"Чайник 1,7 л": goods.Exact},
	} {
		for title, want := range titles {
			got, _ := titlematch.New(query).Judge(goods.Listing{Title: title})
			assert.Equal(t, want, got, "%s: %s", query, title)
		}
	}
}
