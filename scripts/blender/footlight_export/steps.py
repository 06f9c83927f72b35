"""What the worker does, in order: the set, the hotspot images and the check, then the pictures."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import bpy

from . import blend_file, pixels, set_file
from .blend_file import Source
from .check import Check
from .folder import Folder
from .hotspots import hotspot_image, hotspot_table, name_clashes
from .job import ExportError, Job, Progress
from .lens import Shot
from .names import name_props
from .passes import Passes, Seen
from .plates import Plates, Studio
from .rays import reduced
from .results import Results
from .shapes import Shapes, hiding_things, read_shapes
from .survey import Survey, survey_scene
from .tables import Table, subtables
from .tags import LAYER_ROLES, Thing, number_tag

SET = "set.glb"
# The things of each layer, by its role, prop and state.
Layers = dict[tuple[str, str, str], list[Thing]]
# Announces a step.
Begin = Callable[[str], None]


def _file_name(*words: str) -> str:
    return ".".join(re.sub(r"[^\w -]", "_", word) for word in words if word)


def _layer_key(prop: str, state: str) -> str:
    return "_".join(filter(None, (prop, state)))


def _read_layers(survey: Survey) -> Layers:
    lit = {thing for thing, _ in survey.lights}
    layers: Layers = {}
    for thing in survey.things:
        if thing.role in LAYER_ROLES and (thing in survey.sources or thing in lit):
            layers.setdefault((thing.role, thing.prop, thing.state), []).append(thing)
            # It is needed only after the renders, which a mistake in it would waste.
            number_tag(thing.owners, "parallax", 1.0)
    return layers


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


def _chosen_shots(job: Job, shots: list[Shot]) -> list[Shot]:
    if missing := set(job.shots) - {shot.name for shot in shots}:
        raise ExportError(
            f"there is no camera `{min(missing)}`; choose from {', '.join(s.name for s in shots)}"
        )
    return [shot for shot in shots if shot.name in job.shots or not job.shots]


def _background_format() -> str:
    extension = str(bpy.context.scene.get("footlight_format", "png"))
    if extension not in pixels.FORMATS:
        raise ExportError(
            f"`footlight_format` is `{extension}`; choose from {', '.join(pixels.FORMATS)}"
        )
    return extension


def _unrendered_results(survey: Survey, folder: Folder) -> Results:
    """The keys that need no render, which every export brings up to date."""
    things, shots = survey.things, survey.shots
    props = name_props(things, folder)
    states: dict[str, set[str]] = {}
    for thing in things:
        if thing.state:
            states.setdefault(thing.prop, set()).add(thing.state)
    hotspots = hotspot_table(things, folder)
    tables = {
        "opens_on": next((shot for shot in shots if not shot.is_closeup), shots[0]).name,
        "hotspots": hotspots,
        "props": {prop: {"states": sorted(names)} for prop, names in states.items()},
    }

    shot_keys: dict[str, Table] = {}
    for shot in shots:
        shift = [round(share, 6) + 0.0 for share in shot.shift]
        shot_keys[shot.name] = {
            "closeup": shot.is_closeup or None,
            "shift": shift if any(shift) else None,
        }
    notes = survey.notes + name_clashes(things, hotspots)
    return Results(tables, shot_keys, folder.author_tables, props, notes)


def _add_geometry(results: Results, job: Job, survey: Survey, begin: Begin) -> None:
    """All that comes from Cycles' passes."""
    passes, shots = Passes(survey), _chosen_shots(job, survey.shots)
    hiding = [thing for thing in hiding_things(survey.things) if thing.role != "proxy"]
    shown = hiding + [thing for thing in survey.things if thing.role == "scenery"]

    @cache
    def seen_in(name: str) -> Seen:
        shot = next(shot for shot in survey.shots if shot.name == name)
        return passes.take(shot, reduced(shot.size), shown)

    shapes: Shapes | None = None
    if "set" in job.parts:
        begin("the set")
        shapes = read_shapes(survey, passes.clear_materials, lambda shot: seen_in(shot.name))
        results.files[SET] = set_file.encode(survey, shapes.meshes)
        results.notes += shapes.notes

    for shot in shots if "hotspots" in job.parts else ():
        begin(f"{shot.name}: hotspots")
        picture = hotspot_image(passes, shot, results.tables["hotspots"])
        name = _file_name(shot.name, "hotspots", "png")
        results.shots[shot.name]["hotspots"] = None if picture is None else name
        if picture is not None:
            results.files[name] = pixels.encode(picture)

    begin("checking the set against the render")
    earlier = job.folder / SET
    data = results.files.get(SET) or (earlier.read_bytes() if earlier.is_file() else b"")
    if (written := set_file.decode(data)) is not None:
        check = Check(survey, written, shapes)
        for shot in shots:
            if not shot.is_closeup:
                check.compare(shot, seen_in(shot.name))
        results.notes += check.notes()


def _add_layer(results: Results, plates: Plates, parts: list[Thing]) -> None:
    first, shot = parts[0], plates.shot
    cut = plates.underlay(parts) if first.role == "underlay" else plates.overlay(parts)
    if cut is None:
        return
    # A JPEG has no alpha.
    extension = "webp" if _background_format() == "webp" else "png"
    name = _file_name(shot.name, first.prop, first.state, first.role, extension)
    results.files[name] = pixels.encode(cut[0], extension)

    about: Table = {"image": name, "at": list(cut[1])}
    if first.state:
        about |= {"prop": first.prop, "state": first.state}
    if (speed := number_tag(first.owners, "parallax", 1.0)) != 1:
        about["parallax"] = speed
    results.shots[shot.name][f"{first.role}s"][_layer_key(first.prop, first.state)] = about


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


def _add_pictures(results: Results, job: Job, survey: Survey, folder: Folder, begin: Begin) -> None:
    studio, extension, layers = Studio(survey), _background_format(), _read_layers(survey)
    for shot in _chosen_shots(job, survey.shots):
        begin(f"{shot.name}: background")
        name = _file_name(shot.name, extension)
        plates = Plates(studio, _at_the_authors_size(shot, name, folder), is_draft=job.is_draft)
        results.files[name] = pixels.encode(plates.background(), extension)
        results.shots[shot.name].update(background=name, underlays={}, overlays={})
        for layer, parts in layers.items():
            begin(f"{shot.name}: {' '.join(layer).strip()}")
            _add_layer(results, plates, parts)


def make_results(
    job: Job, source: Source, folder: Folder, report: Callable[[Progress], None]
) -> Results:
    done = total = 0

    def begin(doing: str) -> None:
        nonlocal done
        report(Progress(done, total, doing))
        done += 1

    # The quick steps come first, so that a mistake in the file costs no long render.
    with blend_file.opened(source):
        _background_format()
        survey = survey_scene()
        results = _unrendered_results(survey, folder)
        layers = _read_layers(survey)
        _check_names(survey.shots, layers)
        each = ("hotspots" in job.parts) + ("pictures" in job.parts) * (1 + len(layers))
        total = ("set" in job.parts) + 1 + each * len(_chosen_shots(job, survey.shots))
        _add_geometry(results, job, survey, begin)

    if "pictures" in job.parts:
        # The passes have taken the materials apart, so the pictures start from the file again.
        with blend_file.opened(source):
            survey = survey_scene()
            name_props(survey.things, folder)
            _add_pictures(results, job, survey, folder, begin)
    return results
