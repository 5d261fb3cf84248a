package tex

import "strings"

// symbols are the characters that have a command, or no place in TeX. Others stand for themselves.
var symbols = map[rune]string{
	'α': `\alpha `, 'β': `\beta `, 'γ': `\gamma `, 'δ': `\delta `, 'ε': `\varepsilon `, 'ϵ': `\epsilon `,
	'ζ': `\zeta `, 'η': `\eta `, 'θ': `\theta `, 'ι': `\iota `, 'κ': `\kappa `, 'λ': `\lambda `,
	'μ': `\mu `, 'ν': `\nu `, 'ξ': `\xi `, 'π': `\pi `, 'ρ': `\rho `, 'σ': `\sigma `,
	'τ': `\tau `, 'υ': `\upsilon `, 'φ': `\varphi `, 'ϕ': `\phi `, 'χ': `\chi `, 'ψ': `\psi `,
	'ω': `\omega `, 'Γ': `\Gamma `, 'Δ': `\Delta `, 'Θ': `\Theta `, 'Λ': `\Lambda `, 'Ξ': `\Xi `,
	'Π': `\Pi `, 'Σ': `\Sigma `, 'Φ': `\Phi `, 'Ψ': `\Psi `, 'Ω': `\Omega `, '∑': `\sum `,
	'∏': `\prod `, '∫': `\int `, '∮': `\oint `, '⋃': `\bigcup `, '⋂': `\bigcap `, '∂': `\partial `,
	'∇': `\nabla `, '∞': `\infty `, '±': `\pm `, '∓': `\mp `, '×': `\times `, '÷': `\div `,
	'⋅': `\cdot `, '·': `\cdot `, '∘': `\circ `, '≤': `\le `, '≥': `\ge `, '≠': `\ne `,
	'≈': `\approx `, '≡': `\equiv `, '∼': `\sim `, '∝': `\propto `, '≪': `\ll `, '≫': `\gg `,
	'∈': `\in `, '∉': `\notin `, '⊂': `\subset `, '⊆': `\subseteq `, '∪': `\cup `, '∩': `\cap `,
	'∅': `\emptyset `, '∀': `\forall `, '∃': `\exists `, '¬': `\neg `, '∧': `\wedge `, '∨': `\vee `,
	'→': `\to `, '←': `\leftarrow `, '⇒': `\Rightarrow `, '⇔': `\Leftrightarrow `, '↦': `\mapsto `, '…': `\ldots `,
	'⋯': `\cdots `, '⟨': `\langle `, '⟩': `\rangle `, 'ℏ': `\hbar `,
	'−': "-", '′': "'", '\u2061': "", '\u2062': "", '\u2063': "", '\u2064': "",
}

var specials = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "&", `\&`, "#", `\#`, "_", `\_`)

var functions = map[string]bool{
	"sin": true, "cos": true, "tan": true, "cot": true, "sec": true, "csc": true, "sinh": true, "cosh": true, "tanh": true,
	"arcsin": true, "arccos": true, "arctan": true, "log": true, "ln": true, "exp": true, "lim": true, "max": true, "min": true,
	"sup": true, "inf": true, "det": true, "gcd": true,
}

var fonts = map[string]string{"bold": `\mathbf`, "double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`}

var accentsAbove = map[string]string{
	"^": `\hat`, "ˆ": `\hat`, "¯": `\overline`, "‾": `\overline`, "―": `\overline`, "~": `\tilde`, "˜": `\tilde`,
	"→": `\vec`, "\u20d7": `\vec`, "˙": `\dot`, "¨": `\ddot`, "⏞": `\overbrace`,
}

var accentsBelow = map[string]string{"_": `\underline`, "―": `\underline`, "⏟": `\underbrace`}
