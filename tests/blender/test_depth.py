"""Depth images hold the distance to all that is opaque, and line up with their pictures."""

import bpy
import numpy as np
from kit import SceneTest, add_camera, add_card, add_fog_box, shader_input


class DepthTest(SceneTest):
    def metres(self, keys):
        path = self.folder / keys["image"]
        # Its header says 16 bits of grey.
        self.assertEqual(path.read_bytes()[24:26], bytes([16, 0]))
        image = bpy.data.images.load(str(path))
        image.colorspace_settings.is_data = True
        shares = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[::-1, :, 0]
        bpy.data.images.remove(image)
        return np.where(shares < 1, keys["near"] + shares * (keys["far"] - keys["near"]), np.inf)

    def test_a_shot(self):
        self.floor.scale.x = 0.3
        add_card("bush", (-3, 2.3, 1), 0.5, role="scenery")
        add_card("stand_in", (0, -2.3, 0.1), 0.5, role="proxy")
        shader_input(add_card("pane", (3, -2.3, 1), 0.5), "Alpha").default_value = 0.2
        add_fog_box("fog", (0, 0, 0), 4)
        leaves = add_card("leaves", (0, 2, 3))
        tree = leaves.active_material.node_tree
        step = tree.nodes.new("ShaderNodeMath")
        step.operation, step.inputs[1].default_value = "GREATER_THAN", 0.5
        tree.links.new(tree.nodes.new("ShaderNodeTexGradient").outputs[1], step.inputs[0])
        tree.links.new(step.outputs[0], shader_input(leaves, "Alpha"))
        add_camera("near")["footlight_closeup"] = True
        self.scene.unit_settings.scale_length = 0.5
        self.export()

        depth = self.metres(self.shots()["main"]["depth"])
        self.assertEqual(depth.shape, (96, 192))
        heights = {(-3, 2.3, 1): 1, (0.5, 2, 3): 3, (7, 0, 0): -np.inf}
        clear = [(-0.5, 2, 3), (0, -2.3, 0), (3, -2.3, 1), (0, 0, 0), (-3, 0, 0), (3, 0, 2)]
        for place, height in (heights | dict.fromkeys(clear, 0)).items():
            found = depth[::2, ::2][self.pixel(place)]
            np.testing.assert_allclose(found, (20 - height) / 2, atol=0.002, err_msg=str(place))
        self.assertNotIn("depth", self.shots()["near"])

    def test_each_underlay_has_its_own_visible_surface(self):
        add_card("door.shut", (0, 1, 1), state="shut")
        add_card("door.open", (0, 1, 2), state="open")
        add_card("shelf", (1, 1, 3), 0.6)
        shader_input(self.key, "Alpha").default_value = 0.4
        self.export()
        layers = self.shots()["main"]["underlays"]
        self.assertTrue(np.isinf(self.metres(layers["key"]["depth"])).all())

        for state, height in (("shut", 1), ("open", 2)):
            layer = layers[f"door_{state}"]
            depth, (left, top) = self.metres(layer["depth"]), layer["at"]
            rows, columns, _ = self.picture(layer["image"]).shape
            self.assertEqual(depth.shape, (2 * rows, 2 * columns))
            np.testing.assert_allclose(depth[np.isfinite(depth)], 20 - height, atol=0.002)
            body = np.argwhere(np.isfinite(depth)).min(axis=0) / 2 + (top, left)
            np.testing.assert_allclose(body, self.pixel((-1, 2, height)), atol=1)
            row, column = self.pixel((0.8, 1, height))
            self.assertEqual(depth[2 * (row - top), 2 * (column - left)], np.inf)

    def test_a_draft(self):
        self.export(is_draft=True)
        self.assertEqual(self.metres(self.shots()["main"]["depth"]).shape, (48, 96))

    def test_a_layer_that_was_painted_over_keeps_the_depth_of_its_cut(self):
        self.export()
        before = self.shots()["main"]["underlays"]["key"]
        depth = (self.folder / before["depth"]["image"]).read_bytes()
        with (self.folder / before["image"]).open("ab") as file:
            file.write(b"painted")
        self.key.location = (-1, 1, 1)
        self.export()
        self.assertEqual(self.shots()["main"]["underlays"]["key"], before)
        self.assertEqual((self.folder / before["depth"]["image"]).read_bytes(), depth)
