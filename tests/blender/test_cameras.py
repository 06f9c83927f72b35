"""Each shot is its own camera's picture, and the set lines up with it."""

import math

import bpy
import numpy as np
from kit import SceneTest, add_camera, add_card, add_object
from mathutils import Matrix, Quaternion, Vector


class CameraTest(SceneTest):
    def setUp(self):
        super().setUp()
        add_card("table", (2, 2, 1))
        self.mark = add_object("mark", None, (4.1, 1, 0))
        self.mark.rotation_euler.z = math.pi / 2

    def engine_pixel(self, shot, mark):
        """The row and the column where a camera of the set sees a mark of the set."""
        written = self.written_set()
        node = written.nodes[shot]
        x, y, z, w = node["rotation"]
        pose = Matrix.LocRotScale(node["translation"], Quaternion((w, x, y, z)), None)
        local = pose.inverted() @ Vector(written.nodes[mark]["translation"])
        lens = written.document["cameras"][node["camera"]]["perspective"]
        across = local.xy / -local.z / math.tan(lens["yfov"] / 2) * 24
        shift = self.shots()[shot].get("shift", (0, 0))
        return int(24 - across.y + shift[1] * 48), int(48 + across.x - shift[0] * 96)

    def test_cameras_bound_to_markers(self):
        cameras = [self.scene.camera, add_camera("side", 3), add_camera("third", -3)]
        expected = {}
        for camera in cameras:
            self.scene.camera = camera
            expected[camera.name] = self.own_render()
        for frame, camera in enumerate(cameras, 1):
            self.scene.timeline_markers.new(camera.name, frame=frame).camera = camera
        self.scene.frame_set(2)

        self.assertEqual(self.export(), [])
        self.assertEqual(self.tables()["opens_on"], "side")
        for name, picture in expected.items():
            self.assert_alike(self.composed(name), picture, levels=40, share=0.01)

    def test_a_camera_that_is_hidden_and_keyed(self):
        camera = self.scene.camera
        for frame, (x, lens) in ((1, (0, 50)), (9, (2, 30))):
            camera.location.x, camera.data.lens = x, lens
            camera.keyframe_insert("location", frame=frame)
            camera.data.keyframe_insert("lens", frame=frame)
        self.scene.frame_set(9)
        expected = self.pixel(self.mark.location)
        self.scene.frame_set(1)
        camera.hide_viewport = camera.hide_render = True
        self.scene.frame_set(9)
        self.assertEqual(self.export(parts=("set",)), [])
        self.assertEqual(self.engine_pixel("main", "mark"), expected)

    def test_a_mirrored_camera(self):
        self.scene.camera.data.shift_x = 0.1
        for scale in ((-1, 1, 1), (2, -2, 2)):
            with self.subTest(scale):
                self.scene.camera.scale = scale
                self.assertEqual(self.export(), [])
                self.assert_alike(self.composed(), self.own_render(), levels=40, share=0.01)
                self.assertEqual(self.engine_pixel("main", "mark"), self.pixel(self.mark.location))
                # It still faces away from the middle of the scene.
                node = self.written_set().nodes["mark"]
                x, y, z, w = node["rotation"]
                facing = Quaternion((w, x, y, z)) @ Vector((0, 0, 1))
                self.assertAlmostEqual(facing.x * node["translation"][0], 4.1, places=4)

    def test_one_mirrored_camera_among_others_is_turned_back(self):
        odd = add_camera("odd")
        odd.scale.x, odd.data.shift_x, self.scene.camera.data.shift_x = -1, -0.1, 0.1
        (note,) = self.export()
        self.assertIn("the camera `odd` is mirrored", note)
        self.assert_alike(self.composed("odd"), self.composed("main"), levels=40, share=0.04)
        self.assertEqual(self.engine_pixel("odd", "mark"), self.engine_pixel("main", "mark"))
        self.assert_alike(self.picture("odd.hotspots.png"), self.picture("main.hotspots.png"))

    def test_the_resolution_percentage(self):
        render = self.scene.render
        render.resolution_x, render.resolution_y, render.resolution_percentage = 193, 97, 50
        add_camera("wide")["footlight_size"] = (400, 0)
        self.assertEqual(self.export(), [])
        self.assert_alike(self.composed(), self.own_render(), levels=40, share=0.01)
        self.assertEqual(self.picture("main.hotspots.png").shape, (48, 96, 4))
        self.assertEqual(self.picture("wide.png").shape, (48, 200, 4))

    def test_a_scene_in_centimetres(self):
        lamp = add_object("lamp", bpy.data.lights.new("lamp", "POINT"), (0, 0, 3))
        flat = add_camera("flat")
        flat.data.type = "ORTHO"
        self.export(parts=("set",))
        expected = self.written_set()

        self.scene.unit_settings.scale_length = 0.01
        for obj in self.scene.objects:
            obj.location *= 100
            obj.scale *= 100 if obj.type == "MESH" else 1
        for camera in bpy.data.cameras:
            camera.clip_start, camera.clip_end, camera.ortho_scale = 10, 100_000, 600
        # The same picture takes this much more of a lamp that Cycles finds so much further away.
        lamp.data.energy *= 100**2
        self.assertEqual(self.export(parts=("set",)), [])

        def numbers(value):
            if isinstance(value, dict | list):
                inner = value.values() if isinstance(value, dict) else value
                return [number for each in inner for number in numbers(each)]
            return [] if isinstance(value, str) else [value]

        written = self.written_set()
        np.testing.assert_allclose(written.triangles(), expected.triangles(), atol=1e-4)
        np.testing.assert_allclose(
            numbers(written.document), numbers(expected.document), rtol=1e-4, atol=1e-4
        )
