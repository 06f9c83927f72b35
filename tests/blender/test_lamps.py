"""A shot's pictures make up the artist's, with each lamp on or off."""

import bpy
import numpy as np
from footlight_export import ExportError
from kit import SceneTest, add_card, add_collection, add_instance, add_light, make_glow


def linear(picture):
    return ((picture[..., :3] / 255 + 0.055) / 1.055) ** 2.4


class LampTest(SceneTest):
    def setUp(self):
        super().setUp()
        self.scene.cycles.max_bounces, self.scene.cycles.samples = 0, 32
        self.scene.cycles.use_adaptive_sampling = False
        self.sun.data.energy, self.key.location.z = 0.5, 1

    def mixed(self, *lamps):
        """The background, the lamps and the layers, mixed as light."""
        keys = self.shots()["main"]
        bare = linear(self.picture(keys["background"]))
        light = bare.copy()

        def area(layer):
            picture, (x, y) = self.picture(layer["image"]), layer["at"]
            where = np.s_[y : y + picture.shape[0], x : x + picture.shape[1]]
            return where, linear(picture), picture[..., 3:] / 255

        for lamp in lamps:
            where, lit, alpha = area(keys["lamps"][lamp])
            light[where] += (lit - bare[where]) * alpha
        for layer in (*keys.get("underlays", {}).values(), *keys.get("overlays", {}).values()):
            where, own, alpha = area(layer)
            names = [name for lamp, name in layer.get("lamps", {}).items() if lamp in lamps]
            own = own + sum(linear(self.picture(name)) - own for name in names)
            light[where] += (own - light[where]) * alpha
        return (np.clip(light, 0, 1) ** (1 / 2.4) * 1.055 - 0.055) * 255

    def assert_as_rendered(self, *lamps):
        self.assert_alike(self.mixed(*lamps), self.own_render()[..., :3], levels=16, share=0.02)

    def test_any_mix_of_two_lamps(self):
        left = add_light("left", "POINT", (-6, 0, 3), 400, role="underlay")
        right = add_light("right", "POINT", (3, 1, 5), 400, prop="stove", state="hot")
        right.data.color = (1, 0.5, 0.2)
        self.assertEqual(self.export(), [])
        keys = self.shots()["main"]
        self.assertEqual(list(keys["underlays"]), ["key"])
        self.assertEqual(keys["lamps"]["stove_hot"]["image"], "main.stove.hot.light.png")
        self.assertEqual(keys["lamps"]["stove_hot"]["state"], "hot")
        key = keys["underlays"]["key"]
        self.assertEqual(key["lamps"]["left"], "main.key.left.underlay.png")
        alphas = [self.picture(name)[..., 3] for name in (key["image"], key["lamps"]["left"])]
        np.testing.assert_array_equal(*alphas)

        self.assert_as_rendered("left", "stove_hot")
        right.hide_render = True
        self.assert_as_rendered("left")
        left.hide_render = True
        self.assert_as_rendered()

    def test_two_instances_of_a_lantern_are_switched_apart(self):
        bpy.data.objects.remove(self.key)
        bulb, foot = add_light("bulb", "POINT", (0, 0, 2), 200), add_card("foot", (0, 0, 0.1), 0.4)
        lantern = add_collection("lantern", bulb, foot, is_in_scene=False)
        add_instance("fixed", lantern, (5, 2, 0))
        add_instance("carried", lantern, (-4, 0, 0), role="underlay")
        self.assertEqual(self.export(), [])
        self.assert_as_rendered("carried")
        near, far = self.pixel((-4, 1, 0)), self.pixel((5, 1, 0))
        unlit = self.mixed()
        self.assertGreater(unlit[far][1], unlit[near][1] + 60)

    def test_a_prop_that_glows_is_a_lamp(self):
        self.scene.cycles.samples = 128
        make_glow(self.key, (1, 0.8, 0.5), 2)
        self.assertEqual(self.export(), [])
        self.assertEqual(list(self.shots()["main"]["lamps"]), ["key"])
        self.assert_as_rendered("key")
        beside = self.pixel((-1.6, 0, 0))
        self.assertGreater(self.mixed("key")[beside][0], self.mixed()[beside][0] + 20)

    def test_names_that_come_to_one_file_are_refused(self):
        add_light("lamp", "POINT", (0, 0, 3), 100, role="underlay")
        add_card("key.lit", (0, 0, 1), prop="key", state="lamp")
        with self.assertRaisesRegex(ExportError, "`key` under the lamp `lamp`"):
            self.export()
