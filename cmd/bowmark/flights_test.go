package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFlightsCommand(t *testing.T) {
	t.Parallel()
	const trip = "SFO JFK 2027-03-10 "
	for line, want := range map[string]string{
		trip + "--return 2027-03-17 --passengers 2 --child-ages 8":     `(?s)1059.00 USD .*JFK-SFO Mar 17 9:00 AM.*711.00 USD \+ childAges`,
		trip + "--sites kayak --depart-after 08:00 --sort departure":   `SITES\n174.00 USD.*8:30 AM.*\n.*11:15 AM.*\n$`,
		trip + "--until 2027-03-12":                                    `(?s)03-10 +142.00 USD +█+.*cheapest.*03-12 +not searched`,
		trip + "--nights 7 --passengers 2 --child-ages 8":              `Wed 2027-03-10 to Wed 03-17 +1044.00 USD +█{30} cheapest`,
		"Dublin anywhere 2027-03-10 --until 2027-03-16 --currency EUR": `19.00 EUR +Edinburgh +United Kingdom +DUB-EDI +2027-03-11`,
		"Dublin anywhere 2027-03-10 --cabin first":                     `^ERROR.*--cabin`,
		trip + "--nights 8-":                                           `^ERROR.*6-8`,
		trip + "--max-price cheap":                                     `^ERROR.*--max-price`,
		trip + "--then JFK:LHR":                                        `^ERROR.*FROM:TO:DATE`,
		trip + "--then JFK:Birmingham:2027-03-12":                      `^ERROR.*legs\[1\].to.*BHX.*BHM`,
	} {
		out := command(t, "", strings.Fields("flights --samples "+line)...)
		if out.code != 0 {
			out.stdout = "ERROR " + strings.ReplaceAll(out.stderr, "\n", " ")
		}
		assert.Regexp(t, want, out.stdout, line)
	}
}
