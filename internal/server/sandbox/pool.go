package sandbox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// startTimeout bounds a child's start, which is not the script's time.
	startTimeout = time.Minute
	// cleanupDelay lets a short script be answered before the end of its child, or
	// the start of another, competes with it for a processor.
	cleanupDelay = 2 * time.Millisecond
)

// Pool runs scripts, each in a child of its own that is used once. It is safe
// for concurrent use.
type Pool struct {
	limits Limits
	spares chan *child
	life   context.Context // its end kills every child
	end    context.CancelFunc

	mu       sync.Mutex // orders additions to children before Close waits
	children sync.WaitGroup
}

// NewPool returns a pool that keeps spare children started ahead, so that a
// run need not wait for one. The program must have called [Main].
func NewPool(limits Limits, spare int) (*Pool, error) {
	if !mainCalled.Load() {
		return nil, fault.New(fault.Unsupported,
			"scripts run in a second copy of this program; call server.Init() first in main, and in TestMain, so that it can serve as one")
	}
	p := &Pool{limits: limits.WithDefaults(), spares: make(chan *child, max(spare, 0))}
	p.life, p.end = context.WithCancel(context.Background())
	for range spare {
		go p.refill()
	}
	return p, nil
}

// Limits returns the limits of every run.
func (p *Pool) Limits() Limits { return p.limits }

// Spares returns how many children are waiting for a script.
func (p *Pool) Spares() int { return len(p.spares) }

// Close stops the runs in progress and waits until every child is gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.children.Wait()
}

// Run runs script, the body of an async function, with host answering its calls.
func (p *Pool) Run(ctx context.Context, script string, host Host) Outcome {
	if err := ctx.Err(); err != nil {
		return Outcome{Err: fault.From(err)}
	}
	script = normalize(script)
	first := mustJSON(start{Script: script, Limits: p.limits})
	c := p.takeSpare(first)
	time.AfterFunc(cleanupDelay, p.refill)
	if c == nil {
		var err error
		if c, err = p.start(ctx); err != nil {
			return Outcome{Err: fault.From(err)}
		}
		_ = writeFrame(c.in, kindStart, 0, first) // the run reports a dead child
	}
	defer func() { time.AfterFunc(cleanupDelay, c.kill) }()
	r := &run{
		child: c, limits: p.limits, host: host, closed: p.life,
		lines: strings.Count(script, "\n") + 1, failed: map[int]*fault.Error{},
	}
	return r.watch(ctx)
}

// takeSpare hands the first frame to a waiting child, passing over any that
// died while they waited. It returns nil when there is none.
func (p *Pool) takeSpare(first []byte) *child {
	for {
		select {
		case c := <-p.spares:
			if writeFrame(c.in, kindStart, 0, first) == nil {
				return c
			}
			c.kill()
		default:
			return nil
		}
	}
}

// refill adds one spare if there is room. A failure is left for the run that
// next starts a child to report.
func (p *Pool) refill() {
	if len(p.spares) == cap(p.spares) {
		return
	}
	c, err := p.start(p.life)
	if err != nil {
		return
	}
	select {
	case p.spares <- c:
	default:
		c.kill()
	}
}

// child is one engine process. kill returns at once; the pool reaps it.
type child struct {
	in   io.Writer
	out  *bufio.Reader
	kill context.CancelFunc
}

// start starts a child and waits until its engine is built.
func (p *Pool) start(ctx context.Context) (*child, error) {
	c, err := p.spawn()
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	stop := context.AfterFunc(limited, c.kill)
	h, err := readHeader(c.out)
	if stop() && err == nil && h.kind == kindReady {
		return c, nil
	}
	c.kill()
	switch {
	case p.life.Err() != nil:
		return nil, errClosed()
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, fault.New(fault.Internal,
		"the script engine did not start; the program must not exit or write to standard output before server.Init()")
}

func (p *Pool) spawn() (*child, error) {
	p.mu.Lock()
	if p.life.Err() != nil {
		p.mu.Unlock()
		return nil, errClosed()
	}
	p.children.Add(1)
	p.mu.Unlock()

	life, kill := context.WithCancel(p.life)
	cmd, in, out, err := launch(life)
	if err != nil {
		kill()
		p.children.Done()
		return nil, fault.New(fault.Internal, "cannot start the script engine: %w", err)
	}
	context.AfterFunc(life, func() {
		defer p.children.Done()
		_ = cmd.Wait() // it was killed
	})
	return &child{in: in, out: bufio.NewReader(out), kill: kill}, nil
}

func launch(life context.Context) (*exec.Cmd, io.Writer, io.Reader, error) {
	// On Linux this name still means the running program after an upgrade has
	// replaced its file.
	self := "/proc/self/exe"
	if runtime.GOOS != "linux" {
		var err error
		if self, err = os.Executable(); err != nil {
			return nil, nil, nil, fmt.Errorf("finding this program: %w", err)
		}
	}
	cmd := exec.CommandContext(life, self)
	cmd.Args = []string{"bowmark-sandbox"}
	// Collecting garbage while the program's packages are set up would be a quarter of a child's start.
	cmd.Env = []string{childEnv + "=1", "TZ=UTC", "GOMAXPROCS=2", "GOGC=off"}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, nil, err
	}
	return cmd, in, out, cmd.Start()
}

func errClosed() *fault.Error {
	return fault.New(fault.Closed, "the script engine is shut down")
}
