// Package fetch groups what reach is built from: connections and the address guard, pacing, cookies,
// robots.txt, wall detection, the browser, and the state that a call carries.
package fetch
