//! A catalogue's `Plural-Forms` rule. Catalogues are not trusted, so it is parsed as arithmetic on
//! `n` and nothing else, within a fixed size.

const LONGEST: usize = 1000;
const MOST_FORMS: usize = 12;
const DEEPEST: u32 = 64;
/// From the loosest to the tightest, as in C. Of two that start alike, the longer comes first.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Debug)]
enum Term {
    Count,
    Number(u64),
    Binary(&'static str, Box<[Term; 2]>),
    Choice(Box<[Term; 3]>),
}

#[derive(Clone, Debug)]
pub struct PluralRule {
    pub forms: usize,
    term: Term,
}

impl Default for PluralRule {
    fn default() -> Self {
        Self { forms: 2, term: Term::Binary("!=", Box::new([Term::Count, Term::Number(1)])) }
    }
}

impl PluralRule {
    /// Reads `nplurals=2; plural=n != 1;`.
    pub fn parse(text: &str) -> Option<Self> {
        let text: String = text.chars().filter(|letter| !letter.is_whitespace()).collect();
        let field = |name: &str| {
            text.split(';')
                .find_map(|field| field.strip_prefix(name))
                .filter(|_| text.len() <= LONGEST)
        };
        let (forms, mut rest) = (field("nplurals=")?, field("plural=")?);
        let term = choice(&mut rest, 0).filter(|_| rest.is_empty())?;
        Some(Self {
            forms: forms.parse().ok().filter(|forms| (1..=MOST_FORMS).contains(forms))?,
            term,
        })
    }

    pub fn form(&self, count: u64) -> usize {
        usize::try_from(self.term.value(count)).ok().filter(|&form| form < self.forms).unwrap_or(0)
    }
}

fn take(rest: &mut &str, token: &str) -> bool {
    rest.strip_prefix(token).map(|after| *rest = after).is_some()
}

fn choice(rest: &mut &str, depth: u32) -> Option<Term> {
    let test = binary(rest, 0, depth)?;
    if !take(rest, "?") {
        return Some(test);
    }
    let then = choice(rest, depth + 1).filter(|_| take(rest, ":"))?;
    Some(Term::Choice(Box::new([test, then, choice(rest, depth + 1)?])))
}

fn binary(rest: &mut &str, level: usize, depth: u32) -> Option<Term> {
    let Some(operators) = OPERATORS.get(level) else { return atom(rest, depth) };
    let mut left = binary(rest, level + 1, depth)?;
    while let Some(operator) = operators.iter().find(|operator| take(rest, operator)) {
        left = Term::Binary(operator, Box::new([left, binary(rest, level + 1, depth)?]));
    }
    Some(left)
}

fn atom(rest: &mut &str, depth: u32) -> Option<Term> {
    if depth > DEEPEST {
        None
    } else if take(rest, "n") {
        Some(Term::Count)
    } else if take(rest, "!") {
        Some(Term::Binary("==", Box::new([atom(rest, depth + 1)?, Term::Number(0)])))
    } else if take(rest, "(") {
        choice(rest, depth + 1).filter(|_| take(rest, ")"))
    } else {
        let (digits, after) =
            rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
        *rest = after;
        digits.parse().ok().map(Term::Number)
    }
}

impl Term {
    fn value(&self, count: u64) -> u64 {
        match self {
            Self::Count => count,
            Self::Number(number) => *number,
            Self::Choice(terms) => {
                terms[if terms[0].value(count) != 0 { 1 } else { 2 }].value(count)
            }
            Self::Binary(operator, terms) => {
                let (a, b) = (terms[0].value(count), terms[1].value(count));
                match *operator {
                    "||" => (a != 0 || b != 0).into(),
                    "&&" => (a != 0 && b != 0).into(),
                    "==" => (a == b).into(),
                    "!=" => (a != b).into(),
                    "<=" => (a <= b).into(),
                    ">=" => (a >= b).into(),
                    "<" => (a < b).into(),
                    ">" => (a > b).into(),
                    "+" => a.wrapping_add(b),
                    "-" => a.wrapping_sub(b),
                    "*" => a.wrapping_mul(b),
                    "/" => a.checked_div(b).unwrap_or(0),
                    _ => a.checked_rem(b).unwrap_or(0),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PluralRule;

    #[test]
    fn anything_but_arithmetic_is_refused() {
        let deep = format!("{}n{}", "(".repeat(200), ")".repeat(200));
        for rule in ["open('x')", "n +", "n ? 1", "", deep.as_str()] {
            assert!(PluralRule::parse(&format!("nplurals=2; plural={rule};")).is_none(), "{rule}");
        }
        assert_eq!(PluralRule::parse("nplurals=2; plural=7/(n-n)+9").unwrap().form(3), 0);
    }
}
