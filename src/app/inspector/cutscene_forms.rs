//! The fields of a cutscene, a line and a block. Each offers only what the scene has.

use serde_json::{Value as Json, json};

use super::form::Form;
use crate::content::Content;
use crate::content::cutscene::{Cutscene, SpeechStyle};
use crate::content::scene::Scene;
use crate::story::Story;

const EASES: [&str; 4] = ["linear", "in", "out", "in_out"];

/// What can be picked.
pub struct Stock<'a> {
    pub content: &'a Content,
    pub cutscene: &'a Cutscene,
    /// As the cutscene has it.
    pub story: &'a Story,
    pub sounds: Vec<String>,
}

fn names<'a>(all: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    all.into_iter().map(String::as_str).collect()
}

impl<'a> Stock<'a> {
    fn scene(&self) -> &'a Scene {
        self.story.current_scene(self.content)
    }

    /// Those in the scene, the player first.
    fn actors(&self) -> Vec<&'a str> {
        let mut actors = names(self.content.cast.keys());
        actors.retain(|actor| {
            self.story.is_here(self.content, actor) && self.content.cast[*actor].model.is_some()
        });
        actors.sort_by_key(|actor| *actor != self.story.player());
        actors
    }

    fn shots(&self) -> Vec<&'a str> {
        names(self.scene().shots.iter().map(|shot| &shot.name))
    }

    fn places(&self, actor: &str) -> Vec<&'a str> {
        let mut places = names(self.scene().set.marks.keys());
        for place in self.actors().into_iter().chain(names(self.scene().hotspots.keys())) {
            if place != actor && !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    fn clips(&self, actor: &str) -> Vec<&'a str> {
        let Some(role) = self.content.cast.get(actor) else { return Vec::new() };
        let own = role
            .summary
            .clips
            .iter()
            .map(|clip| &clip.name)
            .filter(|name| !role.clips.contains_key(*name));
        names(role.clips.keys().chain(own))
    }

    fn pages(&self) -> Vec<&'a str> {
        let pages = self.cutscene.notebook.iter().flat_map(|book| &book.pages);
        names(pages.map(|page| &page.name).filter(|name| !name.is_empty()))
    }

    fn layers(&self, page: &str) -> Vec<&'a str> {
        let pages = self.cutscene.notebook.iter().flat_map(|book| &book.pages);
        names(
            pages
                .filter(|own| own.name == page)
                .flat_map(|own| &own.layers)
                .map(|layer| &layer.name),
        )
    }

    /// The first layer of a page, or of any.
    fn reveal(&self, page: Option<&str>) -> Option<Json> {
        let mut pages = self.pages().into_iter().filter(|own| page.is_none_or(|page| page == *own));
        pages.find_map(|page| Some(json!({ "page": page, "layer": self.layers(page).first()? })))
    }

    fn deed(&self, actor: &str, key: &str) -> Option<Json> {
        let options = if key == "clip" { self.clips(actor) } else { self.places(actor) };
        let other = options
            .iter()
            .find(|name| Some(**name) != self.story.mark_of(actor))
            .or(options.first())?;
        Some(json!({ "actor": actor, key: other }))
    }

    fn deeds(&self) -> &'static [&'static str] {
        if self.cutscene.kind.stops_play { &["walk", "face", "clip"] } else { &["clip"] }
    }

    /// The keys of a new block, or why there can be none.
    pub fn new_block(&self, track: &str) -> Result<Json, &'static str> {
        match track {
            "camera" => Ok(json!({ "zoom": 1.5 })),
            "actors" => {
                let mut deeds = self
                    .actors()
                    .into_iter()
                    .flat_map(|actor| self.deeds().iter().map(move |key| (actor, key)));
                deeds
                    .find_map(|(actor, key)| self.deed(actor, key))
                    .ok_or("nobody in this scene can do anything")
            }
            "fades" => Ok(json!({ "to": 1 })),
            "sounds" => self
                .sounds
                .first()
                .map(|file| json!({ "file": file }))
                .ok_or("the game has no sound yet; put one in its folder"),
            _ => Ok(self.reveal(None).unwrap_or(json!({ "open": true }))),
        }
    }

    /// Those who have a code, which a line's id needs. The ones in the scene come first.
    pub fn speakers(&self) -> Vec<&'a str> {
        let mut speakers = names(
            self.content.cast.iter().filter(|(_, role)| role.code.is_some()).map(|(id, _)| id),
        );
        speakers.sort_by_key(|actor| {
            (*actor != self.story.player(), !self.story.is_here(self.content, actor))
        });
        speakers
    }

    pub fn cutscene_form(&self, form: &mut Form, keys: &Json) {
        let needs_stage = keys["place"].as_object().is_some_and(|place| !place.is_empty())
            || keys["timelines"].as_array().into_iter().flatten().any(|timeline| {
                let has = |track: &str| {
                    timeline[track].as_array().is_some_and(|blocks| !blocks.is_empty())
                };
                has("fades")
                    || has("notebook")
                    || timeline["actors"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .any(|block| block["clip"].is_null())
            });
        let kinds = self
            .content
            .locale
            .cutscene_kinds
            .iter()
            .filter(|(_, kind)| kind.stops_play || !needs_stage);
        form.choice("Kind", "kind", kinds.map(|(name, _)| name));
        if matches!(self.cutscene.kind.style, SpeechStyle::Notebook | SpeechStyle::Written) {
            let pages = self.content.locale.notebook.iter().flat_map(|book| &book.pages);
            form.optional_choice("Opens at", "page", pages.map(|page| page.name.as_str()));
        }
        if self.cutscene.kind.stops_play {
            let cast = self.content.cast.iter().filter(|(_, role)| role.model.is_some());
            let marks = names(self.scene().set.marks.keys());
            by_actor(form, keys, "place", names(cast.map(|(id, _)| id)), "starts on", |_| {
                marks.clone()
            });
        }
    }

    pub fn line_form(&self, form: &mut Form, keys: &Json) {
        form.text("Text", "text", 3);
        form.text("Direction", "direction", 1);
        form.optional_choice("Shot", "shot", self.shots());
        form.optional_choice("Said to", "to", self.actors());
        by_actor(form, keys, "clips", self.actors(), "plays", |actor| self.clips(actor));
        by_actor(form, keys, "look", self.actors(), "looks at", |actor| self.places(actor));
    }

    pub fn block_form(&self, form: &mut Form, track: &str, keys: &Json) {
        match track {
            "camera" => {
                form.optional_choice("Cut to", "shot", self.shots());
                form.number("Zoom", "zoom", 1.0, 1.0..=8.0);
            }
            "actors" => self.actor_form(form, keys),
            "fades" => form.number("Darkness", "to", 1.0, 0.0..=1.0),
            "sounds" => {
                form.choice("Sound", "file", &self.sounds);
                form.number("Volume", "volume", 1.0, 0.0..=1.0);
            }
            _ => self.notebook_form(form, keys),
        }
        if !["actors", "sounds"].contains(&track) {
            let usual = if track == "camera" { "in_out" } else { "linear" };
            let picked = form.pick("Ease", keys["ease"].as_str().unwrap_or(usual), EASES);
            form.changes.extend(picked.map(|ease| ("ease", ease.into())));
        }
    }

    fn actor_form(&self, form: &mut Form, keys: &Json) {
        let actor = keys["actor"].as_str().unwrap_or_default();
        let deed = ["walk", "face"].into_iter().find(|key| !keys[key].is_null()).unwrap_or("clip");
        let options =
            |actor: &str| if deed == "clip" { self.clips(actor) } else { self.places(actor) };
        match (form.pick("Actor", actor, self.actors()), form.pick("Does", deed, self.deeds())) {
            (Some(other), _) if options(&other).iter().any(|name| keys[deed] == *name) => {
                form.changes.push(("actor", other.into()))
            }
            (Some(other), _) => {
                replace(form, &["actor", "walk", "face", "clip"], self.deed(&other, deed))
            }
            (_, Some(other)) => replace(form, &["walk", "face", "clip"], self.deed(actor, &other)),
            _ => {}
        }
        form.choice(if deed == "clip" { "Clip" } else { "To" }, deed, options(actor));
    }

    fn notebook_form(&self, form: &mut Form, keys: &Json) {
        const KEYS: [&str; 5] = ["open", "turn_to", "page", "layer", "to"];
        let deed = match (keys["open"].as_bool(), keys["turn_to"].is_null()) {
            (Some(true), _) => "open",
            (Some(false), _) => "close",
            (None, false) => "turn",
            (None, true) => "reveal",
        };
        if let Some(other) = form.pick("Does", deed, ["open", "close", "turn", "reveal"]) {
            let new = match other.as_str() {
                "turn" => self.pages().first().map(|page| json!({ "turn_to": page })),
                "reveal" => self.reveal(None),
                other => Some(json!({ "open": other == "open" })),
            };
            replace(form, &KEYS, new);
        }
        if deed == "turn" {
            form.choice("To", "turn_to", self.pages());
        } else if let Some(page) = keys["page"].as_str() {
            let other = form.pick("Page", page, self.pages());
            replace(form, &["page", "layer"], other.and_then(|other| self.reveal(Some(&other))));
            form.choice("Layer", "layer", self.layers(page));
            form.number("Up to", "to", 1.0, 0.0..=1.0);
        }
    }
}

/// Sets some keys as another table has them, if there is one.
fn replace(form: &mut Form, keys: &[&'static str], table: Option<Json>) {
    form.changes
        .extend(table.iter().flat_map(|table| keys.iter().map(|key| (*key, table[key].clone()))));
}

/// A row for each actor, of a table that names something for them.
fn by_actor<'a>(
    form: &mut Form,
    keys: &Json,
    key: &'static str,
    actors: Vec<&str>,
    verb: &str,
    options: impl Fn(&str) -> Vec<&'a str>,
) {
    for actor in actors {
        let current = keys[key][actor].as_str().unwrap_or_default();
        if let Some(picked) =
            form.pick(&format!("{actor} {verb}"), current, [""].into_iter().chain(options(actor)))
        {
            form.changes
                .push((key, json!({ actor: Some(picked).filter(|name| !name.is_empty()) })));
        }
    }
}
