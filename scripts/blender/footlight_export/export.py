"""The whole export, as a list of steps, so that a button and a terminal can both show its progress."""

import colorsys
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bpy

from . import pixels, set_file
from .folder import Folder, Table
from .lens import Shot, read_shot
from .plates import Camera
from .settings import borrowed
from .shapes import read_shapes
from .tags import ExportError, Thing, read_things, tag

PARTS = ("set", "hotspots", "pictures")


@dataclass(frozen=True)
class Job:
    folder: Path
    is_draft: bool = False
    parts: tuple[str, ...] = PARTS
    # The cameras to render. With none, all are.
    shots: tuple[str, ...] = ()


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
        return tuple(bytes.fromhex("".join(2 * digit for digit in digits) if len(digits) == 3 else digits))
    except ValueError:
        raise ExportError(f'`{color}` in the scene\'s files is no colour; write it as "#ff8800"') from None


def _hotspot_table(things: list[Thing], folder: Folder) -> Table:
    """A hotspot keeps its colour from export to export, so that an image touched up by hand stays right."""
    known = {
        prop: _rgb(about["color"])
        for table in (folder.tables, folder.own)
        for prop, about in table.get("hotspots", {}).items()
        if "color" in about
    }
    table: Table = {}
    for thing in things:
        if thing.hotspot and thing.role != "ignore":
            number = len(known)
            while thing.prop not in known:
                # The golden angle keeps each hue far from those before it.
                shade = colorsys.hsv_to_rgb(number * 0.381966 % 1, 1, (1, 0.6, 0.8)[number % 3])
                if (color := tuple(round(255 * channel) for channel in shade)) not in known.values():
                    known[thing.prop] = color
                number += 1
            table[thing.prop] = {"color": "#" + bytes(known[thing.prop]).hex(), "name": thing.hotspot}
    return table


def _read_shots(things: list[Thing]) -> list[Shot]:
    shots = [read_shot(t.obj) for t in things if t.obj.type == "CAMERA" and t.role != "ignore"]
    if not shots:
        raise ExportError("there is no camera; add one, and give it the name of its shot")
    for shot in shots:
        if sum(other.name == shot.name for other in shots) > 1:
            raise ExportError(f"two cameras are called `{shot.name}`; give each shot a name of its own")
    return sorted(shots, key=lambda shot: shot.camera != bpy.context.scene.camera)


def _background(camera: Camera, folder: Folder, table: Table) -> None:
    extension = str(bpy.context.scene.get("footlight_format", "png"))
    if extension not in pixels.FORMATS:
        raise ExportError(f"`footlight_format` is `{extension}`; choose from {', '.join(pixels.FORMATS)}")
    table.update(background=_file_name(camera.shot.name, extension), underlays={}, overlays={})
    folder.write(table["background"], pixels.encode(camera.background(), extension))


def _layer(camera: Camera, folder: Folder, table: Table, parts: list[Thing]) -> None:
    first = parts[0]
    cut = camera.underlay(parts) if first.role == "underlay" else camera.overlay(parts)
    if cut is not None:
        # A JPEG has no alpha.
        extension = "webp" if bpy.context.scene.get("footlight_format") == "webp" else "png"
        name = _file_name(camera.shot.name, first.prop, first.state, first.role, extension)
        folder.write(name, pixels.encode(cut[0], extension))
        about: Table = {"image": name, "at": list(cut[1])}
        about |= {"prop": first.prop, "state": first.state} if first.state else {}
        about |= {"parallax": float(speed)} if (speed := tag(first.obj, "parallax", 1.0)) != 1 else {}
        table[f"{first.role}s"]["_".join(filter(None, (first.prop, first.state)))] = about


def _hotspots(camera: Camera, folder: Folder, table: Table) -> None:
    picture, seen = camera.hotspots({p: _rgb(h["color"]) for p, h in folder.tables["hotspots"].items()})
    table.pop("hotspots", None)
    if seen:
        table["hotspots"] = _file_name(camera.shot.name, "hotspots", "png")
        folder.write(table["hotspots"], pixels.encode(picture))


def export(job: Job) -> Iterator[Progress | str]:
    """Gives its progress before each step, and at the end anything that the author should know."""
    bpy.context.view_layer.update()
    things, folder = read_things(), Folder(job.folder)
    shots = _read_shots(things)
    if missing := set(job.shots) - {shot.name for shot in shots}:
        raise ExportError(
            f"there is no camera `{min(missing)}`; choose from {', '.join(s.name for s in shots)}"
        )
    layers: dict[tuple[str, str, str], list[Thing]] = {}
    states: Table = {}
    for thing in things:
        if thing.role in ("underlay", "overlay") and (thing.has_shape or thing.obj.type == "LIGHT"):
            layers.setdefault((thing.role, thing.prop, thing.state), []).append(thing)
        if thing.state and thing.role != "ignore":
            states.setdefault(thing.prop, {})[thing.state] = None
    before = folder.tables.get("shots", {})
    folder.tables = {
        "opens_on": next((shot for shot in shots if not shot.is_closeup), shots[0]).name,
        "shots": {shot.name: before.get(shot.name, {}) for shot in shots},
        "hotspots": _hotspot_table(things, folder),
        "props": {prop: {"states": sorted(names)} for prop, names in states.items()},
    }

    steps: list[tuple[str, Callable[[], None]]] = []
    if "set" in job.parts:
        write = lambda: folder.write("set.glb", set_file.encode(things, shots, read_shapes(things)))  # noqa: E731
        steps.append(("the set", write))
    for shot in shots:
        table, camera = folder.tables["shots"][shot.name], Camera(shot, things, job.is_draft)
        shift = [round(share, 6) + 0.0 for share in shot.shift]
        for key, value in (("closeup", shot.is_closeup), ("shift", any(shift) and shift)):
            table.pop(key, None)
            table |= {key: value} if value else {}
        if job.shots and shot.name not in job.shots:
            continue
        if "hotspots" in job.parts:
            steps.append((f"{shot.name}: hotspots", partial(_hotspots, camera, folder, table)))
        if "pictures" in job.parts:
            steps.append((f"{shot.name}: background", partial(_background, camera, folder, table)))
            for layer, parts in layers.items():
                step = partial(_layer, camera, folder, table, parts)
                steps.append((f"{shot.name}: {' '.join(layer).strip()}", step))

    with borrowed() as change:
        change(bpy.context.scene.render, use_persistent_data=True)
        for done, (doing, run_step) in enumerate(steps):
            yield Progress(done, len(steps), doing)
            run_step()
    folder.finish()
    for name in folder.kept:
        yield f"{name} was edited by hand, so it is kept; the new one is {name}.new"


def run(job: Job) -> None:
    """Exports the open file, and prints its progress."""
    for news in export(job):
        text = f"note: {news}" if isinstance(news, str) else f"[{news.done + 1}/{news.total}] {news.doing}"
        print(text, file=sys.stderr, flush=True)
