package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/learned"
)

// siteIndex returns the built-in functions, with the learned sites under the
// command's home and in the user's registries.
func (a *app) siteIndex() (_ *recipedir.Dir, err error) {
	if a.index != nil {
		return a.index, nil
	}
	folder, _ := ownFolder() // without one, the other functions still work
	if err := a.shareRecipes(folder); err != nil {
		return nil, err
	}
	a.index, err = recipedir.New(folder, capabilities.All(), providers.All())
	if err != nil {
		return nil, err
	}
	return a.index, a.consultRegistries()
}

// ownFolder returns the folder of the user's own sites.
func ownFolder() (learned.Folder, error) {
	dir, err := home()
	if err != nil {
		return "", err
	}
	return learned.Folder(filepath.Join(dir, "learned")), nil
}

// ownSite returns one of the user's own sites, given as NAME or learned.NAME.
func ownSite(name string) (*learned.Site, error) {
	folder, err := ownFolder()
	if err != nil {
		return nil, err
	}
	return folder.Load(siteName(name))
}

func siteName(word string) string { return strings.TrimPrefix(word, "learned.") }

func completeSite(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if folder, err := ownFolder(); err == nil && len(args) == 0 {
		sites, _ := folder.List() // a damaged one cannot be used
		for _, site := range sites {
			names = append(names, cobra.CompletionWithDesc(site.Name(), site.Host()))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
