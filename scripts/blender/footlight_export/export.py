"""The whole export, as a list of steps, so that a button and a terminal can both show its
progress.
"""

import colorsys
import re
import sys
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bpy

from . import pixels, set_file
from .folder import Folder, read_folder
from .isolation import preserved_file
from .lens import Shot, read_shot
from .plates import Camera
from .results import Results, save
from .shapes import read_shapes
from .tables import Table, subtables
from .tags import ExportError, Thing, read_things, tag

PARTS = ("set", "hotspots", "pictures")
# The objects of each layer, by its role, prop and state.
Layers = dict[tuple[str, str, str], list[Thing]]
Step = tuple[str, Callable[[], None]]


@dataclass(frozen=True)
class Job:
    folder: Path
    is_draft: bool = False
    parts: tuple[str, ...] = PARTS
    # The cameras to render. With none, all are.
    shots: tuple[str, ...] = ()

    @property
    def is_full(self) -> bool:
        return not self.shots and set(self.parts) == set(PARTS)


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    doing: str


def _file_name(*words: str) -> str:
    return ".".join(re.sub(r"[^\w -]", "_", word) for word in words if word)


def _rgb(color: object) -> tuple[int, ...]:
    if isinstance(color, list):
        return tuple(color)
    digits = str(color).removeprefix("#")
    try:
        return tuple(
            bytes.fromhex("".join(2 * digit for digit in digits) if len(digits) == 3 else digits)
        )
    except ValueError:
        raise ExportError(
            f'`{color}` in the scene\'s files is no colour; write it as "#ff8800"'
        ) from None


def _hotspot_table(things: list[Thing], folder: Folder) -> Table:
    """A hotspot keeps its colour from export to export, so that an image touched up by hand stays
    right.
    """
    absent = {"hotspots": folder.record.absent_hotspots}
    known = {
        prop: _rgb(about["color"])
        for table in (absent, folder.record.tables, folder.exported_tables, folder.author_tables)
        for prop, about in subtables(table, "hotspots").items()
        if "color" in about
    }
    table: Table = {}
    for thing in things:
        if thing.hotspot and thing.role != "ignore":
            number = len(known)
            while thing.prop not in known:
                # The golden angle keeps each hue far from those before it.
                shade = colorsys.hsv_to_rgb(number * 0.381966 % 1, 1, (1, 0.6, 0.8)[number % 3])
                if (
                    color := tuple(round(255 * channel) for channel in shade)
                ) not in known.values():
                    known[thing.prop] = color
                number += 1
            table[thing.prop] = {
                "color": "#" + bytes(known[thing.prop]).hex(),
                "name": thing.hotspot,
            }
    return table


def _read_shots(things: list[Thing]) -> list[Shot]:
    shots = [read_shot(t.obj) for t in things if t.obj.type == "CAMERA" and t.role != "ignore"]
    if not shots:
        raise ExportError("there is no camera; add one, and give it the name of its shot")
    for shot in shots:
        if sum(other.name == shot.name for other in shots) > 1:
            raise ExportError(
                f"two cameras are called `{shot.name}`; give each shot a name of its own"
            )
    return sorted(shots, key=lambda shot: shot.camera != bpy.context.scene.camera)


def _read_layers(things: list[Thing]) -> Layers:
    layers: Layers = {}
    for thing in things:
        if thing.role in ("underlay", "overlay") and (thing.has_shape or thing.obj.type == "LIGHT"):
            layers.setdefault((thing.role, thing.prop, thing.state), []).append(thing)
    return layers


def _layer_key(prop: str, state: str) -> str:
    return "_".join(filter(None, (prop, state)))


def _check_names(shots: list[Shot], layers: Layers) -> None:
    """Two names can come to one file or one key, and the second picture would then replace the
    first.
    """
    claims = [(_file_name(shot.name), f"the camera `{shot.name}`") for shot in shots]
    for role, prop, state in layers:
        owner = f"the {role} `{prop}`" + (f" in the state `{state}`" if state else "")
        claims.append((_file_name(prop, state, role), owner))
        claims.append((f"{role}s/{_layer_key(prop, state)}", owner))

    owners: dict[str, str] = {}
    for name, owner in claims:
        if owners.setdefault(name, owner) != owner:
            raise ExportError(
                f"{owners[name]} and {owner} would be written under one name; rename one"
            )


def _set(results: Results, things: list[Thing], shots: list[Shot]) -> None:
    results.files["set.glb"] = set_file.encode(things, shots, read_shapes(things))


