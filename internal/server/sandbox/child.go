package sandbox

import (
	"bufio"
	_ "embed" // the JavaScript side of the engine
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync/atomic"
	"syscall"

	"modernc.org/quickjs"
	"modernc.org/quickjs/intl"
)

// childEnv marks a process as a child.
const childEnv = "BOWMARK_SANDBOX_CHILD"

var (
	//go:embed prelude.js
	preludeJS string
	//go:embed url.js
	urlJS string
	//go:embed intl.js
	intlJS string
)

// mainCalled records that Main was called. Starting a child without it would run
// the whole program a second time.
var mainCalled atomic.Bool

// Main must be the first thing that main, or TestMain, calls. In a child it
// runs one script and exits; in any other process it returns at once.
func Main() {
	if os.Getenv(childEnv) == "" {
		mainCalled.Store(true)
		return
	}
	debug.SetGCPercent(100) // the parent has it off for the start
	// A terminal or a service manager signals the whole group, but the parent
	// decides whether a run may finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	if err := serveChild(bufio.NewReader(os.Stdin), os.Stdout); err != nil {
		os.Exit(1)
	}
	// Exiting now would hold up the parent, which is about to answer. It kills
	// this process when it has, and the reader exits if it dies first.
	select {}
}

// engine is the child's side of one script. One goroutine owns it.
type engine struct {
	vm      *quickjs.VM
	out     io.Writer
	bridge  quickjs.Value // what prelude.js returns, out of the script's reach
	waiting int           // calls without an answer
	ended   bool
}

type reply struct {
	header
	payload []byte
}

func serveChild(in io.Reader, out io.Writer) error {
	e, err := newEngine(out)
	if err != nil {
		return err
	}
	if err := writeFrame(out, kindReady, 0, nil); err != nil {
		return err
	}
	first, err := readReply(in)
	if err != nil {
		return err
	}
	var s start
	if err := json.Unmarshal(first.payload, &s); err != nil {
		return err
	}
	// With room for every answer the reader never blocks, so it sees the pipe
	// close when the parent dies, whatever the script is doing.
	replies := make(chan reply, s.Limits.Calls)
	go func() {
		for {
			r, err := readReply(in)
			if err != nil {
				os.Exit(1)
			}
			replies <- r
		}
	}()
	return e.run(s, replies)
}

func readReply(in io.Reader) (reply, error) {
	h, err := readHeader(in)
	if err != nil {
		return reply{}, err
	}
	payload, err := h.payload(in)
	return reply{h, payload}, err
}

func newEngine(out io.Writer) (*engine, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	e := &engine{vm: vm, out: io.Discard}
	err = errors.Join(
		intl.Register(vm),
		vm.RegisterHostFunc("__send", e.send),
		vm.RegisterFunc("__parseURL", parseURL, false),
		vm.RegisterFunc("__setURL", setURL, false),
		vm.RegisterFunc("__formDecode", formDecode, false),
		vm.RegisterFunc("__compare", collators{}.compare, false),
	)
	if err != nil {
		return nil, err
	}
	if _, err := vm.Eval(urlJS+";"+intlJS+"void 0", quickjs.EvalGlobal); err != nil {
		return nil, err
	}
	e.bridge, err = vm.EvalValue(preludeJS, quickjs.EvalGlobal)
	if err != nil {
		return nil, err
	}
	// A first run pages in the code of a run while nobody is waiting for it.
	var warmUp start
	_ = json.Unmarshal(mustJSON(start{Script: "return 1", Limits: Limits{}.WithDefaults()}), &warmUp) // it has just been encoded
	if err := e.run(warmUp, nil); err != nil {
		return nil, err
	}
	e.out, e.ended = out, false
	return e, nil
}

// send is the script's only way out: send(kind, id, text).
func (e *engine) send(args []any) (any, error) {
	letter, _ := args[0].(string)
	id, _ := args[1].(int)
	text, ok := args[2].(string)
	if len(letter) != 1 || !ok {
		return nil, fmt.Errorf("cannot send a %T", args[2])
	}
	if e.ended {
		return nil, nil
	}
	k := kind(letter[0])
	if k == kindCall {
		e.waiting++
	}
	e.ended = k != kindCall && k != kindLog && k != kindNote
	return nil, writeFrame(e.out, k, id, []byte(text))
}

// run is the event loop: it drains the jobs, then waits for a call's answer.
func (e *engine) run(s start, replies <-chan reply) error {
	e.vm.SetMemoryLimit(uintptr(s.Limits.Memory))
	err := e.begin(s)
	for err == nil && !e.ended {
		var jobs int
		jobs, err = e.vm.ExecutePendingJobs()
		if jobs > 0 || err != nil || e.ended {
			continue
		}
		if e.waiting == 0 {
			// A full heap can lose the very job that would have reported it.
			if _, err = e.vm.Eval("void new ArrayBuffer(1 << 18)", quickjs.EvalGlobal); err == nil {
				return writeFrame(e.out, kindStuck, 0, nil)
			}
			break
		}
		r := <-replies
		e.waiting--
		err = e.tell(r.kind, r.id, string(r.payload))
	}
	if e.ended {
		return nil
	}
	// The prelude catches whatever a script throws, unless it has no memory to.
	return writeFrame(e.out, kindMemory, 0, nil)
}

// evalAsync is QuickJS's JS_EVAL_FLAG_ASYNC: global code may await, and gives a promise of {value}.
const evalAsync = 1 << 7

// begin starts the script. One that has no return of its own compiles as global code, and is run as that, so that its
// last expression is its result: main(), or a function around the whole body.
func (e *engine) begin(s start) error {
	if err := e.tell(kindInit, max(s.Limits.Result, s.Limits.Logs), ""); err != nil {
		return err
	}
	code, err := e.vm.Compile(asGlobalCode(s.Script), quickjs.EvalGlobal|evalAsync)
	if err != nil {
		return e.tell(kindStart, 0, s.Script)
	}
	completion, err := e.vm.EvalBytecodeValue(code)
	if err != nil {
		return err
	}
	defer completion.Free()
	_, err = e.bridge.Call(quickjs.UndefinedValue, string(rune(kindEvaluated)), 0, completion)
	return err
}

func (e *engine) tell(k kind, n int, text string) error {
	_, err := e.bridge.Call(quickjs.UndefinedValue, string(rune(k)), n, text)
	return err
}
