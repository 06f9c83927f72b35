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
    let (mut voices, mut fresh) = (BTreeMap::new(), Vec::new());
    for path in &reader.files {
        let name = path.strip_prefix(&folder).and_then(|name| name.rsplit_once('.'));
        let Some((id, _)) = name.filter(|(_, kind)| ["ogg", "wav", "flac", "mp3"].contains(kind))
        else {
            continue;
        };
        let known = known(id, path);
        if known.is_none() {
            fresh.push(path);
        }
        voices.insert(path, (id, known));
    }
    let root = &reader.folder;
    let measure = |path: &&String| {
        loudness(&root.join(path))
            .map_err(|cause| format!("this sound cannot be read ({cause}); export it again"))
    };
    let mut measured = on_all_cores(&fresh, measure).into_iter();
    let voice = |(path, (id, known)): (&String, (&str, Option<Arc<Voice>>))| {
        let mut fresh = || {
            let loudness = measured.next()?;
            Some(Arc::new(Voice { path: path.clone(), loudness: reader.open(path, |_| loudness)? }))
        };
        Some((id.to_owned(), known.or_else(&mut fresh)?))
    };
    voices.into_iter().filter_map(voice).collect()
}

/// The results keep the order of the items.
fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(cores).max(1));
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(|| share.iter().map(&work).collect::<Vec<_>>()))
            .collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .flat_map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

fn loudness(file: &Path) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let decoder = rodio::Decoder::try_from(std::fs::File::open(file)?)?;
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
