package osv

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Package names a package in one of three ways: by Ecosystem and Name, by PURL, or by Commit.
type Package struct {
	// Ecosystem is such as npm, PyPI, Go, Maven, crates.io or Debian:12, in any case. A
	// language or its package manager will do: "python", "cargo".
	Ecosystem string `json:"ecosystem,omitempty" doc:"such as npm, PyPI, Go, Maven, crates.io, RubyGems, NuGet or Debian:12"`
	// Name is the ecosystem's own. Maven's is "group:artifact".
	Name string `json:"name,omitempty" doc:"required, with ecosystem, unless there is a purl or a commit"`
	// Version is one exact version. Without it, the flaws of every version are listed.
	Version string `json:"version,omitempty" doc:"one exact version; without it, the flaws of all versions"`
	// PURL is a package URL, such as "pkg:npm/lodash@4.17.20".
	PURL string `json:"purl,omitempty" doc:"in place of ecosystem and name: pkg:npm/lodash@4.17.20"`
	// Commit is the full hash of a git commit.
	Commit string `json:"commit,omitempty" doc:"in place of a package: the full hash of a git commit"`
}

// ecosystems are spelled as the site wants them, the commonest first. It judges any other itself.
var ecosystems = []string{
	"npm", "PyPI", "Go", "Maven", "crates.io", "RubyGems", "NuGet", "Packagist", "AlmaLinux", "Alpine", "Android", "Bioconductor", "Bitnami",
	"Chainguard", "ConanCenter", "CRAN", "Debian", "GHC", "GitHub Actions", "Hackage", "Hex", "Linux", "Mageia", "openEuler", "openSUSE",
	"OSS-Fuzz", "Photon OS", "Pub", "Red Hat", "Rocky Linux", "SUSE", "SwiftURL", "Ubuntu", "Wolfi",
}

var otherNames = map[string]string{
	"node": "npm", "javascript": "npm", "yarn": "npm", "python": "PyPI", "pip": "PyPI", "golang": "Go", "java": "Maven", "gradle": "Maven",
	"rust": "crates.io", "cargo": "crates.io", "crates": "crates.io", "ruby": "RubyGems", "gem": "RubyGems", "dotnet": "NuGet",
	"php": "Packagist", "composer": "Packagist", "dart": "Pub", "elixir": "Hex", "haskell": "Hackage", "r": "CRAN", "swift": "SwiftURL",
}

// Check tidies p, and refuses it if it is bad.
func (p *Package) Check(time.Time) error {
	for _, field := range []*string{&p.Ecosystem, &p.Name, &p.Version, &p.PURL, &p.Commit} {
		*field = strings.TrimSpace(*field)
	}
	name, _, _ := strings.Cut(p.Ecosystem, ":") // a release may follow
	known := cmp.Or(otherNames[strings.ToLower(name)], name)
	if i := slices.IndexFunc(ecosystems, func(e string) bool { return strings.EqualFold(e, known) }); i >= 0 {
		p.Ecosystem = ecosystems[i] + p.Ecosystem[len(name):]
	}
	if p.Ecosystem == "Go" {
		p.Version = strings.TrimPrefix(strings.TrimPrefix(p.Version, "v"), "go")
	}
	// The site answers most of these mistakes as it does a package without flaws.
	switch {
	case p.Commit != "":
		if *p != (Package{Commit: p.Commit}) || len(p.Commit) < 40 {
			return fault.Argument("commit", "want a full hash, and no other field")
		}
	case p.PURL != "":
		if !strings.HasPrefix(p.PURL, "pkg:") || p.Name != "" || p.Ecosystem != "" {
			return fault.Argument("purl", `want one such as "pkg:npm/lodash@4.17.20", and no ecosystem or name`)
		}
	case p.Name == "" || strings.LastIndex(p.Name, "@") > 0 || strings.Contains(p.Name, "=="):
		return fault.Argument("name", `want a package's name without its version, such as "lodash"; got %.80q`, p.Name)
	case p.Ecosystem == "":
		return fault.Argument("ecosystem", "is needed, such as %s", strings.Join(ecosystems[:8], ", "))
	case p.Ecosystem == "Maven" && !strings.Contains(p.Name, ":"):
		return fault.Argument("name", `want Maven's "group:artifact", got %.80q`, p.Name)
	}
	if p.Version == "latest" || strings.ContainsAny(p.Version, "<>=*, ") || strings.IndexAny(p.Version, "^~") == 0 ||
		strings.HasSuffix(p.Version, ".x") {
		return fault.Argument("version", `want one exact version such as "4.17.20", got %.40q`, p.Version)
	}
	return nil
}

type wireQuery struct {
	Package   Package `json:"package,omitzero"`
	Version   string  `json:"version,omitempty"`
	Commit    string  `json:"commit,omitempty"`
	PageToken string  `json:"page_token,omitempty"`
}

func (p Package) query() wireQuery {
	return wireQuery{Package: Package{Ecosystem: p.Ecosystem, Name: p.Name, PURL: p.PURL}, Version: p.Version, Commit: p.Commit}
}
