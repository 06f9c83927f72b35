//! Reads a playtest's text into commands.

use crate::content::composed;
use glam::{DVec2, Vec2};

use crate::content::problem::{Problem, unknown};
use crate::content::ticks;
use crate::game::{Gait, PlayerMove};
use crate::save::{Profile, Save};
use crate::ui::MenuPage;
use crate::ui::input::{Button, Input, Key, Pad};

/// Each command, and how it is written.
const FORMS: [&str; 48] = [
    "click X Y",
    "right-click X Y",
    "double-click X Y",
    "hover X Y",
    "finger PIXELS",
    "scroll NOTCHES",
    "key NAME",
    "hold KEY",
    "release KEY|all",
    "pad BUTTON",
    "stick RIGHT UP",
    "option NAME VALUE",
    "open PAGE",
    "look TARGET",
    "use TARGET [with ITEM]",
    "talk TARGET",
    "do VERB TARGET",
    "choose OPTION",
    "press ID [NUMBER]",
    "type \"TEXT\" [in ID]",
    "drag ID TO_ID",
    "back",
    "rewind",
    "run COMMAND, which is look, use, talk, do or walk",
    "step RIGHT UP",
    "steer RIGHT UP",
    "arrive",
    "skip-line",
    "walk MARK, or walk X Z",
    "timers on|off",
    "opening-roll NUMBER",
    "start",
    "place ACTOR MARK",
    "wait SECONDS",
    "ticks COUNT",
    "skip",
    "settle",
    "save SLOT",
    "load SLOT",
    "ui on|off|tips",
    "screenshot FILE.png",
    "state FILE.json",
    "joints ACTOR FILE.json",
    "seed NUMBER",
    "roll NUMBER",
    "fire TIMER",
    "end-film",
    "expect scene|screen|shot|cutscene|chapter|ending|has|lacks|said|Story.variable VALUE, or expect at ACTOR MARK",
];
/// Seconds. A longer wait is a slip of the pen.
const LONGEST_WAIT: f32 = 86_400.0;

pub struct PlaytestLine {
    pub number: u32,
    pub command: PlaytestCommand,
    /// It ends in `&`.
    pub returns_at_once: bool,
}

pub enum PlaytestCommand {
    Input(Input),
    Act {
        verb: String,
        gait: Gait,
        target: String,
        item: Option<String>,
    },
    Choose(String),
    /// With a slider's number.
    Press(String, Option<i64>),
    /// With the id of the field.
    Type(String, Option<String>),
    Drag(String, String),
    /// One that has no names in it.
    Move(PlayerMove),
    Walk(String, Gait),
    WalkTo(DVec2, Option<f32>, Gait),
    Steer(Vec2),
    Arrive,
    Tips,
    Profile(Profile),
    Timers(bool),
    /// A roll for the handlers that open a new game.
    OpeningRoll(i64),
    /// The first tick of a new game, for which a playtest that has no such line does not stop.
    Start,
    Place {
        actor: String,
        mark: String,
    },
    Wait(u32),
    Skip,
    Settle,
    Save(String),
    Load(String),
    Restore(Box<Save>),
    Ui(bool),
    Option(String, serde_json::Value),
    Open(MenuPage),
    Screenshot(String),
    State(String),
    Joints {
        actor: String,
        file: String,
    },
    Seed(u64),
    Roll(i64),
    Fire(String),
    /// Heads a file that `--record` wrote: time starts at the first tick, and films wait for
    /// `end-film`.
    Recording,
    Expect(Expectation),
}

impl PlaytestCommand {
    #[cfg(feature = "tools")]
    pub fn may_rewind(&self) -> bool {
        match self {
            Self::Press(id, _) => id == "rewind",
            Self::Input(input) => matches!(
                input,
                Input::Key(Key("Backspace"))
                    | Input::Hold(Key("Backspace"))
                    | Input::Pad(Pad("left-trigger"))
            ),
            command => matches!(command, Self::Move(PlayerMove::Rewind)),
        }
    }
}

pub enum Expectation {
    /// What is asked about, such as `scene` or `Story.wishes`, and the value.
    Equal(String, String),
    At {
        actor: String,
        mark: String,
    },
}

pub fn parse(file: &str, text: &str) -> Result<Vec<PlaytestLine>, Vec<Problem>> {
    let (mut lines, mut problems) = (Vec::new(), Vec::new());
    for (number, text) in (1..).zip(text.lines()) {
        match parse_line(number, text) {
            Ok(line) => lines.extend(line),
            Err(message) => problems.push(Problem::at(file, number, message)),
        }
    }
    if problems.is_empty() { Ok(lines) } else { Err(problems) }
}

