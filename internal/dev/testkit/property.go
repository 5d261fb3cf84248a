package testkit

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seedOnce sync.Once

// Property is [rapid.Check] with a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	seedOnce.Do(func() {
		if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
			_ = seed.Set("1") // 1 is a number
		}
	})
	rapid.Check(t, property)
}
