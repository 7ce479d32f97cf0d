//! Escapes text for pdfLaTeX: special characters, and those that its fonts lack, become commands.

use unicode_normalization::UnicodeNormalization;

use super::lines::single_line;

/// What a document needs in order to typeset some text. Each variant includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirement {
    Nothing,
    EuropeanFonts,
    /// Holds a character that pdfLaTeX cannot typeset.
    XeLatex(char),
}

impl Requirement {
    /// The arguments of the `\usepackage` command that this needs.
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Nothing => None,
            Self::EuropeanFonts => Some("[T1]{fontenc}"),
            Self::XeLatex(_) => Some("{fontspec}"),
        }
    }
}

/// Each entry of these lists is a character followed by its LaTeX command.
const TEXT_SYMBOLS: &str = r#"\\textbackslash ~\textasciitilde ^\textasciicircum <\textless >\textgreater |\textbar `\textasciigrave "\texttt{\char34}"#;
const MATH_SYMBOLS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa
    λ\lambda μ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    ϵ\epsilon ϑ\vartheta ϕ\phi µ\mu Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I} Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N}
    Ο\mathrm{O} Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X}
    −- ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∗\ast ∘\circ ≤\leq ≥\geq ⩽\leq ⩾\geq ≠\neq ≈\approx ≃\simeq ≅\cong
    ∼\sim ≡\equiv ∝\propto ≪\ll ≫\gg ∞\infty √\surd ∑\sum ∏\prod ∫\int ∂\partial ∇\nabla ∆\Delta ∈\in ∉\notin
    ⊂\subset ⊆\subseteq ⊃\supset ⊇\supseteq ∪\cup ∩\cap ∅\emptyset ∀\forall ∃\exists ∧\wedge ∨\vee ¬\neg ⊕\oplus
    →\rightarrow ←\leftarrow ↔\leftrightarrow ↑\uparrow ↓\downarrow ⇒\Rightarrow ⇔\Leftrightarrow ⌊\lfloor ⌋\rfloor
    ⌈\lceil ⌉\rceil ⟨\langle ⟩\rangle ℓ\ell ′' ″'' ⋯\cdots";
/// Each combining accent, with its command in text and in mathematics.
const ACCENTS: [(char, &str, &str); 14] = [
    ('\u{300}', "`", "grave"),
    ('\u{301}', "'", "acute"),
    ('\u{302}', "^", "hat"),
    ('\u{303}', "~", "tilde"),
    ('\u{304}', "=", "bar"),
    ('\u{306}', "u", "breve"),
    ('\u{307}', ".", "dot"),
    ('\u{308}', "\"", "ddot"),
    ('\u{30A}', "r", "mathring"),
    ('\u{30B}', "H", ""),
    ('\u{30C}', "v", "check"),
    ('\u{323}', "d", ""),
    ('\u{327}', "c", ""),
    ('\u{331}', "b", ""),
];

const ONLY_IN_EUROPEAN_FONTS: &str = "ÐðÞþĐđŊŋĄąĘęĮįŲų«»‚„‹›";

