"""A tiny scene to export, and a base for the tests that use it."""

import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import Any

import bpy
from footlight_export import Job, export

SCRIPTS = Path(__file__).parents[2] / "scripts" / "blender"


def add_object(name: str, data: Any, place: tuple[float, float, float], **tags: object) -> Any:
    obj = bpy.data.objects.new(name, data)
    obj.location = place
    bpy.context.scene.collection.objects.link(obj)
    for key, value in tags.items():
        obj[f"footlight_{key}"] = value
    return obj


def add_card(name: str, place: tuple[float, float, float], size: float = 1, **tags: object) -> Any:
    """A level square, which the cameras see from above. Its colour comes from its height."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(
        [(-size, -size, 0), (size, -size, 0), (size, size, 0), (-size, size, 0)], [], [range(4)]
    )
    material = bpy.data.materials.new(name)
    color = (0.8, 0.1, 0.1, 1) if place[2] > 0 else (0.3, 0.6, 0.3, 1)
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = color
    mesh.materials.append(material)
    return add_object(name, mesh, place, **tags)


def add_camera(name: str, x: float = 0) -> Any:
    return add_object(name, bpy.data.cameras.new(name), (x, 0, 20))


def make_quick(scene: Any) -> None:
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 2, False
    scene.render.resolution_x, scene.render.resolution_y = 96, 48


def contents(folder: Path) -> dict[str, bytes | None]:
    """Every file under the folder, hidden or not, and None for every folder."""
    paths = sorted(folder.rglob("*"))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in paths
    }


class SceneTest(unittest.TestCase):
    """Each test begins with a shot `main`, an underlay `key` that is a hotspot, and an overlay
    `post`.
    """

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.root / "game" / "scenes" / "yard"
        self.folder.parent.mkdir(parents=True)
        (self.root / "game" / "game.toml").touch()

        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scene = bpy.context.scene
        make_quick(self.scene)
        self.scene.view_settings.view_transform = "Standard"
        self.scene.camera = add_camera("main")
        self.sun = add_object("sun", bpy.data.lights.new("sun", "SUN"), (0, 0, 30))
        self.sun.data.energy = 2
        self.floor = add_card("floor", (0, 0, 0), 20)
        self.key = add_card("key", (-3, 0, 0.1), role="underlay", hotspot="Key")
        self.post = add_card("post", (3, 0, 2), role="overlay")

    def export(self, **options: Any) -> list[str]:
        """Returns the notes."""
        return [news for news in export(Job(self.folder, **options)) if isinstance(news, str)]

    def stop_export(self, steps_done: int) -> None:
        """Stops as the panel does on Esc."""
        steps = export(Job(self.folder))
        for _ in range(steps_done + 1):
            next(steps)
        steps.close()

    def change_everything(self) -> None:
        """Makes every file of the next export differ from that of the last."""
        self.sun.data.energy += 1
        self.key.location.x += 2
        self.post.location.x += 1

    def save_blend(self) -> Path:
        path = self.root / "yard.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
        return path

    def shots(self) -> dict[str, Any]:
        return dict(tomllib.loads((self.folder / "export.toml").read_text("utf-8"))["shots"])
