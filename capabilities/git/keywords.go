package git

// The everyday wording by which the library finds each function.
var (
	commitHistoryKeywords = []string{
		"commit", "git log", "git history", "repo", "repository", "what changed in", "who changed", "recent changes",
		"changes {owner/repo}", "pushed to", "branch history", "main branch", "committed", "repo activity", "repo author", "contributor",
		"code changes", "codebase", "merged", "github project", "github activity", "github history", "pushes", "who worked on",
		"last change", "revision", "sha",
	}
	releaseNotesKeywords = []string{
		"release notes", "changelog", "change log", "patch notes", "latest version", "newest version", "current version", "new version",
		"latest release", "newest release", "last release", "new release of", "releases of", "what's new in", "what is new in",
		"changed in version", "version released", "breaking changes", "repo release", "repo tags", "release {owner/repo}",
		"version history", "what changed in {1.2}", "new in {1.2}", "new features", "last version", "recent versions", "recent releases",
		"which version", "what version", "new version out", "version out", "shipped in", "upgrade notes", "github releases",
		"list releases", "stable version", "release add", "release include", "release fix",
	}
)
