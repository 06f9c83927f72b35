//! The recordings in `voice/LANG`, each measured for its loudness tick by tick.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rodio::Source;

use super::document::Reader;
use crate::content::TICKS_PER_SECOND;
use crate::content::voice::Voice;

/// `known` gives a recording that has been measured and has not changed since.
pub fn read(
    reader: &Reader,
    language: &str,
    known: impl Fn(&str, &str) -> Option<Arc<Voice>>,
) -> BTreeMap<String, Arc<Voice>> {
    let folder = format!("voice/{language}/");
    let voice = |path: &String| {
        let (id, _) = path
            .strip_prefix(&folder)?
            .rsplit_once('.')
            .filter(|(_, kind)| ["ogg", "wav", "flac", "mp3"].contains(kind))?;
        let measure = |file: &Path| {
            loudness(file).map_err(|cause| format!("this sound cannot be read ({cause}); export it again"))
        };
        let fresh = || Some(Arc::new(Voice { path: path.clone(), loudness: reader.open(path, measure)? }));
        Some((id.to_owned(), known(id, path).or_else(fresh)?))
    };
    reader.files.iter().filter_map(voice).collect()
}

fn loudness(file: &Path) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let decoder = rodio::Decoder::try_from(std::fs::File::open(file)?)?;
    let per_second = u64::from(decoder.sample_rate().get()) * u64::from(decoder.channels().get());
    let mut energies: Vec<f32> = Vec::new();
    for (index, sample) in (0..).zip(decoder) {
        let tick = (index * u64::from(TICKS_PER_SECOND) / per_second) as usize;
        energies.resize(tick + 1, 0.0);
        energies[tick] += sample * sample;
    }
    let loudest = energies.iter().copied().fold(1e-6, f32::max);
    Ok(energies.into_iter().map(|energy| ((energy / loudest).sqrt() * 255.0) as u8).collect())
}
