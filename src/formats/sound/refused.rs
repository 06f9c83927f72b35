//! The names of the formats of sound that cannot be played, so that a message can give them.

use symphonia::core::codecs::audio::{AudioCodecId, well_known as codecs};

/// How the names of such files end.
pub const OTHER_SOUND_KINDS: [&str; 12] =
    ["ac3", "amr", "ape", "au", "caf", "dts", "mka", "spx", "tta", "webm", "wma", "wv"];

/// Each has some bytes, and their place in a file.
const SIGNATURES: [(&str, usize, &[u8]); 21] = [
    ("AC-3", 0, b"\x0b\x77"),
    ("AMR", 0, b"#!AMR"),
    ("AVI", 8, b"AVI "),
    ("CAF", 0, b"caff"),
    ("DTS", 0, b"\x7f\xfe\x80\x01"),
    ("FLV", 0, b"FLV\x01"),
    ("MIDI", 0, b"MThd"),
    ("Monkey's Audio (APE)", 0, b"MAC "),
    ("RF64", 0, b"RF64"),
    ("Speex", 28, b"Speex   "),
    ("Sun AU", 0, b".snd"),
    ("True Audio (TTA)", 0, b"TTA1"),
    ("VOC", 0, b"Creative Voice"),
    ("WMA", 0, b"\x30\x26\xb2\x75"),
    ("WavPack", 0, b"wvpk"),
    ("Wave64", 0, b"riff\x2e\x91"),
    ("WebM or Matroska", 0, b"\x1a\x45\xdf\xa3"),
    ("an IT module", 0, b"IMPM"),
    ("an S3M module", 44, b"SCRM"),
    ("an XM module", 0, b"Extended Module"),
    ("a MOD module", 1080, b"M.K."),
];

fn refusal(format: &str) -> String {
    format!("it is {format}, which Footlight does not play")
}

/// Fails for a file that is known by its first bytes to be of no use.
pub fn container(file: &[u8]) -> Result<(), String> {
    let matches = |(_, at, signature): &&(&str, usize, &[u8])| {
        file.get(*at..).is_some_and(|rest| rest.starts_with(signature))
    };
    SIGNATURES.iter().find(matches).map_or(Ok(()), |(format, ..)| Err(refusal(format)))
}

/// Why a codec has no decoder, in a container that can be read.
pub fn codec(codec: AudioCodecId) -> String {
    refusal(match codec {
        codecs::CODEC_ID_AAC => "HE-AAC, or AAC with more than two channels",
        codecs::CODEC_ID_AC3 => "AC-3",
        codecs::CODEC_ID_EAC3 => "E-AC-3",
        codecs::CODEC_ID_DCA => "DTS",
        _ => "in a codec that is unknown",
    })
}
