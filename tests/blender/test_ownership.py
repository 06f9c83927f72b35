"""An export replaces and deletes only files that are still what an export wrote."""

import hashlib
import json
from typing import Any

import bpy
from footlight_export import ExportError, Job, export
from kit import SceneTest, add_camera, add_card, contents

UNDERLAY, OVERLAY = "main.key.underlay.png", "main.post.overlay.png"
PICTURES = ["main.png", "main.hotspots.png", UNDERLAY, OVERLAY]


class OwnershipTest(SceneTest):
    def setUp(self) -> None:
        super().setUp()
        self.assertEqual(self.export(), [])

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def edit(self, name: str) -> bytes:
        with (self.folder / name).open("ab") as file:
            file.write(b"\n# The artist's work.\n")
        return self.read(name)

    def read_record(self) -> dict[str, Any]:
        return dict(json.loads(self.read(".export.json")))

    def write_record(self, **record: object) -> None:
        (self.folder / ".export.json").write_text(json.dumps(record))

    def test_its_own_files_are_replaced_and_deleted(self) -> None:
        before = self.read("main.png")
        self.change_everything()
        bpy.data.objects.remove(self.post)
        self.assertEqual(self.export(), [])
        self.assertNotEqual(self.read("main.png"), before)
        others = [".export.json", "export.toml", "scene.toml", "set.glb"]
        others += ["main.depth.png", "main.key.depth.png"]
        self.assertCountEqual(contents(self.folder), PICTURES[:3] + others)

    def test_every_edited_file_is_kept(self) -> None:
        exported = [*PICTURES, "set.glb", "export.toml"]
        edited = {name: self.edit(name) for name in [*exported, "scene.toml", "script.py"]}
        self.change_everything()
        self.key["footlight_hotspot"] = "Old key"
        for _ in range(2):
            notes = self.export()
            self.assertEqual({name: self.read(name) for name in edited}, edited)
            for name in exported:
                self.assertIn(
                    f"{name} was edited by hand, so it is kept; the new one is {name}.new", notes
                )
            self.assertEqual(len(list(self.folder.glob("*.new"))), len(exported))

    def test_an_edit_made_during_the_export_is_kept(self) -> None:
        self.change_everything()
        for news in export(Job(self.folder)):
            if not isinstance(news, str) and news.done == news.total - 1:
                painted = self.edit("main.png")
        self.assertEqual(self.read("main.png"), painted)

    def test_a_slip_in_scene_toml_during_the_export_costs_no_render(self) -> None:
        before = self.read("main.png")
        self.change_everything()
        steps = export(Job(self.folder))
        next(steps)
        (self.folder / "scene.toml").write_text("music =")
        self.assertIn("scene.toml is not valid TOML", str(list(steps)[-1]))
        self.assertNotEqual(self.read("main.png"), before)
        self.assertEqual(self.read("scene.toml"), b"music =")

    def test_a_hotspot_that_comes_back_has_its_colour(self) -> None:
        self.floor["footlight_hotspot"] = "Floor"
        self.export()
        before = self.read("export.toml")
        self.key.hide_render = True
        self.export(parts=("set",))
        self.key.hide_render = False
        self.export(parts=("set",))
        self.assertEqual(self.read("export.toml"), before)

    def test_an_edited_copy_is_kept(self) -> None:
        self.edit("main.png")
        self.change_everything()
        self.export()
        painted = self.edit("main.png.new")
        self.change_everything()
        self.assertIn("main.png.2.new", self.export()[0])
        self.assertEqual(self.read("main.png.new"), painted)

    def test_the_new_version_is_taken_by_deleting_or_by_renaming(self) -> None:
        self.edit("main.png")
        self.edit("set.glb")
        self.change_everything()
        self.export()
        (self.folder / "main.png").unlink()
        (self.folder / "set.glb.new").replace(self.folder / "set.glb")
        self.change_everything()
        self.assertEqual(self.export(), [])
        self.assertEqual(list(self.folder.glob("*.new")), [])

    def test_an_edited_layer_keeps_its_place(self) -> None:
        place = self.shots()["main"]["overlays"]["post"]["at"]
        self.edit(OVERLAY)
        self.change_everything()
        self.assertIn(f"{OVERLAY} stays at {place}", self.export()[1])
        self.assertEqual(self.shots()["main"]["overlays"]["post"]["at"], place)

    def test_the_authors_keys_win(self) -> None:
        self.scene.view_settings.exposure = 1
        (self.folder / "scene.toml").write_text(
            "film.exposure = 2\n[shots.main]\n"
            'depth = { image = "own.png", near = 1, far = 9 }\n'
            'underlays.key.image = "key.png"\n'
        )
        self.export()
        self.assertNotIn("film", self.tables())
        self.assertNotIn("depth", self.shots()["main"])
        self.assertEqual(list(self.shots()["main"]["underlays"]["key"]), ["at"])

    def test_an_edited_picture_that_is_no_longer_used_is_kept(self) -> None:
        painted = self.edit("main.png")
        self.scene["footlight_format"] = "jpg"
        self.assertIn("no longer uses it", self.export()[0])
        self.assertEqual(self.read("main.png"), painted)

    def test_a_picture_that_the_author_names_is_kept(self) -> None:
        bpy.data.objects.remove(self.post)
        mentions = {
            "script.py": f'picture = "{OVERLAY}"',
            "art.blockout.toml": f'image = "{OVERLAY}"',
            "../../items.toml": f'post.icon = "scenes/yard/{OVERLAY}"',
        }
        for name, text in mentions.items():
            (self.folder / name).write_text(text)
            self.export()
            self.assertIn(OVERLAY, contents(self.folder), name)
            (self.folder / name).unlink()
        self.export()
        self.assertNotIn(OVERLAY, contents(self.folder))

    def test_a_picture_that_an_edited_export_toml_names_is_kept(self) -> None:
        self.edit("export.toml")
        bpy.data.objects.remove(self.post)
        self.export()
        self.assertIn(OVERLAY, contents(self.folder))

    def test_only_a_full_export_deletes_a_shot(self) -> None:
        side = add_camera("side", 1)
        self.export()
        before = self.shots()
        side.hide_render = True
        self.export(parts=("hotspots",))
        self.assertEqual(self.shots(), before)
        self.export(parts=("set",))
        self.assertEqual(list(self.shots()), ["main"])

        side.hide_render = False
        self.export(parts=("set",))
        self.assertEqual(self.shots(), before)
        self.assertEqual(len(list(self.folder.glob("side.*"))), 6)

        side.hide_render = True
        self.export()
        self.assertEqual(list(self.folder.glob("side.*")), [])

    def test_a_record_with_no_version_is_trusted(self) -> None:
        record = self.read_record()
        files = {
            name: hashlib.sha256(self.read(name).replace(b"\r\n", b"\n"))
            for name in record["files"]
        }
        self.write_record(
            files={name: sha.hexdigest() for name, sha in files.items()}, tables=record["tables"]
        )
        before = self.read("main.png")
        self.change_everything()
        self.assertEqual(self.export(), [])
        self.assertNotEqual(self.read("main.png"), before)

    def test_a_record_with_no_version_that_a_stopped_export_emptied_is_mended(self) -> None:
        before, record = contents(self.folder), self.read_record()
        record["tables"]["shots"]["main"].update(underlays={}, overlays={})
        self.write_record(files=record["files"], tables=record["tables"])
        self.export(parts=("set",))
        self.assertEqual(contents(self.folder), before)

    def test_without_digests_nothing_is_lost(self) -> None:
        before, tables = contents(self.folder), self.read_record()["tables"]
        del before[".export.json"]
        self.write_record(tables=tables)
        self.change_everything()
        self.assertIn("main.png is not on record as exported", " ".join(self.export()))
        self.assertEqual({name: self.read(name) for name in before}, before)
        self.assertIn("main.png.new", contents(self.folder))

    def test_without_a_record_a_partial_export_keeps_the_keys(self) -> None:
        before = self.read("export.toml")
        (self.folder / ".export.json").unlink()
        self.assertEqual(self.export(parts=("set",)), [])
        self.assertEqual(self.read("export.toml"), before)

    def test_a_damaged_record_is_copied(self) -> None:
        damaged = self.edit(".export.json")
        self.assertIn(".export.json.damaged", self.export()[0])
        self.assertEqual(self.read(".export.json.damaged"), damaged)

    def test_names_in_the_record_reach_only_the_folders_pictures(self) -> None:
        record = self.read_record()
        names = ["../other.png", str(self.root / "absolute.png"), "script.py"]
        for name in names:
            (self.folder / name).write_bytes(b"work")
            record["files"][name] = hashlib.sha256(b"work").hexdigest()
        self.write_record(**record)
        self.export()
        self.assertEqual([self.read(name) for name in names], [b"work"] * 3)

    def test_names_in_the_blend_stay_in_the_folder(self) -> None:
        before = set(contents(self.root))
        self.scene.camera.name = "../up"
        self.key["footlight_prop"], self.key["footlight_state"] = "/key", "..\\.."
        self.export()
        added = {(self.root / name).parent for name in set(contents(self.root)) - before}
        self.assertEqual(added, {self.folder})

    def test_links_are_neither_followed_nor_replaced(self) -> None:
        painting = self.root / "painting.png"
        (self.folder / "main.png").replace(painting)
        before = painting.read_bytes()
        links = {
            "main.png": painting,
            "main.png.new": self.root / "a",
            "scene.toml": self.root / "b",
        }
        for name, target in links.items():
            (self.folder / name).unlink(missing_ok=True)
            (self.folder / name).symlink_to(target)
        self.change_everything()
        self.export()
        self.assertEqual({name: (self.folder / name).readlink() for name in links}, links)
        self.assertEqual(painting.read_bytes(), before)
        self.assertCountEqual(self.root.iterdir(), [self.root / "game", painting])

    def test_names_that_come_to_one_file_or_key_are_refused(self) -> None:
        before = contents(self.folder)
        for first, second in (
            ({"prop": "a?"}, {"prop": "a!"}),
            ({"prop": "a_b"}, {"prop": "a", "state": "b"}),
        ):
            cards = [
                add_card("card", (0, 0, 1), 1, role="underlay", **tags) for tags in (first, second)
            ]
            with self.assertRaisesRegex(ExportError, "under one name"):
                self.export()
            for card in cards:
                bpy.data.objects.remove(card)
        self.assertEqual(contents(self.folder), before)