/// None for a blank line or a comment.
pub fn parse_line(number: u32, text: &str) -> Result<Option<PlaytestLine>, String> {
    if let Some((name @ ("restore" | "profile"), json)) = text.trim().split_once(' ') {
        let text = json.trim_end_matches('&');
        let command = if name == "restore" {
            PlaytestCommand::Restore(Box::new(
                Save::from_text(text).map_err(|cause| format!("this save is refused: {cause}"))?,
            ))
        } else {
            PlaytestCommand::Profile(
                Profile::from_text(text)
                    .map_err(|cause| format!("this profile is refused: {cause}"))?,
            )
        };
        return Ok(Some(PlaytestLine { number, command, returns_at_once: json.ends_with('&') }));
    }
    let (words, returns_at_once) = split(text)?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some(&name) = words.first() else { return Ok(None) };
    let name_of = |form: &'static str| form.split(' ').next().unwrap_or(form);
    let command = command(&words).ok_or_else(|| {
        match (&words[..], FORMS.into_iter().find(|form| name_of(form) == name)) {
            (["key" | "hold" | "release", key], _) => unknown("key", key, Key::names()),
            (["pad", button], _) => unknown("button", button, Pad::COMMANDS.map(|(name, _)| name)),
            (["open", page], _) => unknown("page", page, MenuPage::NAMES.map(|(name, _)| name)),
            (_, Some(form)) => {
                format!("this is written `{form}`, with quotes round anything that has spaces")
            }
            (_, None) => unknown("command", name, FORMS.map(name_of)),
        }
    })?;
    Ok(Some(PlaytestLine { number, command, returns_at_once }))
}

/// The words before any comment, and whether they end in `&`. In quotes, JSON's escapes apply.
fn split(text: &str) -> Result<(Vec<String>, bool), String> {
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() && !rest.starts_with(['#', '&']) {
        let length =
            if rest.starts_with('"') {
                let mut quoted = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                words.push(quoted.next().and_then(Result::ok).ok_or(
                    "a quote is not closed, or has a lone `\\` in it; write that as `\\\\`",
                )?);
                quoted.byte_offset()
            } else {
                let length = rest
                    .find(|letter: char| letter.is_whitespace() || "#&".contains(letter))
                    .unwrap_or(rest.len());
                words.push(rest[..length].to_owned());
                length
            };
        rest = rest[length..].trim_start();
    }
    match rest.strip_prefix('&').map(str::trim_start) {
        Some(after) if !after.is_empty() && !after.starts_with('#') => {
            Err("`&` must end the line".into())
        }
        after => Ok((words, after.is_some())),
    }
}

