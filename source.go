package bowmark

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bowmark/bowmark/reach/fault"
)

// AddSource adds a source to a capability for every call through c and the clients derived from it: typed calls, calls
// by name, scripts and MCP. capability is its list of functions, such as flights.Functions(). A request that chooses
// its sites gets the source only if it names it.
func AddSource[Req, Res any](c *Client, capability []Function, source Source[Req, Res]) error {
	if c.service != nil && c.cfg.HostedOn == nil {
		return fault.New(fault.Unsupported, "a hosted client cannot ask a source of your own; use an in-process client")
	}
	if !pathShape.MatchString("providers."+source.Name) || source.Ask == nil {
		return fault.Argument("source", `want an Ask function and a name of letters, digits, "_" and "-"`)
	}
	c.sources.mu.Lock()
	defer c.sources.mu.Unlock()
	taken := false
	for _, f := range capability {
		info := f.Info()
		field, ok := info.Request.FieldByName(sourcesField)
		if ok && field.Type == reflect.TypeFor[[]Source[Req, Res]]() {
			c.sources.all, taken = append(c.sources.all, addedSource{info.Path, field.Type, reflect.ValueOf(source)}), true
		}
	}
	if !taken {
		return fault.Argument("capability", "none of these functions takes a %T", source)
	}
	return nil
}

// sourcesField is the field of a capability's request that holds the caller's sources.
const sourcesField = "Sources"

type addedSources struct {
	mu  sync.Mutex
	all []addedSource
}

type addedSource struct {
	path   string
	list   reflect.Type
	source reflect.Value
}

// addSources appends to a request of the function at path the sources that c and its parents have for it. One that the
// request has by that name already is left as it is.
func (c *Client) addSources(path string, request reflect.Value) {
	for ; c != nil; c = c.parent {
		c.sources.mu.Lock()
		all := c.sources.all
		c.sources.mu.Unlock()
		for _, added := range all {
			if added.path != path {
				continue
			}
			list := request.FieldByName(sourcesField)
			name := added.source.FieldByName("Name").String()
			if list.IsValid() && list.Type() == added.list && !slices.Contains(sourceNames(list), name) && asksSite(request, name) {
				list.Set(reflect.Append(list.Slice3(0, list.Len(), list.Len()), added.source))
			}
		}
	}
}

func sourceNames(list reflect.Value) (names []string) {
	for _, source := range list.Seq2() {
		names = append(names, source.FieldByName("Name").String())
	}
	return names
}

// asksSite reports whether a request chooses no sites, or this one among them.
func asksSite(request reflect.Value, name string) bool {
	field := request.FieldByName("Sites")
	if !field.IsValid() {
		return true
	}
	sites, _ := reflect.TypeAssert[[]string](field)
	return len(sites) == 0 || slices.ContainsFunc(sites, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), name) })
}
