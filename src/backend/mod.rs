//! The edges of the engine: Python, the GPU, sound, speech and video. None of these knows
//! another.

pub mod audio;
#[cfg(any(feature = "python", web))]
pub mod python;
pub mod render;
pub mod speech;
#[cfg(feature = "video")]
pub mod video;
#[cfg(not(feature = "video"))]
#[path = "video/absent.rs"]
pub mod video;
