"""The game's three tunes. Each loops."""

from pathlib import Path

from synth import Samples, encode, mix, pluck, reed, room, silence, tine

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
# The Rock's air, in E minor: a bar is a chord's root and third, and four beats of melody.
AIR = [
    (52, 3, (71, 0, 76, 78)), (48, 4, (79, 0, 76, 0)), (55, 4, (74, 0, 71, 74)), (50, 4, (69, 0, 0, 0)),
    (52, 3, (71, 0, 76, 78)), (48, 4, (79, 0, 81, 83)), (45, 3, (81, 79, 76, 72)), (47, 4, (71, 0, 0, 0)),
    (48, 4, (76, 0, 79, 84)), (55, 4, (83, 0, 79, 0)), (45, 3, (81, 0, 76, 72)), (52, 3, (71, 0, 0, 67)),
    (48, 4, (72, 0, 76, 79)), (50, 4, (78, 0, 74, 69)), (52, 3, (76, 0, 0, 0)), (50, 4, (0, 0, 0, 0)),
]  # fmt: skip


def _held(melody: tuple[int, ...], beat: int) -> int:
    """How many beats a note lasts, if it runs on through the rests after it."""
    return next((i for i, note in enumerate(melody[beat + 1 :], 1) if note), len(melody) - beat)


def music_box() -> Samples:
    beat = 0.56
    track = silence(len(WALTZ) * 3 * beat)
    for bar, (bass, melody) in enumerate(WALTZ):
        for i, (low, high) in enumerate(zip((bass, bass + 7, bass + 12), melody, strict=True)):
            mix(track, tine(low), (bar * 3 + i) * beat, 0.3 if i else 0.55)
            if high:
                mix(track, tine(high), (bar * 3 + i) * beat + 0.008, 0.7)
    mix(track, track.copy(), 0.21, 0.2)
    return track


def nocturne() -> Samples:
    """The air twice: on the music box, then on the concertina."""
    beat = 0.7
    track = silence(2 * len(AIR) * 4 * beat)
    for bar, (root, third, melody) in enumerate(AIR * 2):
        for i, step in enumerate((0, 7, 12, 12 + third, 19, 12 + third)):
            mix(track, pluck(root + step), (bar * 4 + i / 2) * beat, 0.3 if i else 0.5)
        for i, note in enumerate(melody):
            if note and bar < len(AIR):
                mix(track, tine(note), (bar * 4 + i) * beat, 0.5)
            elif note:
                mix(track, reed(note - 12, _held(melody, i) * beat), (bar * 4 + i) * beat, 0.4)
    return room(track, 0.45)


def duet() -> Samples:
    """The quay's waltz, with the concertina keeping the music box company."""
    beat = 0.52
    track = silence(len(WALTZ) * 3 * beat)
    for bar, (bass, melody) in enumerate(WALTZ):
        for i, note in enumerate(melody):
            start = (bar * 3 + i) * beat
            for step in (7, 12) if i else (-12, 0):
                mix(track, pluck(bass + step), start, 0.22 if i else 0.45)
            if note:
                mix(track, tine(note), start, 0.4)
                mix(track, reed(note - 12, _held(melody, i) * beat), start, 0.5)
    return room(track)


def build(game: Path, _draft: bool) -> None:
    for tune in (music_box, nocturne, duet):
        encode(tune(), 0.3, game / "sounds" / f"{tune.__name__}.ogg")
