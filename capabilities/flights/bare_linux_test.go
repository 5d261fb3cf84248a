package flights_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestStaticBinaryWithNoBrowserHomeOrDisk(t *testing.T) {
	testkit.Slow(t)
	program := filepath.Join(t.TempDir(), "bare")
	build := exec.Command("go", "build", "-o", program, "./testdata/bare")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	run := exec.Command(program)
	run.Dir, run.Env = "/proc", []string{"TMPDIR=/proc"} // where not even root can make a file
	out, err = run.Output()
	require.NoError(t, err)
	var res flights.Result
	require.NoError(t, json.Unmarshal(out, &res))
	assert.NotEmpty(t, res.Flights)
	require.Len(t, res.Warnings, 1)
	// A browser in a usual place is found without PATH, and then has nowhere to write.
	assert.Regexp(t, `^kayak: dropped \(no_browser\).*(install Chromium|point TMPDIR)`, res.Warnings[0].Message)
}
