"""The close-up of the lock on the keeper's door."""

import math
from random import choice, uniform
from typing import Any

import bpy
from mathutils import Vector

import machines
import stage
import studio
from buildings import BRASS, COBBLES, CREAM, IRON
from doors import BLUES
from kit import GREENS
from shapes import Model, polar

# The close-up has a larger door of its own, behind the garden's camera.
LOCK = (0.0, -40.0, 0.0)
WHEELS = (0.42, 0.0, -0.42)
RING_PULLED = (-50, 14, 0)


def lock_door(m: Model) -> None:
    with m.at(LOCK), m.detail():
        for i in range(-5, 4):
            m.box((i * 0.4, 0.1, 0), (0.385, 0.1, 2.4), choice(BLUES), bevel=0.025)
        m.box((0, 0.2, 0), (5, 0.1, 2.4), IRON)
        for i in range(4):
            m.box(
                (1.62 - i % 2 * 0.1, 0, i * 0.56 - 0.85),
                (0.7, 0.4, 0.54),
                choice(COBBLES),
                "stone",
                bevel=0.07,
            )
        for z in (-0.62, 0.62):
            m.box((-1.35, 0.04, z), (1.2, 0.04, 0.15), IRON, "metal")
            for x in (-1.3, -1.05, -0.75):
                m.blob((x, 0.03, z), (0.04, 0.03, 0.04) if x < -1 else (0.13, 0.02, 0.13), IRON, "metal")
        m.box((0, 0.02, 0), (0.72, 0.1, 1.46), BRASS, "metal", bevel=0.045)
        for z in WHEELS:
            m.blob((0, -0.04, z), (0.18, 0.025, 0.18), "#24466c", "china", sides=32)
            m.hoop((0, -0.045, z), 0.18, 0.02, "#b88430", "metal", (90, 0, 0), 32)
            for angle in range(0, 360, 20):
                x, up, _ = polar(0.195, angle)
                m.blob((x, -0.045, z + up), 0.016, "#b88430", "metal", sides=8)
        for x in (-0.28, 0.28):
            for z in (-0.64, 0.64):
                m.blob((x, -0.03, z), (0.03, 0.018, 0.03), IRON, "metal")
        for i in range(60):
            place = (uniform(1.1, 1.6), uniform(-0.35, -0.22), uniform(-0.9, 0.9))
            if i % 9:
                m.blob(
                    place, (0.11, 0.015, 0.07), choice(GREENS), turn=(uniform(-30, 30), uniform(0, 180), 0)
                )
            else:
                for k in range(7):
                    x, up, _ = polar(0.045 * (k > 0), k * 60)
                    m.blob((place[0] + x, -0.42 + 0.025 * (k > 0), place[2] + up), 0.045, "#f07c94")


def latch(m: Model) -> None:
    with m.at(LOCK), m.detail():
        m.blob((0.72, 0.04, 0.1), (0.12, 0.06, 0.12), IRON, "metal")


def _ring(m: Model) -> None:
    with m.at(LOCK), m.detail():
        m.hoop((0.72, -0.04, -0.08), 0.17, 0.032, BRASS, "metal", (84, 0, 0), 32)


def _pull(share: float) -> Any:
    return machines.spin(RING_PULLED)(machines.smooth(share))


def _drop(share: float) -> Any:
    """It falls against the door, and bounces once."""
    return machines.spin(RING_PULLED)(abs(math.cos(1.5 * math.pi * share)) * (1 - share) ** 1.2)


def _add_ring() -> None:
    """A close-up shows no models, so each of its two motions is rendered as frames."""
    pivot = Vector(LOCK) + Vector((0.72, -0.025, 0.09))
    bpy.context.scene.frame_step = 2
    for state, frames, motion in (("hanging", 11, _drop), ("pulled", 7, _pull)):
        ring = machines.part("ring", state, _ring, pivot, material_of=studio.material)
        stage.tag(ring, role="underlay", state=state, frames=f"1-{frames}")
        # With no light bounced off it, a frame need only hold the ring and its shadow.
        ring.visible_diffuse = ring.visible_glossy = False
        machines.clip(state, (frames - 1) / machines.FPS, {ring: motion})


def motto(m: Model) -> None:
    """It is blank, since the game writes the riddle on it in the player's language."""
    with m.at(LOCK), m.detail():
        m.box((-0.9, 0.03, 0), (0.78, 0.04, 0.6), CREAM, "clay", bevel=0.02)
        for x in (-1.24, -0.56):
            for z in (-0.25, 0.25):
                m.blob((x, 0.01, z), (0.016, 0.01, 0.016), BRASS, "metal")


def add_lock() -> None:
    x, y, z = LOCK
    stage.tag(studio.camera("lock", (x - 0.25, y - 4.4, z + 0.2), LOCK, 52), closeup=True)
    stage.tag(studio.bulb("porch", (x + 0.5, y - 1.7, z + 1.3), stage.WORM_LIGHT, 170, 0.3), role="scenery")
    stage.put(lock_door)
    stage.put(latch, "Latch")
    stage.click_box("latch", "Latch", (x + 0.72, y - 0.1, z - 0.04), (0.6, 0.02, 0.68))
    _add_ring()
    stage.put(motto, "Reminder")
