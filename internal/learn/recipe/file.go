package recipe

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/theory/jsonpath"
	"go.yaml.in/yaml/v3"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	namePattern     = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}$`)
	variablePattern = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	randomPattern   = regexp.MustCompile(`^(uuid|fraction|hex:\d{1,3})$`)
)

// CheckName refuses what cannot be the name of a function and of a folder.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return fault.Argument("name", `want up to 64 letters, digits, "_" and "-", such as "wiki_search", not %q`, name)
	}
	return nil
}

// CheckInputName refuses what cannot be the name of an input.
func CheckInputName(name string) error {
	if !variablePattern.MatchString(name) || name == ResumeField || name == MaxPagesField {
		return fault.Argument("inputs", `%q cannot name an input: want a letter, then letters, digits, "_" and "-", and not %q or %q`, name,
			ResumeField, MaxPagesField)
	}
	return nil
}

// Marshal returns the recipe as YAML.
func (r *Recipe) Marshal() ([]byte, error) {
	var buf bytes.Buffer
	enc := yaml.NewEncoder(&buf)
	enc.SetIndent(2)
	if err := errors.Join(enc.Encode(r), enc.Close()); err != nil {
		return nil, fault.New(fault.Internal, "cannot write the recipe: %w", err)
	}
	return buf.Bytes(), nil
}

// Parse reads and checks a recipe.
func Parse(data []byte) (*Recipe, error) {
	var head struct{ Version int }
	if err := yaml.Unmarshal(data, &head); err == nil && head.Version > Version {
		return nil, fault.New(fault.Unsupported, "the recipe has format version %d, and this bowmark reads up to %d; upgrade it",
			head.Version, Version)
	}
	r := &Recipe{}
	dec := yaml.NewDecoder(bytes.NewReader(data))
	dec.KnownFields(true)
	err := dec.Decode(r)
	switch {
	case err == nil:
		err = r.validate()
	case errors.Is(err, io.EOF):
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the recipe is not valid: %w; mend it, or learn the site again", err)
	}
	return r, nil
}

func (r *Recipe) validate() error {
	switch {
	case r.Version < 1:
		return errors.New("it has no version")
	case r.Mode != Compiled && r.Mode != Observed:
		return fmt.Errorf("mode: want %s or %s", Compiled, Observed)
	case r.Result.Rendered && r.Mode != Observed:
		return fmt.Errorf("result.rendered: want mode %s", Observed)
	case len(r.Steps) == 0:
		return errors.New("it has no steps")
	case !slices.Contains([]string{Rows, Content, Saved, None}, r.Result.Kind):
		return errors.New("result.kind: want rows, content, file or none")
	case r.Result.Kind == Rows && r.Result.JSON == "" && r.Result.CSS == "":
		return errors.New("result: rows need json or css")
	case slices.Contains(r.Inputs, nil) || hasNilField(r.Result.Fields):
		return errors.New("an input or a field is empty")
	}
	v := &validator{known: map[string]bool{}}
	v.add(CheckName(r.Name), checkOrigin(r.Site))
	for name, m := range r.Made {
		v.known[name] = true
		if m == nil || m.Time+m.Cookie+m.Kept == "" && !randomPattern.MatchString(m.Random) {
			v.add(fmt.Errorf("made.%s: want time, cookie, kept, or random as uuid, fraction or hex:N", name))
		}
	}
	if r.SignIn != nil {
		signIn := &validator{known: maps.Clone(v.known)}
		for _, name := range []string{Username, Password, Code, Credentials} {
			signIn.known[name] = true
		}
		signIn.steps("signIn step", r.SignIn.Steps...)
		v.add(signIn.errs...)
	}
	for _, in := range r.Inputs {
		v.add(CheckInputName(in.Name))
		v.known[in.Name] = true
		if in.Type == File {
			v.known[in.Name+".name"], v.known[in.Name+".type"] = true, true
		}
	}
	for _, a := range r.Actions {
		v.templates("actions", a.Value, a.Target)
	}
	v.steps("step", r.Steps...)
	v.result(&r.Result)
	if !r.Writes && slices.ContainsFunc(r.Steps, func(s *Step) bool { return s != nil && s.Write }) {
		v.add(errors.New("a step writes, so writes must be true"))
	}
	if r.Paging != nil && r.Paging.Cursor != nil {
		v.source(*r.Paging.Cursor)
	}
	if back := r.ReadBack; back != nil {
		v.templates("readBack", slices.Concat(back.Shows, back.Lacks)...)
		if back.Step != nil {
			v.steps("readBack step", back.Step)
		}
	}
	if r.Receipt != nil {
		v.templates("receipt", r.Receipt.Names...)
		v.source(*cmp.Or(r.Receipt.ID, &Source{}))
		v.source(*cmp.Or(r.Receipt.URL, &Source{}))
	}
	return errors.Join(v.errs...)
}

func hasNilField(fields []*Field) bool {
	return slices.ContainsFunc(fields, func(f *Field) bool { return f == nil || hasNilField(f.Fields) })
}

func checkOrigin(origin string) error {
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || origin != u.Scheme+"://"+u.Host ||
		strings.Contains(origin, "$") {
		return fmt.Errorf(`%q: want an origin such as "https://example.com"`, origin)
	}
	return nil
}

type validator struct {
	known map[string]bool // the variables that have a value by now
	errs  []error
}

func (v *validator) add(errs ...error) { v.errs = append(v.errs, errs...) }

func (v *validator) steps(part string, steps ...*Step) {
	for i, s := range steps {
		where := fmt.Sprintf("%s %d", part, i+1)
		if s == nil || s.Method == "" || !strings.HasPrefix(s.Path, "/") || len(s.Check.Status) == 0 {
			v.add(fmt.Errorf(`%s: want a method, a path that starts with "/", and check.status`, where))
			continue
		}
		if slices.Contains(s.Choose, nil) {
			v.add(fmt.Errorf("%s: a choice is empty", where))
			continue
		}
		v.add(checkOrigin(s.Origin))
		v.templates(where, s.Templates()...)
		if s.Untouched != nil && (s.Body == nil || s.Body.Kind != payload.Form && s.Body.Kind != payload.Multipart) {
			v.add(fmt.Errorf("%s: untouched needs a body of $form or $multipart", where))
		}
		v.locators(slices.Concat(s.Check.Has, s.Check.Landmarks, slices.Collect(maps.Keys(s.Check.Equals)))...)
		v.takes(s.Take)
		for _, c := range s.Choose {
			v.add(CheckInputName(c.Name))
			v.locators(cmp.Or(c.Options, "?"))
			v.source(c.Label)
			v.takes(c.Take)
			if len(c.Take) == 0 {
				v.add(fmt.Errorf("%s: choose takes nothing", where))
			}
		}
	}
}

func (v *validator) takes(take map[string]Source) {
	for name, source := range take {
		v.known[name] = true
		v.source(source)
	}
}

func (v *validator) templates(where string, templates ...string) {
	for _, template := range templates {
		for _, m := range reference.FindAllStringSubmatch(template, -1) {
			parts := strings.Split(m[1], "|")
			if m[0] != "$$" && !v.known[parts[0]] {
				v.add(fmt.Errorf("%s: nothing before it gives ${%s}", where, parts[0]))
			}
			for _, filter := range parts[1:] {
				if _, err := Apply("", filter); errors.Is(err, errUnknownFilter) {
					v.add(fmt.Errorf("%s: %w", where, err))
				}
			}
		}
	}
}

func (v *validator) source(s Source) {
	v.locators(s.JSON, s.CSS)
	_, err := regexp.Compile(s.Pattern)
	v.add(err)
}

// locators checks JSON paths, which start with "$", and CSS selectors.
func (v *validator) locators(all ...string) {
	for _, locator := range all {
		var err error
		if strings.HasPrefix(locator, "$") {
			_, err = jsonpath.Parse(locator)
		} else if locator != "" {
			_, err = cascadia.Compile(locator)
		}
		if err != nil {
			v.add(fmt.Errorf("%q: %w", locator, err))
		}
	}
}
