package bowmark

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Hosted makes a client send its calls to hosted Bowmark or to a `bowmark serve`
// instead of asking the sites itself. Only functions whose [Unit] says Hosted
// are sent; your own, and learned ones, still run in-process.
type Hosted struct {
	// URL is the service's: by default BOWMARK_API_URL, else hosted Bowmark's.
	// It is exempt from the address guard.
	URL string
	// Key is the API key: by default BOWMARK_API_KEY.
	Key string `json:"-"`
}

// Format prints the setting without its key.
func (h Hosted) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "{URL:%s Key:[hidden]}", h.URL) }

// The codes of errors that only a hosted client gives.
const (
	CodeNoAPIKey        = hosted.NoKey           // "no_api_key": there is no key, and nothing was sent
	CodeBadKey          = hosted.BadKey          // "bad_key": the service rejected the key
	CodePaymentRequired = hosted.PaymentRequired // "payment_required": the account has no credit left
	CodeBadResponse     = hosted.BadResponse     // "bad_response": the answer is not the service's, or has an unknown shape
	CodeScriptError     = hosted.ScriptError     // "script_error": a script did not compile, or threw
)

// newService returns the client of cfg's service, or nil if it has none.
func newService(cfg Config, parent *Client) (*hosted.Client, error) {
	switch {
	case cfg.Hosted == nil:
		return nil, nil
	case parent != nil && cfg.Hosted.Key != "":
		return parent.service.WithKey(cfg.Hosted.Key), nil
	case parent != nil:
		return parent.service, nil
	}
	return hosted.New(hosted.Config{
		URL: cfg.Hosted.URL, Key: cfg.Hosted.Key,
		Transport: cfg.Reach.Transport, Wrap: cfg.Reach.WrapTransport, Proxy: cfg.Reach.Proxy, NoWait: cfg.Reach.NoWait,
	})
}

// send makes one call at the service, and adds what that tells of it to step
// and to the traces of ctx.
func (b binding) send(ctx context.Context, in hosted.Invocation, step *Step) (*hosted.Answer, error) {
	call := b.client.service.Call
	if b.session != nil {
		call = b.session.remote.Call
	}
	a, err := call(ctx, in)
	if a == nil {
		return nil, err
	}
	step.Notes = append(step.Notes, a.Notes...)
	for _, s := range a.Trace {
		if inner := stepOf(s, step); inner.Parent != "" {
			record(ctx, inner)
		} else {
			step.Rung, step.Shared = inner.Rung, inner.Shared
		}
	}
	if err == nil && a.Result == nil {
		err = fault.New(hosted.BadResponse, "the service's answer has no result")
	}
	return a, err
}

// stepOf converts an entry of the trace of the call own.
func stepOf(s hosted.Step, own *Step) Step {
	step := Step{
		Path: s.Path, Parent: s.Parent, Capability: s.Capability, Provider: s.Provider,
		Status: Status(s.Status), Duration: time.Duration(s.Ms * float64(time.Millisecond)),
		Rung: reach.Rung(s.Rung), Rows: s.Results, Shared: s.Shared, Err: s.Error.Err(),
	}
	if s.Path == "" && s.Provider != "" && own.Provider == "" { // hosted Bowmark gives no paths
		step.Path, step.Parent = "providers."+s.Provider+"."+s.Fn, own.Path
	}
	return step
}

// hostedWarnings returns a call's warnings, given those that its result held.
func hostedWarnings(a *hosted.Answer, inResult []Warning) []Warning {
	var warnings []Warning
	for _, w := range a.Warnings {
		warnings = append(warnings, Warning{Site: w.Site, Code: w.Code, Message: w.Message})
	}
	if warnings == nil {
		warnings = inResult
	}
	if len(warnings) == 0 && a.Summary != "" && !a.Ours {
		warnings = []Warning{{Code: CodeIncomplete, Message: a.Summary}}
	}
	return warnings
}

