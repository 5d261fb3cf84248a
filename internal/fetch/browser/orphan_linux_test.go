package browser

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestTheBrowserDiesWithItsParent(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	const asParent = "BOWMARK_TEST_PARENT"
	if os.Getenv(asParent) != "" {
		open(t, shared, offline, "https://shop.test/")
		fmt.Println("ready")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	profiles := privateTemp(t)
	parent := exec.CommandContext(deadline(t), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), asParent+"=1")
	_, err := parent.StdinPipe()
	require.NoError(t, err)
	out, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "ready\n", line)

	sweep(os.TempDir())
	require.Len(t, profiles(), 1, "a profile in use is not swept")
	profile := profiles()[0]
	require.Positive(t, processesUsing(profile))

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	eventually(t, func() bool { return processesUsing(profile) == 0 })
	sweep(os.TempDir())
	assert.Empty(t, profiles())
}

func processesUsing(profile string) (n int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if command, _ := os.ReadFile(file); bytes.Contains(command, []byte(profile)) {
			n++
		}
	}
	return n
}
