package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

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
	for _, name := range candidates() {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", fault.New(fault.NoBrowser, "no browser was found; %s", howToInstall)
}

func candidates() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
	under := func(root string, paths ...string) {
		for _, path := range paths {
			if filepath.IsAbs(root) {
				names = append(names, filepath.Join(root, path))
			}
		}
	}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			path := "Applications/" + app + ".app/Contents/MacOS/" + app
			under("/", path)
			under(os.Getenv("HOME"), path)
		}
	case "windows":
		for _, app := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				under(os.Getenv(root), app)
			}
		}
	default: // packages put a command on PATH; these are the places that PATH may lack
		under("/", "opt/google/chrome/chrome", "snap/bin/chromium")
	}
	return names
}

func hasDisplay() bool {
	switch runtime.GOOS {
	case "darwin", "windows":
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
