"""The `pictures` part of an export: each shot's plates and depths, the film, and the bake."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import bpy
import numpy as np

from . import bake, pixels
from .depth import DepthImage, Depths
from .file_names import BAKE, file_name, film_name, layer_key
from .film import Film, measure_film
from .fog import measure_fog
from .folder import Folder
from .job import ExportError, Job
from .lamps import Lamp, read_lamps
from .lens import Shot, Size
from .light_sources import read_light_sources
from .passes import Passes
from .pixels import Box
from .places import read_places
from .plates import Layer, Plates
from .rays import Target
from .results import Results
from .sky import WorldSun
from .studio import Studio
from .survey import Survey
from .tables import Table, subtables
from .tags import LAYER_ROLES, Thing, frames_tag, number_tag

# The things of each layer, by its role, prop and state.
Layers = dict[tuple[str, str, str], list[Thing]]
# Announces a step.
Begin = Callable[[str], None]


@dataclass(frozen=True)
class Framing:
    """What a shot's depth images have to cover."""

    size: Size
    # By the prop and the state of each underlay.
    boxes: dict[tuple[str, str], Box]


def read_layers(survey: Survey) -> Layers:
    layers: Layers = {}
    for thing in survey.things:
        if thing.role in LAYER_ROLES and thing in survey.sources:
            layers.setdefault((thing.role, thing.prop, thing.state), []).append(thing)
            # It is needed only after the renders, which a mistake in it would waste.
            number_tag(thing.owners, "parallax", 1.0)
            frames_tag(thing.owners)
    return layers


def background_format() -> str:
    extension = str(bpy.context.scene.get("footlight_format", "png"))
    if extension not in pixels.FORMATS:
        raise ExportError(
            f"`footlight_format` is `{extension}`; choose from {', '.join(pixels.FORMATS)}"
        )
    return extension


def _at_the_authors_size(shot: Shot, exported_name: str, folder: Folder) -> Shot:
    """The engine takes layers to be in their background's pixels. So where the author has painted
    the background, and at another size, the shot is rendered at that size.
    """
    name = subtables(folder.author_tables, "shots").get(shot.name, {}).get("background")
    if not isinstance(name, str):
        name = exported_name
    if not (folder.path / name).is_file() or (name == exported_name and folder.is_unedited(name)):
        return shot
    width, height = pixels.size_of(folder.path / name)
    is_same_shape = height > 0 and abs(width / height * shot.size[1] - shot.size[0]) <= 2
    return replace(shot, size=(width, height)) if is_same_shape else shot


def _has_authors_picture(folder: Folder, shot: Shot, kind: str, key: str, name: str) -> bool:
    """Whether the author's keys give the layer a picture other than the exported one."""
    keys = subtables(folder.author_tables, "shots").get(shot.name, {})
    return bool(subtables(keys, kind).get(key, {}).get("image", name) != name)


