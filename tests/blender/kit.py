"""A tiny scene to export, and a base for the tests that use it."""

import json
import struct
import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from footlight_export import Job, export
from mathutils import Vector
from mathutils.bvhtree import BVHTree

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


def add_collection(name, *objects, is_in_scene=True):
    collection = bpy.data.collections.new(name)
    if is_in_scene:
        bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def add_instance(name, collection, place, **tags):
    obj = add_object(name, None, place, **tags)
    obj.instance_type, obj.instance_collection = "COLLECTION", collection
    return obj


def add_scatter(name, points, source=None, size=1.0, is_realized=False, **tags):
    """Geometry Nodes put the source object, or else a cube, at each point."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], [])
    obj = add_object(name, mesh, (0, 0, 0), **tags)
    tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
    obj.modifiers.new("scatter", "NODES").node_group = tree
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    last = tree.nodes.new("GeometryNodeInstanceOnPoints")
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], last.inputs["Points"])
    if source is None:
        piece = tree.nodes.new("GeometryNodeMeshCube")
        piece.inputs[0].default_value = (size, size, size)
        tree.links.new(piece.outputs[0], last.inputs["Instance"])
    else:
        piece = tree.nodes.new("GeometryNodeObjectInfo")
        piece.inputs["Object"].default_value = source
        piece.inputs["As Instance"].default_value = True
        tree.links.new(piece.outputs["Geometry"], last.inputs["Instance"])
    if is_realized:
        instances, last = last, tree.nodes.new("GeometryNodeRealizeInstances")
        tree.links.new(instances.outputs[0], last.inputs[0])
    tree.links.new(last.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    return obj


def add_sphere(name, place, radius=1.0, **tags):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius)
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    return add_object(name, mesh, place, **tags)


def add_fog_box(name, place, size):
    bpy.ops.mesh.primitive_cube_add(size=size, location=place)
    obj = bpy.context.object
    obj.name = name
    obj.data.materials.append(bpy.data.materials.new(name))
    obj.active_material.use_nodes = True
    tree = obj.active_material.node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    add_volume(tree)
    return obj


def add_volume(tree, kind="ShaderNodeVolumeScatter", density=0.03):
    volume = tree.nodes.new(kind)
    volume.inputs["Density"].default_value = density
    tree.links.new(volume.outputs[0], tree.get_output_node("CYCLES").inputs["Volume"])
    return volume


def load_picture(path):
    """Rows from the top, of values from 0 to 255."""
    image = bpy.data.images.load(str(path))
    values = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[::-1]
    bpy.data.images.remove(image)
    return np.rint(values * 255).astype(int)


def extras(entry):
    return entry.get("extras", {}).get("footlight", {})


def add_light(name, kind, place, energy, **tags):
    obj = add_object(name, bpy.data.lights.new(name, kind), place, **tags)
    obj.data.energy = energy
    return obj


def add_world(scene, color=None):
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    if color is not None:
        scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*color, 1)
    return scene.world.node_tree


def shader_input(obj, name):
    return obj.active_material.node_tree.nodes["Principled BSDF"].inputs[name]


def make_glow(obj, color, strength=1.0):
    shader_input(obj, "Emission Color").default_value = (*color, 1)
    shader_input(obj, "Emission Strength").default_value = strength
    return obj


class WrittenSet:
    """`set.glb`, read without the add-on's help. Places are given with Blender's axes."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document, self._binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = {node.get("name", ""): node for node in self.document["nodes"]}

    def _values(self, accessor, kind):
        view = self.document["bufferViews"][self.document["accessors"][accessor]["bufferView"]]
        return np.frombuffer(self._binary, kind, view["byteLength"] // 4, view["byteOffset"])

    def triangles(self, ending=".mesh", is_seen=True):
        """The corners of those in every node whose name ends so, and that is seen or is not."""
        found = [np.empty((0, 3, 3))]
        for node in self.document["nodes"]:
            if "mesh" in node and node["name"].endswith(ending):
                if extras(node).get("seen", True) != is_seen:
                    continue
                (primitive,) = self.document["meshes"][node["mesh"]]["primitives"]
                points = self._values(primitive["attributes"]["POSITION"], "<f4").reshape(-1, 3)
                corners = self._values(primitive["indices"], "<u4").reshape(-1, 3)
                found.append(points[corners][..., [0, 2, 1]] * (1, -1, 1))
        return np.concatenate(found)

    def height(self, x, y, ending=".mesh", is_seen=True):
        """Of the highest surface there, to a centimetre."""
        points = self.triangles(ending, is_seen).reshape(-1, 3)
        tree = BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())
        hit = tree.ray_cast((x, y, 100), (0, 0, -1))[0]
        return None if hit is None else round(hit.z, 2)

    def lights(self):
        """Each light's node, with its entry."""
        found = []
        for node in self.document["nodes"]:
            if "extensions" in node:
                entries = self.document["extensions"]["KHR_lights_punctual"]["lights"]
                found.append((node, entries[node["extensions"]["KHR_lights_punctual"]["light"]]))
        return found

    def place(self, name):
        x, y, z = (round(value, 3) for value in self.nodes[name]["translation"])
        return x, -z, y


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
        next(news for news in steps if news.total and news.done == steps_done)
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

    def tables(self):
        return tomllib.loads((self.folder / "export.toml").read_text("utf-8"))

    def shots(self) -> dict[str, Any]:
        return dict(self.tables()["shots"])

    def written_set(self):
        return WrittenSet(self.folder / "set.glb")

    def picture(self, name):
        return load_picture(self.folder / name)

    def own_render(self):
        """What the artist gets from F12."""
        self.scene.render.dither_intensity = 0
        self.scene.render.filepath = str(self.root / "own.png")
        bpy.ops.render.render(write_still=True)
        return load_picture(self.root / "own.png")

    def composed(self, shot="main"):
        """The background with all its layers, laid as the engine lays them."""
        keys = self.shots()[shot]
        picture = self.picture(keys["background"]).astype(float)
        for layer in (*keys.get("underlays", {}).values(), *keys.get("overlays", {}).values()):
            over, (x, y) = self.picture(layer["image"]), layer["at"]
            under = picture[y : y + over.shape[0], x : x + over.shape[1], :3]
            under += (over[..., :3] - under) * over[..., 3:] / 255
        return picture

    def pixel(self, place):
        """The row and the column where the active camera sees it."""
        bpy.context.view_layer.update()
        x, y, _ = world_to_camera_view(self.scene, self.scene.camera, Vector(place))
        render = self.scene.render
        return int((1 - y) * render.resolution_y), int(x * render.resolution_x)

    def hotspots_at(self, *places):
        """The prop at each, or None."""
        picture = self.picture("main.hotspots.png")
        props = {about["color"]: prop for prop, about in self.tables()["hotspots"].items()}
        colors = [picture[self.pixel(place)][:3] for place in places]
        return [props.get("#" + bytes(color.tolist()).hex()) for color in colors]

    def assert_alike(self, picture, other, levels=2, share=0.0):
        """No more than that share of the pixels differ by more than that many levels."""
        self.assertEqual(picture.shape, other.shape)
        self.assertLessEqual((np.abs(picture - other)[..., :3].max(axis=2) > levels).mean(), share)
