"""The film, the fog and the focus predict what Cycles makes of a glowing card."""

import math

import bpy
import numpy as np
from compositor import add_filter, add_tree
from kit import (
    SceneTest,
    add_camera,
    add_card,
    add_fog_box,
    add_object,
    add_volume,
    add_world,
    make_glow,
    shader_input,
)

COLORS = [(0.02, 0.01, 0.03), (0.18, 0.18, 0.18), (0.9, 0.3, 0.1), (0.2, 0.5, 3)]


def add_swatch(color, place, size=1):
    """It has that radiance in any light."""
    card = make_glow(add_card("swatch", place, size), color)
    shader_input(card, "Base Color").default_value = (0, 0, 0, 1)
    shader_input(card, "Specular IOR Level").default_value = 0
    return card


class FilmTest(SceneTest):
    def setUp(self):
        super().setUp()
        bpy.data.batch_remove((self.key, self.post, self.floor))

    def developed(self, radiance):
        film = self.tables()["film"]
        color = self.picture(film["table"])[..., :3].reshape(33, 33, 33, 3)
        light = np.array(radiance) * 2 ** film["exposure"]
        red, green, blue = np.sqrt(light / (light + 1)) * 32
        for at in (green, blue, red):
            color = color[int(at)] * (1 - at % 1) + color[int(at) + 1] * (at % 1)
        return color

    def assert_the_film_predicts_the_background(self):
        cards = [add_swatch(color, (3 * n - 4.5, 0, 0), 1.5) for n, color in enumerate(COLORS)]
        self.assertEqual(self.export(), [])
        for card, color in zip(cards, COLORS, strict=True):
            shown = self.picture("main.png")[self.pixel(card.location)][:3]
            np.testing.assert_allclose(self.developed(color), shown, atol=3)

    def test_a_view_transform_with_all_its_settings(self):
        view = self.scene.view_settings
        view.view_transform, view.exposure, view.gamma = "AgX", 1.5, 1.1
        view.look = "AgX - Punchy"
        view.use_white_balance, view.white_balance_temperature = True, 5000
        self.scene.cycles.film_exposure = 0.5
        self.assert_the_film_predicts_the_background()
        self.assertEqual(self.tables()["film"], {"table": "film.png", "exposure": 0.5})

    def test_a_grade_behind_a_blur_with_a_camera_called_film(self):
        add_camera("film")
        self.scene.view_settings.view_transform = "Filmic"
        tree, picture = add_tree(self.scene)
        add_filter(tree, picture, "CompositorNodeHueSat").inputs["Saturation"].default_value = 0.4
        add_filter(tree, picture, "CompositorNodeFilter")
        self.assert_the_film_predicts_the_background()
        self.assertEqual(self.picture("film.png").shape, (48, 96, 4))

    def test_plain_srgb_needs_no_table_and_a_compositor_that_moves_pixels_is_left_out(self):
        add_filter(*add_tree(self.scene), "CompositorNodeFlip")
        self.scene.view_settings.exposure = -2
        self.export()
        self.assertEqual(self.tables()["film"], {"exposure": -2})

    def test_fog(self):
        bpy.data.objects.remove(self.sun)
        for name, height in (("low", 0), ("high", 5)):
            add_object(name, None, (0, 0, height))
        add_world(self.scene, (0, 0, 0))
        box = add_fog_box("fog", (0, 0, 0), 24)
        haze = add_volume(box.active_material.node_tree, "ShaderNodeVolumePrincipled", 0.1)
        haze.inputs["Color"].default_value = (0, 0, 0, 1)
        haze.inputs["Emission Color"].default_value = (0.5, 0.216, 0.05, 1)
        haze.inputs["Emission Strength"].default_value = 0.1
        self.export()
        fog = self.shots()["main"]["fog"]
        self.assertAlmostEqual(fog["density"], 0.1, delta=0.01)
        self.assertAlmostEqual(fog["start"], 8, delta=0.7)
        np.testing.assert_allclose(list(bytes.fromhex(fog["color"][1:])), (188, 128, 63), atol=4)

        bpy.data.objects.remove(box)
        self.export()
        self.assertNotIn("fog", self.shots()["main"])

    def test_focus(self):
        settings = self.scene.camera.data.dof
        settings.use_dof, settings.aperture_fstop = True, 0.05
        settings.focus_object = add_object("target", None, (3, 0, 15), role="ignore")
        self.scene.cycles.samples, self.scene.cycles.filter_width = 32, 0.01
        add_swatch((1, 1, 1), (10, 0, 0), 10)
        self.export()
        focus = self.shots()["main"]["focus"]
        self.assertEqual(focus["distance"], 5)

        # Across an edge that a disc has blurred, the light that strays is 1 / (3 pi) of its width.
        light = ((self.picture("main.png")[..., 0] / 255 + 0.055) / 1.055) ** 2.4
        width = light[:, :48].sum(axis=1).mean() * 3 * math.pi
        self.assertAlmostEqual(focus["blur"] * (1 - 5 / 20) * 48, width, delta=0.08 * width)
