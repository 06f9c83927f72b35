//! Calls on sound.

use super::arguments::{FilePath, Loudness, Name, Seconds};
use super::table::{CallTable, PERFORMERS, WRITERS};
use crate::frame::Sound;
use crate::story::context::{CallContext, Effect};
use crate::story::state::Track;

pub fn declare(calls: &mut CallTable) {
    calls.add(
        "sound",
        PERFORMERS,
        |context, (FilePath(path), Loudness(volume), at): (_, _, Option<Name>)| {
            let (content, at) = (&context.project.content, at.map(|Name(place)| place));
            if let Some(place) = at.as_ref().filter(|place| !content.cast.contains_key(*place)) {
                context.story.current_scene(content).check_place(place, content.cast.keys())?;
            }
            context.exchange.effects.push(Effect::Sound(Sound { path, volume }, at));
            Ok(())
        },
    );
    calls.add("music", WRITERS, |context, change| cross_fade(context, Track::Music, change));
    calls.add("ambience", WRITERS, |context, change| cross_fade(context, Track::Ambience, change));
}

fn cross_fade(
    context: &mut CallContext,
    track: Track,
    (path, Loudness(volume), Seconds(fade)): (Option<FilePath>, Loudness, Seconds),
) -> Result<(), String> {
    context.story.set_track(track, path.map(|FilePath(path)| Sound { path, volume }));
    context.exchange.effects.push(Effect::CrossFade(track, fade));
    Ok(())
}
