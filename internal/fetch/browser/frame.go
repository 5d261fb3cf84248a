package browser

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"slices"
	"strings"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// world is where our scripts run: they share the page's DOM, but the page can
// neither see them nor replace the built-ins that they use.
const world = "bowmark"

//go:embed js/*.js
var scripts embed.FS

// library evaluates to the functions of the scripts, made once for each document.
var library = func() string {
	source := []byte("(globalThis[Symbol.for('bowmark')] ??= (() => { const api = {};\n")
	for _, name := range []string{"dom", "page", "element", "describe", "snapshot", "form", "report"} {
		script, _ := scripts.ReadFile("js/" + name + ".js") // embedded, so it is there
		source = append(source, script...)
	}
	return string(source) + "return api })())"
}()

// errReplaced says that an element left the page between being found and being used.
var errReplaced = tryAgain("the page replaced the element", new(cdp.Error))

// frame is one document: the page of its process, with its FrameID.
type frame struct {
	*rod.Page
	target *target
}

func (tg *target) frame(ctx context.Context, id proto.PageFrameID) frame {
	page := tg.page.Context(ctx)
	page.FrameID = id
	return frame{page, tg}
}

func (tg *target) mainFrame(ctx context.Context) frame { return tg.frame(ctx, tg.page.FrameID) }

// frames lists a page's documents, the main one first. rod's Element.Frame
// cannot enter a frame of another site, which runs in another process.
func (tg *target) frames(ctx context.Context) []frame {
	tg.tab.mu.Lock()
	targets := slices.Clone(tg.tab.targets)
	tg.tab.mu.Unlock()
	frames := []frame{tg.mainFrame(ctx)}
	for _, part := range targets {
		if part.top != tg || !part.hasDOM() {
			continue
		}
		res, err := proto.PageGetFrameTree{}.Call(part.page.Context(ctx))
		if err != nil {
			continue // it has gone, or the main frame will report the same error
		}
		for queue := []*proto.PageFrameTree{res.FrameTree}; len(queue) > 0; queue = append(queue[1:], queue[0].ChildFrames...) {
			if id := queue[0].Frame.ID; !tg.isMain(id) {
				frames = append(frames, part.frame(ctx, id))
			}
		}
	}
	return frames
}

// call runs a function of the library, and decodes what it returns into result.
func (f frame) call(result any, name string, args ...any) error {
	object, err := f.run(libraryCall(name, args...))
	if err != nil || result == nil {
		return err
	}
	if err := object.Value.Unmarshal(result); err != nil {
		return fault.New(fault.Internal, "reading the result of %s: %w", name, err)
	}
	return nil
}

func libraryCall(name string, args ...any) *rod.EvalOptions {
	return rod.Eval("(...args) => this."+name+"(...args)", args...).ByPromise()
}

// run evaluates a [libraryCall] in our world.
func (f frame) run(call *rod.EvalOptions) (*proto.RuntimeRemoteObject, error) {
	isolated, err := proto.PageCreateIsolatedWorld{FrameID: f.FrameID, WorldName: world}.Call(f)
	if err != nil {
		return nil, err
	}
	api, err := proto.RuntimeEvaluate{Expression: library, ContextID: isolated.ExecutionContextID}.Call(f)
	if err != nil {
		return nil, err
	}
	defer f.release(api.Result)
	object, err := f.Evaluate(call.This(api.Result))
	if thrown, ok := errors.AsType[*rod.EvalError](err); ok {
		err = scriptError(thrown.RuntimeExceptionDetails)
		if fault.From(err).Message == "changed" { // thrown before anything is done
			err = errReplaced
		}
	}
	return object, err
}

func (f frame) release(object *proto.RuntimeRemoteObject) {
	f.target.post(proto.RuntimeReleaseObject{ObjectID: object.ObjectID})
}

func scriptError(e *proto.RuntimeExceptionDetails) error {
	text := e.Text
	if e.Exception != nil {
		text, _, _ = strings.Cut(cmp.Or(e.Exception.Description, e.Exception.Value.String()), "\n    at ")
	}
	return fault.New(fault.BadArgument, "%s", strings.TrimPrefix(text, "Error: "))
}
