"""Draws the written set as the engine would, and names each object where Cycles sees another shape.

The set keeps light off actors and takes their shadows. So it must be as near as the picture
wherever that shows something solid, and nowhere nearer than what the picture shows.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .lens import Shot, Size
from .meshes import Array
from .passes import NOTHING, Seen
from .rays import Target, pixel_rays
from .set_file import WrittenSet
from .shapes import Shapes, hiding_things
from .survey import Survey
from .tags import LAYER_ROLES, Thing

# The engine draws nothing nearer to a perspective camera than this, in metres.
NEAREST_PLANE = 0.05
# Depths agree within this many metres, and this share of the distance.
TOLERANCE_METRES, TOLERANCE_SHARE = 0.1, 0.01
# A proxy is meant to be rough. It is named only if this share of it is far from anything.
STRAY_PROXY = 0.9
# An object is named for at least this many pixels, if they are this share of it or of the picture.
MIN_PIXELS, MIN_OBJECT_SHARE, MIN_PICTURE_SHARE = 6, 0.05, 0.005
# One with holes in its texture is cut only roughly, and so is named only for this share of it.
MIN_CUT_OUT_SHARE = 0.5
MAX_NOTES = 12

MISSING = "is in the picture but not in the set, so it will not shade actors or take their shadows"
EXTRA = "is in the set but not in the picture, so actors will be shaded by nothing"


def _nearby(depth: Array) -> tuple[Array, Array]:
    """The least and the greatest depth within a pixel, since an edge may fall either way."""
    windows = sliding_window_view(np.pad(depth, 1, mode="edge"), (3, 3))
    return windows.min(axis=(2, 3)), windows.max(axis=(2, 3))


def _beyond(depth: Array) -> Array:
    return depth * (1 + TOLERANCE_SHARE) + TOLERANCE_METRES


class Check:
    def __init__(
        self, survey: Survey, written: WrittenSet, shapes: Shapes | None, cut_outs: set[Thing]
    ) -> None:
        """`shapes` is None if the set is that of an earlier export. `cut_outs` are the things that
        may be clear in places.
        """
        self._cut_outs = cut_outs
        self.survey, self.written, self.shapes = survey, written, shapes
        self._target = Target([mesh for _, mesh in written.solids])
        self._things = {thing.label: thing for thing in survey.things}
        if shapes is None:
            # The first release's sets name a mesh only by its prop.
            proxies = [thing for thing in hiding_things(survey.things) if thing.role == "proxy"]
            self._things |= {f"`{thing.prop}`": thing for thing in proxies}
        # For each object and fault, the share of the picture in each shot.
        self._faults: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        self._absent_cameras: list[str] = []

    def _draw(self, shot: Shot, size: Size) -> tuple[Array, Array]:
        """The depth of each pixel, and which of the set's meshes it shows."""
        pose, lens = self.written.cameras[shot.name]
        if lens.is_perspective:
            lens = replace(lens, near=max(lens.near, NEAREST_PLANE))
        depth, meshes = np.full(size[0] * size[1], np.inf), np.full(size[0] * size[1], NOTHING)
        for hit in self._target.hits(pixel_rays(pose, lens, shot.shift, size)):
            depth[hit.ray], meshes[hit.ray] = hit.depth, hit.mesh
        return depth.reshape(size[::-1]), meshes.reshape(size[::-1])

    def _count(self, shot: Shot, label: str, fault: str, wrong: Array, whole: Array) -> None:
        count = int(wrong.sum())
        share = count / wrong.size
        if self._things.get(label) in self._cut_outs and count < MIN_CUT_OUT_SHARE * whole.sum():
            return
        if count >= MIN_PIXELS and (
            count >= MIN_OBJECT_SHARE * whole.sum() or share >= MIN_PICTURE_SHARE
        ):
            self._faults[label, fault][shot.name] = share

    def compare(self, shot: Shot, seen: Seen) -> None:
        if shot.name not in self.written.cameras:
            self._absent_cameras.append(shot.name)
            return
        things = self.survey.things
        drawn, meshes = self._draw(shot, (seen.depth.shape[1], seen.depth.shape[0]))
        rendered = seen.depth * self.survey.space.metres_per_unit

        is_missing = _nearby(drawn)[0] > _beyond(rendered)
        hiding = set(hiding_things(things))
        for number in np.unique(seen.numbers[is_missing]):
            if number != NOTHING and things[number] in hiding:
                whole = seen.numbers == number
                self._count(shot, things[number].label, MISSING, is_missing & whole, whole)

        nearest = _nearby(rendered)[0]
        is_extra = nearest > _beyond(drawn)
        layered = {thing.prop for thing in things if thing.role in LAYER_ROLES}
        for index in np.unique(meshes[is_extra]):
            label, mesh = self.written.solids[index]
            whole = meshes == index
            wrong, thing = is_extra & whole, self._things.get(label)
            if thing is not None and thing.role == "proxy":
                wrong &= nearest > drawn + np.linalg.norm(np.ptp(mesh.points, axis=0))
                # What the proxy of a layer stands for is not in the background.
                if thing.prop in layered or wrong.sum() < STRAY_PROXY * whole.sum():
                    continue
            self._count(shot, label, EXTRA, wrong, whole)

    def _remedy(self, thing: Thing | None) -> str:
        if self.shapes is None or thing is None:
            return "export the set again"
        if thing.role == "proxy":
            return "move the proxy onto what it stands for"
        if thing in self.shapes.simplified:
            return "raise Triangles, or give it the role scenery and a proxy"
        if thing in self._cut_outs:
            return "its holes are too fine to cut, so model them, or give it the role scenery"
        return (
            "the set takes only meshes, without a shader's displacement, "
            "so make it one, or give it the role scenery and a proxy"
        )

    def notes(self) -> list[str]:
        """The largest faults come first."""
        notes = [
            f"set.glb has no camera `{name}`; export the set again" for name in self._absent_cameras
        ]
        # An object is named once, for the larger of its faults.
        worst: dict[str, str] = {}
        for label, fault in sorted(self._faults, key=lambda key: -max(self._faults[key].values())):
            worst.setdefault(label, fault)
        for label, fault in list(worst.items())[:MAX_NOTES]:
            shares = self._faults[label, fault]
            places = ", ".join(f"{share:.2%} of `{shot}`" for shot, share in shares.items())
            notes.append(f"{label} {fault} ({places}); {self._remedy(self._things.get(label))}")
        if others := list(worst)[MAX_NOTES:]:
            notes.append(f"the set also differs from the picture at {', '.join(others)}")
        return notes
