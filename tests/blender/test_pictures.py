"""The hotspot image is the same under any render settings, and the layers make up the artist's
picture.
"""

import bpy
from compositor import add_filter, add_render_of, add_tree
from footlight_export import ExportError, Job, export
from kit import (
    SceneTest,
    add_card,
    add_collection,
    add_fog_box,
    add_instance,
    add_object,
    add_scatter,
    add_volume,
    add_world,
)


def exclude(layer, collection):
    layer.layer_collection.children[collection.name].exclude = True


class HotspotTest(SceneTest):
    def setUp(self):
        super().setUp()
        self.door = add_card("door", (0, 2, 1), hotspot="Door")

    def hotspots(self):
        self.assertEqual(self.export(parts=("hotspots",)), [])
        return self.picture("main.hotspots.png")

    def test_no_render_setting_changes_it(self):
        expected = self.hotspots()
        self.assertEqual(
            self.hotspots_at((0, 2, 1), (-3, 0, 0.1), (0, 0, 0)), ["door", "key", None]
        )

        scene, layer = self.scene, bpy.context.view_layer
        add_volume(add_world(scene), "ShaderNodeVolumePrincipled", density=1)
        layer.world_override = scene.world
        add_fog_box("fog", (0, 0, 0), 10)
        scene.render.image_settings.color_management = "OVERRIDE"
        scene.render.image_settings.view_settings.exposure = scene.view_settings.exposure = 3
        scene.cycles.pixel_filter_type, layer.samples = "BOX", 16
        scene.cycles.keyframe_insert("samples")
        scene.camera.data.dof.use_dof, scene.camera.data.dof.aperture_fstop = True, 0.1
        scene.camera.data.dof.keyframe_insert("use_dof")
        for key in ("color", "pass_index", "hide_render"):
            self.door.keyframe_insert(key)
        add_filter(*add_tree(scene), "CompositorNodeFlip")
        self.assert_alike(self.hotspots(), expected, levels=0)

        bpy.data.objects.remove(bpy.data.objects["fog"])
        layer.material_override = self.floor.active_material
        self.assert_alike(self.hotspots(), expected, levels=0)

    def test_the_view_layer_that_is_rendered_counts(self):
        first, final = bpy.context.view_layer, self.scene.view_layers.new("final")
        exclude(first, add_collection("finished", self.door))
        exclude(final, add_collection("sketch", add_card("old", (0, -2, 1), hotspot="Old")))
        exclude(final, add_collection("helpers", add_card("walk", (0, 0, 0))))

        for way in ("switch", "compositor"):
            with self.subTest(way):
                first.use = way == "compositor"
                if way == "compositor":
                    add_tree(self.scene)[1].node.layer = "final"
                self.assertEqual(self.export(), [])
                self.assertEqual(self.hotspots_at((0, 2, 1), (0, -2, 1)), ["door", None])
                written = self.written_set()
                self.assertEqual([written.height(0, y) for y in (2, -2)], [1, 0])
                self.assertIn("walk", written.nodes)
                red, green, _, _ = self.picture("main.png")[self.pixel((0, 2, 1))]
                self.assertGreater(red, green)

    def test_view_layers_that_the_compositor_joins(self):
        back, front = bpy.context.view_layer, self.scene.view_layers.new("front")
        exclude(back, add_collection("near", self.door, self.post))
        exclude(front, add_collection("far", self.floor, self.key))
        self.scene.render.film_transparent = True
        tree, picture = add_tree(self.scene)
        over = add_filter(tree, picture, "CompositorNodeAlphaOver")
        tree.links.remove(over.inputs[0].links[0])
        under_socket, over_socket = (socket for socket in over.inputs if socket.type == "RGBA")
        near = add_render_of(tree, self.scene)
        near.node.layer = "front"
        tree.links.new(picture, under_socket)
        tree.links.new(near, over_socket)

        self.assertEqual(self.export(), [])
        self.assertEqual(self.hotspots_at((0, 2, 1), (-3, 0, 0.1)), ["door", "key"])
        self.assertEqual([self.written_set().height(0, y) for y in (2, -2)], [1, 0])
        self.assert_alike(self.composed(), self.own_render(), levels=12)

    def test_instances_of_one_object_are_told_apart(self):
        crate = add_card("crate", (0, 0, 1), 0.6)
        crate.data.materials.clear()
        crates = add_collection("crates", crate, is_in_scene=False)
        add_instance("left", crates, (-4, -2, 0), hotspot="Left")
        add_instance("plain", crates, (-2, -2, 0))
        add_instance("right", crates, (0, -2, 0), hotspot="Right")
        add_scatter("heap", [(2, -2, 1)], crate, hotspot="Heap")
        add_scatter("cubes", [(4, -2, 0.5)], hotspot="Cubes")
        add_fog_box("fog", (0, 0, 0), 12)
        self.hotspots()
        found = self.hotspots_at(*[(x, -2, 1) for x in (-4, -2, 0, 2, 4)])
        self.assertEqual(found, ["left", None, "right", "heap", "cubes"])

    def test_glass_hides_no_hotspot_and_can_be_one(self):
        expected = self.hotspots()
        pane = add_card("pane", (0, 0, 3), 20)
        pane.active_material.node_tree.nodes["Principled BSDF"].inputs["Alpha"].default_value = 0.4
        self.assert_alike(self.hotspots(), expected, levels=0)

        add_card("window", (0, -2, 4), hotspot="Window").active_material = pane.active_material
        self.hotspots()
        self.assertEqual(self.hotspots_at((0, 2, 1), (0, -2, 4)), ["door", "window"])

    def test_the_child_of_a_hidden_parent(self):
        self.door.parent = add_object("parent", None, (0, 0, 0))
        self.door.parent.hide_render = True
        self.hotspots()
        self.assertEqual(self.hotspots_at((0, 2, 1)), ["door"])


