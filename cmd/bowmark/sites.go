package main

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/server/siteinfo"
)

func (a *app) sitesCommand() *cobra.Command {
	var logout, forget bool
	cmd := &cobra.Command{
		Use:     "sites [SITE]",
		Short:   "Tell what is known of sites, or log out of one",
		Example: "  bowmark sites\n  bowmark sites wiki.example.com --logout",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			index, err := a.sites()
			if err != nil {
				return err
			}
			var site *siteinfo.Site
			switch ctx := cmd.Context(); {
			case len(args) == 0 && (logout || forget):
				return usagef("name the site")
			case len(args) == 0:
				all, err := index.All(ctx)
				if err != nil {
					return err
				}
				return a.printSites(all)
			case forget:
				site, err = index.Forget(ctx, args[0], a.login)
			case logout:
				site, err = index.Logout(ctx, args[0], a.login)
			default:
				site, err = index.Find(ctx, args[0])
			}
			if err != nil {
				return err
			}
			return a.printSite(site)
		},
	}
	cmd.Flags().BoolVar(&logout, "logout", false, "end the site's kept sessions, or that of --login")
	cmd.Flags().BoolVar(&forget, "forget", false, "delete the site's logins too, or that of --login")
	return cmd
}

func (a *app) sites() (index siteinfo.Index, err error) {
	index.Book = wallBook()
	index.Library, err = a.library()
	if err == nil {
		index.Client, err = a.client()
	}
	return index, err
}

func wallBook() *siteinfo.Book {
	dir, _ := home() // without one, walls are not noted
	return siteinfo.NewBook(dir)
}

func (a *app) printSites(all []*siteinfo.Site) error {
	if a.json {
		return a.printJSON(append([]*siteinfo.Site{}, all...))
	}
	if len(all) == 0 {
		a.note("No site is known yet. `bowmark login SITE` signs in to one.")
		return nil
	}
	rows := [][]string{{"SITE", "ACCESS", "SESSION", "LAST SIGN-IN", "LOGINS", "FUNCTIONS", "WALLS"}}
	for _, s := range all {
		rows = append(rows, []string{s.Origin, s.Access, s.Session, when(s.LastSignIn), loginsOf(s), strconv.Itoa(len(s.Functions)), wallsOf(s)})
	}
	return a.printTable(rows)
}

func (a *app) printSite(s *siteinfo.Site) error {
	if a.json {
		return a.printJSON(s)
	}
	return a.printTable([][]string{
		{"Site", s.Origin}, {"Access", s.Access}, {"Session", s.Session}, {"Last sign-in", when(s.LastSignIn)},
		{"Logins", loginsOf(s)}, {"Functions", list(s.Functions)}, {"Walls met", wallsOf(s)},
	})
}

func loginsOf(s *siteinfo.Site) string {
	var names []string
	for _, l := range s.Logins {
		switch {
		case l.Problem != "":
			l.Name += " (unreadable)"
		case l.Refused:
			l.Name += " (refused)"
		case !l.Password:
			l.Name += " (no password)"
		}
		names = append(names, l.Name)
	}
	return list(names)
}

func wallsOf(s *siteinfo.Site) string {
	var walls []string
	for _, w := range s.Walls {
		walls = append(walls, w.Wall)
	}
	return list(walls)
}

func list(items []string) string { return cmp.Or(strings.Join(items, ", "), "-") }

func when(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format("2006-01-02 15:04") //nolint:gosmopolitan // the reader's own time
}
