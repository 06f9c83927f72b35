"""The set holds what the artist's render shows, whatever the viewport does."""

import bpy
from kit import (
    SceneTest,
    add_card,
    add_collection,
    add_fog_box,
    add_instance,
    add_object,
    add_scatter,
    add_sphere,
    extras,
    shader_input,
)


def layer_collection(collection):
    return bpy.context.view_layer.layer_collection.children[collection.name]


def mix_with_transparent(obj, node, output):
    """The surface is transparent where that output is 1."""
    tree = obj.active_material.node_tree
    mix = tree.nodes.new("ShaderNodeMixShader")
    tree.links.new(tree.nodes.new(node).outputs[output], mix.inputs[0])
    tree.links.new(tree.nodes["Principled BSDF"].outputs[0], mix.inputs[1])
    tree.links.new(tree.nodes.new("ShaderNodeBsdfTransparent").outputs[0], mix.inputs[2])
    tree.links.new(mix.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])


class GeometryTest(SceneTest):
    def row(self, count, y=2):
        """Cards a metre above the floor, side by side."""
        return [add_card(f"card{y}_{n}", (1.5 * n - 5, y, 1), 0.6) for n in range(count)]

    def export_set(self):
        self.assertEqual(self.export(parts=("set",)), [])
        return self.written_set()

    def heights(self, objects):
        written = self.export_set()
        return [written.height(*obj.location.xy) for obj in objects]

    def test_what_the_viewport_hides(self):
        cards = self.row(4)
        cards[0].hide_set(True)
        cards[1].hide_viewport = True
        add_collection("disabled", cards[2]).hide_viewport = True
        layer_collection(add_collection("hidden", cards[3])).hide_viewport = True
        self.assertEqual(self.heights(cards), [1] * 4)

    def test_what_the_render_hides(self):
        cards = self.row(5)
        cards[0].hide_render = True
        add_collection("off", cards[1]).hide_render = True
        layer_collection(add_collection("excluded", cards[2])).exclude = True
        # Neither a parent nor one of two collections hides an object.
        cards[3].parent = add_object("parent", None, (0, 0, 0))
        cards[3].parent.hide_render = True
        bpy.data.collections["off"].objects.link(cards[4])
        self.assertEqual(self.heights(cards), [0, 0, 0, 1, 1])

    def test_areas_proxies_and_marks_however_they_are_hidden(self):
        areas = [add_card(f"area{n}.walk", (3 * n, 0, 0)) for n in range(4)]
        areas[0].hide_set(True)
        areas[1].hide_viewport = areas[1].hide_render = True
        areas[2].keyframe_insert("hide_render")
        proxy, mark = add_card("step", (0, 2, 0.2), role="proxy"), add_object("a", None, (0, 0, 0))
        mark.constraints.new("COPY_LOCATION").target = self.key
        helpers = add_collection("helpers", areas[3], proxy, mark)
        helpers.hide_render = helpers.hide_viewport = True

        written = self.export_set()
        self.assertEqual([written.height(3 * n, 0, ".walk") for n in range(4)], [0] * 4)
        self.assertEqual((written.height(0, 2), written.place("a")), (0.2, (-3, 0, 0.1)))

    def test_a_walk_area_in_an_excluded_collection_is_named(self):
        layer_collection(add_collection("helpers", add_card("walk", (0, 0, 0)))).exclude = True
        (note,) = self.export(parts=("set",))
        self.assertIn("`walk` is left out", note)

    def test_modifiers_are_the_renders(self):
        cards = self.row(3)
        for card, is_rendered in zip(cards, (True, False), strict=False):
            lift = card.modifiers.new("lift", "DISPLACE")
            lift.direction, lift.mid_level = "Z", 0
            lift.show_render, lift.show_viewport = is_rendered, not is_rendered
        smooth = cards[2].modifiers.new("smooth", "SUBSURF")
        smooth.levels, smooth.render_levels = 0, 2
        self.assertEqual(self.heights(cards), [2, 1, 1])
        self.assertEqual(len(self.written_set().triangles(f"{cards[2].name}.mesh")), 32)

    def test_keyed_and_driven_visibility(self):
        cards = self.row(4)
        for card, values in zip(cards, ((False, True), (True, False)), strict=False):
            for frame, value in zip((1, 10), values, strict=True):
                card.hide_render = value
                card.keyframe_insert("hide_render", frame=frame)
        cards[2].driver_add("hide_render").driver.expression = "frame > 5"
        cards[3].driver_add("visible_camera").driver.expression = "frame < 5"
        for card in cards:
            card.hide_viewport = True
        self.scene.frame_set(10)
        self.assertEqual(self.heights(cards), [0, 1, 0, 0])

    def test_instances_of_every_kind(self):
        source = add_card("source", (0, 0, 1), 0.5)
        lamp = add_object("lamp", bpy.data.lights.new("lamp", "POINT"), (0, 0, 3))
        inner = add_collection("inner", source, lamp, is_in_scene=False)
        nested = add_collection("outer", add_instance("in", inner, (0, 0, 1)), is_in_scene=False)
        add_instance("plain", inner, (-5, 2, 0)).hide_set(True)
        add_instance("nested", nested, (-3, 2, 0))
        add_scatter("cubes", [(-1, 2, 1), (1, 2, 2)]).modifiers[0].show_viewport = False
        # The source of a scatter is kept out of the picture, and its copies are not.
        model = add_card("model", (0, -2, 0.5), 0.5, role="ignore")
        add_scatter("copies", [(3, 2, 1.25)], model)
        add_scatter("far", [(5, 2, 1)], role="scenery")
        bpy.ops.object.metaball_add(location=(3, -2, 0), radius=1.5)

        written = self.export_set()
        heights = [written.height(x, 2) for x in (-5, -3, -1, 1, 3, 5)]
        self.assertEqual(heights, [1, 2, 1.5, 2.5, 1.25, 0])
        self.assertEqual(written.height(0, -2), 0)
        self.assertGreater(written.height(3, -2), 0.5)
        lamps = [node for node in written.document["nodes"] if node["name"] == "lamp"]
        self.assertCountEqual([round(node["translation"][1]) for node in lamps], [3, 4])

    def test_a_room_that_is_an_instance_keeps_its_tags(self):
        members = [
            add_card("walk", (0, 0, 0.3)),
            add_card("rug", (-3, 0, 1), 0.5, role="scenery"),
            add_card("coin", (-1.5, 0, 1), 0.5, role="underlay", hotspot="Coin"),
            add_card("leaf", (1.5, 0, 1), 0.5, role="overlay"),
            add_card("shelf", (3, 0, 1), 0.5),
            add_object("door", None, (1, 0, 0)),
        ]
        add_instance("room", add_collection("room", *members, is_in_scene=False), (0, 2, 0))
        self.assertEqual(self.export(), [])

        written = self.written_set()
        self.assertEqual([written.height(x, 2) for x in (-3, -1.5, 0, 1.5, 3)], [0, 1, 0, 0, 1])
        self.assertEqual((written.height(0, 2, "walk"), written.place("door")), (0.3, (1, 2, 0)))
        self.assertEqual(self.hotspots_at((-1.5, 2, 1), (3, 2, 1)), ["coin", None])
        background = self.picture("main.png")
        pixels = [background[self.pixel((x, 2, 1))] for x in (-3, -1.5, 0, 1.5, 3)]
        self.assertEqual([red > green + 50 for red, green, _, _ in pixels], [1, 0, 0, 0, 1])
        shot = self.shots()["main"]
        self.assertIn("coin", shot["underlays"])
        self.assertLess(self.picture(shot["overlays"]["leaf"]["image"]).shape[1], 12)

    def test_objects_that_are_linked_from_another_file(self):
        cards = self.row(3)
        cards[0]["footlight_hotspot"], cards[0]["footlight_role"] = "Coin", "underlay"
        cards[0].keyframe_insert("hide_render")
        shader_input(cards[1], "Alpha").default_value = 0.1
        walk = add_card("walk", (0, 0, 0.3))
        walk.hide_render = walk.hide_viewport = True
        room = add_collection("room", *cards, walk, is_in_scene=False)
        library = str(self.root / "library.blend")
        bpy.data.libraries.write(library, {room})
        bpy.data.batch_remove([room, *room.objects])
        with bpy.data.libraries.load(library, link=True) as (_, linked):
            linked.collections = ["room"]
        add_instance("room", linked.collections[0], (0, 0, 0))

        self.assertEqual(self.export(), [])
        written = self.written_set()
        self.assertEqual([written.height(x, 2) for x in (-5, -3.5, -2)], [1, 0, 1])
        self.assertEqual(written.height(0, 0, "walk"), 0.3)
        self.assertEqual(self.hotspots_at((-5, 2, 1)), ["card2_0"])
        self.assertIn("card2_0", self.shots()["main"]["underlays"])

    def test_a_walk_area_that_is_a_filled_curve_with_a_hole(self):
        curve = bpy.data.curves.new("walk", "CURVE")
        curve.dimensions, curve.fill_mode = "2D", "BOTH"
        for size in (3, 1):
            spline = curve.splines.new("POLY")
            spline.points.add(3)
            for point, (x, y) in zip(
                spline.points, ((1, 1), (-1, 1), (-1, -1), (1, -1)), strict=True
            ):
                point.co = (x * size, y * size, 0, 1)
            spline.use_cyclic_u = True
        add_object("walk", curve, (0, 0, 0)).hide_set(True)
        written = self.export_set()
        self.assertEqual([written.height(x, 0, "walk") for x in (0, 2, 4)], [None, 0, None])
        self.assertEqual(len(written.triangles("walk")), 8)

    def test_what_the_camera_does_not_see(self):
        cards = self.row(7)
        cards[0].visible_camera = False
        layer_collection(add_collection("indirect", cards[1])).indirect_only = True
        mix_with_transparent(cards[2], "ShaderNodeLightPath", "Is Camera Ray")
        shader_input(cards[3], "Alpha").default_value = 0.2
        shader_input(cards[4], "Transmission Weight").default_value = 1
        shader_input(cards[4], "Roughness").default_value = 0
        unseen = add_collection("unseen", add_card("in", (0, 0, 1), 0.5), is_in_scene=False)
        for card in cards[5:]:
            bpy.data.objects.remove(card)
        cards[5:] = [add_instance("instance", unseen, (3, 2, 0)), add_fog_box("fog", (0, 0, 0), 9)]
        cards[5].visible_camera = False
        self.assertEqual(self.heights(cards), [0] * 7)
        written = self.written_set()
        shading = [written.height(*card.location.xy, is_seen=False) for card in cards]
        self.assertEqual(shading, [1, 1, 1, None, 1, 1, None])

    def test_what_casts_no_shadow(self):
        cards = self.row(2)
        cards[0].visible_shadow = cards[1].visible_shadow = cards[1].visible_camera = False
        nodes = self.export_set().nodes
        self.assertEqual(extras(nodes[f"{cards[0].name}.mesh"]), {"shadows": False})
        self.assertEqual(extras(nodes["floor.mesh"]), {})
        self.assertNotIn(f"{cards[1].name}.mesh", nodes)

    def test_each_state_has_its_mesh(self):
        add_card("door.shut", (0, 2, 1), state="shut")
        add_card("door.open", (2, 2, 1), state="open")
        nodes = [
            node for node in self.export_set().document["nodes"] if node["name"] == "door.mesh"
        ]
        self.assertEqual([extras(node) for node in nodes], [{"state": "open"}, {"state": "shut"}])

    def test_a_face_is_cut_to_the_holes_of_its_texture(self):
        self.scene.render.resolution_x, self.scene.render.resolution_y = 320, 160
        fence = add_card("fence", (0, 0, 3), 1)
        fence.scale = (2, 2, 2)
        tree = fence.active_material.node_tree
        checker = tree.nodes.new("ShaderNodeTexChecker")
        checker.inputs["Scale"].default_value = 3
        tree.links.new(checker.outputs[1], shader_input(fence, "Alpha"))
        written = self.export_set()
        heights = [written.height(x, y) for x in (-1.3, 0.1, 1.4) for y in (-1.2, 0.2, 1.3)]
        self.assertIn(heights, ([3, 0] * 4 + [3], [0, 3] * 4 + [0]))

        self.scene["footlight_triangles"] = 400
        self.export(parts=("set",))
        self.assertTrue(20 < len(self.written_set().triangles("fence.mesh")) <= 102)

    def test_what_only_seems_to_be_unseen(self):
        cards = self.row(5)
        mix_with_transparent(cards[0], "ShaderNodeLightPath", "Is Shadow Ray")
        shader_input(cards[1], "Alpha").default_value = 0.9
        shader_input(cards[2], "Transmission Weight").default_value = 1
        shader_input(cards[2], "Roughness").default_value = 0.8
        cards[3].is_holdout = True
        cards[4].is_shadow_catcher = True
        self.assertEqual(self.heights(cards), [1] * 5)

    def test_a_room_whose_near_walls_are_transparent_from_outside(self):
        room = add_sphere("room", (0, 0, 4), 2.5)
        room.data.flip_normals()
        room.data.materials.append(self.floor.active_material.copy())
        mix_with_transparent(room, "ShaderNodeNewGeometry", "Backfacing")
        self.assertEqual(self.export_set().height(0, 0), 1.5)
        self.assertEqual(self.written_set().height(0, 0, is_seen=False), 6.5)

    def test_a_wall_that_eevee_culls(self):
        cards = self.row(2)
        cards[0].data.flip_normals()
        for card in cards:
            card.active_material.use_backface_culling = True
        self.assertEqual(self.heights(cards), [1, 1])
        self.scene.render.engine = (
            "BLENDER_EEVEE" if bpy.app.version >= (5,) else "BLENDER_EEVEE_NEXT"
        )
        self.assertEqual(self.heights(cards), [0, 1])

    def test_clear_boxes_that_stand_on_the_floor(self):
        add_fog_box("fog", (-4, 0, 2), 4)
        case = add_fog_box("case", (1, 1, 1), 2)
        case.active_material = self.floor.active_material.copy()
        mix_with_transparent(case, "ShaderNodeLightPath", "Is Camera Ray")
        self.assertEqual(len(self.export_set().triangles()), 4)

    def test_fog_and_glass_that_no_camera_meets_hide_nobody(self):
        add_fog_box("fog", (0, 0, 0), 100)
        skylight = add_card("skylight", (0, 0, 25))
        shader_input(skylight, "Transmission Weight").default_value = 1
        shader_input(skylight, "Roughness").default_value = 0
        add_card("roof", (3, 0, 25))
        self.assertEqual(self.heights([skylight, bpy.data.objects["roof"]]), [0, 25])
        self.assertNotIn("fog.mesh", self.written_set().nodes)

    def test_a_background_scene(self):
        self.scene.background_set = bpy.data.scenes.new("backdrop")
        (card,) = self.row(1)
        self.scene.collection.objects.unlink(card)
        self.scene.background_set.collection.objects.link(card)
        self.assertEqual(self.heights([card]), [1])

    def test_particles_and_instances_on_vertices(self):
        emitter = add_card("emitter", (-3, 2, 1), 0.3)
        settings = emitter.modifiers.new("stones", "PARTICLE_SYSTEM").particle_system.settings
        settings.type, settings.count, settings.render_type = "HAIR", 5, "OBJECT"
        settings.instance_object = add_card("stone", (0, 0, 50), role="ignore")
        emitter.show_instancer_for_render = False
        posts = add_card("posts", (2, 2, 1), 1)
        posts.instance_type, posts.show_instancer_for_render = "VERTS", False
        add_card("cap", (0, 0, 0.5), 0.3).parent = posts
        written = self.export_set()
        self.assertEqual(len(written.triangles("emitter.mesh")), 10)
        self.assertEqual([written.height(*at) for at in ((2, 2), (3, 3), (1, 1))], [0, 1.5, 1.5])

    def test_a_window_keeps_its_frame(self):
        window = add_card("window", (0, 2, 1))
        window.data.clear_geometry()
        points = [(x, y, 0) for x in (-2, 0, 2) for y in (-1, 1)]
        window.data.from_pydata(points, [], [(0, 2, 3, 1), (2, 4, 5, 3)])
        shader_input(window, "Alpha").default_value = 0.1
        window.data.materials.append(self.floor.active_material)
        window.data.polygons[1].material_index = 1
        written = self.export_set()
        self.assertEqual((written.height(-1, 2), written.height(1, 2)), (0, 1))

    def test_one_texture_for_a_wall_and_its_window(self):
        wall = add_card("wall", (0, 2, 1))
        wall.data.clear_geometry()
        points = [(x, y, 0) for x in (-2, 0, 2) for y in (-1, 1)]
        wall.data.from_pydata(points, [], [(0, 2, 3, 1), (2, 4, 5, 3)])
        tree = wall.active_material.node_tree
        step = tree.nodes.new("ShaderNodeMath")
        step.operation, step.inputs[1].default_value = "GREATER_THAN", 0.5
        tree.links.new(tree.nodes.new("ShaderNodeTexGradient").outputs[1], step.inputs[0])
        tree.links.new(step.outputs[0], shader_input(wall, "Alpha"))
        written = self.export_set()
        self.assertEqual((written.height(-1, 2), written.height(1, 2)), (0, 1))

    def test_mirrors(self):
        shader_input(self.floor, "Roughness").default_value = 0.1
        glass, rough, small = self.row(3)
        ball = add_sphere("ball", (0, -2, 1))
        ball.data.materials.append(self.floor.active_material)
        small.active_material, small.scale = self.floor.active_material, (0.2, 0.2, 0.2)
        for name, value in (("Roughness", 0), ("Metallic", 1), ("Base Color", (0.9, 0.9, 0.9, 1))):
            shader_input(glass, name).default_value = value
        shader_input(rough, "Metallic").default_value = 1
        self.export_set()
        expected = {
            "floor": {"reflectance": 0.04, "roughness": 0.1},
            glass.name: {"reflectance": 0.9, "roughness": 0},
        }
        self.assertEqual(self.tables()["mirrors"], expected)
        self.export(parts=("hotspots",))
        self.assertEqual(self.tables()["mirrors"], expected)


