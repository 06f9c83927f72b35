"""Finds what a render of the scene holds: its objects, meshes, lights, marks and cameras."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import bpy

from . import animation, compositor
from .evaluation import evaluate
from .job import ExportError
from .lens import Shot, read_shot
from .lights import Light, read_light
from .meshes import Model, read_mesh
from .names import unique_names
from .space import Space, fitted, read_space
from .tags import SHAPES, Thing, is_area, read_things


@dataclass
class Survey:
    """Places are in Blender's world."""

    # The view layers that the artist's picture is made of.
    layers: list[Any]
    # The compositor's nodes that the picture goes through.
    grade: list[Any]
    # Those that the render holds, and the areas and proxies.
    things: list[Thing] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    space: Space = field(default_factory=lambda: Space(1.0, False))
    models: list[Model] = field(default_factory=list)
    lights: list[tuple[Thing, Light]] = field(default_factory=list)
    marks: list[tuple[Thing, Any]] = field(default_factory=list)
    # For each thing that can be drawn, the objects that Cycles draws for it, and their materials.
    sources: dict[Thing, set[Any]] = field(default_factory=lambda: defaultdict(set))
    materials: dict[Thing, set[Any]] = field(default_factory=lambda: defaultdict(set))
    # Those that are or make a Volume object, which needs no material to be drawn.
    volumes: set[Thing] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @property
    def world(self) -> Any:
        return self.layers[0].world_override or bpy.context.scene.world


def _is_shot(thing: Thing) -> bool:
    if thing.obj.type != "CAMERA" or thing.instancer is not None or thing.role == "ignore":
        return False
    collections = [owner for owner in thing.owners if isinstance(owner, bpy.types.Collection)]
    is_off = any(owner.hide_render for owner in (thing.obj, *collections))
    # Blender renders from the active camera even so.
    return not is_off or thing.obj == bpy.context.scene.camera


def _include(thing: Thing) -> None:
    """Has the render evaluate the object, whatever its switches and collections say."""
    thing.obj.hide_render = False
    collection = bpy.context.scene.collection
    if thing.instancer is None and collection not in thing.obj.users_collection:
        collection.objects.link(thing.obj)


def _prepare(layers: list[Any]) -> tuple[list[Thing], list[Any]]:
    """Makes the scene ready to be evaluated. Returns its things, and the cameras of its shots."""
    scene = bpy.context.scene
    for layer in scene.view_layers:
        layer.use = layer in layers
    compositor.mute_file_outputs()
    for other in bpy.data.scenes:
        other.render.use_render_cache = False
    settings = scene.render
    settings.use_compositing = settings.use_sequencer = settings.use_single_layer = False
    settings.use_multiview = settings.use_stamp = settings.use_border = False
    # A marker that is bound to a camera switches to it at each render, and as another is unbound.
    opening = scene.camera
    for marker in scene.timeline_markers:
        marker.camera = None
    scene.camera = opening

    # An artist may keep cameras and areas out of the layer that is rendered.
    objects = {obj for layer in (*layers, bpy.context.view_layer) for obj in layer.objects}
    backdrop = scene.background_set
    while backdrop is not None:
        objects |= {obj for obj in backdrop.objects if obj.type != "CAMERA"}
        backdrop = backdrop.background_set
    if opening is not None and opening.type == "CAMERA":
        objects.add(opening)
    else:
        scene.camera = next((obj for obj in objects if obj.type == "CAMERA"), None)
    if scene.camera is not None:
        animation.freeze()
    scene.camera = opening

    things = read_things(objects)
    cameras = [thing.obj for thing in things if _is_shot(thing)]
    if not cameras:
        raise ExportError("there is no camera; add one, and give it the name of its shot")
    for thing in things:
        if thing.role == "ignore":
            thing.obj.hide_render = True
    for thing in things:
        is_mark = thing.is_mark and not thing.obj.hide_render
        if is_mark or thing.role in ("area", "proxy") or thing.obj in cameras:
            _include(thing)
        if thing.role == "proxy":
            thing.obj.visible_camera = True
    if opening not in cameras:
        scene.camera = cameras[0]
    return [thing for thing in things if thing.role != "ignore"], cameras


def _is_seen(instance: Any, outer: Any, layer: Any) -> bool:
    """Whether rays from the camera can hit it."""
    if not (instance.object.visible_camera and outer.visible_camera):
        return False
    return outer.holdout_get(view_layer=layer) or not outer.indirect_only_get(view_layer=layer)


