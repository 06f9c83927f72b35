//! Makes a count that has no bound finite.
//!
//! A script that compares a count with numbers, or takes its remainder, cannot tell apart two
//! values that lie past the largest of those numbers and a whole period apart. So one window of
//! values stands for all that are higher, and one for all that are lower. Counting outwards loses
//! nothing by this. Counting back out of a window does, and `landings` says where that may end.

use crate::content::Value;
use crate::story::expression::{Expression, Operator};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fold {
    /// The windows begin at this number and at its negative.
    pub edge: i64,
    pub period: i64,
}

/// How an expression of one count behaves far from zero.
enum Growth {
    Settled(Fold),
    /// Its size is at least the count's over `pace`, less `slack`, and it moves on by a whole
    /// number for each `pace` of the count.
    Steady {
        pace: i64,
        slack: i64,
    },
}

pub fn greatest_divisor(first: i64, second: i64) -> i64 {
    if second == 0 { first.saturating_abs() } else { greatest_divisor(second, first % second) }
}

impl Fold {
    pub const NONE: Self = Self { edge: 0, period: 1 };

    /// The least fold that hides nothing from an expression, if there is one.
    pub fn of(expression: &Expression) -> Option<Self> {
        if let Growth::Settled(fold) = growth(expression)? { Some(fold) } else { None }
    }

    /// One that keeps all that either does.
    pub fn with(self, other: Self) -> Self {
        let part = self.period / greatest_divisor(self.period, other.period);
        Self { edge: self.edge.max(other.edge), period: part.saturating_mul(other.period) }
    }

    pub fn is_outer(self, number: i64) -> bool {
        number.saturating_abs() >= self.edge
    }

    /// The value that stands for a number.
    pub fn apply(self, number: i64) -> i64 {
        if !self.is_outer(number) {
            return number;
        }
        number.signum() * (self.edge + (number.saturating_abs() - self.edge) % self.period)
    }

    /// What an addition may make of the numbers that a value stands for. The first is what it makes
    /// of the value itself.
    pub fn landings(self, value: i64, amount: i64) -> Vec<i64> {
        let mut sum = value.saturating_add(amount);
        let mut landings = vec![self.apply(sum)];
        while self.is_outer(value) && sum.saturating_mul(value.signum()) < self.edge {
            sum = sum.saturating_add(value.signum() * self.period);
            landings.push(self.apply(sum));
        }
        landings
    }
}

fn growth(expression: &Expression) -> Option<Growth> {
    let (operator, operands) = match expression {
        Expression::Constant(_) => return Some(Growth::Settled(Fold::NONE)),
        Expression::Variable(_) => return Some(Growth::Steady { pace: 1, slack: 0 }),
        Expression::Apply(operator, operands) => (*operator, operands),
    };
    let settled = operands.iter().try_fold(Fold::NONE, |all, part| Some(all.with(Fold::of(part)?)));
    if let Some(fold) = settled {
        return Some(Growth::Settled(fold));
    }

    let (count, number) = match &operands[..] {
        [count, Expression::Constant(Value::Int(number))] => (count, *number),
        [Expression::Constant(Value::Int(number)), count]
            if !matches!(operator, Operator::Divide | Operator::Remainder) =>
        {
            (count, *number)
        }
        _ => return None,
    };
    let Growth::Steady { pace, slack } = growth(count)? else { return None };
    let wider = slack.checked_add(number.checked_abs()?)?;
    let periodic = |length: i64| Some(Fold { edge: 0, period: pace.checked_mul(length)? });
    Some(match operator {
        Operator::Add | Operator::Subtract => Growth::Steady { pace, slack: wider },
        Operator::Multiply if number != 0 => Growth::Steady { pace, slack },
        Operator::Divide if number > 0 => {
            Growth::Steady { pace: pace.checked_mul(number)?, slack: slack.checked_add(1)? }
        }
        Operator::Remainder if number > 0 => Growth::Settled(periodic(number)?),
        Operator::And if (0..1 << 16).contains(&number) => {
            Growth::Settled(periodic((number as u32 + 1).next_power_of_two().into())?)
        }
        Operator::Equal | Operator::Less => {
            Growth::Settled(Fold { edge: wider.checked_add(1)?.checked_mul(pace)?, period: 1 })
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::story::random::Random;

    fn random_expression(random: &mut Random, depth: u32) -> Expression {
        use Operator::{Add, And, Divide, Multiply, Remainder, Subtract};
        if depth == 0 {
            return Expression::Variable("n".into());
        }
        let operator = [Add, Subtract, Multiply, Divide, Remainder, And][random.below(6) as usize];
        let is_signed = matches!(operator, Add | Subtract | Multiply);
        let number = 1 + random.below(9) as i64 - if is_signed { 5 } else { 0 };
        let mut operands = vec![random_expression(random, depth - 1), Expression::number(number)];
        operands.rotate_left(usize::from(is_signed && random.below(2) == 0));
        Expression::Apply(operator, operands)
    }

    #[test]
    fn a_fold_hides_nothing_from_its_expression() {
        let (mut random, mut folded) = (Random(1), 0);
        for round in 0..600 {
            let operator = [Operator::Less, Operator::Equal][round % 2];
            let count = random_expression(&mut random, round as u32 % 4);
            let limit = Expression::number(random.below(40) as i64 - 20);
            let test = Expression::Apply(operator, vec![count, limit]);
            let Some(fold) = Fold::of(&test) else { continue };
            let fold = fold.with(Fold { edge: 1, period: 1 });
            let at = |number| {
                let value = Value::Int(number);
                test.evaluate(&|_| Some(&value))
            };
            for number in (-3000..3000).step_by(7) {
                assert_eq!(at(number), at(fold.apply(number)), "{test:?} at {number}");
            }
            folded += 1;
        }
        assert!(folded > 500);
    }

    #[test]
    fn landings_are_all_that_the_numbers_in_a_window_can_come_to() {
        let fold = Fold { edge: 7, period: 3 };
        for (value, amount) in (-9..=9).flat_map(|value| (-20..=20).map(move |by| (value, by))) {
            let numbers = (-99..=99).filter(|&number| fold.apply(number) == value);
            let mut wanted: Vec<_> = numbers.map(|number| fold.apply(number + amount)).collect();
            let mut landings = fold.landings(value, amount);
            for list in [&mut wanted, &mut landings] {
                list.sort_unstable();
                list.dedup();
            }
            assert_eq!(landings, wanted, "{value} + {amount}");
        }
    }
}
