package recipedir

import (
	"bytes"
	"context"
	"errors"
	"maps"

	"github.com/bowmark/bowmark/providers/learned"
)

// Consult reads registries, and offers their sites under the names that the
// user's own recipes leave free. Of two registries with one name, the first wins.
// An error tells what could not be read; the rest is offered all the same.
func (s *Dir) Consult(ctx context.Context, registries []learned.Registry) error {
	shared := map[string]entry{}
	var errs []error
	for _, registry := range registries {
		sites, err := registry.List(ctx)
		errs = append(errs, err)
		for _, site := range sites {
			if _, taken := shared[site.Name()]; !taken {
				shared[site.Name()] = entry{site: site, fn: site.Function()}
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !maps.EqualFunc(shared, s.shared, func(a, b entry) bool { return bytes.Equal(a.site.YAML(), b.site.YAML()) }) {
		s.shared, s.library = shared, nil
	}
	return errors.Join(errs...)
}
