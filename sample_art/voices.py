"""Records the English lines with Piper's synthetic voices.

Needs ffmpeg, and in MODELS the `.onnx` and `.onnx.json` of each voice below, from
`rhasspy/piper-voices`:

    pip install piper-tts
    footlight locale game_data en
    python sample_art/voices.py MODELS
    footlight locale game_data en
    rm game_data/locale/en.* game_data/locale/*.csv

A line that has a recording is left alone: delete the file to record it again. One with no line is
removed.
"""

import argparse
import csv
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

GAME = Path(__file__).resolve().parents[1] / "game_data"
LOUDNESS, PAUSE = 0.11, 0.26


@dataclass(frozen=True)
class Voice:
    """`pitch` is a ratio of frequencies, and `length` of durations."""

    model: str
    pitch: float
    length: float


VOICES = {
    "wren": Voice("en_US-ljspeech-medium", 1.07, 0.97),
    "ferryman": Voice("en_US-john-medium", 0.93, 1.02),
    "keeper": Voice("en_GB-cori-high", 0.98, 1.05),
}
# Words that the synthesiser would otherwise misread.
RESPELLED = {
    r"\b(to|I'll) wind\b": r"\1 wined",
    r"\bWound\b": "Wownd",
    r"\bOw\b": "Ouch",
    "boathook": "boat hook",
}


@cache
def _load(path: Path) -> Any:
    return import_module("piper").PiperVoice.load(path)


def record(text: str, voice: Voice, models: Path, path: Path) -> None:
    for word, spelling in RESPELLED.items():
        text = re.sub(word, spelling, text)
    text = re.sub(r"(?<!\w)'|'(?!\w)", "", text)
    settings = import_module("piper").SynthesisConfig(length_scale=voice.length * voice.pitch)
    sentences = list(_load(models / f"{voice.model}.onnx").synthesize(text, settings))
    # Played back at another rate, the voice changes pitch.
    rate = round(sentences[0].sample_rate * voice.pitch)
    pause = np.zeros(round(PAUSE * rate))
    wave = np.concatenate([part for each in sentences for part in (each.audio_float_array, pause)][:-1])
    wave *= min(LOUDNESS / wave[abs(wave) > 0.02].std(), 0.9 / abs(wave).max())
    source = ["-f", "f32le", "-ar", str(rate), "-ac", "1", "-i", "-"]
    output = ["-ar", "22050", "-c:a", "libvorbis", "-q:a", "1", "-fflags", "+bitexact", str(path)]
    command = ["ffmpeg", "-v", "error", "-y", *source, *output]
    subprocess.run(command, input=wave.astype("<f4").tobytes(), check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", type=Path, metavar="MODELS", help="the folder of Piper's voices")
    models = parser.parse_args().models
    with (GAME / "locale" / "en.csv").open(encoding="utf-8-sig", newline="") as script:
        lines = {GAME / row["file"]: row for row in csv.DictReader(script) if row["text"]}
    folder = GAME / "voice" / "en"
    folder.mkdir(parents=True, exist_ok=True)
    for path in set(folder.glob("*.ogg")) - set(lines):
        path.unlink()
    for path, row in lines.items():
        if not path.exists():
            print(f"{row['speaker']}: {row['text']}")
            record(row["text"], VOICES[row["speaker"]], models, path)


if __name__ == "__main__":
    main()
