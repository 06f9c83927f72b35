"""The bake and the set's lights together give a white surface what Cycles gives it."""

import bpy
import numpy as np
from kit import (
    SceneTest,
    add_card,
    add_fog_box,
    add_light,
    add_object,
    add_world,
    make_glow,
    shader_input,
)
from light_meter import Bake, from_lights, rendered

PLACE = (0, 0, 1.2)
NORMALS = [(0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 1, 0.3), (0, -1, 0)]


class BakeTest(SceneTest):
    def setUp(self):
        super().setUp()
        bpy.data.batch_remove((self.key, self.post))
        self.walk = add_card("walk", (0, 0, 0), 0.5)
        self.scene.cycles.max_bounces = 2

    def bake(self, **options):
        self.assertEqual(self.export(**options), [])
        self.walk.hide_render = True
        return Bake(self.folder / self.tables()["lighting"])

    def add_wall(self, name, x, size=3):
        wall = add_card(name, (x, 0, 1), size)
        wall.rotation_euler.y = np.pi / 2
        return wall

    def add_crate(self, place, size):
        crate = add_fog_box("crate", place, size)
        crate.active_material = self.floor.active_material
        return crate

    def assert_as_in_cycles(self, bake, grids=(0,), share=0.07):
        truth = np.array([rendered(self.scene, self.root, PLACE, each) for each in NORMALS])
        ours = [
            from_lights(self.written_set(), PLACE, each)
            + sum(bake.at(PLACE, each, grid) for grid in grids)
            for each in NORMALS
        ]
        np.testing.assert_allclose(ours, truth, rtol=share, atol=0.03 * truth.max())

    def test_sky_bounce_glow_and_lights_each_count_once(self):
        add_world(self.scene, (0.1, 0.2, 0.5))
        self.add_wall("wall", 2)
        add_light("area", "AREA", (-1, 1, 5), 100)
        make_glow(add_card("panel", (0, -2, 4), 0.3), (1, 1, 0.2), 40)
        # Neither is to be in the bake.
        self.scene.cycles.film_exposure = 2
        bpy.context.view_layer.samples = 1
        bake = self.bake()
        self.scene.cycles.film_exposure, bpy.context.view_layer.samples = 1, 0
        self.assertEqual(len(self.written_set().lights()), 3)
        self.assert_as_in_cycles(bake)
        np.testing.assert_allclose(bake.reflected((-1, 1, 4)), (0.1, 0.2, 0.5), rtol=0.01)

    def test_the_sun_of_a_photograph_counts_once(self):
        bpy.data.objects.remove(self.sun)
        values = np.full((64, 128, 4), 0.2, np.float32)
        values[48, 40, :3] = 2000
        image = bpy.data.images.new("sky", 128, 64, float_buffer=True)
        image.pixels.foreach_set(values.ravel())
        tree = add_world(self.scene)
        texture = tree.nodes.new("ShaderNodeTexEnvironment")
        texture.image = image
        tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs[0])
        bake = self.bake()
        self.assertEqual(len(self.written_set().lights()), 1)
        self.assert_as_in_cycles(bake)
        self.assertLess(bake.faces.max(), 2)

    def test_a_scenery_light_only_bounces(self):
        self.sun["footlight_role"] = "scenery"
        bake = self.bake(is_draft=True)
        self.assertLess(bake.at(PLACE, (0, 0, 1)).max(), 0.03)
        self.assertGreater(bake.at(PLACE, (0, 0, -1)).max(), 0.3)

    def test_light_linking_and_a_material_override(self):
        spare = add_card("spare", (9, 9, 1))
        for light, state in ((self.sun, "EXCLUDE"), (add_light("b", "SUN", PLACE, 1), "INCLUDE")):
            receivers = light.light_linking.receiver_collection = bpy.data.collections.new(state)
            receivers.objects.link(spare)
            receivers.collection_objects[0].light_linking.link_state = state
        layer = bpy.context.view_layer
        layer.material_override = spare.active_material
        bake = self.bake()
        layer.material_override, self.floor.active_material = None, spare.active_material
        self.assert_as_in_cycles(bake)

    def test_each_lamp_has_what_it_adds(self):
        add_light("lamp", "POINT", (2, 0, 3), 400, role="underlay")
        make_glow(self.add_wall("window", -4), (0, 0.3, 0.3))
        stove = make_glow(add_card("stove", (0, 0, 6), 3, state="hot"), (1, 0, 0), 2)
        stove.visible_shadow = False
        bake = self.bake()
        lamps = [{"prop": "lamp", "state": None}, {"prop": "stove", "state": "hot"}]
        self.assertEqual(bake.header["lamps"], lamps)
        self.assert_as_in_cycles(bake, grids=(0, 1, 2))
        self.assertGreater(bake.at(PLACE, (0, 0, 1), 2)[0], 0.4)
        self.assertLess(bake.at(PLACE, (0, 0, 1), 0)[0], 0.05)

    def test_no_probe_is_dark_inside_a_crate_or_bright_beyond_a_wall(self):
        bpy.data.objects.remove(self.sun)
        add_world(self.scene, (1, 1, 1))
        self.walk.scale = (4, 4, 4)
        self.add_crate((0, 0, 0.6), 1.3)
        self.add_crate((1.3, 1.3, 0.6), 1.1)["footlight_role"] = "scenery"
        self.assertGreater(self.bake().grids[0, ..., 0, 1].min(), 0.3)

        # A room lit only by a faint panel, with a low ceiling under that bright sky.
        for name in ("crate", "crate.001"):
            bpy.data.objects.remove(bpy.data.objects[name])
        room = self.add_crate((0, 0, 0), 5)
        room.scale.z, room.visible_camera = 0.8, False
        make_glow(self.add_wall("panel", 2.4, 0.9), (0.2, 0.2, 0.2))
        means = self.bake(is_draft=True).grids[0, ..., 0, 1]
        self.assertTrue(means.min() > 0 and means.max() < 0.15, (means.min(), means.max()))

    def test_directions_and_the_room_in_a_mirrored_set_of_another_unit(self):
        bpy.data.objects.remove(self.sun)
        self.scene.camera.scale.x, self.scene.unit_settings.scale_length = -1, 0.5
        make_glow(self.add_wall("wall", 4, 4), (1, 0, 0))
        spots = [(-6, 2, 3), (1, 6, 4), (-2, -6, 1), (-1, 2, 8)]
        for spot in spots:
            crate = self.add_crate(spot, 1)
            crate.active_material = crate.active_material.copy()
            make_glow(crate, (0, 0, 0.3))
        bake = self.bake()
        place = (0, 0, 1)
        self.assertGreater(bake.at(place, (-1, 0, 0))[0], 5 * bake.at(place, (1, 0, 0))[0])
        for x, y, z in spots:
            self.assertAlmostEqual(bake.reflected((-x, y, z - 2))[2], 0.3, delta=0.05)
        (low, high), at = bake.header["reflection"]["box"], bake.header["reflection"]["at"]
        np.testing.assert_allclose([low[0], low[1], high[0], at[1]], [-2, 0, 1000, 1], atol=0.2)

    def test_the_grid_covers_outlines_and_marks_within_its_limits(self):
        self.walk.data.clear_geometry()
        corners = [(-90, -9, 0), (90, -9, 0), (90, 9, 0), (-90, 9, 0)]
        self.walk.data.from_pydata(corners, [(0, 1), (1, 2), (2, 3), (3, 0)], [])
        add_object("balcony", None, (0, 12, 4))
        header = self.bake(is_draft=True).header
        low, counts = np.array(header["origin"]), np.array(header["counts"])
        np.testing.assert_allclose(low, (-90, 0.15, -12), atol=1e-3)
        np.testing.assert_allclose(low + (counts - 1) * header["step"], (90, 6.2, 9), atol=1e-3)
        self.assertTrue(counts.max() <= 128 and counts.prod() <= 16384)

    def test_it_is_kept_by_other_parts_and_goes_with_the_walk_area(self):
        shader_input(self.floor, "Roughness").default_value = 1
        self.scene.view_settings.view_transform = "Filmic"
        self.bake(is_draft=True)
        before = self.tables()
        self.export(parts=("set",))
        self.assertEqual(self.tables(), before)
        self.assertTrue((self.folder / "light.bake").exists())

        bpy.data.objects.remove(self.walk)
        self.scene.view_settings.view_transform = "Standard"
        self.export()
        self.assertTrue({"lighting", "film"}.isdisjoint(self.tables()))
        self.assertFalse((self.folder / "light.bake").exists())
        self.assertFalse((self.folder / "film.png").exists())
