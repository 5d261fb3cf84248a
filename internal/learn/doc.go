// Package learn groups the packages that turn recordings of a site into a recipe, and run it.
package learn
