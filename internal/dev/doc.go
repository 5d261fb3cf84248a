// Package dev groups test helpers, benchmarks and checks of the project itself. Only tests and other packages
// of this folder import them.
package dev