fn lookup(list: &'static str, c: char) -> Option<&'static str> {
    list.split_ascii_whitespace().find_map(|word| word.strip_prefix(c))
}

/// Whether pdfLaTeX typesets `c` unescaped, given the European fonts.
fn is_typeset_directly(c: char) -> bool {
    matches!(c, ' '..='~' | '\u{A0}'..='ž' | 'Ș'..='ț') && !"ĦħĸĿŀŉŦŧ".contains(c)
        || "‐‑‒–—‘’‚“”„†‡•…‰‹›€™".contains(c)
}

/// Escapes a character and its combining marks. `None` if pdfLaTeX cannot typeset it.
fn escape_letter(letter: &[char]) -> Option<String> {
    match *letter {
        [c @ ('#' | '$' | '%' | '&' | '_' | '{' | '}')] => return Some(format!("\\{c}")),
        [c] if c.is_ascii() => {
            return Some(
                lookup(TEXT_SYMBOLS, c).map_or(c.into(), |command| format!("{command}{{}}")),
            );
        }
        [c] if is_typeset_directly(c) && lookup(MATH_SYMBOLS, c).is_none() => {
            return Some(c.into());
        }
        ['\u{2002}'..='\u{200A}' | '\u{202F}'] => return Some(r"\,".into()),
        [c @ ('⁰'..='₎' | 'ₐ'..='ₜ' | 'ʰ'..='ʸ' | 'ˡ'..='ˣ' | 'ᴬ'..='ᵪ' | 'ᶜ' | 'ᶠ' | 'ᶻ')] =>
        {
            let plain = c.nfkd().next().filter(|&plain| plain != c)?;
            let script = if matches!(c, '₀'..='ₜ' | 'ᵢ'..='ᵪ') { "sub" } else { "super" };
            return Some(format!(r"\text{script}script{{{}}}", escape_letter(&[plain])?));
        }
        [c] if let Some(symbol) = lookup(MATH_SYMBOLS, c) => return Some(format!("${symbol}$")),
        _ => {}
    }
    let mut parts = letter.iter().copied().nfd();
    let base = parts.next()?;
    let math = lookup(MATH_SYMBOLS, base);
    let mut text = math.map(String::from).or(base.is_ascii_alphabetic().then(|| base.into()))?;
    for mark in parts {
        let (_, in_text, in_math) = ACCENTS.iter().find(|(accent, ..)| *accent == mark)?;
        let command = Some(if math.is_some() { in_math } else { in_text })
            .filter(|command| !command.is_empty())?;
        text = format!("\\{command}{{{text}}}");
    }
    Some(if math.is_some() { format!("${text}$") } else { text })
}

fn graphemes(text: &str) -> Vec<Vec<char>> {
    let characters: Vec<_> = single_line(text).trim().nfc().collect();
    let is_accent = |c: &char| unicode_normalization::char::is_combining_mark(*c);
    characters.chunk_by(|_, next| is_accent(next)).map(<[char]>::to_vec).collect()
}

pub fn requirement(text: &str) -> Requirement {
    let of_letter = |letter: Vec<char>| match escape_letter(&letter) {
        None => Requirement::XeLatex(letter[0]),
        Some(_) if ONLY_IN_EUROPEAN_FONTS.contains(letter[0]) => Requirement::EuropeanFonts,
        Some(_) => Requirement::Nothing,
    };
    graphemes(text).into_iter().map(of_letter).max().unwrap_or(Requirement::Nothing)
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let graphemes = graphemes(text);
    let is_space_or_end = |index: Option<usize>| {
        index.and_then(|index| graphemes.get(index)).is_none_or(|next| *next == [' '])
    };
    for (index, letter) in graphemes.iter().enumerate() {
        match letter[..] {
            ['-'] if is_space_or_end(index.checked_sub(1)) && is_space_or_end(Some(index + 1)) => {
                escaped += "$-$"
            }
            // At the start of a row these would belong to the command before it.
            [c @ ('[' | '*' | '(')] if escaped.is_empty() => escaped.extend(['{', c, '}']),
            // Pairs of these would join into a dash, a guillemet or a low quote.
            [c @ ('-' | ',' | '\'')] if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            _ => {
                let alone = |c: &char| escape_letter(&[*c]).unwrap_or_else(|| c.to_string());
                escaped +=
                    &escape_letter(letter).unwrap_or_else(|| letter.iter().map(alone).collect());
            }
        }
    }
    escaped
}

#[cfg(test)]
#[test]
fn text_is_escaped_for_pdflatex() {
    for (text, escaped, expected) in [
        ("- μ ≤ 9ᵈ, x̄", r"$-$ $\mu$ $\leq$ 9\textsuperscript{d}, \={x}", Requirement::Nothing),
        ("Wałe\u{328}sa", "Wałęsa", Requirement::EuropeanFonts),
        (
            "μέση Nguyễn",
            r"$\mu$$\acute{\varepsilon}$$\sigma$$\eta$ Nguy\~{\^{e}}n",
            Requirement::Nothing,
        ),
        ("я\\\u{301}", "я\\textbackslash{}\u{301}", Requirement::XeLatex('я')),
    ] {
        assert_eq!((&*escape(text), requirement(text)), (escaped, expected));
    }
}