class _Reader:
    def __init__(self, survey: Survey, things: list[Thing]) -> None:
        self.survey = survey
        self.things = {(thing.instancer or thing.obj, thing.obj): thing for thing in things}
        # Those that have been read, and those of them that the camera could see. Several view
        # layers may hold one.
        self.found: set[Thing] = set()
        self.modelled: set[Thing] = set()

    def read_layer(self, graph: Any) -> None:
        layer = bpy.context.scene.view_layers[graph.view_layer.name]
        found: set[Thing] = set()
        # By thing, object and mesh. None stands for one that gives the set nothing.
        models: dict[tuple[Thing, Any, int], Model | None] = {}
        for instance in graph.object_instances:
            obj, source = instance.object, instance.object.original
            outer = instance.parent.original if instance.is_instance else source
            thing = self.things.get((outer, source)) or self.things.get((outer, outer))
            if thing is None:
                continue
            found.add(thing)
            if obj.type == "LIGHT" and thing not in self.found:
                self.survey.lights.append((thing, read_light(instance)))
            elif obj.type == "EMPTY":
                if source == thing.obj and thing not in self.found and thing.is_mark:
                    self.survey.marks.append((thing, instance.matrix_world.copy()))
            elif obj.data is not None and obj.type not in ("LIGHT", "CAMERA"):
                key = (thing, source, obj.data.as_pointer())
                if key not in models:
                    models[key] = self._read_model(thing, instance, outer, layer)
                if (model := models[key]) is not None:
                    model.matrices.append(instance.matrix_world.copy())

        new = [model for model in models.values() if model is not None]
        # What one view layer has only for its shadows, a later one may show.
        again = {model.thing for model in new}
        self.survey.models = [m for m in self.survey.models if m.thing not in again] + new
        self.modelled |= {model.thing for model in new if model.is_seen}
        self.found |= found

    def _read_model(self, thing: Thing, instance: Any, outer: Any, layer: Any) -> Model | None:
        obj = instance.object
        if thing.role == "area":
            if obj.type not in SHAPES or thing in self.modelled:
                return None
            mesh = read_mesh(obj)
            # The surface of a curve comes again, as an instance of a mesh.
            is_wanted = len(mesh.corners) and (obj.type == "MESH" or mesh.is_outline)
            return Model(thing, mesh, [], obj.original) if is_wanted else None

        if not instance.show_self:
            return None
        slots = [layer.material_override or slot.material for slot in obj.material_slots]
        materials = [each and each.original for each in slots or [layer.material_override]]
        if obj.type == "VOLUME":
            self.survey.volumes.add(thing)
        self.survey.sources[thing].add(obj.original)
        self.survey.materials[thing].update(materials)
        is_wanted = (
            obj.type == "MESH"
            and thing.role not in ("scenery", "overlay", "moving")
            and thing not in self.modelled
        )
        if not is_wanted:
            return None
        mesh = read_mesh(obj)
        if mesh.is_outline:
            return None
        model = Model(thing, mesh, materials, obj.original)
        if thing.role != "proxy":
            model.is_seen = _is_seen(instance, outer, layer)
            model.casts_shadows = obj.visible_shadow and outer.visible_shadow
        return model


def _check_areas(survey: Survey) -> None:
    areas = [thing.obj for thing in survey.things if thing.role == "area"]
    for obj in areas:
        if obj.type == "CURVE" and not all(spline.use_cyclic_u for spline in obj.data.splines):
            raise ExportError(
                f"the curve `{obj.name}` is open; close it with Curve > Toggle Cyclic"
            )
    if not areas:
        layers = (*survey.layers, bpy.context.view_layer)
        for obj in bpy.context.scene.objects:
            if is_area(obj) and not any(obj.name in layer.objects for layer in layers):
                survey.notes.append(
                    f"`{obj.name}` is left out, as its collection is excluded from the view layer; "
                    "tick the collection, and hide it with the eye"
                )


def survey_scene() -> Survey:
    """It changes the file, and so is only for the worker."""
    scene = bpy.context.scene
    survey = Survey(compositor.shown_layers(scene), compositor.nodes_in_use(scene))
    things, cameras = _prepare(survey.layers)
    reader = _Reader(survey, things)
    names = unique_names(camera.name for camera in cameras)
    shots: list[Shot] = []

    def read(graph: Any) -> None:
        shots[:] = [read_shot(*pair, graph) for pair in zip(cameras, names, strict=True)]
        reader.read_layer(graph)

    evaluate(read)
    survey.things = [thing for thing in things if thing in reader.found]
    survey.space = read_space(scene, shots)
    shots.sort(key=lambda shot: shot.camera != scene.camera)
    survey.shots = [fitted(shot, survey.space) for shot in shots]

    _check_areas(survey)
    survey.notes += [
        f"the camera `{shot.camera.name}` is mirrored and others are not, so its picture is turned "
        "back; mirror all the cameras or none"
        for shot in survey.shots
        if shot.is_flipped
    ]
    if bpy.app.autoexec_fail:
        survey.notes.append(
            f"a script of the file was not run ({bpy.app.autoexec_fail_message}); if you trust "
            "the file, turn on Auto Run Python Scripts in Preferences > Save & Load"
        )
    return survey
