//! Tests of the `footlight` command, in one binary so that the engine is linked once.
#![cfg(feature = "tools")]

mod acting;
mod architecture;
mod blender;
mod catalogues;
mod checking;
mod crashing;
mod cutscenes;
mod devices;
mod errors;
mod films;
mod formats;
mod interface;
mod kit;
mod languages;
mod losses;
mod models;
mod names;
mod opening;
mod packing;
mod picture;
mod picture_files;
mod playtests;
mod reference;
mod releases;
mod saving;
mod solving;
mod sound;
mod sound_files;
mod story;
mod targets;
mod touch;
mod updates;
mod window;
mod workshop;
