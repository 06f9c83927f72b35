"""The clips in which hands have work to do. Arms are solved from where the wrists must be."""

import math
from collections.abc import Callable

from mathutils import Vector

from clips import (
    CRANK_HEIGHT,
    CRANK_RADIUS,
    CRANK_SECONDS,
    CRANK_TURNS,
    Pose,
    ease,
    idle,
    plant,
    sip,
    stand,
    wave,
)
from figures import ANKLE, SIDES, Figure, skeleton
from shapes import ZERO, Point, rotation

# The turn of a hand in which an item stands upright.
HELD_OUT = (-90.0, 0.0, 0.0)
KINDLE_SECONDS = 4.3
# How far the oil can is tipped while it pours, in degrees.
CAN_TILT = 20.0


def place_wrist(pose: Pose, figure: Figure, side: str, target: Point, hand: Point, share: float) -> None:
    """Bend an arm, by that share of the way. `hand` is its turn about the figure's own axes."""
    joints = {name: place for name, (place, _) in skeleton(figure).items()}
    names = [f"{part}.{side}" for part in ("arm", "forearm", "hand")]
    shoulder, elbow, wrist = (joints[name] for name in names)
    chest = rotation(pose.turns["chest"]).to_quaternion()
    goal = joints["chest"] + chest.inverted() @ (Vector(target) + Vector((0, 0, pose.drop)) - joints["chest"])
    line, upper, lower = goal - shoulder, (elbow - shoulder).length, (wrist - elbow).length
    span, along = min(line.length, 0.99 * (upper + lower)), line.normalized()
    outwards = Vector((math.copysign(0.7, shoulder.x), 0.4, -1))
    outwards = (outwards - along * outwards.dot(along)).normalized()
    to_elbow = (upper**2 - lower**2 + span**2) / (2 * span)
    bent = along * to_elbow + outwards * math.sqrt(max(0.0, upper**2 - to_elbow**2))
    first = (elbow - shoulder).rotation_difference(bent)
    second = (wrist - elbow).rotation_difference(first.inverted() @ (along * span - bent))
    third = (chest @ first @ second).inverted() @ rotation(hand).to_quaternion()
    for name, turn in zip(names, (first, second, third), strict=True):
        blended = rotation(pose.turns.get(name, ZERO)).to_quaternion().slerp(turn, share)
        x, y, z = map(math.degrees, blended.to_euler())
        pose.turns[name] = (x, y, z)


def _there_and_back(phase: float, edge: float) -> float:
    return ease(phase / edge) * ease((1 - phase) / edge)


def climb(phase: float, figure: Figure) -> Pose:
    pose = stand(0, sink=0.03)
    pose.turns["head"] = (-12, 0, 0)
    for side, sign in SIDES:
        up = sign * wave(phase)
        plant(pose, side, -0.11, ANKLE + 0.1 + 0.09 * up)
        place_wrist(pose, figure, side, (sign * 0.14, -0.2, 0.93 - 0.1 * up), (-130, 0, 0), 1)
    return pose


def tend(phase: float, figure: Figure) -> Pose:
    """On the ladder, with one hand on a rung and the other up at the lamp."""
    pose, share = climb(0, figure), _there_and_back(phase, 0.25)
    tilt = -100 + 16 * ease((phase - 0.25) / 0.2)
    place_wrist(pose, figure, "R", (-0.19, -0.12, 1.1), (tilt, 0, 25), share)
    return pose


def fill(phase: float, figure: Figure) -> Pose:
    """At the top of the ladder, with the can at her chest and its spout over the lamp's rim."""
    pose, tipped = climb(0, figure), ease((phase - 0.1) / 0.15) * ease((0.95 - phase) / 0.15)
    pose.turns["chest"], pose.turns["head"] = (-5, 0, 0), (-4 + 16 * tipped, 0, -22)
    place_wrist(pose, figure, "L", (0.13, -0.22, 0.72), (-100, 0, 0), 1)
    place_wrist(pose, figure, "R", (-0.24, -0.06, 0.82 + 0.11 * tipped), (CAN_TILT * tipped - 90, 0, 25), 1)
    return pose


def hop(phase: float, figure: Figure) -> Pose:
    tuck = math.sin(math.pi * phase)
    pose = stand(0)
    for side, sign in SIDES:
        plant(pose, side, -0.1 * sign * tuck, ANKLE + 0.15 * tuck, 20 * tuck)
        place_wrist(pose, figure, side, (sign * 0.45, -0.03, 0.9), (0, -sign * 90, 0), tuck)
    return pose


def seated(phase: float, figure: Figure) -> Pose:
    pose = idle(phase, figure)
    pose.drop = 0.2
    for side, sign in SIDES:
        plant(pose, side, -0.2, ANKLE)
        place_wrist(pose, figure, side, (sign * 0.13 * figure.girth, -0.19, 0.48), (-70, 0, 0), 1)
    return pose


def steer(phase: float, figure: Figure) -> Pose:
    """Seated, with the right hand on the tiller."""
    pose = seated(phase, figure)
    place_wrist(pose, figure, "R", (-0.36, -0.02, 0.57), (-50, 0, -40), 1)
    return pose


def teatime(phase: float, figure: Figure) -> Pose:
    pose = seated(phase, figure)
    sipping = sip(phase, figure).turns
    pose.turns |= {name: sipping[name] for name in ("arm.R", "forearm.R", "hand.R")}
    return pose


