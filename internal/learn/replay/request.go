package replay

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// request fills in a step. page, if set, changes the query or the body for a later page.
func (r *run) request(s *recipe.Step, page func(query, body *payload.Node)) (reach.Request, error) {
	req := reach.Request{Method: s.Method, Write: s.Write, Header: http.Header{}}
	lookup := r.lookup(s, time.Now())
	path, err := recipe.Expand(s.Path, lookup)
	if err != nil {
		return req, err
	}
	query, body := s.Query.Clone(), s.Body.Clone()
	if err := cmp.Or(fill(query, lookup), fill(body, lookup)); err != nil {
		return req, err
	}
	if s.Untouched != nil {
		if err := addUntouched(body, s.Untouched, lookup); err != nil {
			return req, err
		}
	}
	if err := cmp.Or(query.Resolve(), body.Resolve()); err != nil {
		return req, unresolved(s, err)
	}
	if query == nil {
		query = &payload.Node{Kind: payload.Form}
	}
	if page != nil {
		page(query, body)
	}
	req.URL = s.Origin + path
	if len(query.Kids) > 0 {
		req.URL += "?" + query.String()
	}
	for name, template := range s.Headers {
		value, err := recipe.Expand(template, lookup)
		if lent := r.req.Lent[s.Origin].Get(name); lent != "" && fault.CodeOf(err) == fault.NeedsUser {
			value, err = lent, nil
		}
		if err != nil {
			return req, err
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return req, fault.Argument(strings.Join(recipe.Variables(template), ", "),
				"cannot hold control characters, since it is sent in the header %s", name)
		}
		req.Header.Set(name, value)
	}
	if body != nil {
		text, contentType := body.Encode()
		req.Body = []byte(text)
		if contentType != "" {
			req.Header.Set("Content-Type", contentType)
		}
	}
	return req, nil
}

// fill expands the templates under n.
func fill(n *payload.Node, lookup func(string) (string, error)) (err error) {
	for _, leaf := range n.Leaves("") {
		leaf.Text, err = recipe.Expand(leaf.Text, lookup)
		if err != nil {
			return err
		}
	}
	return nil
}

// unresolved explains a request that could not be made from what the site gave.
func unresolved(s *recipe.Step, err error) error {
	switch {
	case errors.Is(err, payload.ErrNoItem):
		return fault.New(fault.NotFound, "what %s %s is to change has %w; nothing was sent", s.Method, s.Path, err)
	case errors.Is(err, payload.ErrSeveralItems):
		return fault.New(fault.BadArgument, "what %s %s is to change has %w; nothing was sent", s.Method, s.Path, err)
	case errors.Is(err, payload.ErrOtherShape):
		return fault.New(fault.SiteChanged, "%s %s was not sent, since %w; learn the site again", s.Method, s.Path, err)
	}
	return fault.New(fault.BadArgument, "an input of %s %s does not fit: %w", s.Method, s.Path, err)
}

func addUntouched(body *payload.Node, u *recipe.Untouched, lookup func(string) (string, error)) error {
	form, err := recipe.Expand(u.Form, lookup)
	fields, _ := url.ParseQuery(form) // our own encoding
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if body.Get(name) != nil || slices.Contains(u.Except, name) {
			continue
		}
		for _, value := range fields[name] {
			body.Kids = append(body.Kids, &payload.Node{Kind: payload.Text, Name: name, Text: value})
		}
	}
	return err
}

// lookup returns the variables as they are for one request, sent at now.
func (r *run) lookup(s *recipe.Step, now time.Time) func(string) (string, error) {
	return func(name string) (string, error) {
		if value, ok := r.vars[name]; ok {
			return value, nil
		}
		made := r.recipe.Made[name]
		switch {
		case made == nil:
			return "", fault.Argument(name, "is needed")
		case made.Time != "":
			return formatTime(now.Add(time.Duration(made.Offset)*time.Second), made.Time), nil
		case made.Random != "":
			r.vars[name] = random(made.Random)
			return r.vars[name], nil
		case made.Kept != "":
			if value, ok := r.call.Visit().State().Storage[r.recipe.Site][keptPrefix+made.Kept]; ok {
				return value, nil
			}
			return "", r.sessionLacks()
		}
		return r.cookie(s, made.Cookie)
	}
}

func (r *run) cookie(s *recipe.Step, name string) (string, error) {
	fixed, _, _ := strings.Cut(s.Path, "$")
	if u, err := url.Parse(s.Origin + fixed); err == nil {
		for _, c := range r.call.Visit().Jar().Cookies(u) {
			if c.Name == name {
				return c.Value, nil
			}
		}
	}
	if r.recipe.SignIn != nil {
		return "", r.sessionLacks()
	}
	return "", changed(s, "no answer before it set the cookie "+name)
}

func formatTime(t time.Time, format string) string {
	switch format {
	case "s":
		return strconv.FormatInt(t.Unix(), 10)
	case "s.ms":
		return fmt.Sprintf("%d.%03d", t.Unix(), t.UnixMilli()%1000)
	case "ms":
		return strconv.FormatInt(t.UnixMilli(), 10)
	case "us":
		return strconv.FormatInt(t.UnixMicro(), 10)
	}
	return t.UTC().Format(format)
}

func random(kind string) string {
	if kind == "fraction" {
		return strconv.FormatFloat(mathrand.Float64(), 'f', -1, 64)
	}
	size, _ := strconv.Atoi(strings.TrimPrefix(kind, "hex:"))
	b := make([]byte, max(size, 16))
	_, _ = rand.Read(b) // it never fails
	if kind != "uuid" {
		return hex.EncodeToString(b)[:size]
	}
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

// send makes a request. A status of 4xx is left to the step's check, which
// knows better what it means on this site.
func (r *run) send(ctx context.Context, s *recipe.Step, req reach.Request) (*response.Answer, error) {
	var notFile []byte
	if s == r.recipe.Outcome() && r.recipe.Result.Kind == recipe.Saved {
		req.Save = r.saver(&notFile)
	}
	req.Judge = func(*reach.Response) error { return nil } // a login form, too, is for the check to judge
	res, err := r.call.Do(ctx, req)
	r.broke = res != nil && res.Status == http.StatusInternalServerError
	if res == nil || err != nil && (res.Status/100 != 4 || res.Status == http.StatusTooManyRequests || res.Wall != nil && !res.Wall.Cleared) {
		return nil, err
	}
	if notFile != nil {
		res.Body = notFile
	}
	r.out.Rendered = r.out.Rendered || res.Rendered
	a := response.New(res.URL, res.Status, res.Header, res.Body)
	a.Redirected = res.Redirected()
	if r.out.File != nil {
		a.Kind = recipe.KindFile
	}
	return a, nil
}
