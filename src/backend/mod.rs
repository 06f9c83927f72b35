//! The edges of the engine: files, Python, the GPU, sound, speech and video. None of these knows
//! another.

pub mod audio;
pub mod load;
#[cfg(feature = "python")]
pub mod python;
pub mod render;
pub mod speech;
#[cfg(feature = "video")]
pub mod video;
#[cfg(not(feature = "video"))]
#[path = "video/absent.rs"]
pub mod video;
