package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/internal/shelf"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/learned"
)

// shelf returns the learned sites under the command's home, with the built-in functions.
func (a *app) shelf() (_ *shelf.Shelf, err error) {
	if a.shelved == nil {
		var folder learned.Folder
		if dir, err := home(); err == nil { // without one, the built-in functions still work
			folder = learned.Folder(filepath.Join(dir, "learned"))
		}
		if err := a.shareRecipes(folder); err != nil {
			return nil, err
		}
		a.shelved, err = shelf.New(folder, capabilities.All(), providers.All())
	}
	return a.shelved, err
}

// ownFolder returns the folder of the user's own sites.
func (a *app) ownFolder() (learned.Folder, error) {
	sh, err := a.shelf()
	if err != nil {
		return "", err
	}
	return sh.Folder()
}

// ownSite returns one of the user's own sites, given as NAME or learned.NAME.
func (a *app) ownSite(name string) (*learned.Site, error) {
	folder, err := a.ownFolder()
	if err != nil {
		return nil, err
	}
	return folder.Load(siteName(name))
}

func siteName(word string) string { return strings.TrimPrefix(word, "learned.") }

func (a *app) completeSite(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if sh, err := a.shelf(); err == nil && len(args) == 0 {
		for _, site := range sh.Sites() {
			names = append(names, cobra.CompletionWithDesc(site.Name(), site.Host()))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
