//! What is drawn, against rays cast here through the same files.

use base64::Engine;
use glam::{Mat4, Quat, Vec2, Vec3};
use image::{Rgb, RgbImage};
use serde_json::{Value as Json, json};

use crate::kit::{Fixture, footlight, project, read_json, run, vector};

const GREY: Rgb<u8> = Rgb([150, 160, 170]);
const SET: &str = "scenes/yard/set.gltf";

/// The triangles of the named nodes of a fixture's glTF file, which has neither indices nor
/// hierarchy.
fn triangles(gltf: &Json, names: &[&str], offset: Vec3) -> Vec<[Vec3; 3]> {
    let data = gltf["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap().1;
    let data = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
    let index = |json: &Json| json.as_u64().unwrap() as usize;
    let mut corners = Vec::new();
    for node in gltf["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|node| names.iter().any(|name| node["name"] == *name))
    {
        let view = &gltf["bufferViews"][index(
            &gltf["meshes"][index(&node["mesh"])]["primitives"][0]["attributes"]["POSITION"],
        )];
        let bytes = &data[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        corners.extend(
            bytes.chunks(12).map(|corner| {
                Vec3::from(bytemuck::pod_read_unaligned::<[f32; 3]>(corner)) + offset
            }),
        );
    }
    corners.as_chunks().0.to_vec()
}

fn hit(triangles: &[[Vec3; 3]], origin: Vec3, direction: Vec3) -> f32 {
    let distance = |&[a, b, c]: &[Vec3; 3]| {
        let normal = (b - a).cross(c - a);
        let distance = normal.dot(a - origin) / normal.dot(direction);
        let point = origin + direction * distance;
        let is_inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= -1e-6);
        (distance > 1e-4 && is_inside).then_some(distance)
    };
    triangles.iter().filter_map(distance).fold(f32::INFINITY, f32::min)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Truth {
    Plate,
    Figure,
    Shadow,
    Unsure,
}

struct Trial {
    light: Json,
    light_at: Vec3,
    light_aim: Vec3,
    eye: Vec3,
    eye_aim: Vec3,
    /// Half the height of an orthographic view.
    orthographic: Option<f32>,
    figures: Vec<Vec3>,
}

fn aimed(from: Vec3, at: Vec3) -> Quat {
    let line = (at - from).normalize();
    Quat::from_rotation_y(f32::atan2(-line.x, -line.z)) * Quat::from_rotation_x(line.y.asin())
}

impl Trial {
    fn sunny() -> Self {
        let (light, figures) = (
            json!({ "type": "directional", "intensity": 2000 }),
            vec![Vec3::new(-1.7, 0.0, -1.0), Vec3::new(0.5, 0.0, -2.5)],
        );
        Self {
            light,
            light_at: Vec3::new(-4.0, 4.0, 4.0),
            light_aim: Vec3::ZERO,
            eye: Vec3::new(0.0, 4.0, 6.0),
            eye_aim: Vec3::NEG_Z,
            orthographic: None,
            figures,
        }
    }

    fn render(&self) -> (RgbImage, Json, Json) {
        let game = Fixture::scripted("");
        let mut set = read_json(&game.game().join(SET));
        set["extensions"]["KHR_lights_punctual"]["lights"][0] = self.light.clone();
        if let Some(half) = self.orthographic {
            set["cameras"][0] = json!({ "type": "orthographic", "orthographic": { "xmag": half, "ymag": half, "znear": 0.1, "zfar": 100 } });
        }
        let nodes = set["nodes"].as_array_mut().unwrap();
        let poses = [
            ("sun", self.light_at, aimed(self.light_at, self.light_aim)),
            ("main", self.eye, aimed(self.eye, self.eye_aim)),
        ];
        for (name, place, turn) in poses.into_iter().chain(
            ["start", "west"]
                .into_iter()
                .zip(&self.figures)
                .map(|(mark, &at)| (mark, at, Quat::IDENTITY)),
        ) {
            let node = nodes.iter_mut().find(|node| node["name"] == name).unwrap();
            (node["translation"], node["rotation"]) =
                (json!(place.to_array()), json!(turn.to_array()));
        }
        RgbImage::from_pixel(640, 360, GREY)
            .save(game.game().join("scenes/yard/grey.png"))
            .unwrap();
        game.write(SET, set.to_string()).write(
            "scenes/yard/scene.toml",
            "shots.main.background = 'grey.png'\nactors.dog = 'west'",
        );
        game.edit("cast.toml", "scale = 0.4", "").play("ui off; screenshot a.png").passes();
        (game.picture("a.png"), set, read_json(&game.game().join("figure.gltf")))
    }

    /// Every pixel that is not near a border must be as the rays say. Returns those in shadow.
    fn check(&self) -> Vec<Rgb<u8>> {
        let (picture, set, figure) = self.render();
        let solids = triangles(&set, &["ground", "wall", "crate", "bridge"], Vec3::ZERO);
        let figures: Vec<_> =
            self.figures.iter().flat_map(|&at| triangles(&figure, &["body", "head"], at)).collect();
        let camera = Mat4::from_rotation_translation(aimed(self.eye, self.eye_aim), self.eye);
        let truth = |x: u32, y: u32| {
            let across = Vec2::new(x as f32 + 0.5 - 320.0, 180.0 - y as f32 - 0.5) / 180.0;
            let (origin, direction) = match self.orthographic {
                Some(half) => ((across * half).extend(0.0), Vec3::NEG_Z),
                None => (Vec3::ZERO, (across * 0.31f32.tan()).extend(-1.0)),
            };
            let (origin, direction) =
                (camera.transform_point3(origin), camera.transform_vector3(direction));
            let depth = hit(&solids, origin, direction);
            if hit(&figures, origin, direction) < depth {
                return Truth::Figure;
            }
            let point = origin + direction * (depth - 0.002);
            let to_light = if self.light["type"] == "directional" {
                (self.light_at - self.light_aim) * 100.0
            } else {
                self.light_at - point
            };
            let off_axis = if self.light["type"] == "spot" {
                (-to_light).angle_between(self.light_aim - self.light_at)
            } else {
                0.0
            };
            match () {
                () if depth.is_infinite()
                    || hit(&figures, point, to_light) > 1.0
                    || hit(&solids, point, to_light) < 1.0
                    || off_axis > 0.4 =>
                {
                    Truth::Plate
                }
                () if off_axis > 0.3 => Truth::Unsure,
                () => Truth::Shadow,
            }
        };
        let grid: Vec<Vec<Truth>> = (0..120)
            .map(|row| (0..213).map(|column| truth(column * 3, row * 3)).collect())
            .collect();
        let (mut shadowed, mut wrong) = (Vec::new(), Vec::new());
        for (row, column) in (1..119).flat_map(|row| (1..212).map(move |column| (row, column))) {
            let (wanted, pixel) =
                (grid[row][column], *picture.get_pixel(column as u32 * 3, row as u32 * 3));
            if grid[row - 1..=row + 1]
                .iter()
                .all(|near| near[column - 1..=column + 1] == [wanted; 3])
            {
                let found = if pixel == GREY {
                    Truth::Plate
                } else if pixel[0] > pixel[2] + 20 {
                    Truth::Figure
                } else {
                    Truth::Shadow
                };
                wrong.extend((found != wanted && wanted != Truth::Unsure).then_some((
                    column * 3,
                    row * 3,
                    wanted,
                    pixel,
                )));
                shadowed.extend((wanted == Truth::Shadow).then_some(pixel));
            }
        }
        // A gap narrower than the grid, such as the one at the figure's neck, can slip between the
        // rays.
        assert!(wrong.len() <= 4, "{} wrong, such as {:?}", wrong.len(), &wrong[..4]);
        assert!(shadowed.len() > 50, "the trial shows only {} points of shadow", shadowed.len());
        shadowed
    }
}

#[test]
fn a_sun_casts_on_floor_and_wall_and_the_crate_hides_an_actor() {
    Trial::sunny().check();
}

#[test]
fn point_lights_cast_shadows_from_above_and_below() {
    for height in [3.0, 0.8] {
        Trial {
            light: json!({ "type": "point", "intensity": 40000 }),
            light_at: Vec3::new(-0.3, height, 0.2),
            ..Trial::sunny()
        }
        .check();
    }
}

#[test]
fn a_spot_casts_only_within_its_cone() {
    let light = json!({ "type": "spot", "intensity": 90000, "spot": { "innerConeAngle": 0.3, "outerConeAngle": 0.38 } });
    Trial {
        light,
        light_at: Vec3::new(-1.5, 3.5, 1.0),
        light_aim: Vec3::new(0.5, 0.5, -2.5),
        ..Trial::sunny()
    }
    .check();
}

#[test]
fn an_orthographic_camera_lines_up() {
    Trial { orthographic: Some(2.5), ..Trial::sunny() }.check();
}

#[test]
fn shadows_survive_the_camera_being_inside_a_volume() {
    let figures = vec![Vec3::new(0.5, 0.0, 1.0), Vec3::new(-4.0, 0.0, 2.0)];
    Trial {
        light_at: Vec3::new(0.0, 2.0, 6.0),
        eye: Vec3::new(0.5, 0.5, 0.0),
        eye_aim: Vec3::new(0.5, 0.0, -2.0),
        figures,
        ..Trial::sunny()
    }
    .check();
}

#[test]
fn overlapping_shadows_darken_once() {
    let figures = vec![Vec3::new(-0.3, 0.0, 1.0), Vec3::new(0.2, 0.0, 0.6)];
    let shadowed = Trial { figures, ..Trial::sunny() }.check();
    assert!(shadowed.iter().all(|pixel| pixel[1].abs_diff(shadowed[0][1]) <= 2));
}

#[test]
fn partial_redraws_equal_full_ones() {
    let moments = [
        "hover 150 100",
        "use oil with wick",
        "walk tower &",
        "wait 0.4 &",
        "key F1 &",
        "wait 0.3 &",
        "key F1",
        "look lamp &",
        "use gate",
        "walk far &",
        "wait 3 &",
    ];
    let lines = |is_shot: &dyn Fn(usize) -> bool, name: &str| {
        let moment = |(index, line): (usize, &&str)| {
            if is_shot(index) {
                format!("{line}; screenshot {name}{index}.png")
            } else {
                line.to_string()
            }
        };
        moments.iter().enumerate().map(moment).collect::<Vec<_>>().join("; ")
    };
    let game = Fixture::of("tour");
    // A looping video starts when it is first drawn, so it would differ.
    game.edit("scenes/street/scene.toml", "underlays.screen", "# ")
        .play(&lines(&|_| true, "partial"))
        .passes();
    for index in [3, 5, 6, 7, 10] {
        game.play(&lines(&|shot| shot == index, "full")).passes();
        assert!(
            game.picture(&format!("full{index}.png"))
                == game.picture(&format!("partial{index}.png")),
            "after `{}`",
            moments[index]
        );
    }
}

#[test]
fn partial_redraws_equal_full_ones_all_through_the_sample() {
    run(footlight(["test", "--check-redraws", "307"]).arg(project("game_data"))).passes();
}

/// The leftmost pixel of a colour in a row.
fn find(picture: &RgbImage, row: u32, color: [u8; 3]) -> Option<u32> {
    (0..picture.width()).find(|&x| picture.get_pixel(x, row).0 == color)
}

#[test]
fn wide_shots_scroll_with_parallax_and_layers_move() {
    let game = Fixture::of("tour");
    game.play("use gate; ui off; screenshot a.png; wait 0.5; screenshot b.png; wait 0.5; screenshot c.png; walk tower; wait 3; screenshot d.png").passes();
    let [a, b, c, d] = ["a.png", "b.png", "c.png", "d.png"].map(|name| game.picture(name));
    let (green, yellow) = ([0, 255, 0], [255, 255, 0]);
    let sign = |picture: &RgbImage| find(picture, 45, green).or(find(picture, 45, yellow)).unwrap();
    assert_ne!(
        a.get_pixel(sign(&a) + 5, 45),
        c.get_pixel(sign(&c) + 5, 45),
        "a second on, the other frame shows"
    );
    let scrolled = sign(&a) - sign(&d);
    assert!(
        scrolled > 150
            && (find(&a, 15, green).unwrap() - find(&d, 15, green).unwrap()).abs_diff(scrolled / 2)
                <= 1
    );
    let screen = |picture: &RgbImage| {
        image::imageops::crop_imm(picture, sign(picture) + 60, 10, 160, 90).to_image()
    };
    assert!(
        screen(&a) != screen(&b) && screen(&a) == screen(&c),
        "the one-second video plays, and loops"
    );
}

#[test]
fn hiding_a_prop_takes_its_picture_hotspot_occlusion_and_blocking() {
    let game = Fixture::scripted("@on.look('lever')\nasync def look():\n    scene.hide('crate')");
    RgbImage::from_pixel(640, 360, GREY).save(game.game().join("scenes/yard/grey.png")).unwrap();
    let layers =
        "background = 'grey.png'\nunderlays.crate = { image = '../street/green.png' }\nhotspots =";
    game.edit("scenes/yard/scene.toml", "hotspots =", layers);
    let detour = |first: &str| {
        game.trace(&format!("{first}; walk lever &"), "ann", 30, 8)
            .iter()
            .map(|at| (at.x + 1.5).abs())
            .fold(0.0, f32::max)
    };
    assert!(detour("settle") > 0.7 && detour("look lever") < 0.01);
    game.play("look lever; look crate").fails(&["`crate` is hidden"]);

    let behind = "ui off; walk lever &; wait 2.75 &; screenshot before.png; look lever &; screenshot after.png";
    game.play(behind).passes();
    let [before, after] = ["before.png", "after.png"].map(|name| game.picture(name));
    assert_eq!((before.get_pixel(5, 5), after.get_pixel(5, 5)), (&Rgb([0, 255, 0]), &GREY));
    assert!(red_pixels(&after) > red_pixels(&before) + 40, "the crate hid the actor's legs");
}

fn red_pixels(picture: &RgbImage) -> usize {
    picture
        .pixels()
        .filter(|pixel| u16::from(pixel[0]) > u16::from(pixel[2]) + 40 && pixel[1] < 120)
        .count()
}

#[test]
fn clips_cross_fade_and_loads_ride_on_their_joint() {
    let game = Fixture::scripted(
        "
@on.look('wick')
async def crane():
    player.pose('Crane')
@on.look('oil')
async def carry():
    player.carry('lantern', joint='hand')
@on.enter()
async def enter():
    actor('dog').remove()
    game.inventory.add('wick')
    game.inventory.add('oil')",
    );
    game.play("ui off; screenshot a.png; look wick &; wait 0.08 &; screenshot b.png; wait 1; screenshot c.png; look oil; screenshot d.png").passes();
    let [a, b, c, d] = ["a.png", "b.png", "c.png", "d.png"].map(|name| game.picture(name));
    let top = |picture: &RgbImage| {
        picture
            .enumerate_pixels()
            .find(|(.., pixel)| pixel[0] > pixel[2].saturating_add(40))
            .unwrap()
            .1
    };
    assert!(
        top(&a) > top(&b) + 4 && top(&b) > top(&c) + 4,
        "the head rises by degrees, to a clip that lasts no time"
    );
    assert!(red_pixels(&d) > red_pixels(&c) + 60);
}

#[test]
fn hovering_names_a_hotspot_and_changes_the_cursor() {
    let game = Fixture::of("tour");
    let state =
        game.state_after("screenshot none.png; hover 150 100; screenshot gate.png; hover 60 100; screenshot wall.png");
    assert_eq!(vector(&state["actors"]["ann"]["position"]), Vec3::new(-1.5, 0.0, 2.0));
    let [none, gate, wall] = ["none.png", "gate.png", "wall.png"].map(|name| game.picture(name));
    let changed = |picture: &RgbImage, rows: std::ops::Range<u32>| {
        picture
            .enumerate_pixels()
            .filter(|(x, y, pixel)| rows.contains(y) && none.get_pixel(*x, *y) != *pixel)
            .count()
    };
    assert!(
        changed(&gate, 70..92) > 80 && changed(&wall, 70..92) == 0,
        "the name is above the pointer"
    );
    assert!(changed(&wall, 92..120) > 20 && changed(&gate, 92..120) != changed(&wall, 92..120));
}
