//! Writes a download's archive. No owner or time goes in, so the same game gives the same bytes,
//! and only the executable may be run, whichever system has packed it.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::read::GzDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, GzBuilder};

use super::draft::{Draft, list};
use super::layout::Layout;

/// The archive's comment, by which it is known again.
const SIGNATURE: &str = "Packed by Footlight";

pub fn write(draft: &Draft, layout: &Layout, path: &Path) -> io::Result<()> {
    let out = BufWriter::new(File::create(path)?);
    let entries = list(&draft.folder())?.into_iter().map(|file| {
        draft.scratch.check()?;
        let mode = if layout.executable.as_ref() == Some(&file) { 0o755 } else { 0o644 };
        Ok((
            format!("{}{file}", layout.archive_prefix),
            mode,
            File::open(draft.folder().join(file))?,
        ))
    });
    if layout.archive.ends_with(".zip") { write_zip(entries, out) } else { write_tar(entries, out) }
}

/// A path in the archive, its permissions, and its bytes.
type Entry = io::Result<(String, u32, File)>;

fn write_tar(entries: impl Iterator<Item = Entry>, out: impl Write) -> io::Result<()> {
    let mut archive =
        tar::Builder::new(GzBuilder::new().comment(SIGNATURE).write(out, Compression::default()));
    for entry in entries {
        let (name, mode, file) = entry?;
        let mut header = tar::Header::new_gnu();
        header.set_metadata_in_mode(&file.metadata()?, tar::HeaderMode::Deterministic);
        header.set_mode(mode);
        archive.append_data(&mut header, name, file)?;
    }
    archive.into_inner()?.finish()?.flush()
}

fn write_zip(entries: impl Iterator<Item = Entry>, out: impl Write) -> io::Result<()> {
    const REGULAR_FILE: u32 = 0o100_000;
    let mut archive = rawzip::ZipArchiveWriter::new(out);
    archive.set_comment(SIGNATURE);
    let time = rawzip::time::UtcDateTime::from_unix(946_684_800);
    for entry in entries {
        let (name, mode, mut file) = entry?;
        let header =
            archive.new_file(name.as_str()).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = header
            .unix_permissions(REGULAR_FILE | mode)
            .last_modified(time)
            .start()
            .map_err(io::Error::other)?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        io::copy(&mut file, &mut writer)?;
        let (encoder, descriptor) = writer.finish().map_err(io::Error::other)?;
        encoder.finish()?;
        entry.finish(descriptor).map_err(io::Error::other)?;
    }
    archive.finish().map_err(io::Error::other)?.flush()
}

/// A zip file ends with its comment, and a gzip file has it in its header.
pub fn is_ours(path: &Path) -> io::Result<bool> {
    let (mut file, mut end) = (File::open(path)?, Vec::new());
    if GzDecoder::new(&file).header().and_then(|header| header.comment())
        == Some(SIGNATURE.as_bytes())
    {
        return Ok(true);
    }
    file.seek(SeekFrom::End(-(SIGNATURE.len() as i64)))?;
    file.read_to_end(&mut end)?;
    Ok(end == SIGNATURE.as_bytes())
}
