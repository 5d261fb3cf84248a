package browser

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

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
var errReplaced = &refusal{"the page replaced the element"}

// frame is one document of a page.
type frame struct {
	session
	frameID proto.PageFrameID
}

func (tg *target) mainFrame(ctx context.Context) frame {
	return frame{tg.with(ctx), proto.PageFrameID(tg.targetID)}
}

// frames lists a page's documents, the main one first.
func (tg *target) frames(ctx context.Context) []frame {
	tg.tab.mu.Lock()
	targets := slices.Clone(tg.tab.targets)
	tg.tab.mu.Unlock()
	frames := []frame{tg.mainFrame(ctx)}
	for _, part := range targets {
		if part.top != tg || !part.hasDOM() {
			continue
		}
		res, err := proto.PageGetFrameTree{}.Call(part.with(ctx))
		if err != nil {
			continue // it has gone, or the main frame will report the same error
		}
		for queue := []*proto.PageFrameTree{res.FrameTree}; len(queue) > 0; queue = append(queue[1:], queue[0].ChildFrames...) {
			if id := queue[0].Frame.ID; !tg.isMain(id) {
				frames = append(frames, frame{part.with(ctx), id})
			}
		}
	}
	return frames
}

// call runs a function of the library, and decodes what it returns into result.
func (f frame) call(result any, name string, args ...any) error {
	object, err := f.run(true, name, args...)
	if err != nil || result == nil || object.Value == nil {
		return err
	}
	if err := json.Unmarshal(object.Value, result); err != nil {
		return fault.New(fault.Internal, "reading the result of %s: %w", name, err)
	}
	return nil
}

func (f frame) run(byValue bool, name string, args ...any) (*remoteObject, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return nil, fault.New(fault.Internal, "encoding the arguments of %s: %w", name, err)
	}
	isolated, err := proto.PageCreateIsolatedWorld{FrameID: f.frameID, WorldName: world}.Call(f.session)
	if err != nil {
		return nil, err
	}
	object, err := f.evaluate(proto.RuntimeEvaluate{
		Expression: fmt.Sprintf("%s.%s(...%s)", library, name, encoded),
		ContextID:  isolated.ExecutionContextID, ReturnByValue: byValue, AwaitPromise: true,
	})
	if err != nil && fault.From(err).Message == "changed" { // thrown before anything is done
		return nil, fault.New(fault.Unreachable, "%w; try again", errReplaced)
	}
	return object, err
}

// remoteObject is a script's value, kept as the JSON that it came in.
type remoteObject struct {
	Value       json.RawMessage
	ObjectID    proto.RuntimeRemoteObjectID
	Description string
}

func (s session) evaluate(command proto.RuntimeEvaluate) (*remoteObject, error) {
	data, err := s.send(command.ProtoReq(), command)()
	if err != nil {
		return nil, err
	}
	var res struct {
		Result           remoteObject
		ExceptionDetails *struct{ Exception remoteObject }
	}
	if err := json.Unmarshal(data, &res); err != nil {
		return nil, fault.New(fault.Internal, "reading a script's result: %w", err)
	}
	if res.ExceptionDetails == nil {
		return &res.Result, nil
	}
	thrown := res.ExceptionDetails.Exception
	text, _, _ := strings.Cut(cmp.Or(thrown.Description, string(thrown.Value)), "\n    at ")
	return nil, fault.New(fault.BadArgument, "%s", strings.TrimPrefix(text, "Error: "))
}