class LayerTest(SceneTest):
    def assert_layers_make_the_artists_picture(self, levels):
        # Bounced light is stray pixels at so few samples, and an underlay leaves noise out.
        self.scene.cycles.max_bounces = 0
        self.assertEqual(self.export(), [])
        self.assert_alike(self.composed(), self.own_render(), levels)
        # The overlay holds the post alone, and none of what is round it.
        overlay = self.picture("main.post.overlay.png")
        self.assertLessEqual(max(overlay.shape[:2]), 18)
        self.assertEqual(overlay[8, 8, 3], 255)
        return overlay[8, 8, :3]

    def test_a_grade(self):
        grade = add_filter(*add_tree(self.scene), "CompositorNodeHueSat")
        grade.inputs["Saturation"].default_value = 0
        color = self.assert_layers_make_the_artists_picture(levels=6)
        self.assertLessEqual(color.max() - color.min(), 1)

    def test_a_grade_that_reads_the_whole_picture(self):
        # The brightest thing, which sets the scale, is far from the layers.
        spot = add_card("spot", (0, 3, 0), 0.4)
        spot.location.z = 0.01
        shader = spot.active_material.node_tree.nodes["Principled BSDF"]
        shader.inputs["Emission Strength"].default_value = 1
        spot.active_material.cycles.emission_sampling = "NONE"
        add_filter(*add_tree(self.scene), "CompositorNodeNormalize")
        self.assert_layers_make_the_artists_picture(levels=6)

    def test_a_world_volume(self):
        add_volume(add_world(self.scene), "ShaderNodeVolumeAbsorption")
        self.sun.data.type, self.sun.data.energy = "POINT", 30_000
        self.assert_layers_make_the_artists_picture(levels=6)

    def test_a_volume_object(self):
        self.export(parts=("hotspots",))
        expected = self.picture("main.hotspots.png")
        # Blender 5's other way is slow to start, and gives other noise for any change of the scene.
        if hasattr(self.scene.cycles, "volume_biased"):
            self.scene.cycles.volume_biased = True
        cloud = add_scatter("cloud", [(0, 0, 0)])
        tree = cloud.modifiers[0].node_group
        volume = tree.nodes.new("GeometryNodeVolumeCube")
        volume.inputs["Density"].default_value, cloud.scale = 0.05, (6, 3, 6)
        tree.links.new(volume.outputs[0], tree.nodes["Group Output"].inputs[0])
        self.assert_layers_make_the_artists_picture(levels=6)
        self.assert_alike(self.picture("main.hotspots.png"), expected, levels=0)

    def test_layers_are_in_the_pixels_of_a_background_that_was_painted_over(self):
        self.export()
        place = self.shots()["main"]["overlays"]["post"]["at"]
        with (self.folder / "main.png").open("ab") as file:
            file.write(b"painted")
        self.scene.render.resolution_percentage = 50
        self.export()
        self.assertEqual(self.shots()["main"]["overlays"]["post"]["at"], place)

        (self.folder / "main.png").unlink()
        self.export()
        self.assertEqual(self.picture("main.png").shape, (24, 48, 4))
        self.assertAlmostEqual(self.shots()["main"]["overlays"]["post"]["at"][0], 31, delta=1)

    def test_a_drafts_overlay_has_no_dark_edge(self):
        self.post.visible_shadow = False
        self.export(is_draft=True)
        overlay = self.picture("main.post.overlay.png")
        reds = overlay[overlay[..., 3] > 20][:, 0]
        self.assertGreater(reds.min(), 0.9 * reds.max())

    def test_a_layer_deep_in_instances(self):
        coins = add_collection("coins", add_card("disc", (0, 0, 1), 0.5), is_in_scene=False)
        coin = add_instance("coin", coins, (0, 0, 0), role="underlay")
        add_instance("room", add_collection("room", coin, is_in_scene=False), (0, 2, 0))
        self.assertEqual(self.export(), [])
        self.assertCountEqual(self.shots()["main"]["underlays"], ["key", "coin"])
        pixel = self.pixel((0, 2, 1))
        self.assertGreater(self.composed()[pixel][0], self.picture("main.png")[pixel][0] + 30)

    def test_a_tag_that_is_no_number_is_named_before_any_render(self):
        self.post["footlight_parallax"] = "fast"
        with self.assertRaisesRegex(ExportError, "`footlight_parallax` of `post` is `fast`"):
            for news in export(Job(self.folder)):
                self.assertEqual(news.total, 0)

    def test_keyed_and_driven_switches(self):
        walk = add_card("walk", (0, 0, 0.5))
        self.export()
        expected = {path.name: self.picture(path.name) for path in self.folder.glob("*.png")}

        for key in ("hide_render", "visible_camera", "is_holdout"):
            self.post.keyframe_insert(key)
            self.floor.keyframe_insert(key)
        self.key.driver_add("hide_render").driver.expression = "0"
        walk.keyframe_insert("hide_render")
        action = walk.animation_data.action
        walk.animation_data.nla_tracks.new().strips.new("strip", 1, action)
        walk.animation_data.action = None
        self.scene.render.keyframe_insert("film_transparent")

        self.assertEqual(self.export(), [])
        self.assertEqual(len(list(self.folder.glob("*.png"))), 6)
        for name, picture in expected.items():
            self.assert_alike(self.picture(name), picture, levels=0)
