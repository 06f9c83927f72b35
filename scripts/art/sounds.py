"""Synthesises the sound effects, the ambience and the music."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]
RATE = 44100

# A waltz in G: one bar a line, as a bass note and three beats of melody (MIDI notes; 0 rests).
WALTZ = [
    (55, (74, 79, 83)),
    (52, (83, 81, 79)),
    (48, (76, 79, 84)),
    (50, (81, 0, 0)),
    (55, (74, 79, 83)),
    (52, (86, 83, 79)),
    (50, (81, 76, 78)),
    (55, (79, 0, 0)),
    (48, (88, 86, 84)),
    (55, (86, 0, 83)),
    (57, (84, 83, 81)),
    (52, (83, 0, 79)),
    (48, (76, 79, 84)),
    (55, (83, 79, 74)),
    (50, (76, 81, 78)),
    (55, (79, 0, 0)),
]


def _time(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def _noise(seconds: float, low: float, high: float, seed: int) -> Samples:
    """Band-limited noise. It is shaped as a spectrum, so its end joins its start."""
    count = round(seconds * RATE)
    hertz = np.fft.rfftfreq(count, 1 / RATE) + 1e-6
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    wave = np.fft.irfft(spectrum / (1 + (low / hertz) ** 2) / (1 + (hertz / high) ** 2), count)
    return np.asarray(wave / wave.std(), dtype=np.float64)


def _tine(note: float, seconds: float = 2.5) -> Samples:
    """One plucked tooth of a music box."""
    t = _time(seconds)
    hertz = 440 * 2 ** ((note - 69) / 12)
    wave = np.zeros_like(t)
    for ratio, level, decay in ((1, 1.0, 2.2), (2, 0.2, 4.0), (6.27, 0.07, 16.0)):
        wave += level * np.sin(2 * np.pi * hertz * ratio * t) * np.exp(-decay * t)
    wave *= np.minimum(t / 0.003, 1) * np.minimum((seconds - t) / 0.2, 1)
    return wave


def _mix(track: Samples, sound: Samples, start: float, level: float = 1.0) -> None:
    """Add a sound to a track. What runs past the end wraps to the start, which keeps loops seamless."""
    track[(round(start * RATE) + np.arange(len(sound))) % len(track)] += sound * level


def pick_up() -> Samples:
    track = np.zeros_like(_time(0.7))
    _mix(track, _tine(79, 0.4), 0.0, 0.7)
    _mix(track, _tine(86, 0.55), 0.09)
    return track


def bell() -> Samples:
    track = np.zeros_like(_time(2.4))
    for start in (0.0, 0.3):
        for note, level in ((81, 1.0), (84.2, 0.5), (93.1, 0.4), (97.5, 0.2)):
            _mix(track, _tine(note, 2.0), start, level)
    return track


def match() -> Samples:
    t = _time(1.2)
    scrape = _noise(1.2, 2500, 7000, 1) * np.exp(-(((t - 0.09) / 0.045) ** 2)) * abs(_noise(1.2, 30, 120, 2))
    flare = _noise(1.2, 300, 2200, 3) * np.clip((t - 0.15) / 0.06, 0, 1) * np.exp(-4 * t) * (1.2 - t)
    return np.asarray(scrape + 2 * flare, dtype=np.float64)


def water() -> Samples:
    seconds = 12.0
    turn = 2 * np.pi * _time(seconds) / seconds
    swell = (0.55 + 0.3 * np.sin(3 * turn) + 0.15 * np.sin(5 * turn + 1)) ** 2
    track: Samples = _noise(seconds, 90, 450, 4) * (0.25 + swell)
    track += _noise(seconds, 900, 2600, 5) * 0.22 * np.roll(swell, RATE // 2) ** 2
    chance, t = np.random.default_rng(6), _time(0.12)
    for _ in range(46):
        drip = np.sin(2 * np.pi * chance.uniform(350, 900) * (t + 5 * t * t)) * np.exp(-45 * t)
        _mix(track, drip * np.minimum(t / 0.004, 1), chance.uniform(0, seconds), chance.uniform(0.2, 1.0))
    return track


def music_box() -> Samples:
    beat = 0.56
    track = np.zeros_like(_time(len(WALTZ) * 3 * beat))
    for bar, (bass, melody) in enumerate(WALTZ):
        for i, (low, high) in enumerate(zip((bass, bass + 7, bass + 12), melody, strict=True)):
            _mix(track, _tine(low), (bar * 3 + i) * beat, 0.3 if i else 0.55)
            if high:
                _mix(track, _tine(high), (bar * 3 + i) * beat + 0.008, 0.7)
    _mix(track, track.copy(), 0.21, 0.2)
    return track


def lamp_film(seconds: float) -> Samples:
    """The film's sound: a match, then a rising chord as the wick catches."""
    track = np.zeros_like(_time(seconds))
    _mix(track, match(), 0.6, 0.3)
    for i, note in enumerate((67, 74, 79, 83, 86)):
        _mix(track, _tine(note, 1.9), 1.3 + i * 0.16, 0.5)
    return track


def encode(samples: Samples, peak: float, path: Path) -> None:
    """Write mono Ogg Vorbis with its loudest sample at `peak`."""
    data = (samples * peak / np.abs(samples).max()).astype("<f4").tobytes()
    source = ["-f", "f32le", "-ar", str(RATE), "-ac", "1", "-i", "-"]
    output = ["-c:a", "libvorbis", "-q:a", "3", "-fflags", "+bitexact", str(path)]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *output], input=data, check=True)


def build(game: Path, _draft: bool) -> None:
    folder = game / "sounds"
    folder.mkdir(parents=True, exist_ok=True)
    for sound, peak in ((pick_up, 0.5), (bell, 0.5), (match, 0.6), (water, 0.22), (music_box, 0.3)):
        encode(sound(), peak, folder / f"{sound.__name__}.ogg")
