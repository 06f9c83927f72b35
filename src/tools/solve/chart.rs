//! The puzzle dependency chart of a walkthrough, as SVG. Each puzzle stands below those that it
//! needs.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::markup::escape;
use super::steps::Step;
use crate::story::Project;

const CARD: Vec2 = Vec2::new(190.0, 76.0);
/// Between cards, and between rows.
const GAP: Vec2 = Vec2::new(24.0, 46.0);
const LETTERS_A_ROW: usize = 26;
const TINTS: [&str; 8] =
    ["#fde9c4", "#d6ebf7", "#dcf0d4", "#f6dbe3", "#e4defa", "#d3f0ea", "#f3ead6", "#e6e8ec"];

#[derive(Default)]
struct ChartNode {
    scene: String,
    text: String,
    needs: BTreeSet<usize>,
    row: usize,
    /// The middle of its top.
    at: Vec2,
    /// It only keeps a way clear for an arrow that passes its row.
    is_lane: bool,
}

impl ChartNode {
    fn width(&self) -> f32 {
        if self.is_lane { 0.0 } else { CARD.x }
    }
}

fn cards(steps: &[Step]) -> Vec<ChartNode> {
    let mut cards = Vec::<ChartNode>::new();
    for Step { scene, text, needs, .. } in steps {
        let row = needs.iter().map(|&need| cards[need].row + 1).max().unwrap_or(0);
        cards.push(ChartNode {
            scene: scene.clone(),
            text: text.clone(),
            needs: needs.clone(),
            row,
            ..ChartNode::default()
        });
    }
    // One that needs nothing stands just above the first that needs it.
    let mut lowest = vec![None; cards.len()];
    for card in &cards {
        for &need in card.needs.iter().filter(|&&need| cards[need].needs.is_empty()) {
            lowest[need] = Some(lowest[need].unwrap_or(usize::MAX).min(card.row - 1));
        }
    }
    for (card, row) in cards.iter_mut().zip(lowest) {
        card.row = row.unwrap_or(card.row);
    }
    cards
}

/// Has each arrow that skips rows go by a lane in each. Arrows from one card share theirs.
fn add_lanes(cards: &mut Vec<ChartNode>) {
    let mut lanes = BTreeMap::new();
    for index in 0..cards.len() {
        for mut need in std::mem::take(&mut cards[index].needs) {
            for row in cards[need].row + 1..cards[index].row {
                need = *lanes.entry(need).or_insert_with(|| {
                    cards.push(ChartNode {
                        needs: [need].into(),
                        row,
                        is_lane: true,
                        ..ChartNode::default()
                    });
                    cards.len() - 1
                });
            }
            cards[index].needs.insert(need);
        }
    }
}

/// Puts each card as near as it can be to the middle of those that it needs.
fn arrange(cards: &mut [ChartNode]) {
    for row in 0..=cards.iter().map(|card| card.row).max().unwrap_or(0) {
        let request = |card: &ChartNode| {
            let sum: f32 = card.needs.iter().map(|&need| cards[need].at.x).sum();
            (!card.needs.is_empty()).then(|| sum / card.needs.len() as f32)
        };
        // One that needs nothing goes beside what is needed with it.
        let beside = |index: usize| {
            let others = cards
                .iter()
                .filter(|card| card.needs.contains(&index))
                .flat_map(|card| &card.needs);
            others.into_iter().find_map(|&other| request(&cards[other])).unwrap_or(0.0)
        };
        let mut wishes: Vec<_> = (0..cards.len())
            .filter(|&index| cards[index].row == row)
            .map(|index| (index, request(&cards[index]).unwrap_or_else(|| beside(index))))
            .collect();
        wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
        let places: Vec<f32> = wishes
            .iter()
            .scan(f32::MIN, |free, &(index, request)| {
                let half = (cards[index].width() + GAP.x) / 2.0;
                Some(request.max(*free + half)).inspect(|x| *free = x + half)
            })
            .collect();
        let drift = wishes.iter().zip(&places).map(|((_, request), x)| x - request).sum::<f32>()
            / wishes.len().max(1) as f32;
        for ((index, _), x) in wishes.iter().zip(places) {
            cards[*index].at = Vec2::new(x - drift, row as f32 * (CARD.y + GAP.y)).round()
        }
    }
}

