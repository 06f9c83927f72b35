//! Finds the links of a chained Ogg file, which is several files joined end to end. Each is played
//! by itself, since the next may have another size and other streams.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_app::{AppSrc, AppSrcCallbacks};

/// In a page's flags: it is the first of a stream. All such pages of a link come before its others.
const BEGINS_STREAM: u8 = 2;
const READ_AT_ONCE: u64 = 64 << 10;

pub struct LinkSource {
    path: PathBuf,
    /// None for the whole file.
    bytes: Option<Range<u64>>,
}

/// Adds where each link but the first starts. It fails where the pages end, or are damaged.
fn find_starts(path: &Path, starts: &mut Vec<u64>) -> io::Result<()> {
    // The buffer holds a page's header and little else.
    let mut file = BufReader::with_capacity(512, File::open(path)?);
    let (mut place, mut has_data) = (0, false);
    loop {
        let (mut header, mut sizes) = ([0; 27], [0; 255]);
        file.read_exact(&mut header)?;
        if !header.starts_with(b"OggS") {
            return Ok(());
        }
        let sizes = &mut sizes[..header[26].into()];
        file.read_exact(sizes)?;
        let begins_stream = header[5] & BEGINS_STREAM != 0;
        if begins_stream && has_data {
            starts.push(place);
        }
        has_data = !begins_stream;
        let length: u16 = sizes.iter().map(|&size| u16::from(size)).sum();
        file.seek_relative(length.into())?;
        place += (header.len() + sizes.len()) as u64 + u64::from(length);
    }
}

/// The first link, and any others.
pub fn links(path: &Path) -> (LinkSource, VecDeque<LinkSource>) {
    let mut starts = Vec::new();
    find_starts(path, &mut starts).ok();
    let source = |bytes| LinkSource { path: path.to_owned(), bytes };
    let ends = starts.iter().skip(1).chain([&u64::MAX]);
    let later = starts.iter().zip(ends).map(|(&start, &end)| source(Some(start..end))).collect();
    (source(starts.first().map(|&end| 0..end)), later)
}

impl LinkSource {
    /// The start of a pipeline.
    pub fn element(&self) -> Result<gst::Element, Box<dyn std::error::Error>> {
        let Some(bytes) = &self.bytes else {
            return Ok(gst::ElementFactory::make("filesrc")
                .property("location", &self.path)
                .build()?);
        };
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(bytes.start))?;
        let mut link = file.take(bytes.end - bytes.start);
        // Either call fails only once the pipeline is stopping.
        let feed = move |source: &AppSrc, _| {
            let mut piece = Vec::new();
            match link.by_ref().take(READ_AT_ONCE).read_to_end(&mut piece) {
                Ok(1..) => source.push_buffer(gst::Buffer::from_slice(piece)).ok(),
                _ => source.end_of_stream().ok(),
            };
        };
        let callbacks = AppSrcCallbacks::builder().need_data(feed).build();
        Ok(AppSrc::builder().callbacks(callbacks).build().upcast())
    }
}
