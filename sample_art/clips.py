"""Procedural animation. A clip maps a phase from 0 to 1 to a pose.

Legs are solved from where the feet must be, and a planted foot moves backwards at exactly the
gait's speed, so the feet hold still on the ground when the engine moves the actor at that speed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from figures import ANKLE, HEEL, HIP, KNEE, SIDES, TOE, Figure

Triple = tuple[float, float, float]
FPS = 60
# A crank that is turned, at Wren's size. The machines are built to these.
CRANK_HEIGHT, CRANK_RADIUS, CRANK_TURNS, CRANK_SECONDS = 0.72, 0.11, 4, 3.6


@dataclass
class Pose:
    """Turns are in degrees, about the figure's axes: +X tips a limb's end backwards or a head
    forwards.
    """

    turns: dict[str, Sequence[float]] = field(default_factory=dict)
    drop: float = 0.0
    eyes_open: float = 1.0
    # How far a pole has slid down through the right hand, in metres.
    slide: float = 0.0


@dataclass(frozen=True)
class Gait:
    """`speed` is in metres a second and must match cast.toml; `stance` is the planted share of a
    cycle.
    """

    speed: float
    seconds: float
    stance: float
    lift: float
    crouch: float
    bounce: float
    lean: float
    arm_swing: float
    elbow: float


WALK = Gait(1.2, 0.7, 0.54, lift=0.06, crouch=0.021, bounce=0.015, lean=4, arm_swing=28, elbow=18)
RUN = Gait(2.4, 0.5, 0.34, lift=0.15, crouch=0.035, bounce=-0.02, lean=13, arm_swing=48, elbow=75)


def wave(phase: float) -> float:
    return math.sin(math.tau * phase)


def ease(t: float) -> float:
    t = min(1.0, max(0.0, t))
    return t * t * (3 - 2 * t)


def plant(pose: Pose, side: str, y: float, z: float, pitch: float = 0.0) -> None:
    """Bend a leg so that its ankle is at (y, z) and its foot is pitched toe-down by `pitch`."""
    bone, down = HIP - KNEE, HIP - pose.drop - z
    bend = math.degrees(math.acos(min(1.0, math.hypot(y, down) / (2 * bone))))
    aim = math.degrees(math.atan2(y, down))
    pose.turns[f"thigh.{side}"] = (aim - bend, 0, 0)
    pose.turns[f"shin.{side}"] = (2 * bend, 0, 0)
    pose.turns[f"foot.{side}"] = (pitch - aim - bend, 0, 0)


def _planted_ankle(t: float, travel: float) -> Triple:
    """The ankle's y, z and pitch during stance: the foot lands on its heel and leaves from its
    toe.
    """
    pitch = -16 * (1 - ease(t / 0.22)) + 34 * ease((t - 0.58) / 0.55)
    pivot = HEEL if pitch < 0 else TOE
    cos, sin = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
    y = (t - 0.46) * travel + pivot - pivot * cos - ANKLE * sin
    return y, ANKLE * cos - pivot * sin, pitch


def _stride(gait: Gait, phase: float, scale: float) -> Pose:
    travel = gait.speed / scale * gait.seconds * gait.stance
    pose = Pose(drop=gait.crouch - gait.bounce * math.cos(2 * math.tau * (phase - gait.stance / 2)))
    for side, sign in SIDES:
        own = (phase + (0.0 if sign > 0 else 0.5)) % 1
        if own <= gait.stance:
            y, z, pitch = _planted_ankle(own / gait.stance, travel)
        else:
            t = (own - gait.stance) / (1 - gait.stance)
            ends = zip(_planted_ankle(1, travel), _planted_ankle(0, travel), strict=True)
            y, z, pitch = (a + (b - a) * ease(t) for a, b in ends)
            y += 0.3 * travel * t * (1 - t) * (1 - 2 * t) / gait.stance
            z += gait.lift * math.sin(math.pi * t)
        plant(pose, side, y, z, pitch)
        swing = wave(own + 0.27)
        pose.turns[f"arm.{side}"] = (gait.arm_swing * swing + 3, -sign * 3, 0)
        pose.turns[f"forearm.{side}"] = (-gait.elbow + 12 * swing, 0, 0)
    pose.turns["chest"] = (gait.lean, 2 * wave(phase), 7 * wave(phase + 0.25))
    pose.turns["head"] = (-gait.lean + 1.5 * wave(2 * phase), -wave(phase), -5 * wave(phase + 0.25))
    return pose


def stand(breath: float, sink: float = 0.0) -> Pose:
    pose = Pose(drop=0.004 + 0.002 * breath + sink)
    for side, sign in SIDES:
        plant(pose, side, -0.012 * sign, ANKLE)
        pose.turns[f"arm.{side}"] = (2 * breath, sign * (2 + breath), 0)
        pose.turns[f"forearm.{side}"] = (-12 - 3 * breath, 0, 0)
    pose.turns["chest"] = (1.2 * breath, 0, 0)
    pose.turns["head"] = (-4, 0, 0)
    return pose


def _blink(phase: float, when: float, width: float) -> float:
    return 0.1 + 0.9 * ease(abs(phase - when) / width)


def idle(phase: float, _figure: Figure) -> Pose:
    pose = stand(wave(2 * phase))
    pose.turns["head"] = (-4 - 1.5 * wave(2 * phase), 2 * wave(phase), 9 * wave(phase) ** 3)
    pose.eyes_open = _blink(phase, 0.55, 0.028)
    return pose


def talk(phase: float, _figure: Figure) -> Pose:
    pose = stand(wave(phase))
    pose.turns["jaw"] = ((1 - wave(8 * phase + 0.25)) * (5 + 1.5 * wave(3 * phase)), 0, 0)
    pose.turns["head"] = (-4 + 3 * wave(3 * phase), 4 * wave(phase), 4 * wave(2 * phase))
    pose.turns["arm.R"] = (-16 - 7 * wave(2 * phase), 6, 0)
    pose.turns["forearm.R"] = (-62 - 16 * wave(2 * phase - 0.12), 0, -18 + 12 * wave(phase))
    pose.turns["hand.R"] = (-14 * wave(2 * phase - 0.2), 0, 0)
    pose.turns["forearm.L"] = (-26 + 12 * wave(phase), 0, 8)
    pose.eyes_open = _blink(phase, 0.7, 0.05)
    return pose


def reach(phase: float, _figure: Figure) -> Pose:
    out = ease(phase / 0.4) * ease((1 - phase) / 0.4)
    pose = stand(0, sink=0.025 * out)
    pose.turns["chest"] = (20 * out, 0, 16 * out)
    pose.turns["head"] = (-4 - 10 * out, 0, -12 * out)
    pose.turns["arm.R"] = (-88 * out, -2, 0)
    pose.turns["forearm.R"] = (-12 - 30 * math.sin(math.pi * out), 0, 0)
    pose.turns["arm.L"] = (18 * out, 2, 0)
    return pose


def heave(phase: float, _figure: Figure) -> Pose:
    """Both hands on a crank."""
    push, lift = wave(phase), wave(phase + 0.25)
    pose = stand(0, sink=0.02 + 0.012 * push)
    pose.turns["chest"] = (14 + 9 * push, 0, 0)
    pose.turns["head"] = (-12 - 5 * push, 0, 0)
    for side, sign in SIDES:
        pose.turns[f"arm.{side}"] = (-52 - 20 * push, 0, -sign * 16)
        pose.turns[f"forearm.{side}"] = (-42 + 22 * push - 20 * lift, 0, -sign * 10)
    return pose


def sip(phase: float, figure: Figure) -> Pose:
    """A mug held level, and lifted once."""
    up = ease((phase - 0.5) / 0.14) * ease((0.92 - phase) / 0.14)
    pose = idle(phase, figure)
    pose.turns["arm.R"] = (-15 - 45 * up, 0, 10 + 22 * up)
    pose.turns["forearm.R"] = (-75 - 25 * up, 0, 10)
    pose.turns["hand.R"] = (55 * up, 0, 0)
    return pose


# Name: length in seconds, and the pose at a phase for a figure.
CLIPS: dict[str, tuple[float, Callable[[float, Figure], Pose]]] = {
    "Idle": (4.0, idle),
    "Walk": (WALK.seconds, lambda phase, figure: _stride(WALK, phase, figure.scale)),
    "Run": (RUN.seconds, lambda phase, figure: _stride(RUN, phase, figure.scale)),
    "Talk": (2.0, talk),
    "Reach": (1.0, reach),
    "Heave": (0.9, heave),
    "Sip": (5.0, sip),
}
