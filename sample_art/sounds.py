"""Synthesises the effects, the footsteps and the ambience."""

from pathlib import Path

import numpy as np

from synth import RATE, Samples, clock, encode, knock, mix, noise, pluck, reed, room, silence, tine

# Ground: the pitch of a step, how fast it dies, and how much of it is noise.
GROUNDS = {"stone": (170, 55, 0.8), "wood": (120, 32, 0.3), "grass": (260, 22, 6.0), "rug": (80, 45, 0.1)}


def pick_up() -> Samples:
    track = silence(0.7)
    mix(track, tine(79, 0.4), 0.0, 0.7)
    mix(track, tine(86, 0.55), 0.09)
    return track


def bell() -> Samples:
    track = silence(2.4)
    for start in (0.0, 0.3):
        for note, level in ((81, 1.0), (84.2, 0.5), (93.1, 0.4), (97.5, 0.2)):
            mix(track, tine(note, 2.0), start, level)
    return track


def match() -> Samples:
    t = clock(1.2)
    scrape = noise(1.2, 2500, 7000, 1) * np.exp(-(((t - 0.09) / 0.045) ** 2)) * abs(noise(1.2, 30, 120, 2))
    flare = noise(1.2, 300, 2200, 3) * np.clip((t - 0.15) / 0.06, 0, 1) * np.exp(-4 * t) * (1.2 - t)
    return np.asarray(scrape + 2 * flare, dtype=np.float64)


