//! The recordings in `voice/LANG`, each measured for its loudness tick by tick.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::document::Reader;
use super::rhubarb;
use super::sound::{OTHER_SOUND_KINDS, SOUND_KINDS, SoundFile};
use super::source::decode_text;
use crate::content::asset::ReadFile;
use crate::content::lips::LipShape;
use crate::content::problem::Problem;
use crate::content::voice::Voice;
use crate::content::{TICKS_PER_SECOND, composed};

/// By line id.
pub fn read(reader: &Reader, language: &str) -> BTreeMap<String, Arc<Voice>> {
    let (folder, index) = (format!("voice/{language}/"), &reader.index);
    let mut candidates = Vec::new();
    for path in reader.files_in(&folder) {
        let Some((id, kind)) = path[folder.len()..].rsplit_once('.') else { continue };
        let rank = SOUND_KINDS.iter().chain(&OTHER_SOUND_KINDS).position(|known| *known == kind);
        candidates.extend(rank.map(|rank| (composed(id), rank, path)));
    }
    candidates.sort();
    candidates.dedup_by(|later, first| later.0 == first.0);
    let recordings: Vec<_> =
        candidates.into_iter().map(|candidate| (candidate, OnceLock::new())).collect();

    index.files.for_each(recordings.len(), &|number| {
        let ((.., path), measured) = &recordings[number];
        let measure =
            || index.derive(path, &(), |read| Ok(loudness(SoundFile::open(read(path)?.into())?)));
        measured.get_or_init(measure);
    });

    let mut voices = BTreeMap::new();
    for ((id, rank, path), measured) in recordings {
        match measured.into_inner() {
            Some(Err(cause)) if rank >= SOUND_KINDS.len() => {
                reader.warn(Problem::in_file(path, cause))
            }
            outcome => {
                if let Some(known) = outcome.and_then(|outcome| reader.accept(path, outcome)) {
                    let lips = lips_of(reader, path);
                    voices.insert(
                        id,
                        Arc::new(Voice { path: path.clone(), loudness: known.value, lips }),
                    );
                }
            }
        }
    }
    voices
}

/// From a file beside a recording. A `.txt` that holds no shapes is the line's words, which Rhubarb
/// is also given.
fn lips_of(reader: &Reader, recording: &str) -> Option<Vec<(u32, Option<LipShape>)>> {
    let (stem, _) = recording.rsplit_once('.')?;
    rhubarb::KINDS.iter().find_map(|kind| {
        let path = reader.files.get(&format!("{stem}.{kind}"))?;
        let parse = |read: &ReadFile| Ok(rhubarb::parse(kind, &decode_text(read(path)?)?));
        match reader.derive(path, "lips", &(), parse)?.value {
            Err(cause) if *kind != "txt" => {
                reader.warn(Problem::in_file(
                    path,
                    format!(
                        "this is not used for the lips, since {cause}; write it again with Rhubarb"
                    ),
                ));
                None
            }
            shapes => shapes.ok(),
        }
    })
}

fn loudness(file: SoundFile) -> Vec<u8> {
    let mut energies: Vec<f32> = Vec::new();
    // How far into the latest tick a frame is. A tick has as many of these units as the rate.
    let mut place = None;
    for block in file {
        for [left, right] in block.frames {
            let next = place.map_or(block.rate, |place| place + TICKS_PER_SECOND);
            if next >= block.rate {
                energies.push(0.0);
            }
            place = Some(next % block.rate);
            if let Some(energy) = energies.last_mut() {
                *energy += left * left + right * right;
            }
        }
    }
    let loudest = energies.iter().copied().fold(1e-6, f32::max);
    energies.into_iter().map(|energy| ((energy / loudest).sqrt() * 255.0) as u8).collect()
}
