//! Draws the scene of `benches/frame_scene.py`. A frame's time runs from posing the actors until
//! the GPU is done.

use std::path::{Path, PathBuf};

use glam::{Mat4, Quat, Vec3};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{process, timed};
use crate::backend::audio::Audio;
use crate::backend::render::{Gpu, Renderer, profile};
use crate::content::Content;
use crate::content::asset::Loadable;
use crate::content::problem::Problem;
use crate::formats::{self};
use crate::frame::{Drawing, Frame, PosedModel};
use crate::game::Game;
use crate::platform::files;
use crate::platform::output;
use crate::runtime::{self, Pace, Runtime};
use crate::story;

const WARM_UP_FRAMES: u32 = 10;

#[derive(clap::Args)]
pub struct FrameBench {
    folder: PathBuf,
    /// How many to time, after ten that are not
    #[arg(long, default_value_t = 120)]
    frames: u32,
    /// Without anti-aliasing
    #[arg(long)]
    rough: bool,
    /// low, medium or high
    #[arg(long, default_value = "medium")]
    quality: String,
    /// Give the time of each kind of pass, which slows the frame
    #[arg(long)]
    passes: bool,
    /// Of the last frame
    #[arg(long)]
    screenshot: Option<PathBuf>,
}

#[derive(Deserialize)]
struct BenchScene {
    frames_per_second: f32,
    actors: Vec<BenchWalk>,
}

#[derive(Deserialize)]
struct BenchWalk {
    name: String,
    center: [f32; 3],
    radius: f32,
    phase: f32,
    turn_per_frame: f32,
    clip_start: f32,
}

impl BenchScene {
    fn read(folder: &Path) -> Result<Self, String> {
        serde_json::from_slice(&crate::platform::files::bytes(&folder.join("scene.json"))?)
            .map_err(|error| error.to_string())
    }

    fn figures(&self, content: &Content, number: f32) -> Vec<PosedModel> {
        let figure = |walk: &BenchWalk| {
            let role = content.cast.get(&walk.name)?;
            let (model, turn) = (
                role.loaded_model()?,
                Quat::from_rotation_y(walk.phase + number * walk.turn_per_frame),
            );
            let root = Mat4::from_rotation_translation(
                turn,
                Vec3::from(walk.center) + turn * Vec3::Z * walk.radius,
            );
            let clip = model.clips.first()?;
            let pose = model.skeleton.pose(
                Some(clip),
                (walk.clip_start + number / self.frames_per_second) % clip.seconds,
            );
            let palette = model.palette(&model.skeleton.matrices(&pose, root));
            Some(PosedModel::new(model.clone(), role.shown.clone(), palette, model.weights.clone()))
        };
        self.actors.iter().filter_map(figure).collect()
    }
}

/// Draws a frame, and gives the milliseconds between two timestamps around it, if the adapter has
/// them.
fn draw(renderer: &mut Renderer, frame: Frame) -> Result<Option<f64>, String> {
    let (commands, gpu) = (renderer.record(frame).map(wgpu::CommandEncoder::finish), &renderer.gpu);
    let Some(stopwatch) = gpu
        .device
        .features()
        .contains(wgpu::Features::TIMESTAMP_QUERY)
        .then(|| Stopwatch::new(gpu))
    else {
        gpu.queue.submit(commands);
        return gpu.wait().map(|()| None);
    };
    gpu.queue.submit(
        [stopwatch.stamp(gpu, 0)].into_iter().chain(commands).chain([stopwatch.stamp(gpu, 1)]),
    );
    stopwatch.milliseconds(gpu).map(Some)
}

struct Stopwatch {
    stamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl Stopwatch {
    fn new(gpu: &Gpu) -> Self {
        use wgpu::BufferUsages as Usage;
        let stamps = wgpu::QuerySetDescriptor {
            label: Some("stopwatch"),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        };
        Self {
            stamps: gpu.device.create_query_set(&stamps),
            resolved: gpu.buffer("stamps", &[0u64; 2], Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readable: gpu.buffer("stamps", &[0u64; 2], Usage::MAP_READ | Usage::COPY_DST),
        }
    }

    /// Number 0 starts it, and number 1 stops it.
    fn stamp(&self, gpu: &Gpu, number: u32) -> wgpu::CommandBuffer {
        let mut encoder = gpu.encoder("stopwatch");
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(number),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        if number == 1 {
            encoder.resolve_query_set(&self.stamps, 0..2, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, 16);
        }
        encoder.finish()
    }

    fn milliseconds(&self, gpu: &Gpu) -> Result<f64, String> {
        self.readable.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait()?;
        let bytes = self.readable.get_mapped_range(..).map_err(|error| error.to_string())?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&bytes);
        Ok(end.wrapping_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6)
    }
}

pub fn run(task: &FrameBench) -> Result<Json, Vec<Problem>> {
    let gpu = std::thread::spawn(Gpu::headless);
    let scripts = runtime::open(&files::folder(&task.folder), &formats::LoadOptions::default())?;
    let measure = || -> Result<Json, String> {
        let (scene, story) =
            (BenchScene::read(&task.folder)?, story::begin(&scripts.project, None, None)?);
        let platform = crate::platform::Platform::desktop(&task.folder, Path::new(""));
        let (audio, files) = (Audio::silent(&platform.files), platform.files.clone());
        let mut runtime = Runtime::new(platform, Game::new(scripts, story), audio, Pace::Live);
        runtime.game.ui.options.set("quality", task.quality.as_str().into())?;
        runtime.game.ui.options.smooth_edges = !task.rough;
        runtime.use_gpu(gpu.join().map_err(|_| "the graphics adapter would not start")??)?;
        let (game, Some(renderer)) = (&runtime.game, &mut runtime.renderer) else {
            return Err("no renderer".into());
        };
        for asset in game.needs_for_frame() {
            asset.load(&|path| files.read(path))?;
        }
        for model in game.project().content.cast.values().flat_map(|role| &role.model) {
            model.load(&|path| files.read(path))?;
        }
        let (mut frame_ms, mut gpu_ms, mut first_frame_s) = (Vec::new(), Vec::new(), None);
        for number in 0..WARM_UP_FRAMES + task.frames {
            if task.passes && number == WARM_UP_FRAMES {
                profile::begin(&renderer.gpu);
            }
            let (on_gpu, seconds) = timed(|| {
                let mut figures = scene.figures(&game.project().content, number as f32);
                let mut frame = game.scene_frame();
                frame.edit(.., |drawing| {
                    if let Drawing::Actors(actors) = drawing {
                        actors.figures = std::mem::take(&mut figures);
                    }
                });
                draw(renderer, frame)
            });
            let on_gpu = on_gpu?;
            first_frame_s = first_frame_s.or_else(process::age);
            if number >= WARM_UP_FRAMES {
                frame_ms.push(seconds * 1e3);
                gpu_ms.extend(on_gpu);
            }
        }
        let (peak_mib, device) =
            (process::mebibytes("VmHWM"), renderer.gpu.adapter.get_info().name);
        task.screenshot
            .iter()
            .try_for_each(|file| output::write_png(&renderer.screenshot()?, file))?;
        Ok(
            json!({"frame_ms": frame_ms, "gpu_ms": gpu_ms, "pass_ms": super::passes(task.frames as usize), "first_frame_s": first_frame_s, "peak_mib": peak_mib, "device": device}),
        )
    };
    Ok(measure().map_err(Problem::new)?)
}
