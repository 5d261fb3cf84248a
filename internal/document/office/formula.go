package office

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// maxFormula bounds the TeX of one formula, in bytes.
const maxFormula = 64 << 10

// formula writes Office's math as TeX, in the MathML annotation that pages use for it.
func (r *reader) formula(e element) {
	tex := strings.TrimSpace(r.tex(e))
	if tex == "" {
		return
	}
	tag := "math"
	if e.Name == "oMathPara" {
		tag = `math display="block"`
	}
	r.open(tag)
	r.open("semantics")
	r.element(`annotation encoding="application/x-tex"`, tex)
	r.close("semantics")
	r.close(tag)
}

// construct is an element of a formula: its properties, and the TeX of its arguments in order.
type construct struct {
	properties map[string]string
	names      []string
	arguments  []string
}

func (c construct) arg(name string) string {
	if i := slices.Index(c.names, name); i >= 0 {
		return c.arguments[i]
	}
	return ""
}

// property returns a property, which may be set to "", or else its default.
func (c construct) property(name, usual string) string {
	if value, ok := c.properties[name]; ok {
		return value
	}
	return usual
}

func (c construct) scripts() (tex string) {
	if sub := c.arg("sub"); sub != "" {
		tex = "_{" + sub + "}"
	}
	if sup := c.arg("sup"); sup != "" {
		tex += "^{" + sup + "}"
	}
	return tex
}

func (r *reader) tex(e element) string {
	if e.Name == "t" {
		return texEscaper().Replace(e.Text())
	}
	c, size := construct{}, 0
	for child := range e.Children() {
		switch {
		case size > maxFormula:
			r.gap("a very long formula was cut")
		case strings.HasSuffix(child.Name, "Pr"):
			c.readProperties(child)
		case child.Name != "del":
			tex := r.tex(child)
			c.names, c.arguments, size = append(c.names, child.Name), append(c.arguments, tex), size+len(tex)+8
		}
	}
	return c.tex(e.Name)
}

func (c *construct) readProperties(properties element) {
	for e := range properties.Find("chr", "begChr", "endChr", "sepChr", "type", "pos", "nor") {
		if c.properties == nil {
			c.properties = map[string]string{}
		}
		if value := e.Attr("val"); len(value) <= 8 {
			c.properties[e.Name] = value
		}
	}
}

func (c construct) tex(name string) string {
	base := c.arg("e")
	switch name {
	case "r":
		if c.property("nor", "0") != "0" {
			return `\text{` + strings.Join(c.arguments, "") + "}"
		}
		return function(strings.Join(c.arguments, ""))
	case "f":
		if c.properties["type"] == "noBar" {
			return "{" + c.arg("num") + ` \atop ` + c.arg("den") + "}"
		}
		return `\frac{` + c.arg("num") + "}{" + c.arg("den") + "}"
	case "sSub", "sSup", "sSubSup":
		return grouped(base) + c.scripts()
	case "sPre":
		return "{}" + c.scripts() + base
	case "rad":
		if degree := c.arg("deg"); degree != "" {
			return `\sqrt[` + degree + "]{" + base + "}"
		}
		return `\sqrt{` + base + "}"
	case "nary":
		return strings.TrimSpace(texEscaper().Replace(c.property("chr", "∫"))) + c.scripts() + "{" + base + "}"
	case "d":
		return `\left` + delimiter(c.property("begChr", "(")) + strings.Join(c.arguments, texEscaper().Replace(c.property("sepChr", "|"))) +
			`\right` + delimiter(c.property("endChr", ")"))
	case "func":
		return c.arg("fName") + "{" + base + "}"
	case "limLow":
		return grouped(base) + "_{" + c.arg("lim") + "}"
	case "limUpp":
		return `\overset{` + c.arg("lim") + "}{" + base + "}"
	case "acc":
		return cmp.Or(accents[c.property("chr", "\u0302")], `\overset{`+c.properties["chr"]+"}") + "{" + base + "}"
	case "bar":
		return c.above(`\overline{`, `\underline{`) + base + "}"
	case "groupChr":
		return c.above(`\overbrace{`, `\underbrace{`) + base + "}"
	case "m":
		return `\begin{matrix}` + strings.Join(c.arguments, ` \\ `) + `\end{matrix}`
	case "mr":
		return strings.Join(c.arguments, " & ")
	case "eqArr":
		return `\begin{aligned}` + strings.ReplaceAll(strings.Join(c.arguments, ` \\ `), `\&`, "&") + `\end{aligned}`
	case "oMathPara":
		return strings.Join(slices.DeleteFunc(c.arguments, func(tex string) bool { return tex == "" }), ` \\ `)
	}
	return strings.Join(c.arguments, "")
}

func (c construct) above(over, under string) string {
	if c.properties["pos"] == "top" {
		return over
	}
	return under
}

// grouped puts braces round a base of more than one symbol.
func grouped(tex string) string {
	if command, ok := strings.CutPrefix(strings.TrimSpace(tex), `\`); len(tex) == 1 || ok && !strings.ContainsAny(command, `\{} ^_`) {
		return strings.TrimSpace(tex)
	}
	return "{" + tex + "}"
}

func delimiter(sign string) string { return cmp.Or(texEscaper().Replace(sign), ".") }

// function gives the name of a known function as its command.
func function(text string) string {
	if name := strings.TrimSpace(text); slices.Contains(functions, name) {
		return `\` + name + " "
	}
	return text
}

var functions = strings.Fields("sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln exp lim min max det")

var accents = map[string]string{
	"\u0300": `\grave`, "\u0301": `\acute`, "\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`, "\u0306": `\breve`,
	"\u0307": `\dot`, "\u0308": `\ddot`, "\u030c": `\check`, "\u20d7": `\vec`, "‾": `\bar`,
}

// texEscaper escapes TeX's own signs, and spells the commonest symbols as commands. The rest stay as they are.
var texEscaper = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		"{", `\{`, "}", `\}`, "%", `\%`, "#", `\#`, "&", `\&`, "$", `\$`, "_", `\_`, "^", `\^{}`,
		"−", "-", "\n", " ", "\u200b", "", "\u2061", " ",
	}
	words := strings.Fields(`\ backslash α alpha β beta γ gamma δ delta ϵ epsilon ε varepsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda
		μ mu ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon ϕ phi φ varphi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi
		Σ Sigma Φ Phi Ψ Psi Ω Omega ∑ sum ∏ prod ∫ int ∬ iint ∭ iiint ∮ oint ⋃ bigcup ⋂ bigcap ∞ infty ∂ partial ∇ nabla ± pm ∓ mp × times
		÷ div ⋅ cdot · cdot ∘ circ ≤ leq ≥ geq ≠ neq ≈ approx ≡ equiv ∈ in ∉ notin ⊂ subset ∪ cup ∩ cap → to ⇒ Rightarrow ∀ forall ∃ exists
		… ldots ⋯ cdots ⟨ langle ⟩ rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ‖ Vert`)
	for pair := range slices.Chunk(words, 2) {
		pairs = append(pairs, pair[0], `\`+pair[1]+" ")
	}
	return strings.NewReplacer(pairs...)
})
