//! Decodes a video as fast as it will go, or shows it in real time.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gstreamer as gst;
use gstreamer::prelude::*;
use serde_json::{Value as Json, json};

use super::live::{TICK, sleep_until};
use super::{process, timed};
use crate::app::bench_window::BenchWindow;
use crate::backend::render::{PictureSource, Renderer};
use crate::backend::video::Video;
use crate::content::problem::as_lines;
use crate::formats;
use crate::frame::{Frame, Picture, Sprite};
use crate::geometry::rect::Rect;
use crate::platform::files;

const STALL: Duration = Duration::from_millis(200);
/// Seconds between stalls, and between readings of the memory.
const PERIOD: f64 = 5.0;

#[derive(clap::Subcommand)]
pub enum VideoBench {
    /// GStreamer's Theora decoder alone
    Decode { file: PathBuf },
    /// Until each frame's planes are ready for upload
    Planes { file: PathBuf },
    /// In real time and in a game's window, while the decoder stalls now and then
    Play { file: PathBuf, game: PathBuf },
}

pub fn run(task: &VideoBench) -> Result<Json, String> {
    gst::init().map_err(|error| error.to_string())?;
    let flat_out = |(outcome, seconds): (Result<(), String>, f64)| {
        outcome.map(|()| json!({ "seconds": seconds }))
    };
    match task {
        VideoBench::Decode { file } => {
            flat_out(timed(|| decode(file).map_err(|error| error.to_string())))
        }
        VideoBench::Planes { file } => flat_out(timed(|| planes(file))),
        VideoBench::Play { file, game } => play(file, game),
    }
}

fn decode(file: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let location = format!("location={}", file.display());
    let pipeline = gst::parse::launchv(&[
        "filesrc",
        &location,
        "!",
        "oggdemux",
        "!",
        "theoradec",
        "!",
        "fakesink",
    ])?;
    pipeline.set_state(gst::State::Playing)?;
    let ends = [gst::MessageType::Eos, gst::MessageType::Error];
    let end = pipeline.bus().and_then(|bus| bus.timed_pop_filtered(gst::ClockTime::NONE, &ends));
    pipeline.set_state(gst::State::Null)?;
    Ok(end
        .filter(|end| end.type_() == gst::MessageType::Eos)
        .map(drop)
        .ok_or("the file did not decode")?)
}

fn planes(file: &Path) -> Result<(), String> {
    let (mut video, _) = Video::open(file, false, true)?;
    while !video.is_over() {
        video.with_planes(|planes| std::hint::black_box(planes.planes[0].bytes[0]))?;
        video.advance(video.frame_rate().recip())?;
    }
    Ok(())
}

/// A frame is late if it is passed over, or is not on the screen until the next is due.
fn play(file: &Path, game: &Path) -> Result<Json, String> {
    let (mut video, _) = Video::open(file, false, false)?;
    let (size, rate) = (video.with_planes(|planes| planes.planes[0].size)?, video.frame_rate());
    let content = formats::game(&files::folder(game), &Default::default());
    let (mut screen, gpu) = BenchWindow::open(&content.map_err(|problems| as_lines(&problems))?)?;
    let mut renderer = Renderer::new(gpu, size, PictureSource::none())?;
    let film = Frame::of_sprite(size, Sprite::new(Picture::Film, Rect::sized(size.as_vec2())));
    let mut show = |video: &Video| {
        video.with_planes(|planes| renderer.show_video(&Picture::Film, planes))?;
        renderer.draw(film.clone())?;
        screen.present(&mut renderer)
    };
    show(&video)?;
    let (began, mut ticks, mut on_time, mut frame_ms, mut held_mib) =
        (Instant::now(), 0, 1, Vec::new(), Vec::new());
    while !video.is_over() {
        sleep_until(began + TICK * (ticks + 1));
        let mut is_new = false;
        while began + TICK * (ticks + 1) <= Instant::now() {
            ticks += 1;
            is_new |= video.advance(TICK.as_secs_f64())?;
        }
        if is_new {
            let (outcome, seconds) = timed(|| show(&video));
            frame_ms.push(outcome.map(|()| 1e3 * seconds)?);
            on_time += u64::from(began.elapsed().as_secs_f64() <= video.shown_until());
        }
        if video.seconds() > PERIOD * (held_mib.len() + 1) as f64 {
            held_mib.push(process::mebibytes("VmRSS"));
            video.stall(STALL);
        }
    }
    let frames = video.frames_decoded();
    Ok(
        json!({ "frames": frames, "rate": rate, "late": frames - on_time, "frame_ms": frame_ms, "held_mib": held_mib }),
    )
}
