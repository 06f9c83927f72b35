"""The clay figures: one skeleton and body plan, dressed as Wren, the ferryman or the keeper.

A figure faces -Y, so its own left is +X. It is modelled at Wren's size and scaled on export.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from mathutils import Vector

from shapes import ZERO, Model, Weights, sag

HIP, KNEE, ANKLE, SHOULDER, NECK, FACE = 0.56, 0.32, 0.08, 0.87, 0.94, 1.115
HEEL, TOE = 0.05, -0.11
# From the wrist to the middle of the palm.
PALM = 0.055
SIDES = (("L", 1), ("R", -1))
INK, WHITE, BRASS = "#2a1c1a", "#fff8ee", "#e8b448"


@dataclass(frozen=True)
class Figure:
    name: str
    scale: float
    girth: float
    skin: str
    blush: str
    coat: str
    trousers: str
    boots: str
    dress: Callable[[Model, "Figure"], None]


def skeleton(figure: Figure) -> dict[str, tuple[Any, str | None]]:
    """Each joint's place at rest and its parent, parents first."""
    joints: dict[str, tuple[tuple[float, float, float], str | None]] = {
        "hips": ((0, 0, HIP), None),
        "chest": ((0, 0, 0.7), "hips"),
        "head": ((0, 0, NECK), "chest"),
        "jaw": ((0, -0.02, FACE - 0.05), "head"),
        "eyes": ((0, -0.14, FACE + 0.012), "head"),
    }
    for side, sign in SIDES:
        leg, arm = sign * 0.072 * figure.girth**0.8, sign * (0.125 * figure.girth + 0.005)
        spread = sign * 0.05 * figure.girth
        joints |= {
            f"thigh.{side}": ((leg, 0, HIP), "hips"),
            f"shin.{side}": ((leg, 0, KNEE), f"thigh.{side}"),
            f"foot.{side}": ((leg, 0, ANKLE), f"shin.{side}"),
            f"arm.{side}": ((arm, 0, SHOULDER), "chest"),
            f"forearm.{side}": ((arm + spread, 0, 0.72), f"arm.{side}"),
            f"hand.{side}": ((arm + spread * 1.7, 0, 0.58), f"forearm.{side}"),
        }
    return {name: (Vector(place), parent) for name, (place, parent) in joints.items()}


def _ease(value: float, low: float, high: float) -> float:
    t = min(1.0, max(0.0, (value - low) / (high - low)))
    return t * t * (3 - 2 * t)


def _rigid(joint: str) -> Weights:
    return lambda _: {joint: 1.0}


def _blend(lower: str, upper: str, height: float, band: float) -> Weights:
    def weights(point: Any) -> dict[str, float]:
        share = _ease(point.z, height - band, height + band)
        return {lower: 1 - share, upper: share}

    return weights


def _coat_weights(point: Any) -> dict[str, float]:
    """The chest above the waist; below it, the skirt follows the thighs."""
    chest = _ease(point.z, 0.6, 0.78)
    legs = 0.75 * (1 - _ease(point.z, 0.42, 0.62))
    left = _ease(point.x, -0.07, 0.07)
    rest = 1 - chest
    return {
        "chest": chest,
        "hips": rest * (1 - legs),
        "thigh.L": rest * legs * left,
        "thigh.R": rest * legs * (1 - left),
    }


def _skirt_weights(point: Any) -> dict[str, float]:
    """A long skirt follows the shins too, so that it hangs over the knees of someone who sits."""
    legs, shins = 1 - _ease(point.z, 0.42, 0.62), 1 - _ease(point.z, 0.24, 0.42)
    left = _ease(point.x, -0.12, 0.12)
    weights = {"hips": 1 - legs}
    for side, share in (("L", left), ("R", 1 - left)):
        weights |= {f"thigh.{side}": legs * share * (1 - shins), f"shin.{side}": legs * share * shins}
    return weights


def _shawl_weights(point: Any) -> dict[str, float]:
    """Its sides ride on the arms, which would otherwise come through it."""
    arm = _ease(abs(point.x), 0.06, 0.18)
    return {"chest": 1 - arm, "arm.L" if point.x > 0 else "arm.R": arm}


