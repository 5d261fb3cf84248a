package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/go-rod/rod/lib/launcher"

	"github.com/bowmark/bowmark/reach/fault"
)

const howToInstall = "install Chromium or Chrome (apt install chromium, brew install --cask google-chrome, " +
	"winget install Google.Chrome), or set the browser's path or a remote browser's URL"

// find returns the executable at path or, if path is empty, the first that is
// on PATH or in a usual place.
func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fault.New(fault.NoBrowser, "the browser that was set cannot be run (%w); %s", err, howToInstall)
		}
		return found, nil
	}
	// These come before rod's list, which lacks some of them and prefers Edge to Chromium.
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"}
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "darwin" {
		for _, app := range []string{"Google Chrome", "Chromium"} {
			names = append(names, filepath.Join(home, "Applications", app+".app", "Contents", "MacOS", app))
		}
	}
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	if found, ok := launcher.LookPath(); ok {
		return found, nil
	}
	return "", fault.New(fault.NoBrowser, "no browser was found; %s", howToInstall)
}

func hasDisplay() bool {
	switch runtime.GOOS {
	case "darwin", "windows":
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
