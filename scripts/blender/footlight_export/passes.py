"""Asks Cycles which thing each pixel of a shot shows, and how far away it is."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import bpy
import numpy as np

from . import compositor, materials, pixels, rendering
from .lens import Shot, Size
from .meshes import Array
from .pixels import Box
from .survey import Survey
from .tags import Thing

# The largest value that Blender's Pass Index takes.
MAX_PASS_INDEX = 32767
NOTHING = -1


@dataclass(frozen=True)
class Seen:
    # Along the camera's axis, in Blender's units. It is infinite where there is nothing.
    depth: Array
    # An index into `things`, or `NOTHING`.
    numbers: Array
    things: list[Thing]

    def thing_at(self, pixel: int) -> Thing | None:
        """Pixels are counted row by row."""
        number = int(self.numbers.flat[pixel])
        return None if number == NOTHING else self.things[number]


class Passes:
    """Making one takes the lighting out of the file, which is then of no use for pictures."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        scene = bpy.context.scene
        engine = scene.render.engine
        # Each material that may be clear.
        self.clear_materials = {
            material: materials.Clearness(
                materials.is_surely_clear(material), materials.shades_though_clear(material, engine)
            )
            for material in bpy.data.materials
            if materials.may_be_clear(material, engine)
        }
        self.clear_things = {
            thing for thing, used in survey.materials.items() if used & self.clear_materials.keys()
        }
        self._fog = {
            thing for thing, used in survey.materials.items() if all(map(materials.is_fog, used))
        }
        materials.keep_only_transparency(engine)
        self._flat = materials.new_object_color_material()
        self._own_overrides = [layer.material_override for layer in survey.layers]
        self._configure()

        # The object pass tells which object is drawn, but not which other one has instanced it.
        # That is found, where it matters, by rendering each instancer's number as its colour.
        drawn = sorted(set().union(*survey.sources.values()), key=lambda obj: str(obj.name_full))
        for obj in bpy.data.objects:
            rendering.update(obj, pass_index=0)
        for number, obj in enumerate(drawn):
            obj.pass_index = number % MAX_PASS_INDEX + 1
        self._numbers = {thing: number for number, thing in enumerate(survey.things)}
        self._by_color: dict[tuple[int, int], int] = {}
        outers = {thing.obj: n for thing, n in self._numbers.items() if thing.instancer is None}
        for obj, number in outers.items():
            obj.color[0] = number + 1
        for thing, sources in survey.sources.items():
            color = outers.get(thing.instancer or thing.obj, NOTHING) + 1
            for obj in sources:
                self._by_color[color, obj.pass_index] = self._numbers[thing]

    def _configure(self) -> None:
        scene = bpy.context.scene
        cycles = scene.cycles
        rendering.use_plain_cycles(samples=1)
        rendering.use_radiance_format()
        scene.world, scene.render.film_transparent = None, True
        cycles.filter_width, cycles.sample_clamp_direct, cycles.max_bounces = 0.01, 0.0, 0
        cycles.transparent_max_bounces = cycles.min_transparent_bounces = 256

        for camera in bpy.data.cameras:
            camera.dof.use_dof = False
        # A holdout hides what is behind it, but writes no pass.
        for obj in bpy.data.objects:
            rendering.update(obj, is_holdout=False, is_shadow_catcher=False)
            if obj.type == "LIGHT":
                obj.visible_camera = False
        for layer in self.survey.layers:
            layer.world_override, layer.use_solid = None, True
            layer.use_grease_pencil = layer.use_volumes = False
            layer.pass_alpha_threshold = materials.CLEAR_ALPHA
            collections = [layer.layer_collection]
            while collections:
                collection = collections.pop()
                if collection.holdout:
                    collection.holdout = collection.indirect_only = False
                collections += collection.children

    def _render(
        self,
        shot: Shot,
        size: Size,
        shown: Collection[Thing],
        box: Box | None = None,
        *,
        is_flat: bool,
    ) -> Array:
        """Depth, pass index and colour, of whichever view layer has the nearest surface."""
        rendering.show_only(shown, self.survey.things)
        pictures = []
        for layer, own in zip(self.survey.layers, self._own_overrides, strict=True):
            rendering.use_layers([layer])
            rendering.update(layer, material_override=self._flat if is_flat else own)
            compositor.show_passes(bpy.context.scene, layer)
            picture = rendering.render(shot, size, box)
            picture[..., 0][picture[..., 1] < 0.5] = np.inf
            pictures.append(picture)
        return pixels.pick(pictures, np.argmin([each[..., 0] for each in pictures], axis=0))

    def depth(self, shot: Shot, size: Size, shown: list[Thing], box: Box | None) -> Array:
        """As in `Seen`. Outside `box` it holds nothing of use."""
        surfaces = [thing for thing in shown if thing not in self._fog]
        return self._render(shot, size, surfaces, box, is_flat=False)[..., 0]

    def take(
        self, shot: Shot, size: Size, shown: list[Thing], opaque: Collection[Thing] = ()
    ) -> Seen:
        """Looks through whatever is clear, apart from the things in `opaque`."""
        candidates: dict[int, list[Thing]] = defaultdict(list)
        for thing in shown:
            for obj in self.survey.sources.get(thing, ()):
                candidates[obj.pass_index].append(thing)
        first = np.full(MAX_PASS_INDEX + 1, NOTHING)
        for index, things in candidates.items():
            first[index] = self._numbers[things[0]]

        picture = self._render(shot, size, [t for t in shown if t not in self._fog], is_flat=False)
        depth, indices = picture[..., 0], np.rint(picture[..., 1]).astype(int)
        numbers = first[indices]
        shared = {thing for things in candidates.values() if len(things) > 1 for thing in things}
        filled = self.clear_things.intersection(opaque)
        if not shared and not filled:
            return Seen(depth, numbers, self.survey.things)

        left_out = self.clear_things - shared - filled
        flat = self._render(shot, size, [t for t in shown if t not in left_out], is_flat=True)
        flat_depth, flat_indices = flat[..., 0], np.rint(flat[..., 1]).astype(int)
        codes = np.rint(flat[..., 2]).astype(int) * (MAX_PASS_INDEX + 1) + flat_indices
        distinct, positions = np.unique(codes, return_inverse=True)
        found = [self._by_color.get(divmod(code, MAX_PASS_INDEX + 1), NOTHING) for code in distinct]
        flat_numbers = np.array(found)[positions].reshape(codes.shape)

        is_same = (flat_indices == indices) & (flat_numbers != NOTHING)
        is_filled = np.isin(flat_numbers, [self._numbers[thing] for thing in filled])
        is_filled &= flat_depth <= depth
        return Seen(
            np.where(is_filled, flat_depth, depth),
            np.where(is_same | is_filled, flat_numbers, numbers),
            self.survey.things,
        )