class BudgetTest(SceneTest):
    def assert_the_statue_outlasts(self, add_pebbles):
        self.scene["footlight_triangles"] = 2000
        add_sphere("statue", (0, 0, 1))
        add_pebbles([(x / 4 - 5, y / 4 - 3, 0) for x in range(40) for y in range(25)])
        self.assertEqual(self.export(parts=("set",)), [])
        written = self.written_set()
        self.assertTrue(1500 < len(written.triangles()) <= 2000, len(written.triangles()))
        self.assertGreater(len(written.triangles("statue.mesh")), 500)
        self.assertEqual(len(written.triangles("floor.mesh")), 2)

    def test_a_scatter_of_instances(self):
        self.assert_the_statue_outlasts(lambda at: add_scatter("pebbles", at, size=0.04))

    def test_a_scatter_in_one_mesh(self):
        self.assert_the_statue_outlasts(
            lambda at: add_scatter("pebbles", at, size=0.04, is_realized=True)
        )

    def test_a_scatter_of_objects(self):
        mesh = add_sphere("pebble", (0, 0, 0), 0.02).data
        self.assert_the_statue_outlasts(lambda at: [add_object("pebble", mesh, p) for p in at])

    def test_the_largest_copies_are_kept(self):
        self.scene["footlight_triangles"] = 200
        mesh = add_sphere("pebble", (5, 0, 0), 0.01).data
        for number in range(50):
            add_object("pebble", mesh, (number / 10, 2, 0))
        add_object("rock", mesh, (0, -2, 0)).scale = (50, 50, 50)
        self.export(parts=("set",))
        self.assertLessEqual(len(self.written_set().triangles()), 200)
        self.assertGreater(self.written_set().height(0, -2), 0.4)

    def test_proxies_that_are_over_the_budget_are_named(self):
        self.scene["footlight_triangles"] = 100
        add_sphere("hill", (0, 0, 0), role="proxy")
        (note,) = self.export(parts=("set",))
        self.assertRegex(note, "over the budget of 100; simplify `hill`")
        self.assertEqual(len(self.written_set().triangles("floor.mesh")), 2)