def _limbs(m: Model, figure: Figure, cuff: str) -> None:
    joints = {name: place for name, (place, _) in skeleton(figure).items()}
    thick = figure.girth**0.6
    for side, sign in SIDES:
        x = joints[f"thigh.{side}"].x
        m.weights = _blend(f"shin.{side}", f"thigh.{side}", KNEE, 0.06)
        leg = [(0.044, 0.17), (0.05, 0.26), (0.052, KNEE), (0.055, 0.38), (0.06, 0.48), (0.05, HIP + 0.02)]
        m.lathe((x, 0, 0), [(r * thick, z) for r, z in leg], figure.trousers, sides=10)
        m.weights = _blend(f"foot.{side}", f"shin.{side}", 0.1, 0.04)
        shaft = [(0.052, 0.03), (0.049, 0.1), (0.053, 0.17), (0.063, 0.18), (0.063, 0.215), (0.045, 0.22)]
        m.lathe((x, 0, 0), [(r * thick, z) for r, z in shaft], figure.boots, sides=10)
        m.weights = _rigid(f"foot.{side}")
        m.blob((x, -0.04, 0.052), (0.058 * thick, 0.1, 0.05), figure.boots, sides=10)
        with m.at((x, -0.036, 0), scale=(0.06 * thick, 0.102, 1)):
            m.lathe(ZERO, [(0.94, 0), (1, 0.01), (0.96, 0.03)], INK, sides=12)

        shoulder, elbow, wrist = (joints[f"{part}.{side}"] for part in ("arm", "forearm", "hand"))
        m.weights = _blend(f"forearm.{side}", f"arm.{side}", elbow.z, 0.05)
        path = [shoulder + Vector((-sign * x, 0, z)) for x, z in ((0.055, 0.028), (0.025, 0.02))]
        path += [shoulder, shoulder.lerp(elbow, 0.65), elbow, elbow.lerp(wrist, 0.35), wrist]
        radii = [r * thick for r in (0.012, 0.034, 0.048, 0.046, 0.044, 0.044, 0.044)]
        m.cord(path, radii, figure.coat, sides=10)
        m.cord([elbow.lerp(wrist, 0.78), elbow.lerp(wrist, 1.03)], 0.051 * thick, cuff, sides=10)
        m.weights = _rigid(f"hand.{side}")
        with m.at(wrist, (0, -sign * 12, 0), thick):
            m.blob(ZERO, 0.034, figure.skin, sides=7)
            m.blob((0, 0, -0.04), (0.028, 0.043, 0.042), figure.skin, sides=10)
            m.blob(
                (-sign * 0.01, -0.044, -0.036), (0.015, 0.016, 0.028), figure.skin, turn=(-35, 0, 0), sides=7
            )
            for finger in (-1, 0, 1):
                tip = 0.108 - abs(finger) * 0.008
                path = [(0, finger * y, -z) for y, z in ((0.023, 0.05), (0.029, tip - 0.008), (0.03, tip))]
                m.cord(path, [0.018, 0.0155, 0.009], figure.skin, sides=7)


