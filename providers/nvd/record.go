package nvd

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
)

// CVE is one flaw. A nil field is one that the record lacks, as a new record lacks its score.
type CVE struct {
	ID    string `json:"id"`
	State string `json:"state" enum:"PUBLISHED,REJECTED"`
	// Title is nil in a record of the NVD, which has none.
	Title       *string    `json:"title"`
	Description *string    `json:"description"`
	Published   *time.Time `json:"published"`
	Updated     *time.Time `json:"updated"`
	// Assigner is who published it: on the NVD, an e-mail address or a UUID.
	Assigner *string `json:"assigner"`
	// CVSSScore, Severity, CVSSVector and CVSSVersion are of the first of [Result.Scores].
	CVSSScore   *float64 `json:"cvssScore"`
	Severity    *string  `json:"severity" doc:"CRITICAL, HIGH, MEDIUM or LOW"`
	CVSSVector  *string  `json:"cvssVector"`
	CVSSVersion *string  `json:"cvssVersion"`
	// Exploitation is "active", "poc" or "none", as CISA sees it. Nil is unknown, and not "none".
	Exploitation *string    `json:"exploitation" doc:"active, poc or none; null if unknown"`
	CWEs         []string   `json:"cwes"`
	Affected     []Affected `json:"affected"`
	References   []string   `json:"references"`
	URL          string     `json:"url"`
	Source       string     `json:"source"`
}

// UnmarshalJSON also takes times without a zone, which CVE records may have, for UTC.
func (c *CVE) UnmarshalJSON(data []byte) error {
	type plain CVE
	loose := struct {
		*plain
		Published string `json:"published"`
		Updated   string `json:"updated"`
	}{plain: (*plain)(c)}
	err := json.Unmarshal(data, &loose)
	c.Published, c.Updated = kit.Time(loose.Published), kit.Time(loose.Updated)
	return err
}

// Affected is a product that has the flaw.
type Affected struct {
	Vendor  *string `json:"vendor"`
	Product *string `json:"product"`
	// Versions are for display: "2.1", ">= 2.0, < 2.15.0", or "*" for all.
	Versions []string `json:"versions"`
}

// Result is a record with what only the NVD says of it.
type Result struct {
	CVE CVE `json:"cve"`
	// Status is how far the NVD's analysis has come, such as "Analyzed" or "Awaiting Analysis".
	Status string `json:"status"`
	// Scores are in the order of preference: primary before secondary, then CVSS 3.1, 4.0 and 3.0. Version 2 is last.
	Scores []Score `json:"scores"`
	// KnownExploited is the day on which CISA listed the flaw as exploited.
	KnownExploited *bowmark.Date `json:"knownExploited"`
}

// Score is one party's CVSS base score.
type Score struct {
	Version  string  `json:"version"`
	Score    float64 `json:"score"`
	Severity string  `json:"severity"`
	Vector   string  `json:"vector"`
	// Primary marks the NVD's own score, or one that it has audited.
	Primary bool `json:"primary"`
}

func parse(record gjson.Result) Result {
	id := record.Get("id").Str
	r := Result{
		Status: record.Get("vulnStatus").Str, KnownExploited: kit.Date(record.Get("cisaExploitAdd").Str),
		Scores: slices.Concat(scores(record, "V31", "V40", "V30"), scores(record, "V2")),
	}
	c := CVE{
		ID: id, State: "PUBLISHED", URL: "https://nvd.nist.gov/vuln/detail/" + id, Source: "nvd",
		Description: kit.Optional(record.Get(`descriptions.#(lang%"en*").value`).Str),
		Published:   kit.Time(record.Get("published").Str), Updated: kit.Time(record.Get("lastModified").Str),
		Assigner:     kit.Optional(record.Get("sourceIdentifier").Str),
		Exploitation: kit.Optional(strings.ToLower(record.Get("metrics.ssvcV203.#.ssvcData.options.#.exploitation|@flatten|0").Str)),
		CWEs:         distinct(record.Get(`weaknesses.#.description.#(value%"CWE-*")#.value|@flatten`)),
		References:   distinct(record.Get("references.#.url")),
		Affected:     affected(record),
	}
	if strings.EqualFold(r.Status, "Rejected") {
		c.State = "REJECTED"
	}
	if r.KnownExploited != nil {
		c.Exploitation = new("active")
	}
	if len(r.Scores) > 0 {
		s := r.Scores[0]
		c.CVSSScore, c.CVSSVector, c.CVSSVersion = &s.Score, kit.Optional(s.Vector), kit.Optional(s.Version)
		if s.Severity != "NONE" { // that of a score of zero
			c.Severity = kit.Optional(s.Severity)
		}
	}
	r.CVE = c
	return r
}

