"""Blender's numbered copies stay apart, and a name that scripts may use never moves."""

import json

import bpy
from kit import SceneTest, add_camera, add_card, add_object


class NameTest(SceneTest):
    def hotspot_names(self):
        return {prop: about["name"] for prop, about in self.tables()["hotspots"].items()}

    def test_copies_with_hotspots_of_their_own(self):
        add_card("Cube", (-5, 2, 1), 0.5)
        add_card("Cube.001", (-3, 2, 1), 0.5, hotspot="Crate")
        add_card("Cube.002", (-1, 2, 1), 0.5, hotspot="Door")
        add_card("Cube.002.block", (-1, 2, 0), 0.5)
        add_card("jar", (1, 2, 1), 0.5, hotspot="Jam")
        add_card("jar.001", (3, 2, 1), 0.5, hotspot="Honey")
        add_card("jar.002", (5, 2, 1), 0.5, hotspot="Jam")
        self.assertEqual(self.export(parts=("set", "hotspots")), [])

        found = self.hotspots_at(*[(x, 2, 1) for x in range(-5, 6, 2)])
        self.assertEqual(found, [None, "Cube", "Cube_002", "jar", "jar_001", "jar"])
        names = [self.hotspot_names()[prop] for prop in found[1:]]
        self.assertEqual(names, ["Crate", "Door", "Jam", "Honey", "Jam"])
        written = self.written_set()
        self.assertEqual([written.height(x, 2, "Cube.mesh") for x in (-5, -3, -1)], [None, 1, None])
        self.assertEqual([name for name in written.nodes if "block" in name], ["Cube_002.block"])

    def test_layers_are_one_prop_only_if_the_artist_named_them(self):
        for number, name in enumerate(("Cube.001", "Cube.002", "lamp", "lamp.001")):
            add_card(name, (3 * number - 5, 2, 1), 0.5, role="underlay")
        add_card("Cone", (-1, -2, 1), 0.5, state="up")
        add_card("Cone.001", (1, -2, 1), 0.5, state="down")
        self.assertEqual(self.export(), [])
        layers = ["Cube", "Cube_002", "lamp", "Cone_up", "Cone_down", "key"]
        self.assertCountEqual(self.shots()["main"]["underlays"], layers)

    def test_a_name_stays_as_copies_come_and_go(self):
        door = add_card("Cube.005", (0, 2, 1), hotspot="Door")
        self.export(parts=("set",))
        add_card("Cube.001", (3, 2, 1), hotspot="Crate")
        door["footlight_hotspot"] = "Gate"
        self.export(parts=("set",))
        self.assertEqual(self.hotspot_names(), {"Cube": "Gate", "Cube_001": "Crate", "key": "Key"})
        bpy.data.objects.remove(door)
        self.export(parts=("set",))
        self.assertEqual(self.hotspot_names(), {"Cube_001": "Crate", "key": "Key"})

    def test_the_first_releases_props_keep_their_names(self):
        add_card("Cube.001", (-3, 2, 1), hotspot="Crate")
        add_card("Cube.002", (0, 2, 1), hotspot="Door")
        add_card("Cone.001", (-1, -2, 1), 0.5, role="underlay")
        add_card("Cone.002", (1, -2, 1), 0.5, role="underlay")
        # It kept the last of the hotspots' names, and made one layer of the cones.
        tables = {
            "hotspots": {"Cube": {"color": "#123456", "name": "Door"}},
            "shots": {"main": {"underlays": {"Cone": {"image": "cone.png", "at": [0, 0]}}}},
        }
        self.folder.mkdir()
        (self.folder / ".export.json").write_text(json.dumps({"files": {}, "tables": tables}))
        for _ in range(2):
            self.assertEqual(self.export(), [])
            self.assertEqual(self.tables()["hotspots"]["Cube"], tables["hotspots"]["Cube"])
            self.assertEqual(self.hotspots_at((-3, 2, 1), (0, 2, 1)), ["Cube_001", "Cube"])
            self.assertCountEqual(self.shots()["main"]["underlays"], ["Cone", "key"])

    def test_two_hotspots_of_one_prop_are_named(self):
        add_card("door.left", (-2, 2, 1), hotspot="Left door")
        add_card("door.right", (2, 2, 1), hotspot="Right door")
        (note,) = self.export(parts=("set",))
        self.assertIn("`door.left` is part of the prop `door`", note)

    def test_copies_of_cameras_and_marks(self):
        add_camera("main.001", 2)
        add_object("Empty.001", None, (1, 0, 0))
        add_object("Empty.002", None, (2, 0, 0))
        self.assertEqual(self.export(parts=("set",)), [])
        self.assertEqual(list(self.shots()), ["main", "main_001"])
        written = self.written_set()
        self.assertEqual([written.place(name)[0] for name in ("Empty", "Empty_002")], [1, 2])
