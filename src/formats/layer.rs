//! The pictures that lie on a shot: underlays, overlays, a prop's states, and lamps.

use glam::Vec2;

use super::field::Field;
use super::look::{self, DepthTable};
use super::nomenclature::art_of;
use super::table::{At, Either, FilePath, Key, Named, table, words};
use crate::content::composed;
use crate::content::image::ImageFile;
use crate::content::look::Blend;
use crate::content::problem::unknown;
use crate::content::scene::{Art, Layer, LoopingVideo, Shot};
use crate::content::switch::Switch;
use crate::geometry::rect::Rect;

words!(Blend, "blend", {
    "normal" => Blend::Normal,
    "add" => Blend::Add,
    "multiply" => Blend::Multiply,
});

/// Declares a table that has these keys, and those of a picture in a shot.
macro_rules! art_table {
    ($name:ident { $($keys:tt)* }) => {
        table!($name {
            $($keys)*
            /// A still picture.
            image: ImageFile,
            /// Pictures that are shown in turn.
            frames: Vec<Option<ImageFile>>,
            /// Frames a second. By default 12.
            fps: f32 [0.01, 60],
            /// Whether the frames play once and stay at the last. By default they loop.
            once: bool,
            /// A video that loops without sound.
            video: FilePath,
            /// Whether the lower half of the video is the alpha of the upper.
            matte: bool,
            /// The top left corner, on the background as the game shows it.
            at: Vec2 [-1e5, 1e5],
            /// How fast it scrolls, compared with the background.
            parallax: f32 [0, 10],
            /// For an overlay of a painting, the row that it stands on. It hides only those who stand above that.
            baseline: f32 [-1e5, 1e5],
            /// How it joins what is behind it. By default normal.
            blend: Blend,
            /// How far away each point of it is, so that it hides the actors behind it.
            depth: Either<FilePath, DepthTable<'a>>,
            /// For some of the shot's lamps, its picture as it is with that one on.
            lamps: Named<At<'a, ImageFile>>,
        });

        impl $name<'_> {
            /// None where there is no picture.
            pub fn layer(&self, own: Field, switch: Switch, shot: &Shot, export_scale: f32) -> Option<Layer> {
                let art = read_art(own, &self.image, &self.frames, &self.video, (*self.fps, &self.once), &self.matte)?;
                let picture = self.image.field.or(self.frames.field);
                let mut layer = placed(switch, art, picture, &self.at, export_scale);
                layer.parallax = self.parallax.unwrap_or(1.0);
                layer.blend = self.blend.unwrap_or_default();
                add_baseline(&mut layer, &self.baseline, shot);
                add_depth(&mut layer, &self.depth, shot);
                add_lamps(&mut layer, &self.lamps, shot);
                Some(layer)
            }
        }
    };
}

art_table!(LayerTable {
    /// The prop that it is shown and hidden with. By default the one of its own name.
    prop: String,
    /// The state that the prop must be in.
    state: String,
});

art_table!(StateTable {
    /// The shot that the state's picture is in.
    shot: String,
    /// Whether the picture is in front of the actors.
    overlay: bool,
});

table!(LampTable {
    /// The part of the background that the light changes, as it is with the light on. Required.
    image!: ImageFile,
    /// The top left corner, on the background as the game shows it.
    at: Vec2 [-1e5, 1e5],
    /// The prop that it is switched with. By default the one of its own name.
    prop: String,
    /// The state that the prop must be in.
    state: String,
});

pub fn is_exported(field: Field) -> bool {
    art_of(field.file()).ends_with("/export.toml")
}

pub fn switch_of(own: Field, prop: &Key<String>, state: &Key<String>) -> Switch {
    Switch {
        prop: prop.as_deref().map_or_else(|| own.key.to_owned(), composed),
        state: state.as_deref().map(composed),
    }
}

/// `export_scale` is for what the Blender add-on has written.
fn placed(
    switch: Switch,
    art: Art,
    picture: Option<Field>,
    at: &Key<Vec2>,
    export_scale: f32,
) -> Layer {
    let scale =
        |field: Option<Field>| if field.is_some_and(is_exported) { export_scale } else { 1.0 };
    Layer {
        switch,
        art,
        blend: Blend::Normal,
        depth: None,
        lamps: Vec::new(),
        at: at.unwrap_or_default() * scale(at.field),
        scale: scale(picture),
        parallax: 1.0,
        baseline: None,
    }
}

