package retailer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/providers/kit/retailer"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

func TestSaysUsed(t *testing.T) {
	for text, want := range map[string]bool{
		"Restored Laptop": true, "Phone (Renewed)": true, "Used Lens": true, "Lens - Used - Good": true, "Lens used": true,
		"Open-Box TV": true, "Preowned": true,
		"Cable that can be used for phones": false, "Unused Stamp": false, "Focused Beam Torch": false,
	} {
		assert.Equal(t, want, retailer.SaysUsed(text), text)
	}
}

func TestStock(t *testing.T) {
	for line, want := range map[string]goods.Availability{
		"25+ NEW IN STOCK": goods.InStock, "10 in stock": goods.InStock, "0 in stock": goods.OutOfStock, "Not in stock": goods.OutOfStock,
		"New Item - Coming Soon": goods.PreOrder, "Back-Ordered": goods.BackOrder,
		"Only 2 left in stock (more on the way).": goods.LimitedAvailability, "Call us": "",
	} {
		assert.Equal(t, want, retailer.Stock(line), line)
	}
}
