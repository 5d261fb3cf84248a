package testkit

import (
	"os"
	"testing"
)

// Slow skips the test unless BOWMARK_SLOW_TESTS is set. It marks the tests that kill processes, start real
// applications or PostgreSQL, run the go command on generated code, or spend seconds in the browser.
func Slow(tb testing.TB) {
	tb.Helper()
	if os.Getenv("BOWMARK_SLOW_TESTS") == "" {
		tb.Skip("slow; set BOWMARK_SLOW_TESTS=1 to run it")
	}
}
