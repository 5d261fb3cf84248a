package bowmark

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/core/argcodec"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach"
)

// Def is the one definition of a function, from which come its Go call, its
// trace and library entries, its script global, command and OpenAPI operation.
//
// Req and Res are structs whose json tags give the wire names. These tags add
// to them:
//
//	doc:"..."                  what the library says of the field
//	enum:"a,b"                 the accepted values
//	json:"-" wire:"timeoutMs"  a time.Duration that travels as milliseconds
//	hosted:"no"                a request field that hosted Bowmark ignores
//	hosted:"serve"             a request's list or map that keeps the call from going there
//
// If Res has a field Warnings of type []Warning, it gets what Run warned of. If
// Req has a string whose wire name is "connection", that names the call's login.
type Def[Req, Res any] struct {
	// Path is the name on the wire: "flights.search" for a capability,
	// "providers.kayak.search" for a site.
	Path string
	// Summary says in a sentence or two what the function does.
	Summary string
	// Keywords are the everyday words and phrases for the task, by which the library finds it: "airfare", "hire a car".
	// Each must mean this task by itself. An example in braces stands for any value of its shape ("status of {AA100}"),
	// and a closing "..." for any words at all ("google ..."). A provider's capitalized keyword is a name of its site.
	Keywords []string
	// Unit describes the capability or site that the function belongs to.
	Unit Unit

	// Writes marks a function that changes something. It is never shared or
	// cached, and its requests other than GET and HEAD are sent at most once.
	Writes bool
	// Stateful marks a function that is an error outside a [Session].
	Stateful bool
	// NoShare keeps a provider's identical reads from sharing a fetch or a cached
	// result. Set it if the answer depends on more than the request.
	NoShare bool

	// Args lays the request out in positions. By default it is one object.
	Args []Arg
	// Required names the request's fields that a call must give although their json tags say omitempty, as where
	// functions share a type. The library shows them as required; Check must still ask for them.
	Required []string
	// Bare, if set, is the wire name of the result's field that stands on the
	// wire for the whole result, as where hosted Bowmark returns a bare array.
	Bare string
	// Failure marks a function whose failures are results on the wire. Run then
	// returns a result along with its error, and Failure gives that error back
	// from a result, or nil from a good one.
	Failure func(*Res) error
	// RequestSchema and ResultSchema are JSON Schemas for types that do not
	// describe themselves, such as maps.
	RequestSchema, ResultSchema json.RawMessage

	// Example returns a small, real request. The library shows it, and the
	// doctor command runs it unless the function writes.
	Example func(today Date) Req
	// Check refuses a bad request, and may tidy a good one, before anything is
	// sent. The request is a copy, but its slices and maps are the caller's.
	Check func(req *Req, now time.Time) error
	// Run does the work. A panic in it becomes an error. Its result is the
	// caller's to change, so Run must keep no part of it.
	Run func(ctx context.Context, call *Call, req Req) (*Res, error)
	// AfterHosted, if set, applies to a result of hosted Bowmark the fields of the
	// checked request that it ignores, such as a filter. It is not called for
	// `bowmark serve`, which applies them itself.
	AfterHosted func(req Req, res *Res)
}

// Unit describes a capability or a site, for all its functions.
type Unit struct {
	// Title is the name that people know, such as "Google Flights".
	Title   string
	Summary string
	// Sites lists a capability's providers by name.
	Sites []string
	// Evidence says what a provider rests on: "captures of 2026-09", or
	// "experimental: no capture".
	Evidence string
	// Registry names where a learned site was found, if it is not the user's own.
	Registry string
	// Terms tells of restrictions in the site's terms.
	Terms string
	// Rung is the way that the site is expected to be reached.
	Rung reach.Rung
	// MaxRung, if set, is the highest rung of any [Call.Do] of its functions. With RungHTTP the site is never asked as a
	// browser: a challenge is a blocked error. Set that for a site whose rules forbid a faked User-Agent.
	MaxRung reach.Rung
	// Pace is the site's own limit, for every request of its functions.
	Pace reach.Pace
	// Origin is the site's, such as "https://wiki.example.com", for `bowmark sites`.
	Origin string
	// SignIn is set for a site that has accounts.
	SignIn *SignIn
	// Hosted reports that a service has these functions under the same paths, so
	// that a hosted client sends calls there. Other functions always run locally, as
	// do those of this module that the service is not known to have.
	Hosted bool
}

// Arg is one positional argument on the wire. With neither Field nor Fields,
// it is an object of all the request's fields that no other position has.
type Arg struct {
	Name string
	// Field is the wire name of the one field whose value stands here. An object
	// in place of a plain value is read as the request's fields.
	Field string
	// Fields are the wire names of the fields that stand here as an object.
	Fields []string
}

// Info describes a function. Its fields are those of its [Def].
type Info struct {
	Path, Summary    string
	Keywords         []string
	Unit             Unit
	Writes, Stateful bool
	Args             []Arg
	Required         []string
	Bare             string

	Request, Result reflect.Type
	// RequestSchema describes the whole request as one object. Unless the definition gives it, it is made from Request.
	RequestSchema json.RawMessage
	ResultSchema  json.RawMessage
}

// Function is a [Func] of any types, as a [Library] holds it.
type Function interface {
	Info() Info
	// CallJSON calls the function with one JSON value for each position.
	CallJSON(ctx context.Context, args ...json.RawMessage) (json.RawMessage, error)
	// ExampleArgs returns the arguments of the definition's example, or nil.
	ExampleArgs(today Date) []json.RawMessage

	// Only Define makes a Function, so that methods can be added.
	path() string
	callWhole(ctx context.Context, request json.RawMessage) (json.RawMessage, error)
}

