//! The edges of the engine: Python, the GPU, sound, speech and video. None of these knows
//! another.

pub mod audio;
pub mod python;
pub mod render;
#[cfg_attr(web, path = "speech/web.rs")]
pub mod speech;
#[cfg_attr(web, path = "video/web.rs")]
pub mod video;
