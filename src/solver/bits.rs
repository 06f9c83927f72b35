//! Reads a number or a text as a row of bits, and works out expressions for many rows at once.
//!
//! A board of lamps has too many settings to list, but each move looks at a few lamps. So an
//! expression is worked out with the bits left open, and is split in two only where it needs one.

use crate::content::Value;
use crate::story::expression::{Expression, Operator};

pub type Bits = u128;

/// All the rows that have `bits` where `mask` is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cube {
    pub mask: Bits,
    pub bits: Bits,
}

/// Takes each row of a cube to `(row & kept) ^ flipped`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitMove {
    pub from: Cube,
    pub kept: Bits,
    pub flipped: Bits,
}

impl Cube {
    pub fn has(self, row: Bits) -> bool {
        row & self.mask == self.bits
    }

    pub fn with(self, bit: u32, is_set: bool) -> Self {
        Self { mask: self.mask | 1 << bit, bits: self.bits | Bits::from(is_set) << bit }
    }

    /// The rows that both have, if any.
    pub fn within(self, other: Self) -> Option<Self> {
        let agree = (self.bits ^ other.bits) & self.mask & other.mask == 0;
        agree.then_some(Self { mask: self.mask | other.mask, bits: self.bits | other.bits })
    }
}

impl BitMove {
    pub fn apply(self, row: Bits) -> Option<Bits> {
        self.from.has(row).then_some((row & self.kept) ^ self.flipped)
    }
}

/// One letter of a text, or one binary digit of a number: the first if a bit is clear, else the
/// second.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    bit: u32,
    digits: [u32; 2],
}

impl Cell {
    fn fixed(digit: u32) -> Self {
        Self { bit: 0, digits: [digit; 2] }
    }

    fn digit(self, cube: Cube) -> Result<u32, Stop> {
        if self.digits[0] != self.digits[1] && cube.mask >> self.bit & 1 == 0 {
            return Err(Stop::Needs(self.bit));
        }
        Ok(self.digits[(cube.bits >> self.bit & 1) as usize])
    }
}

#[derive(Clone)]
struct Row {
    cells: Vec<Cell>,
    is_text: bool,
}

enum Stop {
    Needs(u32),
    Unfit,
}

/// How many cubes one expression may be split into.
const MOST_CUBES: usize = 512;

/// Which letters or digits of a variable are its bits.
pub struct Layout {
    row: Row,
    pub width: u32,
}

impl Row {
    fn of(value: &Value) -> Result<Self, Stop> {
        let digits: Vec<_> = match value {
            Value::Text(text) => text.chars().map(u32::from).collect(),
            Value::Int(number) => (0..64).map(|place| (number >> place & 1) as u32).collect(),
            Value::Bool(flag) => vec![u32::from(*flag)],
            Value::List(_) => return Err(Stop::Unfit),
        };
        Ok(Self {
            cells: digits.into_iter().map(Cell::fixed).collect(),
            is_text: matches!(value, Value::Text(_)),
        })
    }

    fn value(&self, cube: Cube) -> Result<Value, Stop> {
        let digits =
            self.cells.iter().map(|cell| cell.digit(cube)).collect::<Result<Vec<_>, _>>()?;
        Ok(match digits[..] {
            _ if self.is_text => {
                Value::Text(digits.into_iter().filter_map(char::from_u32).collect())
            }
            [flag] => Value::Bool(flag == 1),
            _ => Value::Int(
                digits.iter().rev().fold(0, |number, &digit| number << 1 | i64::from(digit)),
            ),
        })
    }
}

