"""The lights of the set give a white surface what Cycles gives it."""

import math

import bpy
import numpy as np
from kit import (
    SceneTest,
    add_card,
    add_collection,
    add_instance,
    add_light,
    add_object,
    add_sphere,
    add_world,
    extras,
    make_glow,
)
from light_meter import from_lights, rendered

UP = (0, 0, 1)


class LightTest(SceneTest):
    def setUp(self):
        super().setUp()
        bpy.data.batch_remove((self.sun, self.floor, self.key, self.post))

    def lights(self):
        self.assertEqual(self.export(parts=("set",)), [])
        return [entry for _, entry in self.written_set().lights()]

    def assert_as_in_cycles(self, *places, share=0.03):
        lights = self.lights()
        for place in places or [(0, 0, 0)]:
            truth = rendered(self.scene, self.root, place, UP)
            self.assertGreater(truth.max(), 1e-3)
            ours = from_lights(self.written_set(), place, UP)
            np.testing.assert_allclose(ours, truth, atol=share * truth.max())
        return lights

    def test_each_kind_with_every_setting_that_changes_its_power(self):
        for kind in ("SUN", "POINT", "SPOT", "AREA"):
            for is_normalized in (True, False):
                with self.subTest(kind, is_normalized=is_normalized):
                    light = add_light("light", kind, (0, 0, 6), 40)
                    data, light.scale = light.data, (2, 2, 2)
                    data.color, data.exposure, data.normalize = (2, 1, 0.5), 1.5, is_normalized
                    data.use_temperature, data.temperature = True, 3000
                    data.shadow_soft_size = 0.2
                    if kind == "SUN":
                        data.angle = 0.2
                    try:
                        (entry,) = self.assert_as_in_cycles()
                    finally:
                        bpy.data.objects.remove(light)
                    size = {"SUN": 0.2, "AREA": 0.5 / math.sqrt(math.pi)}.get(kind, 0.2)
                    self.assertAlmostEqual(
                        extras(entry)["angle" if kind == "SUN" else "radius"], size
                    )
                    self.assertLessEqual(max(entry["color"]), 1)

    def test_the_edge_of_a_spot(self):
        spot = add_light("spot", "SPOT", (0, 0, 4), 500)
        spot.data.spot_size, spot.data.spot_blend = math.radians(80), 0.6
        self.assert_as_in_cycles((1, 0, 0), (2.3, 0, 0), (2.9, 0, 0))

    def test_an_area_light_from_the_side_and_with_less_spread(self):
        area = add_light("area", "AREA", (0, 0, 4), 100)
        self.assert_as_in_cycles((4, 0, 0))
        area.data.spread = math.radians(100)
        self.assert_as_in_cycles((0, 0, 0), share=0.04)
        self.assert_as_in_cycles((2, 0, 0), share=0.25)

    def test_a_strip_is_split(self):
        strip = add_light("strip", "AREA", (0, 0, 2), 100)
        strip.data.shape, strip.data.size, strip.data.size_y = "RECTANGLE", 0.1, 4
        self.assertEqual(len(self.assert_as_in_cycles((0, 0, 0), (0, 2, 0), share=0.06)), 3)

    def test_nodes(self):
        data = add_light("bulb", "POINT", (0, 0, 3), 100).data
        data.use_nodes = True
        tree = data.node_tree
        shader, heat = tree.nodes["Emission"], tree.nodes.new("ShaderNodeBlackbody")
        shader.inputs["Strength"].default_value, heat.inputs[0].default_value = 3, 2700
        tree.links.new(heat.outputs[0], shader.inputs["Color"])
        self.assert_as_in_cycles()
        tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs[0], shader.inputs["Strength"])
        self.assertEqual(self.lights(), [])

    def test_a_unit_scale(self):
        add_light("bulb", "POINT", (0, 0, 10), 5000).data.shadow_soft_size = 0.5
        self.scene.unit_settings.scale_length = 0.1
        (entry,) = self.lights()
        ours = from_lights(self.written_set(), (0, 0, 0), UP)
        np.testing.assert_allclose(ours, rendered(self.scene, self.root, (0, 0, 0), UP), rtol=0.02)
        self.assertAlmostEqual(extras(entry)["radius"], 0.05)

    def test_which_lights_are_there_and_whose_they_are(self):
        add_light("a", "POINT", (0, 0, 3), 1).data.use_shadow = False
        add_light("b", "POINT", (0, 0, 3), 1, role="underlay")
        add_light("c", "POINT", (0, 0, 3), 1, prop="stove", state="hot")
        inner = add_collection("in", add_light("d", "POINT", (0, 0, 3), 1), is_in_scene=False)
        add_instance("lantern", inner, (0, 0, 0), role="underlay")
        add_light("scenery", "POINT", (0, 0, 3), 1, role="scenery")
        add_light("negative", "POINT", (0, 0, 3), -1)
        add_light("highlight", "POINT", (0, 0, 3), 1).visible_diffuse = False
        expected = [
            {"shadows": False},
            {"prop": "b"},
            {"prop": "stove", "state": "hot"},
            {"prop": "lantern"},
        ]
        self.assertEqual(
            [extras(each) for each in self.lights()], [e | {"radius": 0} for e in expected]
        )

    def test_a_glowing_panel_and_a_bulb(self):
        add_object("start", None, (0, 0, 0))
        panel = make_glow(add_card("panel", (1, 0, 4), 0.3), (1, 0.5, 0.2), 30)
        (entry,) = self.assert_as_in_cycles((0, 0, 1), (3, 0, 1))
        self.assertEqual(entry["type"], "spot")

        bulb = add_sphere("bulb", (-1, 0, 3), 0.1)
        bulb.data.materials.append(panel.active_material)
        panel.hide_render = True
        (entry,) = self.assert_as_in_cycles((0, 0, 1), share=0.12)
        self.assertAlmostEqual(extras(entry)["radius"], 0.1, places=2)
        self.assertEqual(extras(self.written_set().nodes["bulb.mesh"]), {"shadows": False})

    def test_a_glow_that_is_faint_or_wide_is_no_light(self):
        add_object("start", None, (0, 0, 0))
        make_glow(add_card("dial", (1, 0, 4), 0.05), (1, 1, 1))
        make_glow(add_card("ceiling", (0, 0, 5), 4), (1, 1, 1), 10)
        self.assertEqual(self.lights(), [])

    def test_the_sun_of_a_sky(self):
        tree = add_world(self.scene)
        sky = tree.nodes.new("ShaderNodeTexSky")
        sky.sun_elevation, sky.sun_rotation = 0.6, 2.0
        tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs[0])
        (entry,) = self.lights()
        self.assertAlmostEqual(extras(entry)["angle"], sky.sun_size, delta=0.003)

        normals = [(1, 0, 1), (0, -1, 1)]
        whole = [rendered(self.scene, self.root, (0, 0, 0), normal, 256) for normal in normals]
        sky.sun_disc = False
        for normal, truth in zip(normals, whole, strict=True):
            truth -= rendered(self.scene, self.root, (0, 0, 0), normal)
            ours = from_lights(self.written_set(), (0, 0, 0), normal)
            np.testing.assert_allclose(ours, truth, rtol=0.05)
        self.assertEqual(self.lights(), [])
