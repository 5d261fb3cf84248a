// Package sitekit groups what several of our providers and capabilities share and no user needs to name. What
// an outside provider needs is public, in providers/kit.
package sitekit
