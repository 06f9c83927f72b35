//! Steps: the things that a script awaits. A step changes the story wholly as it begins, so that showing
//! it, skipping it and replaying it all come to the same.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::places::{Destination, Place};
use super::{Story, Target};
use crate::content::problem::unknown;
use crate::content::voice::line_id;
use crate::content::{Content, Value, ticks};

/// A step as a script asks for it.
#[derive(Debug, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum StepRequest {
    Say {
        actor: String,
        text: String,
        id: Option<String>,
        plural: Option<String>,
        #[serde(default)]
        values: BTreeMap<String, Value>,
    },
    Walk {
        actor: String,
        to: String,
        run: bool,
    },
    Face {
        actor: String,
        to: String,
    },
    Play {
        actor: String,
        clip: String,
    },
    Wait {
        seconds: f32,
    },
    Video {
        path: String,
    },
    Fade {
        dark: bool,
        seconds: f32,
    },
    Card {
        title: String,
    },
    Cutscene {
        id: String,
    },
    /// `moment` tells the solver where in its run the script is.
    Choose {
        options: Vec<Choice>,
        moment: String,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Choice {
    pub id: String,
    /// As the script has it.
    pub text: String,
    /// The id of the line that the player says, if it has one of its own.
    #[serde(default)]
    pub line: Option<String>,
}

impl Choice {
    /// In the chosen language.
    pub fn shown(&self, content: &Content, player: &str) -> String {
        content
            .translations
            .of(Some(&self.line.clone().unwrap_or_else(|| line_id(player, &self.text))), &self.text)
    }
}

/// A checked step, with all that the stage needs to show it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `text` is in the chosen language.
    Say {
        actor: String,
        text: String,
        id: Option<String>,
        /// The id that the script gave, else the one made from speaker and source text.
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
}

impl Step {
    pub fn actor(&self) -> Option<&String> {
        match self {
            Self::Say { actor, .. }
            | Self::Walk { actor, .. }
            | Self::Face { actor, .. }
            | Self::Play { actor, .. } => Some(actor),
            _ => None,
        }
    }

    /// The other actor, who is being walked up to or faced.
    pub fn partner(&self) -> Option<&String> {
        match self {
            Self::Walk { to, .. } => to.as_ref()?.beside.as_ref(),
            Self::Face { place: Place::Target(Target::Actor(other)), .. } => Some(other),
            _ => None,
        }
    }

    /// Its kind and subject, as the journal keeps them: nothing that rewording or retiming would change.
    pub fn summary(&self) -> String {
        let kind = match self {
            Self::Say { .. } => "say",
            Self::Walk { .. } => "walk",
            Self::Face { .. } => "face",
            Self::Play { .. } => "play",
            Self::Wait { .. } => "wait",
            Self::Video { .. } => "video",
            Self::Fade { .. } => "fade",
            Self::Card { .. } => "card",
            Self::Cutscene { id } => return format!("cutscene {id}"),
            Self::Choose { .. } => "choose",
        };
        self.actor().map_or_else(|| kind.to_owned(), |actor| format!("{kind} {actor}"))
    }
}

pub fn duration(seconds: f32) -> Result<u32, String> {
    if (0.0..=1e6).contains(&seconds) {
        Ok(ticks(seconds))
    } else {
        Err(format!("{seconds} is no length of time; give 0 or more seconds"))
    }
}

pub fn check_cutscene(content: &Content, story: &Story, id: &str) -> Result<(), String> {
    let cutscene = content
        .cutscenes
        .get(id)
        .ok_or_else(|| unknown("cutscene", id, content.cutscenes.keys()))?;
    let fits = cutscene.fits(story.current_scene(content), |name| content.cast.contains_key(name));
    fits.map_err(|cause| format!("`{id}` cannot play in the scene `{}`: {cause}", story.scene))
}

impl StepRequest {
    pub fn check(self, content: &Content, story: &Story) -> Result<Step, String> {
        if let Self::Say { actor, .. }
        | Self::Walk { actor, .. }
        | Self::Face { actor, .. }
        | Self::Play { actor, .. } = &self
        {
            content.role(actor)?;
        }
        Ok(match self {
            Self::Say { actor, text, id, plural, values } => {
                let voice_id = id.clone().unwrap_or_else(|| line_id(&actor, &text));
                Step::Say {
                    text: content.translations.line(&voice_id, &text, plural.as_deref(), &values),
                    actor,
                    id,
                    voice_id,
                }
            }
            Self::Walk { actor, to, run } => Step::Walk {
                to: story.destination(content, &actor, &story.place_named(content, &actor, &to)?),
                actor,
                run,
            },
            Self::Face { actor, to } => {
                // A mark that shares a name with a thing is where one stands to use it; it is the thing that is faced.
                let is_hotspot = story.is_here(&actor)
                    && story.current_scene(content).hotspots.contains_key(&to);
                let place = match story.place_named(content, &actor, &to)? {
                    _ if content.cast.contains_key(&to) => Place::Target(Target::Actor(to)),
                    _ if is_hotspot => Place::Target(Target::Hotspot(to)),
                    place => place,
                };
                Step::Face { actor, place }
            }
            Self::Play { actor, clip } => {
                Step::Play { clip: content.role(&actor)?.clip(&clip)?, actor }
            }
            Self::Wait { seconds } => Step::Wait { ticks: duration(seconds)? },
            Self::Video { path } => Step::Video { path: content.file(&path)? },
            Self::Fade { dark, seconds } => Step::Fade { dark, ticks: duration(seconds)? },
            Self::Card { title } => Step::Card { title },
            Self::Cutscene { id } => {
                check_cutscene(content, story, &id).map(|()| Step::Cutscene { id })?
            }
            Self::Choose { options, .. } if options.is_empty() => {
                return Err("there is nothing to choose from; give at least one option".into());
            }
            Self::Choose { options, .. } => Step::Choose { options },
        })
    }
}

impl Story {
    /// Makes the whole of a step's change to the story.
    pub fn take_step(&mut self, content: &Content, step: &Step) {
        match step {
            Step::Walk { actor, to: Some(to), .. } => {
                let state = self.move_actor(actor);
                state.spot.heading = to.heading.unwrap_or(state.spot.heading_to(to.position));
                (state.spot.position, state.mark) = (to.position, to.mark.clone());
                self.gather_followers(content, Some(actor));
            }
            Step::Face { actor, place } => {
                if let Some(point) = self.position_of(content, actor, place) {
                    let spot = &mut self.actor_mut(actor).spot;
                    spot.heading = spot.heading_to(point);
                }
            }
            _ => {}
        }
    }
}
