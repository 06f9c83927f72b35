"""Instruments and a mixer, for the music and the effects."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]
RATE = 44100


def clock(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def noise(seconds: float, low: float, high: float, seed: int) -> Samples:
    """Band-limited noise. It is shaped as a spectrum, so its end joins its start."""
    count = round(seconds * RATE)
    hertz = np.fft.rfftfreq(count, 1 / RATE) + 1e-6
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    wave = np.fft.irfft(spectrum / (1 + (low / hertz) ** 2) / (1 + (hertz / high) ** 2), count)
    return np.asarray(wave / wave.std(), dtype=np.float64)


def tine(note: float, seconds: float = 2.5) -> Samples:
    """One plucked tooth of a music box."""
    t = clock(seconds)
    hertz = 440 * 2 ** ((note - 69) / 12)
    wave = np.zeros_like(t)
    for ratio, level, decay in ((1, 1.0, 2.2), (2, 0.2, 4.0), (6.27, 0.07, 16.0)):
        wave += level * np.sin(2 * np.pi * hertz * ratio * t) * np.exp(-decay * t)
    wave *= np.minimum(t / 0.003, 1) * np.minimum((seconds - t) / 0.2, 1)
    return wave


def mix(track: Samples, sound: Samples, start: float, level: float = 1.0) -> None:
    """Add a sound to a track. What runs past the end wraps to the start, which keeps loops
    seamless.
    """
    track[(round(start * RATE) + np.arange(len(sound))) % len(track)] += sound * level


def encode(samples: Samples, peak: float, path: Path) -> None:
    """Write mono Ogg Vorbis with its loudest sample at `peak`."""
    data = (samples * peak / np.abs(samples).max()).astype("<f4").tobytes()
    source = ["-f", "f32le", "-ar", str(RATE), "-ac", "1", "-i", "-"]
    output = ["-c:a", "libvorbis", "-q:a", "3", "-fflags", "+bitexact", str(path)]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *output], input=data, check=True)


def silence(seconds: float) -> Samples:
    return np.zeros_like(clock(seconds))


def reed(note: float, seconds: float) -> Samples:
    """A concertina's note: two reeds, a little apart."""
    t = clock(seconds)
    hertz = 440 * 2 ** ((note - 69) / 12)
    wave = np.zeros_like(t)
    for detune in (0.9985, 1.0015):
        for k in range(1, 9):
            wave += np.sin(2 * np.pi * hertz * detune * k * t + k) / k ** (1.3 if k % 2 else 1.9)
    wave *= 0.3 * np.minimum(t / 0.06, 1) * np.minimum((seconds - t) / 0.12, 1)
    return wave


def pluck(note: float, seconds: float = 1.8) -> Samples:
    """A gut string."""
    t = clock(seconds)
    hertz = 440 * 2 ** ((note - 69) / 12)
    wave = np.zeros_like(t)
    for k in range(1, 7):
        wave += np.sin(2 * np.pi * hertz * k * t) * np.exp(-(1.6 + 1.5 * k) * t) / k**1.2
    wave *= np.minimum(t / 0.004, 1) * np.minimum((seconds - t) / 0.2, 1)
    return wave


def knock(hertz: float, decay: float, seed: int, grit: float = 0.4, seconds: float = 0.22) -> Samples:
    """Something struck: a dying tone under a burst of noise."""
    t = clock(seconds)
    tone = np.sin(2 * np.pi * hertz * t) + 0.5 * np.sin(2 * np.pi * hertz * 2.3 * t)
    wave = tone * np.exp(-decay * t) + grit * noise(seconds, hertz * 2, hertz * 14, seed) * np.exp(
        -2 * decay * t
    )
    return np.asarray(wave * np.minimum(t / 0.002, 1) * (1 - t / seconds), dtype=np.float64)


def room(track: Samples, wet: float = 0.3) -> Samples:
    """Adds reverberation, which wraps round as a loop needs."""
    tail = noise(1.6, 150, 2500, 9) * np.exp(-4 * clock(1.6))
    echo = np.fft.irfft(np.fft.rfft(track) * np.fft.rfft(tail, len(track)), len(track))
    return np.asarray(track + wet * echo * track.std() / echo.std(), dtype=np.float64)