// Func is a defined function.
type Func[Req, Res any] struct {
	def   Def[Req, Res]
	codec *argcodec.Codec[Req, Res]
	// requestSchema is made when it is first wanted.
	requestSchema func() json.RawMessage
	// One of them is set: the provider or learned site, or else the capability.
	site, capability string
	// The indexes of the result's warnings and rows, or nil.
	warnings, rows []int
	// connection is the index of the request's field that names a login, or nil.
	connection []int
}

var pathShape = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)

// Define makes a function. Like [regexp.MustCompile], it is for package-level
// variables, and panics on a definition that cannot work.
func Define[Req, Res any](def Def[Req, Res]) *Func[Req, Res] {
	if !pathShape.MatchString(def.Path) || def.Run == nil {
		panic(fmt.Sprintf(`bowmark.Define(%q): want Run, and a Path such as "unit.function"`, def.Path))
	}
	if def.Args == nil {
		def.Args = []Arg{{Name: "request"}}
	}
	args := make([]argcodec.Arg, len(def.Args))
	for i, a := range def.Args {
		args[i] = argcodec.Arg(a)
	}
	codec, err := argcodec.New[Req, Res](args, def.Bare)
	if err != nil {
		panic(fmt.Sprintf("bowmark.Define(%q): %v", def.Path, err))
	}

	f := &Func[Req, Res]{def: def, codec: codec, requestSchema: schemaOnce(def.RequestSchema, reflect.TypeFor[Req](), def.Required)}
	if parts := strings.Split(def.Path, "."); parts[0] == "providers" || parts[0] == "learned" {
		f.site = parts[1]
	} else {
		f.capability = parts[0]
	}
	if field, ok := f.requestField("connection"); ok && field.Type.Kind() == reflect.String {
		f.connection = field.Index
	}
	for _, field := range argcodec.Fields(reflect.TypeFor[Res]()) {
		switch t := field.Type; {
		case t == reflect.TypeFor[[]Warning]():
			f.warnings = field.Index
		case f.rows == nil && !field.Optional && t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.String &&
			t.Elem().Kind() != reflect.Uint8:
			f.rows = field.Index
		}
	}
	return f
}

func schemaOnce(declared json.RawMessage, request reflect.Type, required []string) func() json.RawMessage {
	return sync.OnceValue(func() json.RawMessage {
		if declared != nil {
			return declared
		}
		return argcodec.RequestSchema(request, required)
	})
}

func (*Func[Req, Res]) requestField(key string) (argcodec.Field, bool) {
	fields := argcodec.Fields(reflect.TypeFor[Req]())
	if i := slices.IndexFunc(fields, func(f argcodec.Field) bool { return f.Key == key }); i >= 0 {
		return fields[i], true
	}
	return argcodec.Field{}, false
}

// Info describes f.
func (f *Func[Req, Res]) Info() Info {
	d := f.def
	return Info{
		Path: d.Path, Summary: d.Summary, Keywords: slices.Clone(d.Keywords), Unit: d.Unit,
		Writes: d.Writes, Stateful: d.Stateful, Args: slices.Clone(d.Args), Required: slices.Clone(d.Required), Bare: d.Bare,
		Request: reflect.TypeFor[Req](), Result: reflect.TypeFor[Res](),
		RequestSchema: slices.Clone(f.requestSchema()), ResultSchema: d.ResultSchema,
	}
}

// ExampleArgs returns the arguments of the definition's example, or nil.
func (f *Func[Req, Res]) ExampleArgs(today Date) []json.RawMessage {
	if f.def.Example == nil {
		return nil
	}
	args, _ := f.codec.EncodeArgs(f.def.Example(today)) // an example that cannot be written is none
	return args
}

// CallJSON calls f with one JSON value for each position, and returns the
// result as the wire has it. A null or missing argument is an omitted one. A
// last argument {"connection": NAME} is as [WithLogin]. A key or an argument
// that f does not take gives a not_applied warning.
func (f *Func[Req, Res]) CallJSON(ctx context.Context, args ...json.RawMessage) (json.RawMessage, error) {
	return f.callJSON(ctx, f.codec, args)
}

func (f *Func[Req, Res]) callWhole(ctx context.Context, request json.RawMessage) (json.RawMessage, error) {
	return f.callJSON(ctx, f.codec.Whole(), []json.RawMessage{request})
}

func (f *Func[Req, Res]) callJSON(ctx context.Context, codec *argcodec.Codec[Req, Res], args []json.RawMessage) (json.RawMessage, error) {
	args, login, badLogin := signin.TakeLogin(args, func(key string) bool { _, ok := f.requestField(key); return ok })
	if login != "" {
		ctx = WithLogin(ctx, login)
	}
	req, remarks, err := codec.DecodeArgs(args)
	res, err := f.call(ctx, req, remarks, cmp.Or(badLogin, err))
	if err != nil && (res == nil || f.def.Failure == nil) {
		return nil, err
	}
	return codec.EncodeResult(res)
}

func (f *Func[Req, Res]) path() string { return f.def.Path }

// Source is a site of your own in a capability's fan-out. It is treated like a
// provider: traced as providers.NAME, held to the time budget, rested when it
// keeps failing, and named in a warning when it is dropped.
type Source[Req, Res any] struct {
	// Name is made of letters, digits, "_" and "-".
	Name string
	// Ask returns the source's answer. No rows must mean that the site said so.
	// The answer is copied, so Ask may return one that it keeps.
	Ask func(ctx context.Context, req Req) (*Res, error)
}
