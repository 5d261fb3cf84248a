package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"

	"github.com/bowmark/bowmark/reach/fault"
)

// socket is a remote browser's DevTools connection.
type socket struct{ ws *websocket.Conn }

func (s socket) Send(message []byte) error {
	return s.ws.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Read() ([]byte, error) {
	_, message, err := s.ws.Read(context.Background())
	return message, err
}

// close disconnects, which disposes of our contexts and leaves the browser running.
func (s socket) close(time.Duration) { _ = s.ws.CloseNow() }

func startRemote(ctx, life context.Context, address string) (*instance, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, fault.New(fault.NoBrowser,
			"the remote browser's address is not a URL; give one such as ws://host:9222/devtools/browser/ID or http://host:9222")
	}
	dialing, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	ws, err := dialRemote(dialing, u)
	if err == nil {
		var b *instance
		if b, err = connect(ctx, life, socket{ws}); err == nil {
			return b, nil
		}
	}
	if ctx.Err() != nil {
		return nil, fault.From(ctx.Err())
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // the URL often holds a key
	}
	e := fault.New(fault.NoBrowser, "the remote browser at %s did not answer (%w); check that it runs and that its URL is right", u.Host, err)
	e.Retryable = true
	return nil, e
}

func dialRemote(ctx context.Context, u *url.URL) (*websocket.Conn, error) {
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
	if u.Scheme == "http" || u.Scheme == "https" {
		path, err := socketPath(ctx, client, u)
		if err != nil {
			return nil, err
		}
		// Only the path is taken: behind a port mapping, the browser does not know its own address.
		u.Path, u.RawPath = path, ""
	}
	ws, _, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1)
	return ws, nil
}

func socketPath(ctx context.Context, client *http.Client, u *url.URL) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	res, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(res.Body, 1<<20)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("/json/version gave %s and no DevTools address", res.Status)
	}
	ws, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return "", err
	}
	return ws.Path, nil
}
