//! `--dev`: watches the game's folder, reloads what is saved there, and keeps a preview on screen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::Watcher;

use crate::content::cutscene::MAX_LAYERS;
use crate::platform::terminal;
use crate::runtime::Runtime;

/// An editor saves in several steps, and an export writes several files.
const QUIET: Duration = Duration::from_millis(120);
const MOST_PROBLEMS_SHOWN: usize = 5;

#[derive(Clone, PartialEq)]
pub enum Preview {
    /// With how much of each layer is revealed.
    Page(String, [f32; MAX_LAYERS]),
    /// With the tick that it is held at. With none it plays, over and over.
    Cutscene(String, Option<u32>),
}

pub struct LiveReload {
    pub folder: PathBuf,
    pub preview: Option<Preview>,
    _watcher: notify::RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// The files that differ from the running version.
    changed: BTreeSet<String>,
    /// When the last change came that has not been tried.
    changed_at: Option<Instant>,
}

impl LiveReload {
    pub fn watch(folder: &Path) -> Result<Self, String> {
        let (sender, events) = channel();
        let watch = || {
            let (folder, mut watcher) =
                (dunce::canonicalize(folder)?, notify::recommended_watcher(sender)?);
            watcher.watch(&folder, notify::RecursiveMode::Recursive)?;
            Ok::<_, notify::Error>(Self {
                folder,
                preview: None,
                _watcher: watcher,
                events,
                changed: BTreeSet::new(),
                changed_at: None,
            })
        };
        watch()
            .map_err(|error| format!("{} cannot be watched for changes: {error}", folder.display()))
    }

    pub fn show(&mut self, preview: Option<Preview>, runtime: &mut Runtime) -> Result<(), String> {
        self.preview = None;
        match &preview {
            Some(Preview::Page(name, revealed)) => {
                runtime.game.workshop().show_page(name, *revealed)?
            }
            Some(Preview::Cutscene(id, held)) => {
                runtime.game.workshop().scrub(id, held.unwrap_or(0), held.is_some())?
            }
            None => runtime.game.skip(),
        }
        self.preview = preview;
        Ok(())
    }

    /// Notes a file that this program has written, without waiting to be told of it.
    pub fn expect(&mut self, file: String) {
        self.changed.insert(file);
        self.changed_at = Some(Instant::now());
    }

    /// Called between ticks.
    pub fn poll(&mut self, runtime: &mut Runtime) {
        // Reading a file is an event too, and a reload reads them all.
        let events = self.events.try_iter().flatten().filter(|event| !event.kind.is_access());
        for path in Vec::from_iter(events.flat_map(|event| event.paths)) {
            let file = path
                .strip_prefix(&self.folder)
                .unwrap_or(&path)
                .to_string_lossy()
                .replace('\\', "/");
            let is_scratch =
                file.split('/').any(|part| part.starts_with('.') || part == "__pycache__")
                    || file.ends_with('~');
            if !is_scratch
                && ![".play", ".csv", ".blend", ".blend1", ".new"]
                    .iter()
                    .any(|kind| file.ends_with(kind))
            {
                self.expect(file);
            }
        }
        let has_reloaded = self.changed_at.take_if(|time| time.elapsed() >= QUIET).is_some()
            && self.reload(runtime);
        let is_due =
            has_reloaded || (runtime.game.cutscene().is_none() && self.changed_at.is_none());
        if let Some(preview) = self.preview.clone().filter(|_| is_due) {
            let locale = &runtime.game.project().content.locale;
            let is_there = match &preview {
                Preview::Cutscene(id, _) => locale.cutscenes.contains_key(id),
                Preview::Page(name, _) => locale
                    .notebook
                    .iter()
                    .flat_map(|book| &book.pages)
                    .any(|page| page.name == *name),
            };
            // One whose file is gone may come back, as by a redo.
            if is_there && let Err(cause) = self.show(Some(preview.clone()), runtime) {
                runtime.game.ui.post(Some(cause));
                self.preview = Some(preview);
            }
        }
    }

    fn reload(&mut self, runtime: &mut Runtime) -> bool {
        let began = Instant::now();
        let problems = runtime.reload_files(&self.changed).err().unwrap_or_default();
        for problem in problems.iter() {
            terminal::error(problem);
        }
        let shown: Vec<_> =
            problems.iter().take(MOST_PROBLEMS_SHOWN).map(ToString::to_string).collect();
        runtime.game.ui.post((!shown.is_empty()).then(|| shown.join("\n")));
        if problems.is_empty() {
            let is_about_change =
                |warning: &&crate::content::problem::Problem| self.changed.contains(&warning.file);
            for warning in runtime.game.project().content.warnings.iter().filter(is_about_change) {
                terminal::warning(warning);
            }
            terminal::log(format_args!(
                "reloaded {} in {} ms",
                Vec::from_iter(std::mem::take(&mut self.changed)).join(", "),
                began.elapsed().as_millis()
            ));
        }
        problems.is_empty()
    }
}
