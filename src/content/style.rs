//! How a widget is laid out and how it looks. The same keys are written in `theme.toml` and given to
//! a widget as keywords. Lengths are pixels of a 1920 x 1080 layout.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::color::parse_color;

const LONGEST: f32 = 10_000.0;

/// A colour as a style names it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Json")]
pub struct Paint {
    pub base: PaintBase,
    /// None leaves it as the theme has it.
    pub opacity: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaintBase {
    Text,
    Faint,
    Accent,
    Panel,
    Own([u8; 3]),
}

impl TryFrom<Json> for Paint {
    type Error = &'static str;

    fn try_from(written: Json) -> Result<Self, Self::Error> {
        let wrong = "a colour such as \"#ff8800\", \"accent\" or, with its opacity, \"panel/0.5\"";
        let (color, opacity) = match written.as_str().and_then(|text| text.split_once('/')) {
            Some((color, share)) => {
                let share = share.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
                (color.trim().into(), Some(share.ok_or(wrong)?))
            }
            None => (written, None),
        };
        let base = match color.as_str() {
            Some("none") => return Ok(Self { base: PaintBase::Panel, opacity: Some(0.0) }),
            Some("text") => PaintBase::Text,
            Some("faint") => PaintBase::Faint,
            Some("accent") => PaintBase::Accent,
            Some("panel") => PaintBase::Panel,
            _ => {
                let [_, red, green, blue] = parse_color(&color).ok_or(wrong)?.to_be_bytes();
                PaintBase::Own([red, green, blue])
            }
        };
        Ok(Self { base, opacity })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Json")]
pub enum Length {
    Pixels(f32),
    /// Of the parent, where 1 is all of it.
    Share(f32),
}

impl TryFrom<Json> for Length {
    type Error = &'static str;

    fn try_from(written: Json) -> Result<Self, Self::Error> {
        let share = written.as_str().and_then(|text| text.strip_suffix('%')?.trim().parse().ok());
        let length = match (written.as_f64(), share) {
            (Some(pixels), _) => Some(Self::Pixels(pixels as f32)),
            (_, share) => share.map(|per_cent: f32| Self::Share(per_cent / 100.0)),
        };
        let is_sane = |length: &Self| match *length {
            Self::Pixels(pixels) => pixels.abs() <= LONGEST,
            Self::Share(share) => share.abs() <= 5.0,
        };
        length.filter(is_sane).ok_or("a number of pixels up to 10000, or a share such as \"50%\"")
    }
}

/// A number from 0 to `MOST`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Json")]
pub struct UpTo<const MOST: u32>(pub f32);

impl<const MOST: u32> TryFrom<Json> for UpTo<MOST> {
    type Error = String;

    fn try_from(written: Json) -> Result<Self, String> {
        let number = written.as_f64().filter(|number| (0.0..=MOST.into()).contains(number));
        number.map(|number| Self(number as f32)).ok_or(format!("a number from 0 to {MOST}"))
    }
}

/// Top, right, bottom and left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Json")]
pub struct Sides(pub [f32; 4]);

impl TryFrom<Json> for Sides {
    type Error = &'static str;

    fn try_from(written: Json) -> Result<Self, Self::Error> {
        let list = if written.is_array() { written } else { Json::Array(vec![written]) };
        let numbers = serde_json::from_value::<Vec<UpTo<2000>>>(list).unwrap_or_default();
        let sides = match numbers[..] {
            [all] => [all; 4],
            [upright, sideways] => [upright, sideways, upright, sideways],
            [top, right, bottom, left] => [top, right, bottom, left],
            _ => return Err("one number from 0 to 2000, or two or four in brackets"),
        };
        Ok(Self(sides.map(|side| side.0)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Start,
    Center,
    End,
    Stretch,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Justify {
    Start,
    Center,
    End,
    Between,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextAlign {
    Start,
    Center,
}

/// The side at which a background is solid. It fades away towards the other.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shade {
    Start,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FontRole {
    Text,
    Speech,
    Title,
    Notebook,
}

/// Declares the keys. Of two styles the later one's value counts, where it has one.
macro_rules! style {
    ($($key:ident: $kind:ty,)* ; $($state:ident),*) => {
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Style {
            $(pub $key: Option<$kind>,)*
            $(pub $state: Option<Box<Style>>,)*
        }

        impl Style {
            const KEYS: &[&str] = &[$(stringify!($key),)* $(stringify!($state)),*];

            pub fn add(&mut self, later: &Self) {
                $(if later.$key.is_some() {
                    self.$key.clone_from(&later.$key);
                })*
                $(if let Some(state) = &later.$state {
                    self.$state.get_or_insert_default().add(state);
                })*
            }

            fn states(&self) -> impl Iterator<Item = &Self> {
                [$(self.$state.as_deref()),*].into_iter().flatten()
            }
        }
    };
}

style! {
    width: Length,
    height: Length,
    min_width: Length,
    max_width: Length,
    max_height: Length,
    grow: UpTo<100>,
    padding: Sides,
    margin: Sides,
    gap: UpTo<2000>,
    align: Align,
    justify: Justify,
    wrap: bool,
    mirror: bool,
    font: FontRole,
    size: UpTo<400>,
    text_align: TextAlign,
    balance: bool,
    color: Paint,
    background: Paint,
    border: UpTo<100>,
    border_color: Paint,
    corner: UpTo<10_000>,
    soft: UpTo<100>,
    shade: Shade,
    picture: String,
    inset: UpTo<2000>,
    opacity: UpTo<1>,
    sound: String,
    hover_sound: String,
    transition: UpTo<2>,;
    hover, pressed, disabled, chosen
}

impl Style {
    /// Adds one key as an author has written it.
    pub fn set(&mut self, key: &str, value: Json) -> Result<(), String> {
        if !Self::KEYS.contains(&key) {
            return Err(super::problem::unknown("key of a style", key, Self::KEYS));
        }
        let alone = Json::Object([(key.to_owned(), value.clone())].into_iter().collect());
        let given = serde_json::from_value(alone).map_err(|error| {
            let wanted = error.to_string();
            let wanted = wanted.rsplit("expected ").next().unwrap_or_default();
            format!("`{key}` cannot be {value}; it takes {wanted}")
        })?;
        self.add(&given);
        Ok(())
    }

    /// Those of its states too.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        self.states().chain([self]).filter_map(|style| style.picture.as_ref())
    }

    pub fn sounds(&self) -> impl Iterator<Item = &String> {
        self.sound.iter().chain(&self.hover_sound)
    }
}

/// The engine's own, which a theme adds to.
pub fn usual_styles() -> BTreeMap<String, Style> {
    toml::from_str(include_str!("styles.toml")).expect("a test reads the engine's own styles")
}

#[test]
fn a_wrong_value_says_what_the_key_takes() {
    let mut style = usual_styles()["button"].clone();
    style.set("hover", serde_json::json!({ "color": "#f80/0.5" })).unwrap();
    let hover = style.hover.clone().unwrap();
    assert_eq!(
        hover.color,
        Some(Paint { base: PaintBase::Own([255, 136, 0]), opacity: Some(0.5) })
    );
    assert!(hover.background.is_some());
    for (key, value, piece) in [
        ("width", "wide".into(), "a share such as"),
        ("size", 900.into(), "from 0 to 400"),
        ("align", "left".into(), "`start`"),
        ("colour", "red".into(), "`color`"),
    ] {
        let message = style.set(key, value).unwrap_err();
        assert!(message.contains(piece), "{message}");
    }
}