pub fn read(
    At { field, value: table }: &At<LayerTable>,
    shot: &Shot,
    export_scale: f32,
) -> Option<Layer> {
    if field.is_table()
        && !(table.image.is_given() || table.frames.is_given() || table.video.is_given())
    {
        return field
            .fail(format!("`{}` has no picture; give it `image`, `frames` or `video`", field.key));
    }
    table.layer(*field, switch_of(*field, &table.prop, &table.state), shot, export_scale)
}

pub fn read_lamp(
    At { field, value: table }: &At<LampTable>,
    export_scale: f32,
) -> Option<(String, Layer)> {
    let art = Art::Frames { frames: vec![table.image.clone()?], per_second: 1.0, is_once: false };
    let switch = switch_of(*field, &table.prop, &table.state);
    Some((field.key.to_owned(), placed(switch, art, table.image.field, &table.at, export_scale)))
}

fn add_baseline(layer: &mut Layer, key: &Key<f32>, shot: &Shot) {
    let Some((field, row)) = key.field.zip(**key) else { return };
    layer.baseline = match (shot.perspective, &layer.art) {
        (None, _) => field.fail(
            "`baseline` is for a painting; give the shot a `perspective`, or put a mesh in the set",
        ),
        (_, Art::Video(_)) => {
            field.fail("a video has no outline to stand on a baseline; use `frames`")
        }
        _ if layer.parallax != 1.0 => {
            field.fail("a layer that stands on the ground scrolls with it; take `parallax` away")
        }
        (Some(view), _) => {
            if row <= view.horizon {
                field.advise(
                    "this baseline is above the horizon, so nobody can pass behind; move it down",
                );
            }
            Some(row)
        }
    };
}

fn add_depth(layer: &mut Layer, key: &Key<Either<FilePath, DepthTable>>, shot: &Shot) {
    let Some(field) = key.field else { return };
    layer.depth = match &layer.art {
        Art::Frames { frames, .. } => {
            let place = Rect::at(layer.at, frames[0].size.as_vec2() * layer.scale);
            look::read_depth(key, &shot.camera, place).map(|levels| levels.fine)
        }
        Art::Video(_) => field.fail("a video has no depth; put a mesh in the set to hide actors"),
    };
}

fn add_lamps(layer: &mut Layer, key: &Key<Named<At<ImageFile>>>, shot: &Shot) {
    let known = shot.lamps.iter().map(|(name, _)| name);
    for At { field, value: image } in key.entries() {
        if !known.clone().any(|name| name == field.key) {
            field.fail_key(unknown("lamp", field.key, known.clone()));
        } else if layer.still().is_none() {
            field.fail_key("only a still picture takes lamps; give this layer an `image`");
        } else {
            layer.lamps.push((field.key.to_owned(), image.clone()));
        }
    }
}

fn read_art(
    table: Field,
    image: &Key<ImageFile>,
    frames: &Key<Vec<Option<ImageFile>>>,
    video: &Key<FilePath>,
    (fps, once): (Option<f32>, &Key<bool>),
    matte: &Key<bool>,
) -> Option<Art> {
    if let Some(matte) = matte.field.filter(|_| !video.is_given()) {
        matte.fail_key("`matte` is for a `video`; a picture has its own alpha");
    }
    if let Some(once) = once.field.filter(|_| !frames.is_given()) {
        once.fail_key("`once` is for `frames`; take it away");
    }
    let is_once = once.unwrap_or(false);
    let (per_second, has_matte) = (fps.unwrap_or(12.0), matte.unwrap_or(false));
    match (image.field, frames.field, video.field) {
        (None, None, None) => None,
        (Some(_), None, None) => {
            Some(Art::Frames { frames: vec![image.as_ref()?.clone()], per_second, is_once })
        }
        (None, Some(list), None) if frames.items().is_empty() => {
            list.fail("`frames` needs at least one picture")
        }
        (None, Some(_), None) => Some(Art::Frames {
            frames: frames.items().iter().cloned().collect::<Option<_>>()?,
            per_second,
            is_once,
        }),
        (None, None, Some(_)) => Some(Art::Video(LoopingVideo { path: video.path()?, has_matte })),
        _ => table.fail("give only one of `image`, `frames` and `video`"),
    }
}
