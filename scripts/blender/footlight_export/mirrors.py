"""Finds the flat, shiny props in which the engine should show actors."""

from collections import defaultdict
from typing import Any

import numpy as np

from . import materials
from .emission import LUMINANCE
from .meshes import Array, Model
from .shapes import hiding_things
from .survey import Survey
from .tables import Table

# A rougher surface shows nothing that could be told from a sheen.
ROUGHEST = 0.3
# A mirror's face is at least this many square metres, and this share of its prop's surface. A
# slab has a back, so that is less than half.
SMALLEST, LEAST_SHARE = 0.5, 0.3
# The largest are kept, since each has the engine draw the actors again.
MAX_MIRRORS = 4
# A mesh with more triangles is not searched, as it is unlikely to be flat.
MAX_TRIANGLES = 200_000
# Stands for the brightness of a metal whose colour comes from a texture.
USUAL_METAL = 0.8


def _brightness(socket: Any) -> float:
    return USUAL_METAL if socket.is_linked else float(LUMINANCE @ socket.default_value[:3])


def _finish(material: Any) -> Table | None:
    """The keys of a mirror that is made of it, if it is plain and smooth."""
    shader = materials.surface_shader(material)
    if shader is None or shader.type not in ("BSDF_PRINCIPLED", "BSDF_GLOSSY", "BSDF_ANISOTROPIC"):
        return None
    inputs = shader.inputs
    roughness = inputs["Roughness"].default_value
    if inputs["Roughness"].is_linked or round(roughness, 3) > ROUGHEST:
        return None
    if materials.may_be_clear(material, "CYCLES"):
        return None

    if shader.type == "BSDF_PRINCIPLED":
        index, metal = inputs["IOR"].default_value, inputs["Metallic"].default_value
        plain = ((index - 1) / (index + 1)) ** 2 * 2 * inputs["Specular IOR Level"].default_value
        reflectance = plain + (_brightness(inputs["Base Color"]) - plain) * metal
    else:
        reflectance = _brightness(inputs["Color"])
    if reflectance < 0.005:
        return None
    return {"reflectance": round(min(reflectance, 1.0), 3), "roughness": round(roughness, 3)}


def _largest_plane(normals: Array, corners: Array) -> float:
    """The area of those triangles that lie in one plane, to a few degrees and a centimetre."""
    areas = np.linalg.norm(normals, axis=1)
    units = normals / np.maximum(areas, 1e-20)[:, None]
    planes = np.column_stack([units * 20, (units * corners).sum(axis=1) * 100]).round().astype(int)
    which = np.unique(planes, axis=0, return_inverse=True)[1].ravel()
    return float(np.bincount(which, areas, minlength=1).max())


def _mirror_of(models: list[Model], survey: Survey) -> tuple[float, Table] | None:
    """Its area, and its keys."""
    finishes = {each: _finish(each) for model in models for each in model.materials}
    count = sum(len(model.mesh.corners) * len(model.matrices) for model in models)
    if not any(finishes.values()) or count > MAX_TRIANGLES:
        return None

    surface, faces = 0.0, []
    for model in models:
        mesh = model.placed().placed([survey.space.matrix])
        normals, corners = mesh.normals(), mesh.points[mesh.corners[:, 0]]
        surface += float(np.linalg.norm(normals, axis=1).sum())
        for slot, material in enumerate(model.materials):
            rows = mesh.slots == slot
            if (finish := finishes[material]) and rows.any():
                faces.append((_largest_plane(normals[rows], corners[rows]), finish))
    if not faces:
        return None
    largest = max(faces, key=lambda face: face[0])
    return largest if largest[0] >= max(SMALLEST, LEAST_SHARE * surface) else None


def mirror_table(survey: Survey) -> Table:
    """It needs the materials as the artist left them."""
    hiding = {thing for thing in hiding_things(survey.things) if thing.role != "proxy"}
    props: dict[str, list[Model]] = defaultdict(list)
    for model in survey.models:
        if model.thing in hiding and model.is_seen:
            props[model.thing.prop].append(model)
    found = {
        prop: mirror for prop, models in props.items() if (mirror := _mirror_of(models, survey))
    }
    largest = sorted(found, key=lambda prop: -found[prop][0])[:MAX_MIRRORS]
    return {prop: found[prop][1] for prop in sorted(largest)}
