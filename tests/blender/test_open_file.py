"""However an export ends, the open file is as it was."""

from functools import partial
from typing import Any
from unittest import mock

import bmesh
import bpy
from compositor import add_file_output, add_render_of, add_tree
from footlight_export import ExportError, Job, export, panel, run
from kit import SceneTest, add_camera, add_card, add_object, make_quick
from rna_dump import differences, dump


class OpenFileTest(SceneTest):
    def set_output(self, media_type: str, **values: object) -> None:
        image_settings = self.scene.render.image_settings
        if hasattr(image_settings, "media_type"):
            image_settings.media_type = media_type
        for key, value in values.items():
            setattr(image_settings, key, value)

    def make_untidy(self) -> None:
        """Gives the file the settings that an export changes, or that Blender does as it
        renders.
        """
        scene = self.scene
        self.set_output(
            "IMAGE", file_format="OPEN_EXR", color_depth="32", color_mode="RGB", exr_codec="PIZ"
        )
        scene.view_settings.view_transform, scene.view_settings.look = "AgX", "AgX - Punchy"
        scene.view_settings.exposure, scene.view_settings.use_curve_mapping = 0.5, True
        scene.render.use_border, scene.render.border_min_x, scene.render.resolution_percentage = (
            True,
            0.3,
            50,
        )
        scene.camera.data.dof.use_dof = True
        scene.timeline_markers.new("first", frame=1).camera = scene.camera
        scene.timeline_markers.new("later", frame=50).camera = add_camera("spare")
        bpy.data.objects["spare"]["footlight_role"] = "ignore"
        add_card("walk", (0, 0, 0)).hide_viewport = True

        bpy.ops.mesh.primitive_uv_sphere_add(location=(0, 3, 0))
        scene["footlight_triangles"] = 100
        self.key.select_set(True)
        self.post.hide_set(True)

        other = bpy.data.scenes.new("other")
        make_quick(other)
        other.collection.objects.link(scene.camera)
        other.camera, other.frame_current = scene.camera, 77
        tree, picture = add_tree(scene)
        add_file_output(tree, add_render_of(tree, other), self.root / "final")
        add_file_output(tree, picture, self.root / "final").mute = True
        tree.links.new(picture, tree.nodes.new("CompositorNodeViewer").inputs[0])
        scene.frame_set(7, subframe=0.5)

    def assert_export_changes_nothing(self) -> None:
        before = dump()
        self.export()
        self.assertEqual(differences(before), {})

    def test_the_dump_sees_a_change(self) -> None:
        before = dump()
        self.scene.render.image_settings.color_depth = "16"
        self.assertEqual(list(differences(before).values()), [("8", "16")])

    def test_a_finished_export(self) -> None:
        self.make_untidy()
        self.assert_export_changes_nothing()

    def test_output_formats(self) -> None:
        formats: list[tuple[str, dict[str, object]]] = [
            ("IMAGE", {"file_format": "JPEG", "color_mode": "BW", "quality": 71}),
            ("IMAGE", {"file_format": "DPX", "color_depth": "10"}),
            ("IMAGE", {"file_format": "JPEG2000", "color_depth": "12"}),
            (
                "IMAGE",
                {"file_format": "OPEN_EXR", "color_depth": "32", "color_management": "OVERRIDE"},
            ),
            ("MULTI_LAYER_IMAGE", {"file_format": "OPEN_EXR_MULTILAYER", "color_depth": "32"}),
            ("VIDEO", {"file_format": "FFMPEG"}),
        ]
        for media_type, values in formats:
            with self.subTest(values):
                self.set_output(media_type, **values)
                self.scene.render.ffmpeg.gopsize, self.scene.render.ffmpeg.video_bitrate = 7, 1
                self.assert_export_changes_nothing()
                self.assertEqual(self.picture("main.png").shape, (48, 96, 4))

    def test_values_that_are_not_keyed_yet(self) -> None:
        bpy.ops.object.armature_add()
        bone = bpy.context.object.pose.bones[0]
        shader = self.key.active_material.node_tree.nodes["Principled BSDF"]
        dial = add_object("dial", None, (0, 0, 0))
        dial["turns"] = 1.0
        dial.keyframe_insert('["turns"]')
        changes: list[tuple[Any, str, object]] = [
            (self.key, "location", (-2, 1, 0.2)),
            (bone, "rotation_quaternion", (0, 1, 0, 0)),
            (self.sun.data, "energy", 5),
            (shader.inputs["Roughness"], "default_value", 0.9),
            (self.scene.view_settings, "exposure", 1),
        ]
        for owner, key, _ in changes:
            owner.keyframe_insert(key)
        bpy.context.view_layer.update()
        dial["turns"] = 3.0
        for owner, key, value in changes:
            setattr(owner, key, value)
        self.assert_export_changes_nothing()
        self.assertEqual((self.sun.data.energy, dial["turns"]), (5, 3))

    def test_esc_before_each_step(self) -> None:
        self.make_untidy()
        before = dump()
        for steps_done in (0, 3, 5):
            self.stop_export(steps_done)
            self.assertEqual(differences(before), {}, steps_done)

    def test_esc_in_the_panel(self) -> None:
        before = dump()
        # With no window Blender runs no modal operator, so its methods are given a stand-in.
        methods, operator, context = panel.FOOTLIGHT_OT_export, mock.Mock(), mock.Mock()
        operator._steps = export(Job(self.folder))
        operator._step, operator.cancel = (
            partial(methods._step, operator),
            partial(methods.cancel, operator),
        )
        for _ in range(4):
            self.assertEqual(
                methods.modal(operator, context, mock.Mock(type="TIMER")), {"RUNNING_MODAL"}
            )
        self.assertEqual(methods.modal(operator, context, mock.Mock(type="ESC")), {"CANCELLED"})
        self.assertEqual(differences(before), {})
        context.window_manager.event_timer_remove.assert_called_once()

    def test_an_error_in_the_file(self) -> None:
        self.make_untidy()
        self.scene["footlight_format"] = "gif"
        before = dump()
        with self.assertRaisesRegex(ExportError, "gif"):
            self.export()
        self.assertEqual(differences(before), {})

    def test_ctrl_c_between_steps(self) -> None:
        before = dump()
        # The traceback is held, as a console holds it, so the export is not closed by being
        # collected.
        with mock.patch("builtins.print", side_effect=[None, None, KeyboardInterrupt]):
            try:
                run(Job(self.folder))
            except KeyboardInterrupt:
                self.assertEqual(differences(before), {})
            else:
                self.fail("the export was not stopped")

    def test_the_files_name_and_its_saved_state(self):
        blend = self.save_blend()
        saved = blend.read_bytes()
        self.change_everything()
        self.export()
        self.assertEqual((bpy.data.filepath, blend.read_bytes()), (str(blend), saved))
        self.assertCountEqual(self.root.iterdir(), [blend, self.root / "game"])

    def add_texture(self, image):
        tree = self.floor.active_material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])

    def test_paint_that_is_not_saved_is_rendered_and_stays_unsaved(self):
        image = bpy.data.images.new("paint", 2, 2)
        image.pixels = [0, 0, 1, 1] * 4
        self.add_texture(image)
        on_disk = bpy.data.images.new("on disk", 2, 2)
        on_disk.filepath_raw, on_disk.use_fake_user = str(self.root / "texture.png"), True
        on_disk.save()
        saved = (self.root / "texture.png").read_bytes()
        on_disk.pixels = [1, 0, 0, 1] * 4
        paths = bpy.context.preferences.filepaths
        if hasattr(paths, "save_modified_images"):
            paths.save_modified_images = "ALWAYS_SAVE"

        self.export()
        red, _, blue, _ = self.picture("main.png")[0, 0]
        self.assertGreater(blue, red + 100)
        self.assertTrue(image.is_dirty and on_disk.is_dirty)
        self.assertEqual((self.root / "texture.png").read_bytes(), saved)
        self.assertEqual(getattr(paths, "save_modified_images", "ALWAYS_SAVE"), "ALWAYS_SAVE")

    def test_a_texture_at_a_relative_path_is_found(self):
        image = bpy.data.images.new("blue", 2, 2)
        image.pixels = [0, 0, 1, 1] * 4
        image.save(filepath=str(self.root / "blue.png"))
        self.save_blend()
        image = bpy.data.images.load("//blue.png")
        self.add_texture(image)
        self.export()
        red, _, blue, _ = self.picture("main.png")[0, 0]
        self.assertGreater(blue, red + 100)
        self.assertEqual(image.filepath, "//blue.png")

    def test_a_mesh_that_is_being_edited(self):
        bpy.context.view_layer.objects.active = self.floor
        self.floor.select_set(True)
        bpy.ops.object.mode_set(mode="EDIT")
        for vertex in bmesh.from_edit_mesh(self.floor.data).verts:
            vertex.co.z = -1
        bmesh.update_edit_mesh(self.floor.data)
        self.assertEqual(self.export(parts=("set",)), [])
        self.assertEqual((self.written_set().height(0, 0), self.floor.mode), (-1, "EDIT"))

    def test_the_files_scripts_run_only_if_blender_may_run_them(self):
        script = bpy.data.texts.new("lower.py")
        script.write("import bpy\nbpy.data.objects['floor'].location.z = -1")
        script.use_module = True
        job = {"parts": ("set",), "blend": self.save_blend()}
        (note,) = self.export(**job)
        self.assertIn("was not run (Text 'lower.py')", note)
        self.assertEqual(self.written_set().height(0, 0), 0)

        bpy.context.preferences.filepaths.use_scripts_auto_execute = True
        self.addCleanup(bpy.ops.wm.read_factory_settings)
        self.assertEqual(self.export(**job), [])
        self.assertEqual(self.written_set().height(0, 0), -1)

    def test_the_scene_on_show_is_the_one_exported(self):
        other = bpy.data.scenes.new("a second scene")
        make_quick(other)
        with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
            other.camera = add_camera("elsewhere")
            add_card("table", (0, 0, 1))
            self.assertEqual(self.export(), [])
        self.assertEqual(list(self.shots()), ["elsewhere"])
        self.assertEqual(list(self.written_set().nodes), ["elsewhere", "table.mesh"])
