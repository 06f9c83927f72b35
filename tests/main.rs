//! Tests of the `footlight` command, in one binary so that the engine is linked once.
#![cfg(feature = "tools")]

mod acting;
mod architecture;
mod blender;
mod checking;
mod crashing;
mod cutscenes;
mod devices;
mod errors;
mod formats;
mod interface;
mod kit;
mod languages;
mod losses;
mod opening;
mod packing;
mod picture;
mod playtests;
mod reference;
mod releases;
mod saving;
mod solving;
mod sound;
mod story;
mod targets;
mod touch;
mod updates;
mod window;
mod workshop;