fn command(words: &[&str]) -> Option<PlaytestCommand> {
    let point = |x: &str, y: &str| {
        Some(Vec2::new(x.parse().ok()?, y.parse().ok()?)).filter(|point| point.is_finite())
    };
    let (gait, words) = match words {
        ["run", "look" | "use" | "talk" | "do" | "walk", ..] => (Gait::Run, &words[1..]),
        _ => (Gait::Walk, words),
    };
    let act = |verb: &str, target: &str, item: Option<&str>| PlaytestCommand::Act {
        verb: verb.into(),
        gait,
        target: composed(target),
        item: item.map(composed),
    };
    Some(match *words {
        ["click", x, y] => PlaytestCommand::Input(Input::Click(point(x, y)?, Button::Left)),
        ["right-click", x, y] => PlaytestCommand::Input(Input::Click(point(x, y)?, Button::Right)),
        ["double-click", x, y] => {
            PlaytestCommand::Input(Input::Click(point(x, y)?, Button::Double))
        }
        ["hover", x, y] => PlaytestCommand::Input(Input::Point(Some(point(x, y)?))),
        ["finger", width] => PlaytestCommand::Input(Input::Finger(width.parse().ok()?)),
        ["scroll", notches] => PlaytestCommand::Input(Input::Scroll(notches.parse().ok()?)),
        ["key", name] => PlaytestCommand::Input(Input::Key(Key::named(name)?)),
        ["hold", name] => PlaytestCommand::Input(Input::Hold(Key::named(name)?)),
        ["release", "all"] => PlaytestCommand::Input(Input::Rest),
        ["release", name] => PlaytestCommand::Input(Input::Release(Key::named(name)?)),
        ["pad", name] => PlaytestCommand::Input(Input::Pad(Pad::named(name)?)),
        ["stick", right, up] => {
            PlaytestCommand::Input(Input::Stick(point(right, up)?.clamp(-Vec2::ONE, Vec2::ONE)))
        }
        ["option", name, value @ ("on" | "off")] => {
            PlaytestCommand::Option(name.into(), (value == "on").into())
        }
        ["option", name, value] => PlaytestCommand::Option(
            name.into(),
            serde_json::from_str(value).unwrap_or_else(|_| value.into()),
        ),
        ["open", page] => PlaytestCommand::Open(MenuPage::named(page)?),
        ["end-film"] => PlaytestCommand::Input(Input::FilmEnded),
        [verb @ ("look" | "talk" | "use"), target] | ["do", verb, target] => {
            act(verb, target, None)
        }
        ["use", target, "with", item] => act("use", target, Some(item)),
        ["choose", option] => PlaytestCommand::Choose(option.into()),
        ["press", id] => PlaytestCommand::Press(id.into(), None),
        ["press", id, number] => PlaytestCommand::Press(id.into(), Some(number.parse().ok()?)),
        ["type", text] => PlaytestCommand::Type(text.into(), None),
        ["type", text, "in", id] => PlaytestCommand::Type(text.into(), Some(id.into())),
        ["drag", from, to] => PlaytestCommand::Drag(from.into(), to.into()),
        ["back"] => PlaytestCommand::Move(PlayerMove::Back),
        ["rewind"] => PlaytestCommand::Move(PlayerMove::Rewind),
        ["skip-line"] => PlaytestCommand::Move(PlayerMove::SkipLine),
        ["step", right, up] => {
            PlaytestCommand::Move(PlayerMove::Step(point(right, up)?.clamp(-Vec2::ONE, Vec2::ONE)))
        }
        ["steer", right, up] => PlaytestCommand::Steer(point(right, up)?.clamp_length_max(10.0)),
        ["arrive"] => PlaytestCommand::Arrive,
        ["ui", "tips"] => PlaytestCommand::Tips,
        ["walk", mark] => PlaytestCommand::Walk(composed(mark), gait),
        ["walk", x, z] => {
            point(x, z)?;
            PlaytestCommand::WalkTo(DVec2::new(x.parse().ok()?, z.parse().ok()?), None, gait)
        }
        ["walk", x, y, z] => {
            point(x, z)?;
            let height = point(y, y)?.x;
            PlaytestCommand::WalkTo(
                DVec2::new(x.parse().ok()?, z.parse().ok()?),
                Some(height),
                gait,
            )
        }
        ["timers", state @ ("on" | "off")] => PlaytestCommand::Timers(state == "on"),
        ["start"] => PlaytestCommand::Start,
        ["opening-roll", outcome] => PlaytestCommand::OpeningRoll(outcome.parse().ok()?),
        ["place", actor, mark] => {
            PlaytestCommand::Place { actor: composed(actor), mark: composed(mark) }
        }
        ["wait", seconds] => PlaytestCommand::Wait(ticks(
            seconds.parse().ok().filter(|seconds| (0.0..=LONGEST_WAIT).contains(seconds))?,
        )),
        ["ticks", count] => {
            PlaytestCommand::Wait(count.parse().ok().filter(|&count| count <= ticks(LONGEST_WAIT))?)
        }
        ["skip"] => PlaytestCommand::Skip,
        ["settle"] => PlaytestCommand::Settle,
        ["save", slot] => PlaytestCommand::Save(slot.into()),
        ["load", slot] => PlaytestCommand::Load(slot.into()),
        ["ui", state @ ("on" | "off")] => PlaytestCommand::Ui(state == "on"),
        ["screenshot", file] => PlaytestCommand::Screenshot(file.into()),
        ["state", file] => PlaytestCommand::State(file.into()),
        ["joints", actor, file] => {
            PlaytestCommand::Joints { actor: composed(actor), file: file.into() }
        }
        ["seed", seed] => PlaytestCommand::Seed(seed.parse().ok()?),
        ["roll", outcome] => PlaytestCommand::Roll(outcome.parse().ok()?),
        ["fire", timer] => PlaytestCommand::Fire(composed(timer)),
        ["recording"] => PlaytestCommand::Recording,
        ["expect", "at", actor, mark] => PlaytestCommand::Expect(Expectation::At {
            actor: composed(actor),
            mark: composed(mark),
        }),
        ["expect", what @ ("scene" | "shot" | "cutscene" | "chapter" | "has" | "lacks"), name] => {
            PlaytestCommand::Expect(Expectation::Equal(what.into(), composed(name)))
        }
        ["expect", what, value] if what != "at" => {
            PlaytestCommand::Expect(Expectation::Equal(what.into(), value.into()))
        }
        _ => return None,
    })
}
