//! A game on a platform whose bytes come late, and which has no threads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Pace, Runtime};
use crate::backend::audio::Audio;
use crate::backend::render::Gpu;
use crate::content::Content;
use crate::formats::source::GameFiles;
use crate::formats::{self, LoadOptions};
use crate::game::Game;
use crate::platform::jobs::JobQueue;
use crate::platform::storage::StorageFolder;
use crate::platform::{Platform, files};
use crate::story::registry::Trigger;
use crate::story::scripted::ScriptedHost;
use crate::ui::input::{Button, Input};

/// The sample game. A file comes only after it has been asked for and `deliver` has been called.
struct LateFiles {
    folder: Arc<dyn GameFiles>,
    state: Mutex<LateState>,
}

#[derive(Default)]
struct LateState {
    asked: BTreeSet<String>,
    delivered: BTreeSet<String>,
    index: Option<Vec<u8>>,
}

impl LateFiles {
    fn new(index: Option<Vec<u8>>) -> Arc<Self> {
        let folder = files::folder_afresh(&Path::new(env!("CARGO_MANIFEST_DIR")).join("game_data"));
        Arc::new(Self { folder, state: Mutex::new(LateState { index, ..LateState::default() }) })
    }

    /// Whether anything was on its way.
    fn deliver(&self) -> bool {
        let state = &mut *self.state.lock().unwrap();
        std::mem::replace(&mut state.delivered, state.asked.clone()) != state.asked
    }

    /// Reads the game again until it asks for nothing new.
    fn open(self: &Arc<Self>) -> Content {
        loop {
            let content = formats::game(&(self.clone() as _), &LoadOptions::default());
            if !self.deliver() {
                return content.unwrap();
            }
        }
    }
}

impl GameFiles for LateFiles {
    fn folder(&self) -> PathBuf {
        self.folder.folder()
    }

    fn list(&self) -> BTreeSet<String> {
        self.folder.list()
    }

    fn fetch(&self, path: &str) -> bool {
        let mut state = self.state.lock().unwrap();
        state.asked.insert(path.to_owned());
        state.delivered.contains(path)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if self.fetch(path) { self.folder.read(path) } else { Err("late".into()) }
    }

    fn stamp(&self, _: &str) -> Option<u64> {
        Some(1)
    }

    fn indexes(&self) -> Box<dyn Iterator<Item = Vec<u8>>> {
        Box::new(self.state.lock().unwrap().index.clone().into_iter())
    }

    fn keep_index(&self, index: &[u8]) {
        self.state.lock().unwrap().index = Some(index.to_vec());
    }
}

/// Clicks on a hotspot whose handler changes the scene.
fn start(files: &Arc<LateFiles>, content: Content, saves: &Path) -> (Runtime, Arc<JobQueue>) {
    let scene = &content.scenes[&content.start.scene];
    let (hotspot, &pixel) =
        scene.shots[0].hotspot_pixels.iter().find(|(_, at)| at.x < 1900.0).unwrap();
    let host = ScriptedHost::default()
        .on(Trigger::Use, hotspot, async |script| script.go("kitchen").await);
    let scripts = host.start(content);
    let story = crate::story::begin(&scripts.project, None, None).unwrap();

    let jobs = Arc::new(JobQueue::default());
    let storage = Arc::new(StorageFolder(saves.to_owned()));
    let platform = Platform {
        files: files.clone(),
        jobs: jobs.clone(),
        saves: storage.clone(),
        settings: storage,
    };
    let audio = Audio::silent(&platform.files);
    let mut runtime = Runtime::new(platform, Game::new(scripts, story), audio, Pace::Exact);
    runtime.use_gpu(Gpu::headless().unwrap()).unwrap();

    // The first tick takes the opening.
    for input in [Input::Rest, Input::Click(pixel, Button::Left)] {
        runtime.take_inputs([input]);
    }
    (runtime, jobs)
}

/// Gives each tick's save, and the last picture.
fn play(files: Arc<LateFiles>, content: Content) -> (Vec<String>, crate::content::image::Image) {
    let (saves, mut ticks) = (tempfile::tempdir().unwrap(), Vec::new());
    let (mut runtime, jobs) = start(&files, content, saves.path());
    while ticks.len() < 1200 {
        let before = runtime.game.stage().clock;
        assert_eq!(runtime.tick(None), []);
        if runtime.game.stage().clock == before {
            assert!(files.deliver());
        } else {
            ticks.push(runtime.game.save().to_text());
        }
        jobs.run_one();
    }
    assert_eq!(runtime.game.story().scene(), "kitchen");
    while !runtime.draw().unwrap() {
        assert!(files.deliver());
    }
    (ticks, runtime.renderer.as_ref().unwrap().screenshot().unwrap())
}

#[test]
fn late_bytes_delay_ticks_and_change_none() {
    let prompt = LateFiles::new(None);
    let content = prompt.open();
    let index = prompt.state.lock().unwrap().index.clone();
    prompt.state.lock().unwrap().asked = prompt.list();
    prompt.deliver();

    let late = LateFiles::new(index);
    let late_content = late.open();
    // With an index, opening reads nothing but text and fonts.
    for file in &late.state.lock().unwrap().delivered {
        assert!(
            [".toml", ".py", ".yarn", ".po", ".srt", ".vtt", ".ttf"]
                .iter()
                .any(|kind| file.ends_with(kind)),
            "{file}"
        );
    }
    assert!(play(prompt, content) == play(late, late_content));
}

#[test]
fn a_scene_is_being_entered_from_its_first_dark_tick_until_it_is_drawn() {
    let (files, saves) = (LateFiles::new(None), tempfile::tempdir().unwrap());
    let (mut runtime, _) = start(&files, files.open(), saves.path());
    let draw = |runtime: &mut Runtime| {
        while !runtime.draw().unwrap() {
            assert!(files.deliver());
        }
    };
    draw(&mut runtime);
    for _ in 0..2000 {
        if runtime.is_entering() {
            break;
        }
        assert_ne!(runtime.game.story().scene(), "kitchen");
        runtime.tick(None);
        files.deliver();
    }
    assert!(runtime.game.story().scene() == "kitchen" && runtime.game.stage().darkness > 0.9);
    assert!(runtime.is_entering());
    draw(&mut runtime);
    assert!(!runtime.is_entering());
}
