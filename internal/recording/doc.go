// Package recording groups the packages that read, write and replay HAR recordings, and the bundled sample
// answers.
package recording