// runHosted has the service answer req.
func (f *Func[Req, Res]) runHosted(ctx context.Context, b binding, req Req, step *Step) (*Res, error) {
	ignored, err := hosted.IgnoredFields(reflect.ValueOf(req))
	if err != nil {
		return nil, err
	}
	args, err := f.codec.EncodeArgs(req)
	if err != nil {
		return nil, err
	}
	args = signin.AddLogin(args, b.loginName(ctx), len(f.def.Args), f.connection != nil)
	in := hosted.Invocation{Path: f.def.Path, Args: args, Read: !f.def.Writes && !hosted.NeedsServe(reflect.ValueOf(req))}
	a, err := b.send(ctx, b.client.service.TranslateArgs(ctx, in), step)
	if err != nil {
		return nil, err
	}
	if !a.Ours {
		result, dropped := hosted.TranslateResult(f.def.Path, args, a.Result)
		a.Result, ignored = result, append(ignored, dropped...)
	}
	res, err := hosted.DecodeResult(f.codec, a.Result, hosted.Shape{
		Path: f.def.Path, Bare: f.def.Bare != "", Rows: f.rows, MayFail: f.def.Failure != nil,
	})
	if err != nil {
		return nil, err
	}

	warnings := f.warningsOf(res, &step.Warnings)
	*warnings = hostedWarnings(a, *warnings)
	if !a.Ours {
		for _, key := range ignored {
			*warnings = append(*warnings, Warning{Code: CodeNotApplied, Message: key + " was not applied: hosted Bowmark has no such option"})
		}
		if f.def.AfterHosted != nil {
			f.def.AfterHosted(req, res)
		}
	}
	deep.FillLists(res)
	switch {
	case f.def.Failure == nil:
		return res, nil
	case a.Failure != nil:
		return res, a.Failure
	}
	return res, f.def.Failure(res)
}

// CallHosted calls any function of the service by its path, such as
// "providers.kayak.search", and decodes its result into Res. Each argument is
// one position, and is sent as JSON. The client of ctx must be hosted.
//
// Nothing tells whether the function writes, so the call is sent only once.
// Warnings that Res has no field for are in the call's [Step].
func CallHosted[Res any](ctx context.Context, path string, args ...any) (*Res, error) {
	b, err := bindingOf(ctx)
	if err != nil {
		return nil, err
	}
	parts := hosted.SplitPath(path)
	if len(parts) < 2 || slices.Contains(parts, "") {
		return nil, fault.Argument("path", `want a unit and a function, such as "flights.search"; got %.80q`, path)
	}
	step := &Step{Path: strings.Join(parts, "."), Capability: parts[0]}
	if parts[0] == "providers" {
		step.Capability, step.Provider = "", parts[1]
	}
	res := new(Res)
	if err := b.client.observe(ctx, step, func(ctx context.Context) error { return b.callHosted(ctx, step, args, res) }); err != nil {
		return nil, err
	}
	return res, nil
}

func (b binding) callHosted(ctx context.Context, step *Step, args []any, into any) error {
	if err := b.client.needService("CallHosted"); err != nil {
		return err
	}
	in, err := hosted.NewInvocation(step.Path, args)
	if err != nil {
		return err
	}
	a, err := b.send(ctx, in, step)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(a.Result, into); err != nil {
		return fault.New(hosted.BadResponse, "the result of %s does not fit %T: %w", step.Path, into, err)
	}
	var held struct{ Warnings []Warning }
	_ = json.Unmarshal(a.Result, &held) // a result of another shape holds none
	step.Warnings = hostedWarnings(a, held.Warnings)
	return nil
}

func (c *Client) needService(what string) error {
	if _, err := bindingOf(c.Bind(context.Background())); err != nil {
		return err
	}
	if c.service == nil {
		return fault.New(fault.Unsupported, "%s needs a hosted client; set Config.Hosted", what)
	}
	return nil
}

// Run is the outcome of a script.
type Run struct {
	ID string
	// Status is partial if a call failed or warned, whatever the script made of
	// that. Incomplete then says what is missing.
	Status     Status
	Incomplete string
	// Result is what the script returned.
	Result json.RawMessage
	Logs   []string
	// Envelope is the service's whole answer, with its trace.
	Envelope json.RawMessage
}

// Run has the service run a script: the body of an async JavaScript function.
// It is sent once. If the script fails, its Run comes with the error, for the
// logs. The client must be hosted.
func (c *Client) Run(ctx context.Context, script string) (*Run, error) {
	if err := c.needService("Run"); err != nil {
		return nil, err
	}
	envelope, raw, err := c.service.Run(ctx, script)
	if err != nil {
		return nil, err
	}
	run := &Run{ID: envelope.RunID, Status: StatusOK, Result: envelope.Result, Logs: envelope.Logs, Envelope: raw}
	if in := envelope.Incomplete; in != nil || envelope.Status == hosted.Partial {
		run.Status, run.Incomplete = StatusPartial, cmp.Or(in, new(hosted.Incomplete)).Summary
	}
	if e := envelope.Err(); e != nil {
		run.Status, run.Result = StatusError, nil
		return run, e
	}
	return run, nil
}

// QueryLibrary returns the service's description, in Markdown, of the functions
// that match queries in plain words. The client must be hosted.
func (c *Client) QueryLibrary(ctx context.Context, queries ...string) (string, error) {
	if err := c.needService("QueryLibrary"); err != nil {
		return "", err
	}
	return c.service.Library(ctx, queries...)
}