impl Layout {
    /// From some of the values that the variable takes. None if they are not rows of bits.
    pub fn of<'a>(values: impl Iterator<Item = &'a Value>) -> Option<Self> {
        let mut rows = values.map(Row::of).collect::<Result<Vec<_>, _>>().ok()?.into_iter();
        let (mut row, mut width) = (rows.next()?, 0);
        for other in rows {
            (other.cells.len() == row.cells.len()).then_some(())?;
            for (cell, Cell { digits: [digit, _], .. }) in row.cells.iter_mut().zip(other.cells) {
                if !cell.digits.contains(&digit) {
                    (cell.digits[0] == cell.digits[1] && width < Bits::BITS).then_some(())?;
                    *cell = Cell { bit: width, digits: [cell.digits[0], digit] };
                    width += 1;
                }
            }
        }
        Some(Self { row, width })
    }

    pub fn value(&self, bits: Bits) -> Option<Value> {
        self.row.value(Cube { mask: Bits::MAX, bits }).ok()
    }

    pub fn bits(&self, value: &Value) -> Option<Bits> {
        Some(self.change(&Row::of(value).ok()?, Cube::default())?.flipped)
    }

    /// Splits a cube until an expression has one value in each part.
    pub fn answers(&self, expression: &Expression, cube: Cube) -> Option<Vec<(Cube, Value)>> {
        split(cube, |cube| self.evaluate(expression, cube)?.value(cube))
    }

    /// The same for an expression that is assigned to the variable.
    pub fn moves(&self, expression: &Expression, cube: Cube) -> Option<Vec<BitMove>> {
        let rows = split(cube, |cube| self.evaluate(expression, cube))?;
        rows.iter().map(|(cube, row)| self.change(row, *cube)).collect()
    }

    fn change(&self, after: &Row, from: Cube) -> Option<BitMove> {
        (after.cells.len() == self.row.cells.len()).then_some(())?;
        let mut change = BitMove { from, kept: 0, flipped: 0 };
        for (old, new) in self.row.cells.iter().zip(&after.cells) {
            let (bit, digit) = (1 << old.bit, new.digit(from).ok());
            match digit {
                Some(digit) if digit == old.digits[0] => {}
                Some(digit) if digit == old.digits[1] => change.flipped |= bit,
                None if new == old => change.kept |= bit,
                None if (new.bit, new.digits) == (old.bit, [old.digits[1], old.digits[0]]) => {
                    change.kept |= bit;
                    change.flipped |= bit;
                }
                _ => return None,
            }
        }
        Some(change)
    }

    fn evaluate(&self, expression: &Expression, cube: Cube) -> Result<Row, Stop> {
        let (operator, operands) = match expression {
            Expression::Constant(value) => return Row::of(value),
            Expression::Variable(_) => return Ok(self.row.clone()),
            Expression::Apply(operator, operands) => (*operator, operands),
        };
        let rows =
            operands.iter().map(|part| self.evaluate(part, cube)).collect::<Result<Vec<_>, _>>()?;
        let whole = |place: usize| match rows[place].value(cube)? {
            Value::Int(number) => Ok(number),
            _ => Err(Stop::Unfit),
        };
        let (first, is_text) = (&rows[0].cells, rows[0].is_text);
        let cells = match operator {
            Operator::Join => rows.iter().flat_map(|row| row.cells.clone()).collect(),
            Operator::Length => return Row::of(&Value::Int(first.len() as i64)),
            Operator::Slice => {
                let length = first.len() as i64;
                let place = |bound: i64| {
                    if bound < 0 { bound + length } else { bound }.clamp(0, length) as usize
                };
                first.get(place(whole(1)?)..place(whole(2)?)).unwrap_or_default().to_vec()
            }
            Operator::ShiftRight => {
                let by = whole(1)?.clamp(0, 63) as usize;
                (0..64).map(|place| first[(place + by).min(63)]).collect()
            }
            Operator::And | Operator::Or | Operator::Xor => {
                let pairs = first.iter().zip(&rows[1].cells);
                pairs
                    .map(|(&left, &right)| combine(operator, left, right, cube))
                    .collect::<Result<_, _>>()?
            }
            Operator::Equal => {
                return Row::of(&Value::Bool(are_equal(first, &rows[1].cells, cube)?));
            }
            Operator::Find => {
                let (word, mut found) = (&rows[1].cells, -1);
                for start in 0..(first.len() + 1).saturating_sub(word.len()) {
                    if are_equal(&first[start..start + word.len()], word, cube)? {
                        found = start as i64;
                        break;
                    }
                }
                return Row::of(&Value::Int(found));
            }
            _ => {
                let values = rows.iter().map(|row| row.value(cube).map(Expression::Constant));
                let known = Expression::Apply(operator, values.collect::<Result<_, _>>()?);
                return Row::of(&known.evaluate(&|_| None).ok_or(Stop::Unfit)?);
            }
        };
        Ok(Row { cells, is_text })
    }
}

