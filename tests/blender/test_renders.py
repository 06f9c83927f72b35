"""The export's renders write nothing of the artist's."""

import shutil

import bpy
from compositor import IS_BLENDER_4, add_file_output, add_group, add_render_of, add_tree
from kit import SceneTest, contents, make_quick


class RenderTest(SceneTest):
    def setUp(self) -> None:
        super().setUp()
        self.final = self.root / "final"
        self.final.mkdir()

    def assert_only_the_artists_renders_write(self) -> None:
        self.export()
        self.assertEqual(list(contents(self.final)), [])
        self.assertIn("key", self.shots()["main"]["underlays"])
        bpy.ops.render.render(write_still=self.scene.render.filepath.startswith(str(self.root)))
        self.assertTrue(any(contents(self.final).values()))

    def test_a_file_output_node(self) -> None:
        add_file_output(*add_tree(self.scene), self.final)
        self.assert_only_the_artists_renders_write()

    def test_a_file_output_node_in_nested_groups(self) -> None:
        add_file_output(*add_group(*add_group(*add_tree(self.scene))), self.final)
        self.assert_only_the_artists_renders_write()

    def test_a_file_output_node_that_is_the_only_output(self) -> None:
        if not IS_BLENDER_4:
            self.skipTest("Blender 5 has no Composite node")
        tree, picture = add_tree(self.scene)
        tree.nodes.remove(tree.nodes["Composite"])
        add_file_output(tree, picture, self.final)
        self.assert_only_the_artists_renders_write()

    def test_file_output_nodes_of_another_scene(self) -> None:
        other = bpy.data.scenes.new("other")
        make_quick(other)
        other.collection.objects.link(self.scene.camera)
        other.camera = self.scene.camera
        add_file_output(*add_tree(other), self.final / "own")
        tree, _ = add_tree(self.scene)
        add_file_output(tree, add_render_of(tree, other), self.final)
        self.assert_only_the_artists_renders_write()

    def test_a_file_output_node_in_a_linked_group(self) -> None:
        tree, picture = add_tree(self.scene)
        group, inside = add_group(tree, picture)
        add_file_output(group, inside, self.final)
        library = str(self.root / "library.blend")
        bpy.data.libraries.write(library, {group})
        with bpy.data.libraries.load(library, link=True) as (_, linked):
            linked.node_groups = ["group"]
        group.user_remap(linked.node_groups[0])
        self.assert_only_the_artists_renders_write()

    def test_the_output_path(self) -> None:
        self.scene.render.filepath = str(self.final / "poster")
        self.assert_only_the_artists_renders_write()

    def test_the_render_cache(self) -> None:
        if not hasattr(self.scene.render, "use_render_cache"):
            self.skipTest("this Blender has no render cache")
        self.scene.render.use_render_cache = True
        bpy.context.preferences.filepaths.render_cache_directory = str(self.final)
        self.assert_only_the_artists_renders_write()

    def test_a_handler_that_publishes_each_render(self) -> None:
        self.scene.render.filepath = str(self.root / "poster.png")
        bpy.app.handlers.render_write.append(
            lambda scene: shutil.copy(scene.render.filepath, self.final)
        )
        self.assert_only_the_artists_renders_write()

    def slot_picture(self, index: int) -> bytes:
        image, path = bpy.data.images["Render Result"], self.root / "slot.png"
        image.render_slots.active_index = index
        image.save_render(str(path))
        return path.read_bytes()

    def test_unsaved_renders_in_every_slot_are_kept(self) -> None:
        bpy.ops.render.render()
        slots = bpy.data.images["Render Result"].render_slots
        indices = range(len(slots))
        for index in indices:
            slots.active_index = index
            bpy.ops.render.render()
        before = [self.slot_picture(index) for index in indices]
        self.export()
        self.assertEqual((slots.active_index, len(slots)), (indices[-1], len(indices)))
        self.assertEqual([self.slot_picture(index) for index in indices], before)
