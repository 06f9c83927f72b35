"""What the worker does, in order: the set, the hotspot images and the check, then the pictures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from . import blend_file, pixels, set_file
from .blend_file import Source
from .check import Check
from .file_names import SET, check_names, file_name
from .folder import Folder
from .hotspots import hotspot_image, hotspot_table, name_clashes
from .job import ExportError, Job, Progress
from .lamps import read_lamps
from .lens import Shot
from .light_sources import read_light_sources
from .mirrors import mirror_table
from .moving import export_model, model_name, moving_props
from .names import name_props
from .passes import Passes, Seen
from .pictures import Begin, Pictures, add_depths, background_format, read_layers
from .places import read_places
from .rays import Target, reduced
from .results import Results
from .set_file import WrittenSet
from .shapes import Shapes, hiding_things, read_shapes
from .sky import WorldSun, find_sun
from .survey import Survey, survey_scene
from .tables import Table


def _chosen_shots(job: Job, shots: list[Shot]) -> list[Shot]:
    if missing := set(job.shots) - {shot.name for shot in shots}:
        raise ExportError(
            f"there is no camera `{min(missing)}`; choose from {', '.join(s.name for s in shots)}"
        )
    return [shot for shot in shots if shot.name in job.shots or not job.shots]


def _unrendered_results(survey: Survey, folder: Folder) -> Results:
    """The keys that need no render, which every export brings up to date."""
    things, shots = survey.things, survey.shots
    props = name_props(things, folder)
    states: dict[str, set[str]] = {}
    for thing in things:
        if thing.state:
            states.setdefault(thing.prop, set()).add(thing.state)
    hotspots = hotspot_table(things, folder)
    prop_keys: Table = {prop: {"states": sorted(names)} for prop, names in states.items()}
    prop_keys |= {prop: {"model": model_name(prop)} for prop in moving_props(survey)}
    tables = {
        "opens_on": next((shot for shot in shots if not shot.is_closeup), shots[0]).name,
        "hotspots": hotspots,
        "props": prop_keys,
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


def _add_geometry(
    results: Results, job: Job, survey: Survey, sun: WorldSun | None, begin: Begin
) -> WrittenSet | None:
    """All that comes from Cycles' passes. Returns the set that the folder will have."""
    # These read the materials, which the passes take apart.
    sources, mirrors = read_light_sources(survey, read_places(survey), sun), mirror_table(survey)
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
        bulbs = [glow.model for glow in sources.glows if glow.is_bulb]
        shapes = read_shapes(survey, bulbs, passes.clear_materials, lambda shot: seen_in(shot.name))
        results.files[SET] = set_file.encode(survey, shapes.meshes, sources.punctuals)
        # The budget may have left one out.
        present = {shape.thing.prop for shape in shapes.meshes}
        results.tables["mirrors"] = {p: keys for p, keys in mirrors.items() if p in present} or None
        results.notes += shapes.notes

    for shot in shots if "hotspots" in job.parts else ():
        begin(f"{shot.name}: hotspots")
        picture = hotspot_image(passes, shot, results.tables["hotspots"])
        name = file_name(shot.name, "hotspots", "png")
        results.shots[shot.name]["hotspots"] = None if picture is None else name
        if picture is not None:
            results.files[name] = pixels.encode(picture)

    begin("checking the set against the render")
    earlier = job.folder / SET
    data = results.files.get(SET) or (earlier.read_bytes() if earlier.is_file() else b"")
    if (written := set_file.decode(data)) is not None:
        check = Check(survey, written, shapes, passes.clear_things)
        for shot in shots:
            if not shot.is_closeup:
                check.compare(shot, seen_in(shot.name))
        results.notes += check.notes()
    return written


@contextmanager
def _surveyed(source: Source, folder: Folder) -> Iterator[Survey]:
    with blend_file.opened(source):
        survey = survey_scene()
        name_props(survey.things, folder)
        yield survey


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
        background_format()
        survey = survey_scene()
        results = _unrendered_results(survey, folder)
        layers, lamps = read_layers(survey), read_lamps(survey)
        check_names(survey.shots, layers, lamps)
        count = len(_chosen_shots(job, survey.shots))
        total = ("set" in job.parts) + ("hotspots" in job.parts) * count + 1
        if "pictures" in job.parts:
            total += (2 + len(layers) + len(lamps)) * count + 2
        needs_lights = "set" in job.parts or "pictures" in job.parts
        sun = find_sun(survey.world, survey.shots[0]) if needs_lights else None
        written, has_models = _add_geometry(results, job, survey, sun, begin), moving_props(survey)
    if has_models and "set" in job.parts:
        with _surveyed(source, folder) as survey:
            for prop, parts in moving_props(survey).items():
                results.files[model_name(prop)] = export_model(parts, survey.space)
    if "pictures" not in job.parts:
        return results

    # The passes take the materials apart, and the bake the lights, so each starts from the file.
    with _surveyed(source, folder) as survey:
        pictures = Pictures(results, job, survey, folder)
        shots = _chosen_shots(job, survey.shots)
        framings = {shot.name: pictures.add_shot(shot, begin) for shot in shots}
        walls = [mesh for _, mesh in written.solids] + written.unseen if written else []
        pictures.add_actors_light(sun, Target(walls), begin)
    with _surveyed(source, folder) as survey:
        add_depths(results, job, survey, framings, begin)
    return results