def _background(results: Results, camera: Camera) -> None:
    extension = str(bpy.context.scene.get("footlight_format", "png"))
    if extension not in pixels.FORMATS:
        raise ExportError(
            f"`footlight_format` is `{extension}`; choose from {', '.join(pixels.FORMATS)}"
        )
    name = _file_name(camera.shot.name, extension)
    results.files[name] = pixels.encode(camera.background(), extension)
    results.shots[camera.shot.name].update(background=name, underlays={}, overlays={})


def _layer(results: Results, camera: Camera, parts: list[Thing]) -> None:
    first = parts[0]
    cut = camera.underlay(parts) if first.role == "underlay" else camera.overlay(parts)
    if cut is not None:
        # A JPEG has no alpha.
        extension = "webp" if bpy.context.scene.get("footlight_format") == "webp" else "png"
        name = _file_name(camera.shot.name, first.prop, first.state, first.role, extension)
        results.files[name] = pixels.encode(cut[0], extension)
        about: Table = {"image": name, "at": list(cut[1])}
        about |= {"prop": first.prop, "state": first.state} if first.state else {}
        about |= (
            {"parallax": float(speed)} if (speed := tag(first.obj, "parallax", 1.0)) != 1 else {}
        )
        results.shots[camera.shot.name][f"{first.role}s"][_layer_key(first.prop, first.state)] = (
            about
        )


def _hotspots(results: Results, camera: Camera) -> None:
    picture, seen = camera.hotspots(
        {p: _rgb(h["color"]) for p, h in results.tables["hotspots"].items()}
    )
    name = _file_name(camera.shot.name, "hotspots", "png")
    results.shots[camera.shot.name]["hotspots"] = name if seen else None
    if seen:
        results.files[name] = pixels.encode(picture)


def _unrendered_results(things: list[Thing], shots: list[Shot], folder: Folder) -> Results:
    """The keys that need no render, which every export brings up to date."""
    states: dict[str, set[str]] = {}
    for thing in things:
        if thing.state and thing.role != "ignore":
            states.setdefault(thing.prop, set()).add(thing.state)
    tables = {
        "opens_on": next((shot for shot in shots if not shot.is_closeup), shots[0]).name,
        "hotspots": _hotspot_table(things, folder),
        "props": {prop: {"states": sorted(names)} for prop, names in states.items()},
    }

    shot_keys: dict[str, Table] = {}
    for shot in shots:
        shift = [round(share, 6) + 0.0 for share in shot.shift]
        shot_keys[shot.name] = {
            "closeup": shot.is_closeup or None,
            "shift": shift if any(shift) else None,
        }
    return Results(tables, shot_keys, folder.author_tables)


def _plan(job: Job) -> tuple[Results, list[Step]]:
    """The results so far, and the steps that will complete them."""
    bpy.context.view_layer.update()
    things = read_things()
    shots, layers = _read_shots(things), _read_layers(things)
    if missing := set(job.shots) - {shot.name for shot in shots}:
        raise ExportError(
            f"there is no camera `{min(missing)}`; choose from {', '.join(s.name for s in shots)}"
        )
    _check_names(shots, layers)
    results = _unrendered_results(things, shots, read_folder(job.folder))

    steps: list[Step] = []
    if "set" in job.parts:
        steps.append(("the set", partial(_set, results, things, shots)))
    for shot in shots:
        if job.shots and shot.name not in job.shots:
            continue
        camera = Camera(shot, things, job.is_draft)
        if "hotspots" in job.parts:
            steps.append((f"{shot.name}: hotspots", partial(_hotspots, results, camera)))
        if "pictures" in job.parts:
            steps.append((f"{shot.name}: background", partial(_background, results, camera)))
            for layer, parts in layers.items():
                step = partial(_layer, results, camera, parts)
                steps.append((f"{shot.name}: {' '.join(layer).strip()}", step))
    return results, steps


def export(job: Job) -> Generator[Progress | str, None, None]:
    """Gives its progress before each step, and at the end anything that the author should know.

    Closing the generator stops the export, and leaves both the open file and the folder as they
    were.
    """
    with preserved_file():
        results, steps = _plan(job)
        for done, (doing, run_step) in enumerate(steps):
            yield Progress(done, len(steps), doing)
            run_step()
    yield from save(results, job.folder, is_full=job.is_full)


def run(job: Job) -> None:
    """Exports the open file, and prints its progress."""
    with closing(export(job)) as reports:
        for news in reports:
            text = (
                f"note: {news}"
                if isinstance(news, str)
                else f"[{news.done + 1}/{news.total}] {news.doing}"
            )
            print(text, file=sys.stderr, flush=True)