def crank(phase: float, figure: Figure) -> Pose:
    angle, share = math.tau * CRANK_TURNS * phase, _there_and_back(phase, 0.04)
    push, lift = math.sin(angle), math.cos(angle)
    pose = stand(0, sink=0.03 * (1 - lift) * share)
    pose.turns["chest"] = ((10 + 20 * push) * share, 0, 0)
    pose.turns["head"] = (-8 - 12 * push * share, 0, 0)
    ahead = 0.11 + 0.12 * figure.girth + CRANK_RADIUS * push
    for side, sign in SIDES:
        place_wrist(
            pose, figure, side, (sign * 0.06, -ahead, CRANK_HEIGHT + CRANK_RADIUS * lift), HELD_OUT, share
        )
    return pose


def hook(phase: float, figure: Figure) -> Pose:
    """A pole raised in both hands, with a jerk at the top."""
    share, jerk = _there_and_back(phase, 0.3), math.exp(-(((phase - 0.55) / 0.07) ** 2))
    pose = stand(0)
    pose.turns["chest"], pose.turns["head"] = (-6 * share, 0, 0), (-4 - 30 * share, 0, 0)
    grip = Vector((-0.25, -0.22, 0.8)).lerp(Vector((-0.05, -0.22, 0.95 + 0.08 * jerk)), share)
    place_wrist(pose, figure, "R", grip, (14 * share - 90, 0, 0), 1)
    place_wrist(pose, figure, "L", (0.0, -0.18, 0.72 + 0.08 * jerk), HELD_OUT, share)
    return pose


def pump(phase: float, figure: Figure) -> Pose:
    """A concertina, squeezed at something low."""
    share, squeeze = _there_and_back(phase, 0.16), wave(4 * phase)
    pose = stand(0, sink=(0.24 + 0.015 * squeeze) * share)
    pose.turns["chest"] = ((20 + 4 * squeeze) * share, 0, 0)
    pose.turns["head"] = (-4 - 8 * share, 0, 10 * share)
    low = Vector((-0.25, -0.22, 0.8)).lerp(Vector((-0.15, -0.28, 0.47)), share)
    place_wrist(pose, figure, "R", low, (-90, 14 * squeeze * share, 0), 1)
    place_wrist(pose, figure, "L", (0.15 + 0.04 * squeeze, -0.28, 0.47), HELD_OUT, share)
    return pose


def kindle(phase: float, figure: Figure) -> Pose:
    """A pole carried in both hands, then raised to a wick and drawn back."""
    seconds = phase * KINDLE_SECONDS
    raised = ease((seconds - 0.6) / 0.8) - ease((seconds - 2.1) / 0.7)
    pose = stand(0, sink=0.02 * (1 - raised))
    pose.turns["head"] = (-10 - 10 * raised, 0, 18)
    grip = Vector((0.03, -0.18, 0.81)).lerp(Vector((0.03, -0.27, 0.955)), raised)
    place_wrist(pose, figure, "L", grip, ZERO, 1)
    place_wrist(pose, figure, "R", grip + Vector((-0.04, 0.11, -0.16)), HELD_OUT, 1)
    return pose


def show(phase: float, figure: Figure) -> Pose:
    """Something just picked up, held level where it can be seen."""
    pose = idle(phase, figure)
    place_wrist(pose, figure, "R", (-0.25, -0.22, 0.8), HELD_OUT, 1)
    return pose


def lug(phase: float, figure: Figure) -> Pose:
    """Something far too heavy, in both arms."""
    tremble = wave(14 * phase)
    pose = stand(0, sink=0.065 + 0.004 * tremble)
    pose.turns["chest"], pose.turns["head"] = (-13, 1.5 * tremble, 0), (9, 0, 0)
    place_wrist(pose, figure, "R", (-0.11, -0.17, 0.56), HELD_OUT, 1)
    place_wrist(pose, figure, "L", (0.13, -0.19, 0.56), HELD_OUT, 1)
    return pose


def flinch(phase: float, figure: Figure) -> Pose:
    """A hand snatched back, and shaken."""
    share = _there_and_back(phase, 0.15)
    pose = stand(0)
    pose.turns["chest"] = (-12 * share, 0, 0)
    place_wrist(pose, figure, "R", (-0.27, -0.16, 0.9 + 0.04 * wave(5 * phase)), (-120, 0, 0), share)
    return pose


def greet(phase: float, figure: Figure) -> Pose:
    share, swing = _there_and_back(phase, 0.2), wave(4 * phase)
    pose = stand(0)
    pose.turns["chest"] = (0, -7 * share, 0)
    place_wrist(pose, figure, "L", (0.31 + 0.05 * swing, -0.08, 1.1), (20 * swing - 160, 0, 90), share)
    return pose


# As in `clips.CLIPS`.
ACTIONS: dict[str, tuple[float, Callable[[float, Figure], Pose]]] = {
    "Climb": (0.6, climb),
    "Tend": (1.8, tend),
    "Hop": (1.1, hop),
    "Seated": (4.0, seated),
    "Teatime": (5.0, teatime),
    "Crank": (CRANK_SECONDS, crank),
    "Hook": (2.0, hook),
    "Pump": (2.8, pump),
    "Kindle": (KINDLE_SECONDS, kindle),
    "Fill": (2.6, fill),
    "Steer": (4.0, steer),
    "Show": (4.0, show),
    "Lug": (2.0, lug),
    "Flinch": (1.2, flinch),
    "Wave": (2.0, greet),
}