fn rows(text: &str) -> Vec<String> {
    let mut rows = vec![String::new()];
    for word in text.split_whitespace() {
        let last = rows.len() - 1;
        match rows[last].chars().count() {
            0 => rows[last] += word,
            count if count + word.chars().count() < LETTERS_A_ROW => rows[last].extend([" ", word]),
            _ => rows.push(word.to_owned()),
        }
    }
    if rows.len() > 3 {
        rows.truncate(3);
        rows[2].push('…');
    }
    rows.into_iter().map(|row| row.chars().take(LETTERS_A_ROW + 1).collect()).collect()
}

/// Each step's card has the id `card-N`, from 1.
pub fn svg(project: &Project, steps: &[Step]) -> String {
    let mut cards = cards(steps);
    add_lanes(&mut cards);
    arrange(&mut cards);
    let low = cards.iter().map(|card| card.at).fold(Vec2::MAX, Vec2::min)
        - Vec2::new(CARD.x / 2.0 + 24.0, 64.0);
    let size = (cards.iter().map(|card| card.at).fold(Vec2::MIN, Vec2::max)
        + CARD * Vec2::new(0.5, 1.0)
        + 24.0
        - low)
        .max(Vec2::new(480.0, 0.0));
    let scenes: Vec<_> = project
        .content
        .scenes
        .values()
        .map(|scene| project.content.locale.translations.name(&scene.name))
        .collect();
    let (mut arrows, mut boxes) = (String::new(), String::new());
    for (number, card) in (1..).zip(&cards) {
        let (at, top) = (card.at - low - Vec2::X * CARD.x / 2.0, card.at - low);
        for from in card.needs.iter().map(|&need| cards[need].at - low + Vec2::Y * CARD.y) {
            let (end, tip) = if card.is_lane {
                (top.y + CARD.y, " marker-end=\"none\"")
            } else {
                (top.y - 2.0, "")
            };
            let (middle, bent) = (top.y - GAP.y / 2.0 - 4.0, top.y - 8.0);
            arrows += &format!(
                "<path d=\"M{} {} C{0} {middle} {} {middle} {2} {bent} V{end}\"{tip}/>\n",
                from.x, from.y, top.x
            );
        }
        if card.is_lane {
            continue;
        }
        let tint =
            TINTS[scenes.iter().position(|name| *name == card.scene).unwrap_or(0) % TINTS.len()];
        let text = &card.text;
        boxes += &format!(
            "<g id=\"card-{number}\" class=\"card\" transform=\"translate({} {})\"><title>{}</title><rect width=\"{}\" height=\"{}\" rx=\"9\" fill=\"{tint}\" stroke=\"#8a8598\"/>",
            at.x,
            at.y,
            escape(text),
            CARD.x,
            CARD.y
        );
        boxes += &format!(
            "<text x=\"{}\" y=\"15\" font-size=\"10\" fill=\"#605b70\">{}</text>",
            CARD.x / 2.0,
            escape(&card.scene.chars().take(32).collect::<String>())
        );
        let rows = rows(text);
        for (index, row) in rows.iter().enumerate() {
            boxes += &format!(
                "<text x=\"{}\" y=\"{}\">{}</text>",
                CARD.x / 2.0,
                49.0 + 16.0 * (index as f32 - (rows.len() - 1) as f32 / 2.0),
                escape(row)
            );
        }
        boxes += "</g>\n";
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" font-family=\"sans-serif\" font-size=\"12.5\">\n\
         <marker id=\"tip\" markerWidth=\"7\" markerHeight=\"6\" refX=\"6\" refY=\"3\" orient=\"auto\"><path d=\"M0 0L7 3L0 6z\" fill=\"#6d6880\"/></marker>\n\
         <rect width=\"{0}\" height=\"{1}\" fill=\"#fffdf8\"/><text x=\"24\" y=\"38\" font-size=\"20\">{2}</text>\n\
         <g fill=\"none\" stroke=\"#6d6880\" stroke-width=\"1.3\" marker-end=\"url(#tip)\">\n{arrows}</g>\n<g text-anchor=\"middle\" fill=\"#211d2e\">\n{boxes}</g>\n</svg>\n",
        size.x,
        size.y,
        escape(&project.content.title)
    )
}
