//! The operators, with their codes, symbols and precedence.

/// An operator. The discriminant is its code, and searches try operators in code order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    Add = 1,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Root,
}

/// How tightly an operator binds in school notation, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precedence {
    Sum,
    Product,
    Power,
}

impl Operator {
    pub const ALL: [Self; 7] = [
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Remainder,
        Self::Power,
        Self::Root,
    ];

    pub fn code(self) -> i64 {
        self as i64
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
            Self::Root => "root",
        }
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply)
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide | Self::Remainder => Precedence::Product,
            Self::Power | Self::Root => Precedence::Power,
        }
    }

    /// Reads the operator that starts lower-case `text`, and returns the rest.
    pub fn strip_prefix(text: &str) -> Option<(Self, &str)> {
        use Operator::*;
        const ALTERNATIVES: [(&str, Operator); 12] = [
            ("−", Subtract),
            ("–", Subtract),
            ("×", Multiply),
            ("x", Multiply),
            ("·", Multiply),
            ("∗", Multiply),
            ("⋅", Multiply),
            ("✕", Multiply),
            ("÷", Divide),
            ("∕", Divide),
            (":", Divide),
            ("mod", Remainder),
        ];
        let standard = Self::ALL.map(|operator| (operator.symbol(), operator));
        let mut symbols = standard.into_iter().chain(ALTERNATIVES);
        symbols.find_map(|(symbol, operator)| Some((operator, text.strip_prefix(symbol)?)))
    }
}

/// A set of operators.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operators(u8);

impl Operators {
    pub const ARITHMETIC: Self =
        Self::of(&[Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide]);

    pub const fn of(operators: &[Operator]) -> Self {
        match operators {
            [] => Self(0),
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    pub const fn with(self, operator: Operator) -> Self {
        Self(self.0 | 1 << operator as u8)
    }

    #[inline]
    pub fn contains(self, operator: Operator) -> bool {
        self.0 >> operator as u8 & 1 == 1
    }

    /// Whether it has `^` or `root`.
    #[inline]
    pub fn has_powers(self) -> bool {
        self.contains(Operator::Power) || self.contains(Operator::Root)
    }

    /// The operators in code order.
    pub fn iter(self) -> impl Iterator<Item = Operator> {
        Operator::ALL.into_iter().filter(move |&operator| self.contains(operator))
    }

    pub fn filter(self, keep: impl Fn(Operator) -> bool) -> Self {
        self.iter().filter(|&operator| keep(operator)).fold(Self(0), Self::with)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::fmt::Display for Operators {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.iter().map(Operator::symbol).collect::<Vec<_>>().join(" "))
    }
}
