"""Props that move, layers with frames, and the materials of floors."""

import bpy
import numpy as np
from footlight_export import ExportError
from kit import SceneTest, WrittenSet, add_card


def slide(obj, name, to, frames=(1, 25)):
    """An action that takes the object from where it is to another x."""
    home = obj.location.x
    for frame, x in zip(frames, (home, to), strict=True):
        obj.location.x = x
        obj.keyframe_insert("location", frame=frame)
    obj.animation_data.action.name = name
    obj.location.x = home


class MotionTest(SceneTest):
    def test_a_moving_prop_is_a_model_with_its_actions_and_is_in_no_picture(self):
        self.export()
        bare = self.picture("main.png")
        self.scene.unit_settings.scale_length = 0.5
        cart = add_card("cart", (-4, 0, 2), role="moving")
        slide(cart, "leave", 2)
        for part in (add_card("cart.walk", (0, 0, 0.1)), add_card("wheel", (1, 0, 0.2))):
            part.parent = cart
        self.export()

        self.assertEqual(self.tables()["props"]["cart"], {"model": "cart.prop.glb"})
        self.assertLess(np.abs(self.picture("main.png") - bare).mean(), 1)
        nodes = WrittenSet(self.folder / "set.glb").nodes
        self.assertEqual([name for name in nodes if name.startswith("cart")], ["cart.walk"])
        document = WrittenSet(self.folder / "cart.prop.glb").document
        self.assertEqual([clip["name"] for clip in document["animations"]], ["leave"])
        *own, root = document["nodes"]
        self.assertEqual(sorted(node["name"] for node in own), ["cart", "wheel"])
        self.assertEqual(root["scale"], [0.5] * 3)
        self.assertEqual(own[root["children"][0]]["translation"], [-4, 2, 0])

    def test_each_moving_prop_is_at_rest_whatever_was_exported_before_it(self):
        for name, y, last in ("ant", 0, 10), ("bee", 1, 40):
            slide(add_card(name, (-4, y, 2), role="moving"), f"{name}_leaves", 2, (1, last))
        self.export()
        for name in "ant", "bee":
            node, _ = WrittenSet(self.folder / f"{name}.prop.glb").document["nodes"]
            self.assertEqual(node["translation"][0], -4)

    def test_the_keyframes_of_a_state_become_frames_that_play_once(self):
        ram = add_card("ram", (-4, 0, 1), state="strike", frames="1-3")
        slide(ram, "strike", 4, (1, 3))
        self.export()
        layer = self.shots()["main"]["underlays"]["ram_strike"]
        self.assertEqual((layer["fps"], layer["once"], layer["state"]), (24, True, "strike"))
        pictures = [self.picture(name) for name in layer["frames"]]
        self.assertEqual(len({picture.shape for picture in pictures}), 1)
        red = [(it[..., 0] > 1.3 * it[..., 1]) & (it[..., 3] > 250) for it in pictures]
        first, middle, last = (layer["at"][0] + np.nonzero(mask)[1].mean() for mask in red)
        self.assertTrue(first < 25 and abs(middle - 47.5) < 3 and last > 70, (first, middle, last))

        ram["footlight_frames"] = "soon"
        with self.assertRaisesRegex(ExportError, "`ram` is `soon`.*1-24"):
            self.export()

    def test_a_floor_keeps_the_names_of_its_materials(self):
        pier = add_card("pier.walk", (0, 0, 0))
        pier.data.materials[0] = bpy.data.materials.new("planks")
        self.export()
        written = WrittenSet(self.folder / "set.glb")
        (primitive,) = written.document["meshes"][written.nodes["pier.walk"]["mesh"]]["primitives"]
        self.assertEqual(written.document["materials"][primitive["material"]], {"name": "planks"})
