package forms

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/read"
)

const (
	defaultTimeout = 30 * time.Second
	maxFrames      = 4
)

// view is one load of a page, and what it showed.
type view struct {
	page *read.Result
	err  error
	found
}

// look loads url and scans what came. A sign-in page or an empty shell is read, although read.Page calls it a failure, if it has fields.
func look(ctx context.Context, url string, opts read.Options) (v view) {
	opts.Format, opts.MaxChars, opts.Timeout = read.FormatHTML, read.Unlimited, time.Until(callctx.Deadline(ctx))
	if opts.Timeout <= 0 {
		return view{err: context.DeadlineExceeded}
	}
	v.page, v.err = read.Page(ctx, url, &opts)
	switch p := v.page; {
	case p == nil || p.Wall != nil && !p.Wall.Cleared:
	case v.err == nil && p.Kind != "html" && p.Kind != "": // hosted Bowmark names no kind
		v.err = fault.New(fault.Unsupported, "the document is %s, not HTML", p.Kind)
	case v.err == nil:
		v.found, v.err = scan(ctx, p.Content, p.URL)
	case p.NeedsLogin || p.EscalationReason != nil:
		if f, err := scan(ctx, p.Content, p.URL); err == nil && len(f.forms) > 0 {
			v.found, v.err = f, nil
		}
	}
	return v
}

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(req.Timeout, defaultTimeout))
	defer cancel()
	opts := read.Options{Strategy: req.Strategy, Actions: req.actions(), Egress: req.Egress}
	v := look(ctx, req.URL, opts)
	if v.page == nil || fault.CodeOf(v.err) == fault.BadArgument {
		return nil, v.err
	}
	framed, unread := inFrames(ctx, v.frames, req.Strategy)
	reason := v.page.EscalationReason
	if v.err == nil && len(v.forms)+len(framed) == 0 && v.page.ServedBy != read.StrategyBrowser {
		why := "the fetch strategy uses no browser"
		if req.Strategy != read.StrategyFetch {
			opts.Strategy = read.StrategyBrowser
			if rendered := look(ctx, req.URL, opts); rendered.err == nil {
				v, why, reason = rendered, "", rendered.page.EscalationReason
				framed, unread = inFrames(ctx, v.frames, opts.Strategy)
			} else {
				why = fault.From(rendered.err).Message
			}
		}
		if why != "" {
			reason = new("the page has no field as it is served, and its scripts did not run: " + why)
			call.Warn(fault.Incomplete, "%s", *reason)
		}
	}

	p := v.page
	res := &Result{
		URL: p.URL, Title: p.Title, Forms: slices.Concat(v.forms, framed), EscalationReason: reason,
		MultiStep: v.multiStep, StepLabel: kit.Optional(v.step), Wall: p.Wall, NeedsLogin: p.NeedsLogin,
		Warnings: slices.Concat(p.Warnings, unread),
	}
	if e := fault.From(v.err); e != nil {
		res.ReadFailure = &ReadFailure{Detail: e.Message, Code: e.Code}
		if p.Status != 0 {
			res.ReadFailure.HTTPStatus = &p.Status
		}
		return res, e
	}
	res.OpenedWith = kit.Optional(req.Open)
	for _, form := range res.Forms {
		res.FieldCount += len(form.Fields)
	}
	if res.NeedsLogin {
		call.Warn(fault.NeedsUser, "the site asks for a sign-in, and these are the fields of that; give a connection for the page behind it")
	}
	return res, nil
}

// inFrames returns the forms of the documents at urls, and a warning for each that was not read.
func inFrames(ctx context.Context, urls []string, strategy read.Strategy) (forms []Form, warnings []bowmark.Warning) {
	for i, url := range urls {
		if i == maxFrames {
			message := fmt.Sprintf("only the first %d of the page's frames were read", maxFrames)
			return forms, append(warnings, bowmark.Warning{Code: fault.Incomplete, Message: message})
		}
		// One slow frame must not take the time of the others, or of the browser.
		brief, cancel := context.WithTimeout(ctx, time.Until(callctx.Deadline(ctx))/2)
		v := look(brief, url, read.Options{Strategy: strategy})
		cancel()
		if e := fault.From(v.err); e != nil && e.Code != fault.Unsupported {
			message := fmt.Sprintf("the frame %.200s was not read, so any fields in it are missing: %s", url, e.Message)
			warnings = append(warnings, bowmark.Warning{Code: fault.Incomplete, Message: message})
		}
		for _, form := range v.forms {
			form.FrameURL = &url
			forms = append(forms, form)
		}
	}
	return forms, warnings
}