def water() -> Samples:
    seconds = 12.0
    turn = 2 * np.pi * clock(seconds) / seconds
    swell = (0.55 + 0.3 * np.sin(3 * turn) + 0.15 * np.sin(5 * turn + 1)) ** 2
    track: Samples = noise(seconds, 90, 450, 4) * (0.25 + swell)
    track += noise(seconds, 900, 2600, 5) * 0.22 * np.roll(swell, RATE // 2) ** 2
    chance, t = np.random.default_rng(6), clock(0.12)
    for _ in range(46):
        drip = np.sin(2 * np.pi * chance.uniform(350, 900) * (t + 5 * t * t)) * np.exp(-45 * t)
        mix(track, drip * np.minimum(t / 0.004, 1), chance.uniform(0, seconds), chance.uniform(0.2, 1.0))
    return track


def lamp_film(seconds: float) -> Samples:
    """The film's sound: a match, then a rising chord as the wick catches."""
    track = silence(seconds)
    mix(track, match(), 0.6, 0.3)
    for i, note in enumerate((67, 74, 79, 83, 86)):
        mix(track, tine(note, 1.9), 1.3 + i * 0.16, 0.5)
    return track


def beacon_film(seconds: float) -> Samples:
    """The clockwork ticks, and the waltz's chord opens out."""
    track = silence(seconds)
    for i in range(round(seconds / 0.4) - 1):
        mix(track, knock(700 + i % 2 * 200, 70, i), 0.2 + i * 0.4, 0.12)
    for i, note in enumerate((43, 55, 62, 67, 71, 74)):
        mix(track, reed(note, seconds - 2.4 - i * 0.25), 1.8 + i * 0.25, 0.22)
    for i, note in enumerate((74, 79, 83, 83, 81, 79, 86, 91)):
        mix(track, tine(note, 1.8), 2.2 + i * 0.5, 0.5)
    return track


def steamer_film(seconds: float) -> Samples:
    """Two blasts of the ship's horn, and the lamp's chord in answer."""
    track = silence(seconds)
    for start in (0.6, 1.9):
        for note in (43, 50, 55):
            mix(track, reed(note, 1.0), start, 0.3)
    for i, note in enumerate((74, 79, 83, 86)):
        mix(track, tine(note, 1.8), 3.2 + i * 0.22, 0.45)
    return track


def click() -> Samples:
    return knock(900, 60, 1, 0.8)


def clunk() -> Samples:
    track = silence(0.6)
    mix(track, knock(600, 50, 2, 0.8), 0, 0.5)
    mix(track, knock(95, 14, 3, 0.4, 0.45), 0.12)
    return track


def ratchet() -> Samples:
    """As long as the turning of a crank, which ends in a thud."""
    track = silence(4.1)
    for i in range(36):
        mix(track, knock(520 + i % 3 * 60, 65, i, 0.9), i * 0.095, 0.5)
    mix(track, clunk(), 3.45)
    return track


def whoosh() -> Samples:
    t = clock(1.5)
    return np.asarray(noise(1.5, 90, 700, 7) * t * np.exp(-4 * t) * (1.5 - t) * 8, dtype=np.float64)


def wheeze() -> Samples:
    track = silence(3.0)
    for i, chord in enumerate(((55, 59, 62), (54, 57, 60), (55, 59, 67))):
        for note in chord:
            mix(track, reed(note, 0.5), i * 0.5)
    mix(track, whoosh(), 1.3, 0.9)
    return track


def whistle() -> Samples:
    t = clock(0.8)
    tone = np.sin(2 * np.pi * (1150 * t + 160 * t * t) + 2 * np.sin(2 * np.pi * 9 * t))
    return np.asarray(
        (tone + 0.15 * noise(0.8, 900, 2500, 8)) * np.sin(np.pi * t / 0.8) ** 0.7, dtype=np.float64
    )


def solved() -> Samples:
    track = silence(1.8)
    for i, note in enumerate((67, 71, 74, 79)):
        mix(track, pluck(note, 1.3), i * 0.1)
    return track


def night() -> Samples:
    """Crickets, and the sea a long way down."""
    track, t = water() * 0.5, clock(0.18)
    chirp = np.sin(np.pi * t / 0.06) ** 4
    for pitch, every, level in ((4100, 0.75, 0.16), (4550, 1.2, 0.09)):
        for i in range(round(12 / every)):
            mix(track, np.sin(2 * np.pi * pitch * t) * chirp, i * every + pitch / 9000, level * (i % 5 < 4))
    return track


def wind() -> Samples:
    turn = 2 * np.pi * clock(14) / 14
    gusts = 0.6 + 0.25 * np.sin(2 * turn) + 0.15 * np.sin(5 * turn + 2)
    return np.asarray(
        noise(14, 160, 260, 10) * gusts + 0.25 * noise(14, 600, 700, 11) * gusts**4, dtype=np.float64
    )


def ticking() -> Samples:
    track = noise(8, 60, 200, 12) * 0.04
    for i in range(8):
        mix(track, knock(800 + i % 2 * 230, 85, i), i, 0.5)
    return room(track)


def crackle() -> Samples:
    track, chance = noise(8, 70, 350, 13) * 0.07, np.random.default_rng(14)
    for i in range(70):
        mix(
            track,
            knock(chance.uniform(500, 1500), 260, i, 3),
            chance.uniform(0, 8),
            chance.uniform(0.1, 0.45) ** 2,
        )
    return track


def creak() -> Samples:
    t = clock(0.8)
    stutter = (np.cumsum(95 + 70 * np.sin(np.pi * t / 0.8) ** 2) / RATE) % 1
    tone = sum(np.sin(2 * np.pi * hertz * t) for hertz in (430, 790, 1260))
    return np.asarray(tone * np.exp(-7 * stutter) * np.sin(np.pi * t / 0.8), dtype=np.float64)


def pour() -> Samples:
    track, t = noise(1.1, 700, 2400, 15) * 0.06 * np.sin(np.pi * clock(1.1) / 1.1), clock(0.13)
    for i in range(7):
        glug = np.sin(2 * np.pi * (230 + 32 * i) * (t + 3 * t * t)) * np.sin(np.pi * t / 0.13) ** 2
        mix(track, glug, 0.05 + i * 0.135)
    return track


def rustle() -> Samples:
    t = clock(0.4)
    return np.asarray(
        noise(0.4, 1400, 5000, 16) * abs(noise(0.4, 8, 30, 17)) * np.sin(np.pi * t / 0.4) ** 2,
        dtype=np.float64,
    )


def purr() -> Samples:
    t = clock(6)
    return np.asarray(
        noise(6, 90, 320, 18) * np.sin(2 * np.pi * 12 * t) ** 4 * np.sin(np.pi * t / 1.5) ** 2,
        dtype=np.float64,
    )


def bees() -> Samples:
    """Each pitch is a whole number of hertz, so it ends where it began."""
    t, track = clock(6), silence(6)
    for i, hertz in enumerate((196, 203, 221, 228)):
        phase = 2 * np.pi * hertz * t + 3 * np.sin(2 * np.pi * t * (i + 2) / 6)
        track += (np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.3 * np.sin(3 * phase)) * (
            2 + noise(6, 0.3, 1, i)
        )
    return track


def rain() -> Samples:
    track, chance = water() * 0.8 + noise(12, 1500, 6000, 19) * 0.3, np.random.default_rng(20)
    for i in range(260):
        mix(
            track,
            knock(chance.uniform(900, 2200), 300, i, 1, 0.04),
            chance.uniform(0, 12),
            chance.uniform(0.1, 0.7),
        )
    return track


def cogs() -> Samples:
    track = noise(8, 50, 140, 21) * 0.05
    for i in range(20):
        mix(track, knock(700 + i % 2 * 200, 70, i), i * 0.4, 0.4)
    return track


def build(game: Path, _draft: bool) -> None:
    folder = game / "sounds"
    effects = (pick_up, bell, match, click, clunk, ratchet, wheeze, solved, whoosh)
    for sound in effects:
        encode(sound(), 0.5, folder / f"{sound.__name__}.ogg")
    for sound, peak in (
        (whistle, 0.2),
        (water, 0.22),
        (night, 0.14),
        (wind, 0.14),
        (ticking, 0.1),
        (crackle, 0.3),
        (creak, 0.3),
        (pour, 0.25),
        (rustle, 0.25),
        (purr, 0.2),
        (bees, 0.07),
        (rain, 0.28),
        (cogs, 0.16),
    ):
        encode(sound(), peak, folder / f"{sound.__name__}.ogg")
    for ground, (hertz, decay, grit) in GROUNDS.items():
        for i in (1, 2, 3):
            encode(knock(hertz * (0.86 + 0.08 * i), decay, i, grit), 0.16, folder / f"{ground}_{i}.ogg")
