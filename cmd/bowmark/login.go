package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/internal/server/siteinfo"
	"github.com/bowmark/bowmark/reach/vault"
)

type loginFlags struct {
	username, totpFile          string
	origins                     []string
	passwordStdin, link, newKey bool
}

func (a *app) loginCommand() *cobra.Command {
	var flags loginFlags
	cmd := &cobra.Command{
		Use:   "login SITE",
		Short: "Sign in to a site, or save its login",
		Long: "Open a page on which you sign in to SITE in a live browser, or save its login. With\n" +
			"--username or --password-stdin, save the login here instead; it is tried when a call needs it.\n" +
			"SITE is a URL, a host (for HTTPS), or the name of a login or of a learned function.",
		Example: "  bowmark login wiki.example.com\n  bowmark login wiki.example.com --username ada --password-stdin < password.txt",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case flags.newKey && len(args) == 0:
				_, err := fmt.Fprintln(a.stdout, vault.NewKey())
				return err
			case flags.newKey || len(args) == 0:
				return usagef("give either a site or --new-key")
			}
			return a.logIn(cmd.Context(), args[0], flags)
		},
	}
	f := cmd.Flags()
	f.StringVar(&flags.username, "username", "", "save a login with this user `NAME`, and ask for its password")
	f.BoolVar(&flags.passwordStdin, "password-stdin", false, "save a login with the password on standard input")
	f.StringVar(&flags.totpFile, "totp-file", "", "add the authenticator's setup key in `FILE`")
	f.StringArrayVar(&flags.origins, "origin", nil, "another `SITE` that may be sent the login, as for single sign-on")
	f.BoolVar(&flags.link, "link", false, "print the page's link and wait, even with no terminal")
	f.BoolVar(&flags.newKey, "new-key", false, "print a new key for BOWMARK_VAULT_KEY, and do nothing else")
	cmd.MarkFlagsMutuallyExclusive("link", "password-stdin")
	cmd.MarkFlagsMutuallyExclusive("link", "username")
	return cmd
}

func (a *app) logIn(ctx context.Context, word string, flags loginFlags) error {
	index, err := a.sites()
	if err != nil {
		return err
	}
	site, err := index.Find(ctx, word)
	if err != nil {
		return usageError{err}
	}
	login, err := signin.Tidy(a.loginFor(site, word, flags.origins))
	if err != nil {
		return usageError{err}
	}
	switch {
	case flags.username != "" || flags.passwordStdin || flags.totpFile != "":
		err = a.saveLogin(ctx, index.Client, login, flags)
	case a.terminal || flags.link:
		page := cmp.Or(site.SignInPage, site.Origin+"/")
		if strings.HasPrefix(word, site.Origin+"/") && len(word) > len(site.Origin)+1 {
			page = word
		}
		err = a.askPerson(ctx, index.Client, handoff.Request{Need: bowmark.Need{URL: page, Origins: login.Origins, Login: login.Name}})
	default:
		err = usagef("there is no terminal; give the password with --password-stdin, or get a link to the sign-in page with --link")
	}
	if err != nil {
		return err
	}
	if site, err = index.Find(ctx, site.Origin); err != nil {
		return err
	}
	return a.printSite(site)
}

// loginFor returns the name and origins of the login that the command line means:
// the one named, or else the site's only one, or else a new one.
func (a *app) loginFor(site *siteinfo.Site, word string, origins []string) bowmark.Login {
	login := bowmark.Login{Name: cmp.Or(a.login, signin.NameFor(site.Origin)), Origins: slices.Concat(site.Origins, origins)}
	for _, old := range site.Logins {
		only := a.login == "" && len(site.Logins) == 1 && old.Origins[0] == site.Origin
		if only || old.Name == cmp.Or(a.login, word) {
			login.Name, login.Origins = old.Name, slices.Concat(old.Origins, login.Origins)
		}
	}
	return login
}

func (a *app) saveLogin(ctx context.Context, client *bowmark.Client, login bowmark.Login, flags loginFlags) (err error) {
	login.Username = flags.username
	switch {
	case flags.passwordStdin:
		var text []byte
		text, err = a.readText("-")
		login.Password = strings.TrimRight(string(text), "\r\n")
	case a.prompt != nil:
		login.Password, err = a.prompt(ctx, "Password: ")
	default:
		err = usagef("there is no terminal to ask for the password; give it with --password-stdin")
	}
	if err != nil {
		return err
	}
	if login.Password == "" || strings.ContainsAny(login.Password, "\r\n") {
		return usagef("want the password alone, on one line")
	}
	if flags.totpFile != "" {
		text, err := a.readText(flags.totpFile)
		login.TOTP = strings.TrimSpace(string(text))
		if err != nil || login.TOTP == "" {
			return usagef("--totp-file: want a file that holds the setup key")
		}
	}
	return handoff.Save(ctx, client, login)
}
