"""The Footlight tab in the 3D view's sidebar: the tags of the selection, and the export button."""

from contextlib import closing
from pathlib import Path
from typing import Any, cast

import bpy

from .budget import DEFAULT_BUDGET
from .export import export
from .job import ExportError, Job
from .tags import ROLES

ROLE_NAMES = ["", *ROLES]


def _stored(kind: Any, key: str, default: Any, **about: object) -> Any:
    """A field that keeps its value in the custom property `footlight_KEY`."""

    def write(owner: Any, value: Any) -> None:
        owner[f"footlight_{key}"] = value

    return kind(get=lambda owner: owner.get(f"footlight_{key}", default), set=write, **about)


def _get_role(obj: Any) -> int:
    role = obj.get("footlight_role", "")
    return ROLE_NAMES.index(role) if role in ROLE_NAMES else 0


def _set_role(obj: Any, index: int) -> None:
    obj["footlight_role"] = ROLE_NAMES[index]


def _fields() -> list[tuple[Any, str, Any]]:
    props, objects, scenes = bpy.props, bpy.types.Object, bpy.types.Scene
    roles = [("inherit", "Inherit", "As its parent or collection, else solid")]
    roles += [(role, role.title(), meaning) for role, meaning in ROLES.items()]
    fields = [
        (
            objects,
            "hotspot",
            props.StringProperty,
            "",
            {"description": "The name that players see"},
        ),
        (
            objects,
            "prop",
            props.StringProperty,
            "",
            {"description": "The name in scripts, if not its own"},
        ),
        (
            objects,
            "state",
            props.StringProperty,
            "",
            {"description": "Shows only in this state of the prop"},
        ),
        (
            objects,
            "frames",
            props.StringProperty,
            "",
            {"description": "The frames that a layer is rendered at, such as 1-24"},
        ),
        (
            objects,
            "grow",
            props.IntProperty,
            0,
            {"min": 0, "description": "Pixels added round the hotspot"},
        ),
        (
            objects,
            "parallax",
            props.FloatProperty,
            1.0,
            {"min": 0, "description": "Speed of scrolling"},
        ),
        (
            objects,
            "closeup",
            props.BoolProperty,
            False,
            {"description": "No actors and no walking"},
        ),
        (
            objects,
            "size",
            props.IntVectorProperty,
            (0, 0),
            {"size": 2, "description": "0 is the output's"},
        ),
        (scenes, "folder", props.StringProperty, "", {"subtype": "DIR_PATH"}),
        (scenes, "triangles", props.IntProperty, DEFAULT_BUDGET, {"min": 100}),
    ]
    role = props.EnumProperty(name="Role", items=roles, get=_get_role, set=_set_role)
    return [(objects, "role", role)] + [
        (
            owner,
            key,
            _stored(kind, key, default, name=key.title(), **cast(dict[str, object], about)),
        )
        for owner, key, kind, default, about in fields
    ]


class FOOTLIGHT_OT_export(bpy.types.Operator):
    """Write the set, backgrounds, hotspots and layers into the scene's folder. Esc stops it"""

    bl_idname = "footlight.export"
    bl_label = "Export Scene"
    # Blender reads an operator's properties from its annotations.
    __annotations__ = {"draft": bpy.props.BoolProperty(name="Draft")}

    def _begin(self, context: Any) -> bool:
        folder = context.scene.get("footlight_folder", "")
        if not folder:
            self.report({"ERROR"}, "Choose the scene's folder first, such as GAME/scenes/yard")
            return False
        if folder.startswith("//") and not bpy.data.filepath:
            self.report(
                {"ERROR"}, "Save the file first, since the scene's folder is given relative to it"
            )
            return False
        job = Job(Path(bpy.path.abspath(folder)), self.draft)
        self._steps = export(job)
        return True

    def _step(self, context: Any) -> set[str]:
        try:
            news = next(self._steps, None)
        except (ExportError, OSError, RuntimeError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if news is None:
            return {"FINISHED"}
        if isinstance(news, str):
            self.report({"WARNING"}, news)
        elif context.workspace is not None:
            count = f" {news.done + 1}/{news.total}" if news.total else ""
            context.workspace.status_text_set(f"Footlight{count}: {news.doing}")
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        if not self._begin(context):
            return {"CANCELLED"}
        outcome = {"RUNNING_MODAL"}
        with closing(self._steps):
            while outcome == {"RUNNING_MODAL"}:
                outcome = self._step(context)
        return outcome

    def invoke(self, context: Any, _event: Any) -> set[str]:
        if not self._begin(context):
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type not in ("ESC", "TIMER"):
            return {"RUNNING_MODAL"}
        outcome = {"CANCELLED"}
        try:
            if event.type == "TIMER":
                outcome = self._step(context)
        finally:
            if outcome != {"RUNNING_MODAL"}:
                self.cancel(context)
        return outcome

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when the window is closed during an export."""
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace is not None:
            context.workspace.status_text_set(None)
        self._steps.close()


class FOOTLIGHT_PT_panel(bpy.types.Panel):
    bl_label = bl_category = "Footlight"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        if (obj := context.object) is not None:
            box = self.layout.box()
            box.label(text=obj.name)
            keys = (
                ("closeup", "size")
                if obj.type == "CAMERA"
                else ("hotspot", "grow", "prop", "state", "parallax", "frames")
            )
            for key in ("role", *keys):
                box.prop(obj, f"fl_{key}")
        self.layout.prop(context.scene, "fl_folder")
        self.layout.prop(context.scene, "fl_triangles")
        row = self.layout.row()
        row.operator("footlight.export", text="Draft").draft = True
        row.operator("footlight.export").draft = False


def register() -> None:
    for owner, key, field in _fields():
        setattr(owner, f"fl_{key}", field)
    for made in (FOOTLIGHT_OT_export, FOOTLIGHT_PT_panel):
        bpy.utils.register_class(made)


def unregister() -> None:
    for made in (FOOTLIGHT_PT_panel, FOOTLIGHT_OT_export):
        bpy.utils.unregister_class(made)
    for owner, key, _ in _fields():
        delattr(owner, f"fl_{key}")
