//! The recordings in `voice/LANG`, each measured for its loudness tick by tick.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use rodio::Source;

use super::document::Reader;
use crate::content::TICKS_PER_SECOND;
use crate::content::voice::Voice;

/// By line id.
pub fn read(reader: &Reader, language: &str) -> BTreeMap<String, Arc<Voice>> {
    let (folder, index) = (format!("voice/{language}/"), &reader.index);
    let mut recordings = Vec::new();
    for path in &reader.files {
        if let Some((id, kind)) = path.strip_prefix(&folder).and_then(|name| name.rsplit_once('.'))
            && ["ogg", "wav", "flac", "mp3"].contains(&kind)
        {
            recordings.push((id, path, OnceLock::new()));
        }
    }

    index.files.for_each(recordings.len(), &|number| {
        let (_, path, measured) = &recordings[number];
        let broken = |cause| format!("this sound cannot be read ({cause}); export it again");
        measured
            .get_or_init(|| index.derive(path, &(), |read| loudness(read(path)?).map_err(broken)));
    });

    let mut voices = BTreeMap::new();
    for (id, path, measured) in recordings {
        if let Some(loudness) =
            measured.into_inner().and_then(|outcome| reader.accept(path, outcome))
        {
            voices.insert(
                id.to_owned(),
                Arc::new(Voice { path: path.clone(), loudness: loudness.value }),
            );
        }
    }
    voices
}

fn loudness(bytes: Vec<u8>) -> Result<Vec<u8>, rodio::decoder::DecoderError> {
    let decoder = rodio::Decoder::builder()
        .with_byte_len(bytes.len() as u64)
        .with_data(Cursor::new(bytes))
        .build()?;
    let per_second = u64::from(decoder.sample_rate().get()) * u64::from(decoder.channels().get());
    let mut energies: Vec<f32> = Vec::new();
    let mut next_tick = 0;
    for (index, sample) in (0..).zip(decoder) {
        while index >= next_tick {
            energies.push(0.0);
            next_tick = (energies.len() as u64 * per_second).div_ceil(TICKS_PER_SECOND.into());
        }
        if let Some(energy) = energies.last_mut() {
            *energy += sample * sample;
        }
    }
    let loudest = energies.iter().copied().fold(1e-6, f32::max);
    Ok(energies.into_iter().map(|energy| ((energy / loudest).sqrt() * 255.0) as u8).collect())
}
