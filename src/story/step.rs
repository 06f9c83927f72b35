//! Steps: the things that a script awaits. A step changes the story wholly as it begins, so that
//! showing it, skipping it and replaying it all come to the same.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::event::Target;
use super::places::{Destination, Place};
use super::tracked::Story;
use crate::content::language::Wording;
use crate::content::problem::unknown;
use crate::content::set::Spot;
use crate::content::voice::line_id;
use crate::content::{Content, Value};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub id: String,
    /// As the script has it.
    pub text: String,
    /// The id of the line that the player says, if it has one of its own.
    pub line: Option<String>,
    pub plural: Option<String>,
    pub values: BTreeMap<String, Value>,
    /// It is an answer to `game.ask`, and is typed rather than picked.
    #[serde(skip)]
    pub is_typed: bool,
}

impl Choice {
    /// In the chosen language.
    pub fn shown(&self, content: &Content, player: &str) -> String {
        let id = self.line.clone().unwrap_or_else(|| line_id(player, &self.text));
        content.locale.translations.line(&id, &self.text, self.plural.as_deref(), &self.values)
    }
}

/// A checked step, with all that the stage needs to show it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `text` is in the chosen language. Narration has an empty `actor`.
    Say {
        actor: String,
        text: String,
        id: Option<String>,
        wording: Wording,
        /// The name of its recording.
        voice_id: String,
    },
    /// With no destination there was no way there, and nothing happens.
    Walk {
        actor: String,
        to: Option<Destination>,
        run: bool,
    },
    Face {
        actor: String,
        place: Place,
    },
    Play {
        actor: String,
        clip: usize,
        /// The seconds into it at which the step ends, and the clip plays on.
        until: Option<f32>,
    },
    /// On a mark, or with none up again.
    Sit {
        actor: String,
        seat: Option<String>,
    },
    /// It ends as the hand touches the point.
    Reach {
        actor: String,
        point: glam::Vec3,
    },
    Give {
        actor: String,
        item: String,
        to: String,
    },
    /// Off the floor, by way of some points to a mark.
    Glide {
        actor: String,
        by: Vec<glam::Vec3>,
        to: (String, Spot),
        ticks: u32,
        clip: Option<String>,
    },
    /// Plays the state that a prop has just been put in.
    Prop {
        scene: String,
        prop: String,
    },
    Wait {
        ticks: u32,
    },
    Video {
        path: String,
    },
    Fade {
        dark: bool,
        ticks: u32,
    },
    Card {
        title: String,
    },
    Cutscene {
        id: String,
    },
    Choose {
        options: Vec<Choice>,
    },
    /// `prompt` is in the chosen language. The last option is blank, and stands for any wrong answer.
    /// With no options, the script is given the text.
    Ask {
        prompt: String,
        options: Option<Vec<Choice>>,
    },
}

impl Step {
    /// A walk to a mark, an actor or a hotspot.
    pub fn walk(
        content: &Content,
        story: &Story,
        actor: String,
        to: &str,
        run: bool,
    ) -> Result<Self, String> {
        let place = story.place_named(content, &actor, to)?;
        Ok(Self::Walk { to: story.destination(content, &actor, &place), actor, run })
    }

    /// A mark that shares a name with a thing is where one stands to use it, so the thing is faced.
    pub fn face(content: &Content, story: &Story, actor: String, to: &str) -> Result<Self, String> {
        let mut place = story.place_named(content, &actor, to)?;
        if content.cast.contains_key(to) {
            place = Place::Target(Target::Actor(to.to_owned()));
        } else if story.is_here(content, &actor)
            && story.current_scene(content).hotspots.contains_key(to)
        {
            place = Place::Target(Target::Hotspot(to.to_owned()));
        }
        Ok(Self::Face { actor, place })
    }

    pub fn is_movement(&self) -> bool {
        matches!(
            self,
            Self::Walk { .. } | Self::Face { .. } | Self::Sit { .. } | Self::Glide { .. }
        )
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self, Self::Choose { .. } | Self::Ask { .. })
    }

    /// The step's instant form: the whole of its change to the story.
    pub fn apply(&self, content: &Content, story: &mut Story) {
        match self {
            Self::Walk { actor, to: Some(to), .. } => {
                let heading = to.heading.unwrap_or(story.spot_of(actor).heading_to(to.position));
                let scene = story.scene_of(actor).map(str::to_owned);
                let spot = Spot { position: to.position, heading };
                story.put_actor(actor, scene.as_deref(), spot, to.mark.clone());
                story.gather_followers_of(content, actor);
            }
            Self::Face { actor, place } => {
                if let Some(point) = story.position_of(content, actor, place) {
                    story.turn_actor(actor, story.spot_of(actor).heading_to(point));
                }
            }
            Self::Glide { actor, to: (mark, spot), .. } => {
                let scene = story.scene_of(actor).map(str::to_owned);
                story.put_actor(actor, scene.as_deref(), *spot, Some(mark.clone()));
                story.gather_followers_of(content, actor);
            }
            Self::Sit { actor, seat } => story.set_seat(actor, seat.clone()),
            Self::Give { actor, item, to } => {
                story.take_item(actor, item);
                story.give_item(to, item);
            }
            _ => {}
        }
    }

    pub fn actor(&self) -> Option<&String> {
        match self {
            Self::Say { actor, .. } => Some(actor).filter(|actor| !actor.is_empty()),
            Self::Walk { actor, .. }
            | Self::Face { actor, .. }
            | Self::Sit { actor, .. }
            | Self::Reach { actor, .. }
            | Self::Give { actor, .. }
            | Self::Glide { actor, .. }
            | Self::Play { actor, .. } => Some(actor),
            _ => None,
        }
    }

    /// The other actor, who is being walked up to, faced or given something.
    pub fn partner(&self) -> Option<&String> {
        match self {
            Self::Walk { to, .. } => to.as_ref()?.beside.as_ref(),
            Self::Give { to, .. } => Some(to),
            Self::Face { place: Place::Target(Target::Actor(other)), .. } => Some(other),
            _ => None,
        }
    }

    /// Its kind and subject, as the journal keeps them: nothing that rewording or retiming would
    /// change.
    pub fn summary(&self) -> String {
        let kind = match self {
            Self::Say { .. } => "say",
            Self::Walk { .. } => "walk",
            Self::Face { .. } => "face",
            Self::Play { .. } => "play",
            Self::Sit { .. } => "sit",
            Self::Reach { .. } => "reach",
            Self::Give { .. } => "give",
            Self::Glide { .. } => "glide",
            Self::Prop { .. } => "prop",
            Self::Wait { .. } => "wait",
            Self::Video { .. } => "video",
            Self::Fade { .. } => "fade",
            Self::Card { .. } => "card",
            Self::Cutscene { id } => return format!("cutscene {id}"),
            Self::Choose { .. } => "choose",
            Self::Ask { .. } => "ask",
        };
        self.actor().map_or_else(|| kind.to_owned(), |actor| format!("{kind} {actor}"))
    }
}

pub fn check_cutscene(content: &Content, story: &Story, id: &str) -> Result<(), String> {
    let cutscene = content
        .locale
        .cutscenes
        .get(id)
        .ok_or_else(|| unknown("cutscene", id, content.locale.cutscenes.keys()))?;
    let fits = cutscene.fits(story.current_scene(content), |name| content.cast.contains_key(name));
    fits.map_err(|cause| format!("`{id}` cannot play in the scene `{}`: {cause}", story.scene()))
}
