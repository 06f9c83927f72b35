"""An export names each object where its set differs from its picture, and no other."""

import bpy
from kit import SceneTest, add_camera, add_card, add_sphere


class CheckTest(SceneTest):
    def notes(self):
        return self.export(parts=("set",))

    def test_a_tidy_file_gives_no_note(self):
        add_sphere("ball", (0, 2, 1))
        add_sphere("bush", (4, -2, 0), role="scenery")
        add_card("bush.proxy", (4, -2, 0.8), role="proxy")
        add_card("exit", (-5, -2, 3), role="proxy", hotspot="Way out")
        add_card("flag", (-5, 2, 2), state="up")
        self.scene["footlight_triangles"] = 300
        low = add_camera("low")
        low.location, low.rotation_euler.x, low.data.shift_y = (0, -15, 1.7), 1.5, 0.05
        flat = add_camera("flat")
        flat.data.type, flat.data.ortho_scale, flat.data.shift_x = "ORTHO", 12, 0.1
        # It looks through the top of the ball, which is nearer than its near plane.
        add_camera("cut").data.clip_start = 18.5
        self.assertEqual(self.notes(), [])

    def test_a_shape_that_only_the_shader_makes(self):
        for name, x, lift in (("mound", -2, 2), ("pit", 2, -2)):
            card = add_card(name, (x, 2, 3))
            card.active_material.displacement_method = "DISPLACEMENT"
            tree = card.active_material.node_tree
            node = tree.nodes.new("ShaderNodeDisplacement")
            for key, value in (("Height", lift), ("Midlevel", 0), ("Scale", 1)):
                node.inputs[key].default_value = value
            tree.links.new(node.outputs[0], tree.get_output_node("CYCLES").inputs["Displacement"])
        mound, pit = sorted(self.notes())
        self.assertRegex(mound, r"^`mound` is in the picture but not in the set.*% of `main`.*disp")
        self.assertRegex(pit, r"^`pit` is in the set but not in the picture")

    def test_holes_that_only_the_texture_makes_are_named_if_they_cannot_be_cut(self):
        fence = add_card("fence", (0, 0, 3), 2)
        tree = fence.active_material.node_tree
        ramp = tree.nodes.new("ShaderNodeMath")
        ramp.operation, ramp.inputs[1].default_value = "GREATER_THAN", 0.6
        tree.links.new(tree.nodes.new("ShaderNodeTexGradient").outputs[1], ramp.inputs[0])
        tree.links.new(ramp.outputs[0], tree.nodes["Principled BSDF"].inputs["Alpha"])
        self.assertEqual(self.notes(), [])
        noise = tree.nodes.new("ShaderNodeTexWhiteNoise")
        tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"], noise.inputs[0])
        tree.links.new(noise.outputs[0], ramp.inputs[0])
        self.scene["footlight_triangles"] = 7
        (note,) = self.notes()
        self.assertRegex(note, "^`fence` is in the picture but not in the set.*too fine to cut")

    def test_an_object_that_the_budget_ruins(self):
        add_sphere("ball", (0, 0, 3), 3)
        self.scene["footlight_triangles"] = 16
        (note,) = self.notes()
        self.assertRegex(note, "^`ball` is in the picture but not in the set.*raise Triangles")

    def test_a_proxy_that_stands_for_nothing(self):
        add_card("bush.proxy", (0, 0, 10), 0.5, role="proxy")
        (note,) = self.notes()
        self.assertRegex(note, "^`bush.proxy` is in the set.*move the proxy")

    def test_a_set_that_is_older_than_the_pictures(self):
        table = add_card("table", (0, 2, 1))
        self.assertEqual(self.notes(), [])
        self.scene.camera.location.x += 1
        (note,) = self.export(parts=("pictures",))
        self.assertRegex(note, "^`table` .*export the set again")

        bpy.data.objects.remove(table)
        add_camera("side")
        notes = self.export(parts=("hotspots",), shots=("side",))
        self.assertEqual(notes, ["set.glb has no camera `side`; export the set again"])