func distinct(list gjson.Result) (texts []string) {
	for _, item := range list.Array() {
		texts = addNew(texts, item.Str)
	}
	return texts
}

func addNew(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

// scores returns the scores of the given versions, the primary ones first.
func scores(record gjson.Result, versions ...string) []Score {
	byPrimary := map[bool][]Score{}
	for _, version := range versions {
		for _, m := range record.Get("metrics.cvssMetric" + version).Array() {
			data, primary := m.Get("cvssData"), m.Get("type").Str == "Primary"
			if score := data.Get("baseScore"); score.Type == gjson.Number {
				severity := cmp.Or(data.Get("baseSeverity").Str, m.Get("baseSeverity").Str) // version 2 has it outside
				s := Score{data.Get("version").Str, score.Num, severity, data.Get("vectorString").Str, primary}
				byPrimary[primary] = append(byPrimary[primary], s)
			}
		}
	}
	return slices.Concat(byPrimary[true], byPrimary[false])
}

// cpePart matches one part of a CPE name, in which a backslash quotes a sign such as the colon.
var cpePart = regexp.MustCompile(`(?:\\.|[^:])+`)

var unquote = strings.NewReplacer(`\\`, `\`, `\`, "").Replace

// affected groups the versions by product: those of the NVD's analysis, or else those that the assigner gave.
func affected(record gjson.Result) (products []Affected) {
	places := map[[2]string]int{}
	add := func(vendor, product, version string) {
		i, ok := places[[2]string{vendor, product}]
		if !ok {
			i, products = len(products), append(products, Affected{Vendor: kit.Optional(vendor), Product: kit.Optional(product)})
			places[[2]string{vendor, product}] = i
		}
		products[i].Versions = addNew(products[i].Versions, version)
	}
	for _, m := range record.Get("configurations.#.nodes.#.cpeMatch|@flatten|@flatten").Array() {
		cpe := cpePart.FindAllString(m.Get("criteria").Str, 7)
		if len(cpe) < 7 || !m.Get("vulnerable").Bool() { // it may be only the platform that the product runs on
			continue
		}
		version := bounds(m, "versionStartIncluding", ">=", "versionStartExcluding", ">", "versionEndIncluding", "<=", "versionEndExcluding", "<")
		if version == "" && cpe[5] != "-" { // "-" is a product without versions
			version = unquote(cpe[5])
		}
		if update := cpe[6]; update != "*" && update != "-" {
			version = strings.TrimSpace(version + " " + unquote(update))
		}
		add(unquote(cpe[3]), unquote(cpe[4]), version)
	}
	if len(products) > 0 {
		return products
	}
	for _, p := range record.Get("affected.#.affectedData|@flatten").Array() {
		for _, v := range p.Get(`versions.#(status=="affected")#`).Array() {
			version, end := v.Get("version").Str, bounds(v, "lessThan", "<", "lessThanOrEqual", "<=")
			switch {
			case end == "":
			case strings.ContainsAny(version, "123456789") && !strings.HasSuffix(end, " "+version):
				version = ">= " + version + ", " + end
			default: // assigners write "0", "unspecified" or the end itself for no start
				version = end
			}
			if product := p.Get("product").Str; product != "n/a" {
				add(p.Get("vendor").Str, cmp.Or(product, p.Get("packageName").Str), version)
			}
		}
	}
	return products
}

// bounds writes the limits of a range. keysAndSigns has each one's key and then its sign.
func bounds(versions gjson.Result, keysAndSigns ...string) string {
	var limits []string
	for pair := range slices.Chunk(keysAndSigns, 2) {
		if version := versions.Get(pair[0]).Str; version != "" {
			limits = append(limits, pair[1]+" "+version)
		}
	}
	return strings.Join(limits, ", ")
}