fn combine(operator: Operator, left: Cell, right: Cell, cube: Cube) -> Result<Cell, Stop> {
    let (open, digit) = match left.digit(cube) {
        Ok(digit) => (right, digit),
        Err(_) => (left, right.digit(cube)?),
    };
    let apply = |own: u32| match operator {
        Operator::And => own & digit,
        Operator::Or => own | digit,
        _ => own ^ digit,
    };
    Ok(Cell { digits: open.digits.map(apply), ..open })
}

fn are_equal(left: &[Cell], right: &[Cell], cube: Cube) -> Result<bool, Stop> {
    let mut answer = Ok(left.len() == right.len());
    for (left, right) in left.iter().zip(right).filter(|_| left.len() == right.len()) {
        match left.digit(cube).and_then(|digit| Ok(digit == right.digit(cube)?)) {
            Ok(false) => return Ok(false),
            Ok(true) => {}
            Err(stop) => answer = answer.and(Err(stop)),
        }
    }
    answer
}

fn split<T>(cube: Cube, work: impl Fn(Cube) -> Result<T, Stop>) -> Option<Vec<(Cube, T)>> {
    let (mut waiting, mut parts) = (vec![cube], Vec::new());
    while let Some(cube) = waiting.pop() {
        match work(cube) {
            Ok(result) if parts.len() < MOST_CUBES => parts.push((cube, result)),
            Err(Stop::Needs(bit)) => waiting.extend([cube.with(bit, false), cube.with(bit, true)]),
            _ => return None,
        }
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each cube's answer is the expression's for each of its rows, and each row is in one cube.
    fn check(values: [Value; 2], expression: &Expression) {
        let layout = Layout::of(values.iter()).unwrap();
        let answers = layout.answers(expression, Cube::default()).unwrap();
        for bits in 0..1 << layout.width {
            let value = layout.value(bits).unwrap();
            let found =
                answers.iter().filter(|(cube, _)| cube.has(bits)).map(|(_, answer)| answer.clone());
            assert_eq!(Vec::from_iter(found), [expression.evaluate(&|_| Some(&value)).unwrap()]);
            assert_eq!(layout.bits(&value), Some(bits));
        }
    }

    #[test]
    fn open_bits_give_what_each_row_does() {
        use Operator::{And, Equal, Find, Join, Or, Remainder, ShiftRight, Slice, Xor};
        let (row, number) = (|| Expression::Variable("row".into()), Expression::number);
        let text = |text: &str| Expression::Constant(Value::Text(text.into()));
        let apply =
            |operator, operands: &[Expression]| Expression::Apply(operator, operands.to_vec());

        let turned =
            apply(Xor, &[apply(Or, &[row(), number(16)]), apply(ShiftRight, &[row(), number(2)])]);
        for test in [
            apply(And, &[turned.clone(), number(5)]),
            apply(Equal, &[turned, number(19)]),
            apply(Remainder, &[row(), number(3)]),
        ] {
            check([Value::Int(8), Value::Int(63)], &test);
        }
        let moved =
            apply(Join, &[apply(Slice, &[row(), number(-3), number(99)]), text("*"), row()]);
        for test in
            [apply(Find, &[moved.clone(), text("*.")]), apply(Equal, &[moved, text("/*.***/*.")])]
        {
            check(["../.*", "**/*."].map(|text| Value::Text(text.into())), &test);
        }
    }
}
