//! The edges of the engine: Python, the GPU, sound, speech and video. None of these knows
//! another.

pub mod audio;
pub mod python;
pub mod render;
pub mod speech;
#[cfg(not(web))]
pub mod video;
#[cfg(web)]
#[path = "video/absent.rs"]
pub mod video;
