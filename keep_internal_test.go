package bowmark

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestKeep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := new(Client)
		call := &Call{client: client, site: "a"}
		call.Keep("key", "value", time.Hour)
		assert.Equal(t, "value", (&Call{client: client, site: "a"}).Kept("key"))
		assert.Empty(t, (&Call{client: client, site: "b"}).Kept("key"), "another site")
		assert.Empty(t, (&Call{client: new(Client), site: "a"}).Kept("key"), "another client")

		time.Sleep(time.Hour)
		assert.Empty(t, call.Kept("key"), "expired")

		call.Keep("key", "value", time.Hour)
		call.Keep("key", "", 0)
		assert.Empty(t, call.Kept("key"), "forgotten")
	})
}
