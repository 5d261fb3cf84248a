package learned

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach/fault"
)

// Checked is what one example of a read gives today.
type Checked struct {
	Request Request `json:"request"`
	Rows    int     `json:"rows"`
	// Drift says how the answer is not as it was learned. It is empty if all is well.
	Drift []string `json:"drift"`
}

// Check calls a read with each of its recorded inputs, and reports how the answers have drifted
// from what was learned. If any has, the error is site_changed and comes with the report. A failure
// that says nothing of the recipe, such as a site that is down, keeps its own code.
func (s *Site) Check(ctx context.Context) ([]Checked, error) {
	r := s.recipe
	switch {
	case r.Writes:
		return nil, fault.New(fault.Unsupported, "%s changes something on the site, so it is not run to check it", r.Name)
	case r.Example(0) == nil:
		return nil, fault.New(fault.Unsupported, "%s has no example to run, since an input is a file or a secret", r.Name)
	}
	dir, err := os.MkdirTemp("", "bowmark-check-")
	if err != nil {
		return nil, fault.New(fault.Internal, "cannot make a folder for downloads: %w", err)
	}
	defer os.RemoveAll(dir)
	var report []Checked
	anyFound := false
	for i := 0; r.Example(i) != nil && (i == 0 || len(r.Inputs) > 0); i++ {
		checked, found, err := s.In(dir).checkExample(ctx, r.Example(i))
		if err != nil {
			return report, err
		}
		report, anyFound = append(report, checked), anyFound || found
	}
	// One recording may have found nothing, but not all.
	if !anyFound && len(report[0].Drift) == 0 {
		report[0].Drift = append(report[0].Drift, "no example finds anything")
	}
	if at := slices.IndexFunc(report, func(c Checked) bool { return len(c.Drift) > 0 }); at >= 0 {
		return report, fault.New(fault.SiteChanged, "%s has drifted: %s", r.Name, report[at].Drift[0])
	}
	return report, nil
}

func (s *Site) checkExample(ctx context.Context, req Request) (c Checked, found bool, err error) {
	c = Checked{Request: req, Drift: []string{}}
	res, err := s.Call(ctx, maps.Clone(req))
	for res != nil && res.Choice != nil {
		res, err = s.Call(ctx, res.Choose(res.Choice.Options[0].Value))
	}
	switch code := fault.CodeOf(err); {
	case code == fault.NotFound:
		return c, false, nil
	case code == fault.SiteChanged || code == CodeRefused:
		c.Drift = append(c.Drift, fault.From(err).Message)
		return c, false, nil
	case err != nil:
		return c, false, err
	}
	c.Rows = len(res.Rows)
	if res.Via == ViaRendered && s.recipe.Mode == recipe.Compiled {
		c.Drift = append(c.Drift, "the requests alone failed, and a browser gave the answer")
	}
	if !res.Verified {
		c.Drift = append(c.Drift, "the answer is not verified")
		for _, w := range res.Warnings {
			c.Drift = append(c.Drift, w.Message)
		}
	}
	c.Drift = append(c.Drift, fieldDrift(s.recipe.Result.Shown(), res.Rows)...)
	return c, len(res.Rows) > 0 || res.Content != "" || res.File != nil, nil
}

// fieldDrift names the fields that every recorded row had, and that no row has any more or has with another type.
func fieldDrift(fields []*recipe.Field, rows []Row) (drift []string) {
	for _, f := range fields {
		has := func(row Row) bool { return row[f.Name] != nil }
		fits := func(row Row) bool { return !has(row) || f.Type == "" || records.TypeOf(row[f.Name]) == f.Type }
		switch {
		case len(rows) == 0:
		case !f.Optional && !slices.ContainsFunc(rows, has):
			drift = append(drift, "no row has the field "+f.Name)
		case slices.ContainsFunc(rows, func(row Row) bool { return !fits(row) }):
			drift = append(drift, "the field "+f.Name+" is no longer always a "+f.Type)
		}
	}
	return drift
}