class Pictures:
    """Adds to the results all that is rendered with the artist's lights and materials."""

    def __init__(self, results: Results, job: Job, survey: Survey, folder: Folder) -> None:
        self.results, self.job, self.survey, self.folder = results, job, survey, folder
        self._layers, self._lamps = read_layers(survey), read_lamps(survey)
        self._studio = Studio(survey)
        # A JPEG has no alpha.
        self._layer_format = "webp" if background_format() == "webp" else "png"
        self._shots: list[Shot] = []
        self._paths = 0

    def _add_file(self, picture: pixels.Pixels, *words: str) -> str:
        name = file_name(*words, self._layer_format)
        self.results.files[name] = pixels.encode(picture, self._layer_format)
        return name

    def _layer_keys(self, shot: Shot, layer: Layer, prop: str, state: str, ending: str) -> Table:
        name = self._add_file(layer.picture, shot.name, prop, state, ending)
        about: Table = {"image": name, "at": list(layer.box[:2])}
        return about | {"prop": prop, "state": state} if state else about

    def _add_lamp(self, shot: Shot, lamp: Lamp, layer: Layer) -> None:
        about = self._layer_keys(shot, layer, lamp.prop, lamp.state, "light")
        self.results.shots[shot.name]["lamps"][layer_key(lamp.prop, lamp.state)] = about

    def _add_frames(self, plates: Plates, parts: list[Thing], numbers: range) -> None:
        """Those of a state play once, and any others loop."""
        first, shot, settings = parts[0], plates.shot, bpy.context.scene.render
        if not (layers := plates.frames(parts, numbers)):
            return
        words = (shot.name, first.prop, first.state, first.role)
        names = [self._add_file(it.picture, *words, f"{n:03}") for n, it in enumerate(layers)]
        rate = settings.fps / settings.fps_base / numbers.step
        about: Table = {
            "frames": names,
            "fps": round(min(rate, 60), 3),
            "at": list(layers[0].box[:2]),
        }
        if first.state:
            about |= {"prop": first.prop, "state": first.state, "once": True}
        if (speed := number_tag(first.owners, "parallax", 1.0)) != 1:
            about["parallax"] = speed
        self.results.shots[shot.name][f"{first.role}s"][layer_key(first.prop, first.state)] = about

    def _add_layer(self, plates: Plates, parts: list[Thing], framing: Framing) -> None:
        first, shot = parts[0], plates.shot
        if numbers := max((frames_tag(part.owners) for part in parts), key=len):
            self._add_frames(plates, parts, numbers)
            return
        layer = plates.underlay(parts) if first.role == "underlay" else plates.overlay(parts)
        if layer is None:
            return
        keys = self.results.shots[shot.name]
        kind, key = f"{first.role}s", layer_key(first.prop, first.state)
        about = keys[kind][key] = self._layer_keys(shot, layer, first.prop, first.state, first.role)
        if (speed := number_tag(first.owners, "parallax", 1.0)) != 1:
            about["parallax"] = speed
        # The depth and the lit pictures would be those of another cut.
        if _has_authors_picture(self.folder, shot, kind, key, about["image"]):
            return

        if first.role == "underlay":
            framing.boxes[first.prop, first.state] = layer.box
        for lamp, picture in layer.lit.items():
            lamp_key = layer_key(lamp.prop, lamp.state)
            name = self._add_file(picture, shot.name, first.prop, first.state, lamp_key, first.role)
            about.setdefault("lamps", {})[lamp_key] = name
            # A lamp may light a layer and nothing behind it, and the engine must still know it.
            if lamp_key not in keys["lamps"]:
                self._add_lamp(shot, lamp, Layer(np.zeros((1, 1, 4)), (0, 0, 1, 1)))

    def add_shot(self, shot: Shot, begin: Begin) -> Framing:
        begin(f"{shot.name}: background")
        name = file_name(shot.name, background_format())
        shot = _at_the_authors_size(shot, name, self.folder)
        plates = Plates(self._studio, shot, self._lamps, is_draft=self.job.is_draft)
        self.results.files[name] = pixels.encode(plates.background(), background_format())
        self._shots.append(shot)
        self._paths += plates.paths

        keys = self.results.shots[shot.name]
        keys.update(background=name, depth=None, fog=None, focus=None)
        keys.update(lamps={}, underlays={}, overlays={})
        if shot.focus is not None and not shot.is_closeup:
            distance = shot.focus.distance * self.survey.space.metres_per_unit
            keys["focus"] = {"distance": round(distance, 4), "blur": round(shot.focus.blur, 6)}

        for lamp in self._lamps:
            begin(f"{shot.name}: lamp {lamp.prop} {lamp.state}".strip())
            if (layer := plates.lamp(lamp)) is not None:
                self._add_lamp(shot, lamp, layer)
        framing = Framing(shot.size, {})
        for words, parts in self._layers.items():
            begin(f"{shot.name}: {' '.join(words).strip()}")
            self._add_layer(plates, parts, framing)
        return framing

    def _add_film(self) -> Film:
        film = measure_film(self.survey)
        keys: Table = {"exposure": round(film.exposure, 5) + 0.0}
        if not film.is_plain_srgb:
            name = film_name(self.survey.shots)
            self.results.files[name] = pixels.encode(film.table)
            keys = {"table": name} | keys
        self.results.tables["film"] = keys if any(keys.values()) else None
        return film

    def add_actors_light(self, sun: WorldSun | None, walls: Target, begin: Begin) -> None:
        """It comes after the last shot, since it leaves the file of no use for pictures."""
        survey, results, places = self.survey, self.results, read_places(self.survey)
        sources = read_light_sources(survey, places, sun)

        begin("the film and the fog")
        film = self._add_film()
        self._studio.arrange([])
        for shot in self._shots:
            if shot.is_closeup or not self._studio.has_fog:
                continue
            if (fog := measure_fog(shot, survey.space, places, walls)) is not None:
                color = np.rint(film.develop(fog.radiance) * 255).astype(np.uint8)
                results.shots[shot.name]["fog"] = {
                    "color": "#" + color.tobytes().hex(),
                    "density": round(fog.density, 6),
                    "start": round(fog.start, 3),
                }

        begin("baking the light")
        results.tables["lighting"] = BAKE if len(places) else None
        if len(places):
            quality = bake.DRAFT if self.job.is_draft else bake.FINAL
            results.files[BAKE] = bake.bake(
                self._studio, sources, self._lamps, places, walls, self._paths, quality
            )


def add_depths(
    results: Results, job: Job, survey: Survey, framings: dict[str, Framing], begin: Begin
) -> None:
    """It leaves the file of no use for pictures."""
    layers, places, passes = read_layers(survey), read_places(survey), Passes(survey)

    def add(image: DepthImage, *words: str) -> Table:
        name = file_name(*words, "depth", "png")
        results.files[name] = image.png
        return {"image": name, "near": image.near, "far": image.far}

    for shot in survey.shots:
        if (framing := framings.get(shot.name)) is None:
            continue
        begin(f"{shot.name}: depth")
        # A close-up has no actors, but its underlays' shadows still have to mix.
        if shot.is_closeup and not framing.boxes:
            continue
        keys = results.shots[shot.name]
        depths = Depths(passes, replace(shot, size=framing.size), places, is_draft=job.is_draft)
        if not shot.is_closeup:
            keys["depth"] = add(depths.background(), shot.name)
        for (prop, state), box in framing.boxes.items():
            image = depths.underlay(layers["underlay", prop, state], box)
            keys["underlays"][layer_key(prop, state)]["depth"] = add(image, shot.name, prop, state)
