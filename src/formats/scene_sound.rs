//! A scene's own sounds, footsteps and reverb.

use std::collections::BTreeMap;

use super::layer::switch_of;
use super::table::{At, Either, FilePath, Key, Named, table};
use crate::content::Role;
use crate::content::problem::unknown;
use crate::content::scene::Scene;
use crate::content::scene_sound::{ANY_FLOOR, Reverb, SceneSound, SoundSource, USUAL_RANGE};

table!(SoundTable {
    /// It loops. Required.
    file!: FilePath,
    /// The mark, actor or hotspot that it comes from. By default the one of its own name.
    at: String,
    /// From 0 to 1, the default.
    volume: f32 [0, 1],
    /// Metres from the player at which it has faded away. By default 20.
    range: f32 [0.1, 1e4],
    /// The prop that it comes and goes with. By default the one of its own name.
    prop: String,
    /// The state that the prop must be in.
    state: String,
});

table!(ReverbTable {
    /// How long it takes to die away: 0.5 for a room, 3 for a church. Required.
    seconds!: f32 [0.1, 10],
    /// How loud it is beside the sound itself. By default 0.3.
    level: f32 [0, 1],
});

pub type Footsteps<'a> = Either<Vec<FilePath>, Named<At<'a, Vec<FilePath>>>>;

pub fn read(
    (sounds, footsteps, reverb): (&[At<SoundTable>], &Key<Footsteps>, &Key<ReverbTable>),
    scene: &Scene,
    cast: &BTreeMap<String, Role>,
) -> SceneSound {
    let source = |At { field, value: table }: &At<SoundTable>| {
        let check = |name: &str| scene.check_place(name, cast.keys());
        let place = match table.at.field {
            Some(at) => at.checked_name(check)?,
            None => {
                check(field.key)
                    .map_err(|cause| {
                        field.fail_key(format!("give this sound an `at`, since {cause}"))
                    })
                    .ok()?;
                field.key.to_owned()
            }
        };
        let source = SoundSource {
            path: table.file.path()?,
            place,
            volume: table.volume.unwrap_or(1.0),
            range: table.range.unwrap_or(USUAL_RANGE),
            switch: switch_of(*field, &table.prop, &table.state),
        };
        Some((field.key.to_owned(), source))
    };
    let paths = |files: &[FilePath]| files.iter().map(|file| file.0.clone()).collect();
    let own = |At { field, value: files }: &At<Vec<FilePath>>| {
        let pieces = scene.set.zones.iter().chain(&scene.set.surfaces).chain(&scene.set.floors);
        let known = pieces.map(|piece| piece.prop.as_str()).chain([ANY_FLOOR]);
        if !known.clone().any(|name| name == field.key) {
            field.fail_key(unknown("zone, floor or floor's material called", field.key, known));
        }
        (field.key.to_owned(), paths(files))
    };
    SceneSound {
        sources: sounds.iter().filter_map(source).collect(),
        footsteps: match footsteps.as_ref() {
            Some(Either::First(files)) => [(ANY_FLOOR.to_owned(), paths(files))].into(),
            Some(Either::Second(Named(floors))) => floors.iter().map(own).collect(),
            None => BTreeMap::new(),
        },
        reverb: reverb.as_ref().and_then(|it| {
            Some(Reverb { seconds: (*it.seconds)?, level: it.level.unwrap_or(0.3) })
        }),
    }
}
