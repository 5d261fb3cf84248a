// Package core groups the logic behind the root package: shared reads, health, the wire form of arguments,
// sign-in and the hosted client.
package core