def _face(m: Model, figure: Figure, hair: str, brow: float, mouth_y: float) -> None:
    m.weights = _rigid("head")
    m.lathe((0, 0, 0.9), [(0.05, 0), (0.05, 0.1)], figure.skin, sides=8)
    with m.at((0, 0, FACE)):
        m.blob(ZERO, (0.178, 0.162, 0.16), figure.skin, sides=28)
        for sign in (-1, 1):
            m.weights = _rigid("head")
            m.blob((sign * 0.176, 0, -0.015), (0.028, 0.02, 0.038), figure.skin, sides=8)
            turn = (14, 0, sign * 36)
            m.blob((sign * 0.104, -0.119, -0.044), (0.032, 0.01, 0.022), figure.blush, turn=turn, sides=8)
            arch = sag((sign * 0.036, -0.147, 0.064), (sign * 0.1, -0.124, 0.056), -0.012, 3)
            m.feature = "brow"
            m.cord(arch, brow, hair, sides=5)
            m.weights, m.feature = _rigid("eyes"), "eye"
            with m.at((sign * 0.066, -0.146, 0.012), (-4, 0, sign * 20)):
                m.blob(ZERO, (0.031, 0.012, 0.036), WHITE, sides=14)
                m.blob((-sign * 0.004, -0.008, -0.001), (0.021, 0.009, 0.027), INK, sides=12)
                m.blob((0.004, -0.016, 0.01), (0.007, 0.004, 0.007), WHITE, sides=6)
            m.feature = ""
        m.feature = "mouth"
        # The mouth's lower edge and lip follow the jaw, so it stretches open.
        m.weights = _blend("jaw", "head", FACE - 0.078, 0.005)
        with m.at((0, mouth_y, -0.075), (24, 0, 0)):
            rings = [
                [
                    (0.04 * k * math.cos(a), y + 0.007 * math.cos(a) ** 2, k * _smile(a))
                    for a in (math.tau * i / 12 for i in range(12))
                ]
                for k, y in ((0.7, -0.005), (1.0, -0.002), (1.0, 0.02))
            ]
            m.loft(rings[::-1], "#7a2828")
        m.weights, m.feature = _rigid("head"), ""


def _smile(angle: float) -> float:
    return 0.007 * math.sin(angle) + 0.013 * math.cos(angle) ** 2 - 0.004


def _torso(m: Model, figure: Figure, profile: list[tuple[float, float]], depth: float) -> None:
    m.weights = _coat_weights
    with m.at(ZERO, scale=(1, depth, 1)):
        m.lathe(ZERO, profile, figure.coat, sides=18)


def _dress_wren(m: Model, figure: Figure, hair: str = "#8a4222", cap: str = "#2f6a78") -> None:
    scarf, leather = "#d8402e", "#6b4228"
    coat = [(0.15, 0.43), (0.182, 0.42), (0.183, 0.44), (0.165, 0.52), (0.143, 0.61), (0.137, 0.7)]
    _torso(m, figure, [*coat, (0.137, 0.8), (0.125, 0.87), (0.09, 0.915), (0.04, 0.93)], 0.84)
    with m.at(ZERO, scale=(1, 0.84, 1)):
        m.lathe(ZERO, [(0.14, 0.595), (0.151, 0.6), (0.148, 0.635), (0.135, 0.64)], leather, sides=18)
    m.blob((0, -0.126, 0.617), (0.028, 0.01, 0.026), BRASS, sides=8)
    for y, z in ((-0.116, 0.7), (-0.116, 0.78), (-0.139, 0.52)):
        m.blob((0, y, z), (0.014, 0.009, 0.014), leather, sides=6)
    m.weights = _rigid("hips")
    m.blob((0.085, 0.125, 0.57), (0.062, 0.04, 0.06), leather, sides=8)
    _limbs(m, figure, "#f6e2b4")

    m.weights = _rigid("chest")
    m.hoop((0, -0.005, 0.945), 0.078, 0.04, scarf, turn=(8, 0, 0), sides=14)
    m.blob((0.06, -0.1, 0.915), (0.038, 0.03, 0.036), scarf, sides=8)
    for x, sign in ((0.065, -1), (-0.04, 1)):
        path = [(0.085, 0.93), (0.118, 0.86), (0.123, 0.8), (0.124, 0.775), (0.126, 0.75), (0.127, 0.725)]
        for i, ends in enumerate(pairwise(path)):
            corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
            rings = [[(x + a * 0.031, sign * y + b * 0.012, z) for a, b in corners] for y, z in ends[::-1]]
            m.loft(rings, "#f6e2b4" if i in (2, 4) else scarf, caps=i == 4)

    _face(m, figure, hair, 0.008, -0.145)
    with m.at((0, 0, FACE)):
        m.blob((0, -0.162, -0.026), (0.022, 0.02, 0.018), figure.blush, sides=8)
        m.blob((0, 0.04, 0.015), (0.185, 0.155, 0.145), hair, sides=20)
        for sign in (-1, 1):
            m.blob((sign * 0.15, -0.025, 0.055), (0.034, 0.065, 0.058), hair, sides=8)
            m.blob((sign * 0.16, 0.085, -0.1), (0.04, 0.04, 0.07), hair, turn=(15, -sign * 35, 0), sides=8)
        for x, y, lean in ((-0.07, -0.118, 25), (0.0, -0.132, -15), (0.07, -0.116, -25)):
            m.blob((x, y, 0.1), (0.048, 0.022, 0.02), hair, turn=(0, -lean, x * 350), sides=8)
        with m.at((0, 0.015, 0.09), (-15, 5, 0)):
            crown = [(0.16, 0), (0.168, 0.025), (0.198, 0.05), (0.195, 0.08), (0.14, 0.115), (0.02, 0.13)]
            m.lathe(ZERO, crown, cap, sides=24)
            m.blob((0, -0.15, 0.016), (0.125, 0.095, 0.014), "#234f5c", turn=(2, 0, 0), sides=12)
            m.blob((0, 0, 0.132), (0.024, 0.024, 0.014), BRASS, sides=6)


