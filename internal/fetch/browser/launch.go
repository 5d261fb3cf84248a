package browser

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// nowhere is a proxy whose name never resolves. Whatever is sent to it fails.
const nowhere = "http://refused.invalid"

func flags(profile string, headful bool) []string {
	args := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-startup-window", "--window-size=1366,900",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--password-store=basic", "--use-mock-keychain", "--mute-audio", "--disable-dev-shm-usage",
		"--disable-blink-features=AutomationControlled",

		// The only way out is a tab's own proxy: no name resolves, and UDP is off.
		"--proxy-server=" + nowhere, "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1", "--disable-quic",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",

		// Nothing is requested, repeated or upgraded unless a page asks.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-default-apps",
		"--disable-client-side-phishing-detection", "--disable-domain-reliability", "--disable-field-trial-config",
		"--disable-auto-reload", "--disable-back-forward-cache",
		"--disable-features=AutofillServerCommunication,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter," +
			"NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,Prerender2,Translate,WebRtcHideLocalIpsWithMdns",

		// A tab behind another must keep running.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-hang-monitor",
	}
	if !headful {
		args = append(args, "--headless", "--disable-gpu", "--screen-info={1920x1080}")
	}
	if os.Geteuid() == 0 { // Chromium does not start as root with its sandbox
		args = append(args, "--no-sandbox")
	}
	return args
}

// process is a local browser, spoken to over a pair of pipes. It exits when they
// close, so it ends with this program however that ends.
type process struct {
	cmd     *exec.Cmd
	profile *profile
	to      *os.File
	from    *os.File
	reader  *bufio.Reader
	stderr  tail
	exited  chan struct{}
}

func startLocal(ctx, life context.Context, path string, headful bool) (*instance, error) {
	path, err := find(path)
	if err != nil {
		return nil, err
	}
	prof, err := newProfile()
	if err != nil {
		return nil, fault.New(fault.NoBrowser,
			"the browser has nowhere to write (%w); point TMPDIR at a writable folder, or set a remote browser's URL", err)
	}
	p, err := launch(path, prof, headful)
	if err != nil {
		prof.remove()
		return nil, fault.New(fault.NoBrowser, "the browser did not start (%w); %s", err, howToInstall)
	}
	b, err := connect(ctx, life, p)
	if err != nil {
		if ctx.Err() != nil || life.Err() != nil {
			return nil, err
		}
		return nil, fault.New(fault.NoBrowser, "%s did not start (%s: %s); %s", path, p.cmd.ProcessState, p.stderr.String(), howToInstall)
	}
	return b, nil
}

func launch(path string, prof *profile, headful bool) (*process, error) {
	childIn, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	from, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, to.Close())
	}
	defer childOut.Close()

	p := &process{profile: prof, to: to, from: from, reader: bufio.NewReaderSize(from, 64<<10), exited: make(chan struct{})}
	p.cmd = exec.Command(path, flags(prof.dir, headful)...)
	p.cmd.Env = append(os.Environ(), prof.env(headful)...)
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, time.Second
	if err := startWithPipes(p.cmd, childIn, childOut); err != nil {
		return nil, errors.Join(err, to.Close(), from.Close())
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // the status is read from ProcessState
	}()
	return p, nil
}

func (p *process) Send(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *process) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	return bytes.TrimSuffix(message, []byte{0}), err
}

// close lets the browser tidy up and exit, and kills whatever is left.
func (p *process) close(patience time.Duration) {
	_ = p.to.Close()
	select {
	case <-p.exited:
	case <-time.After(patience):
	}
	killTree(p.cmd.Process)
	<-p.exited
	_ = p.from.Close()
	p.profile.remove()
}

// tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(b []byte) (int, error) {
	const keep = 600
	t.data = append(t.data, b...)
	t.data = t.data[max(0, len(t.data)-keep):]
	return len(b), nil
}

func (t *tail) String() string { return strings.Join(strings.Fields(string(t.data)), " ") }
