package browseragent

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// Model is a language model that can call tools, such as a [chat.Client]. It must
// be safe for concurrent use.
type Model interface {
	// Name is what results call the model.
	Name() string
	// Chat returns the model's next message, and must return when ctx ends. After
	// a [*bowmark.Error] that is Retryable, it is asked up to twice more.
	Chat(ctx context.Context, req chat.Request) (*chat.Reply, error)
}

// Config sets up a client's agent. Only Model is required.
type Config struct {
	Model Model
	// AllowedHosts, if set, bounds every task, whatever hosts it asks for. Its
	// entries are as in [StartRequest].
	AllowedHosts []string
	// MaxSteps (40) and MaxTime (5 minutes) bound the model's work from its task,
	// or from the latest message to it. Waiting for an answer does not count.
	MaxSteps int
	MaxTime  time.Duration
	// MaxOpen (3) bounds the open tasks of each client. One that is not running
	// is closed when it has been left alone for MaxIdle (20 minutes).
	MaxOpen int
	MaxIdle time.Duration
	// Folder, if set, keeps the recordings of finished tasks and what is learned from them.
	Folder learned.Folder
	// WatchURL is where [WatchHandler] is mounted. By default, watch links are
	// served on a loopback port.
	WatchURL string
}

// Configure sets up the agent of client, once. Clients derived from it have the
// same settings, except Folder, unless they are configured themselves. Their
// tasks are their own in any case.
func Configure(client *bowmark.Client, cfg Config) error {
	switch {
	case client == nil:
		return fault.Argument("client", "want one from bowmark.New")
	case cfg.Model == nil:
		return fault.Argument("Model", "want one from chat.New, or your own")
	case cfg.MaxSteps < 0 || cfg.MaxTime < 0 || cfg.MaxOpen < 0 || cfg.MaxIdle < 0:
		return fault.New(fault.BadArgument, "the agent's limits cannot be negative; zero means the default")
	}
	if _, err := recipedir.HostOf(cfg.WatchURL); err != nil && cfg.WatchURL != "" {
		return fault.Argument("WatchURL", "want a URL such as https://app.example.com/watch/")
	}
	hosts, err := parseHosts("AllowedHosts", cfg.AllowedHosts)
	if err != nil {
		return err
	}
	cfg.MaxSteps, cfg.MaxTime = cmp.Or(cfg.MaxSteps, 40), cmp.Or(cfg.MaxTime, 5*time.Minute)
	cfg.MaxOpen, cfg.MaxIdle = cmp.Or(cfg.MaxOpen, 3), cmp.Or(cfg.MaxIdle, 20*time.Minute)
	a := &agent{Config: cfg, owner: client, hosts: hosts, links: newLinks(cfg.WatchURL)}
	if _, taken := access.Of(client).Scope.Values.LoadOrStore(agentKey{}, a); taken {
		return fault.Argument("client", "its agent is configured already; derive a client for other settings")
	}
	return nil
}

// agent is what [Configure] made.
type agent struct {
	Config
	owner *bowmark.Client
	hosts hostList
	links *links
}

type agentKey struct{}

// agentOf returns the agent of client or of the nearest client above it, or nil.
func agentOf(client *bowmark.Client) *agent {
	for scope := &access.Of(client).Scope; scope != nil; scope = scope.Parent {
		if a, ok := scope.Values.Load(agentKey{}); ok {
			return a.(*agent)
		}
	}
	return nil
}