def _dress_ferryman(m: Model, figure: Figure) -> None:
    beard, cream, navy = "#e4e0da", "#f0e6d0", "#243450"
    profile = [(0.12, 0.43), (0.2, 0.45), (0.238, 0.51), (0.255, 0.58), (0.256, 0.63), (0.25, 0.68)]
    profile += [(0.238, 0.73), (0.222, 0.78), (0.205, 0.83), (0.18, 0.88), (0.13, 0.93), (0.05, 0.96)]
    _torso(m, figure, profile, 0.9)
    with m.at(ZERO, scale=(1, 0.9, 1)):
        for i in (3, 5, 7):
            m.lathe(ZERO, [(r + 0.003, z) for r, z in profile[i : i + 2]], cream, sides=18, caps=False)
        m.lathe(ZERO, [(0.2, 0.44), (0.225, 0.46), (0.246, 0.505), (0.235, 0.515)], "#5a3a26", sides=18)
    m.blob((0, -0.212, 0.485), (0.04, 0.014, 0.03), BRASS, turn=(22, 0, 0), sides=8)
    _limbs(m, figure, cream)

    _face(m, figure, beard, 0.016, -0.176)
    with m.at((0, 0, FACE)):
        m.blob((0, -0.172, -0.018), (0.04, 0.038, 0.033), figure.blush, sides=10)
        m.blob((0, 0.055, -0.01), (0.178, 0.13, 0.115), beard, sides=12)
        for sign in (-1, 1):
            turn = (0, sign * 16, sign * 20)
            m.feature = "moustache"
            m.blob((sign * 0.056, -0.172, -0.056), (0.06, 0.024, 0.019), WHITE, turn=turn, sides=12)
            m.feature = ""
            m.blob((sign * 0.142, -0.055, -0.075), (0.045, 0.06, 0.075), beard, sides=8)
        m.cord([(-0.035, -0.18, -0.082), (-0.08, -0.235, -0.105), (-0.1, -0.26, -0.1)], 0.008, INK, sides=5)
        m.lathe((-0.105, -0.265, -0.115), [(0.014, 0), (0.026, 0.02), (0.024, 0.06)], "#5a3a26", sides=8)
        with m.at((0, 0.012, 0.095), (-13, -4, 0)):
            m.lathe(ZERO, [(0.155, -0.005), (0.158, 0.05)], navy, sides=18)
            m.lathe(ZERO, [(0.155, 0.045), (0.195, 0.07), (0.19, 0.095), (0.02, 0.115)], cream, sides=18)
            m.blob((0, -0.135, 0.008), (0.125, 0.085, 0.012), navy, turn=(4, 0, 0), sides=12)
            m.blob((0, -0.165, 0.045), (0.024, 0.012, 0.022), BRASS, sides=8)
        m.weights = _blend("jaw", "head", FACE - 0.08, 0.03)
        m.blob((0, -0.075, -0.125), (0.15, 0.113, 0.105), beard, sides=18)
        m.weights = _rigid("jaw")
        for x, z in ((-0.07, -0.18), (0.0, -0.205), (0.07, -0.18)):
            m.blob((x, -0.15 + abs(x) * 0.25, z), (0.055, 0.05, 0.065), beard, sides=8)


