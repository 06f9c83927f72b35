"""Reads the scene as a render evaluates it.

The dependency graph that a script normally gets is the viewport's, with the viewport's visibility,
modifiers and subdivision levels. Blender gives the render's only to a render engine, so this
registers one that draws nothing.
"""

from collections.abc import Callable
from typing import Any

import bpy

ENGINE = "FOOTLIGHT_READER"


def evaluate(read: Callable[[Any], None]) -> None:
    """Calls `read` with the graph of each view layer in use. Nothing of a graph may be kept."""
    errors: list[Exception] = []

    def render(_engine: Any, graph: Any) -> None:
        # Blender would print an exception and carry on.
        try:
            read(graph)
        except Exception as error:
            errors.append(error)

    members = {"bl_idname": ENGINE, "bl_label": "Footlight", "render": render}
    engine = type(ENGINE, (bpy.types.RenderEngine,), members)
    settings = bpy.context.scene.render
    own_engine = settings.engine
    bpy.utils.register_class(engine)
    settings.engine = ENGINE
    bpy.ops.render.render()
    settings.engine = own_engine
    bpy.utils.unregister_class(engine)
    if errors:
        raise errors[0]