def _dress_keeper(m: Model, figure: Figure) -> None:
    hair, skirt, shawl, cream = "#cfcad8", "#2f6a68", "#f0b848", "#f6ead2"
    bodice = [
        (0.185, 0.56),
        (0.19, 0.58),
        (0.178, 0.66),
        (0.182, 0.76),
        (0.16, 0.86),
        (0.1, 0.92),
        (0.04, 0.94),
    ]
    _torso(m, figure, bodice, 0.88)
    m.weights = _skirt_weights
    with m.at(ZERO, scale=(1, 0.8, 1)):
        hem = [(0.05, 0.21), (0.2, 0.19), (0.203, 0.22), (0.205, 0.26), (0.206, 0.3), (0.207, 0.34)]
        m.lathe(ZERO, [*hem, (0.208, 0.39), (0.208, 0.46), (0.203, 0.53), (0.19, 0.59)], skirt, sides=18)
        m.lathe(ZERO, [(0.206, 0.22), (0.208, 0.26)], cream, sides=18, caps=False)
    m.weights = _coat_weights
    for z in (0.61, 0.67, 0.73):
        m.blob((0, -0.162, z), (0.014, 0.009, 0.014), cream, sides=6)
    _limbs(m, figure, cream)
    m.weights = _shawl_weights
    with m.at(ZERO, (7, 0, 0), (1, 0.84, 1)):
        m.lathe(
            (0, 0.12, 0),
            [(0.19, 0.8), (0.255, 0.81), (0.236, 0.89), (0.16, 0.95), (0.06, 0.965)],
            shawl,
            sides=18,
        )
    m.blob((0, -0.205, 0.84), (0.028, 0.014, 0.032), "#3f9c98", sides=8)

    _face(m, figure, hair, 0.008, -0.145)
    with m.at((0, 0, FACE)):
        m.blob((0, -0.166, -0.026), (0.022, 0.026, 0.024), figure.blush, sides=8)
        m.blob((0, 0.04, 0.03), (0.188, 0.158, 0.152), hair, sides=20)
        m.blob((0, 0.05, 0.21), (0.09, 0.085, 0.075), hair, sides=12)
        m.hoop((0, 0.05, 0.175), 0.072, 0.016, figure.coat, sides=12)
        m.cord([(-0.02, -0.174, 0.018), (0.02, -0.174, 0.018)], 0.005, BRASS, sides=5)
        for sign in (-1, 1):
            m.blob((sign * 0.08, -0.07, 0.108), (0.1, 0.07, 0.05), hair, turn=(0, sign * 28, 0), sides=10)
            m.blob((sign * 0.158, -0.01, 0.045), (0.04, 0.065, 0.055), hair, sides=8)
            m.hoop((sign * 0.068, -0.162, 0.01), 0.047, 0.006, BRASS, turn=(90, 0, sign * 16), sides=14)
            m.cord([(sign * 0.113, -0.148, 0.015), (sign * 0.18, -0.02, 0.015)], 0.005, BRASS, sides=5)
            m.cord([(sign * 0.13, 0.05, 0.17), (-sign * 0.15, 0.05, 0.28)], 0.006, "#d8402e", sides=5)


def _dress_mum(m: Model, figure: Figure) -> None:
    _dress_wren(m, figure, "#6e4a38", "#f0e6d0")


WREN = Figure("wren", 1.0, 1.0, "#f4bf98", "#ee9580", "#eeb030", "#3c4660", "#6b4228", _dress_wren)
FERRYMAN = Figure(
    "ferryman", 1.14, 1.5, "#e6a882", "#de8068", "#33588c", "#6a5a48", "#38423c", _dress_ferryman
)
KEEPER = Figure("keeper", 1.06, 1.25, "#f0bc9c", "#e88c84", "#a84870", "#5c4c64", "#4a3028", _dress_keeper)
# She is only in a film.
MUM = Figure("mum", 1.22, 1.0, "#f0b890", "#e88c80", "#2c4878", "#3c4660", "#4a3028", _dress_mum)
FIGURES = (WREN, FERRYMAN, KEEPER)
