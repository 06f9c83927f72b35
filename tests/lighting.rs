//! How actors are lit, what they do to the light on the set, and what hides them.

use std::f32::consts::PI;

use glam::Vec3;
use image::RgbImage;
use serde_json::json;

use crate::kit::{footlight, run};
use crate::studio::*;

const BAKED: &str = "lighting = 'light.bake'\n";
const QUALITIES: [&str; 3] = ["low", "medium", "high"];
const BACKGROUND: [f32; 3] = [GREY as f32; 3];

/// With a bake of some even light.
fn baked(ambient: f32) -> Studio {
    let studio = Studio::new();
    studio.bake([Vec3::splat(ambient); 2], &[]).scene(BAKED);
    studio
}

/// The background with a share of its light.
fn dimmed(share: f32) -> f32 {
    to_srgb(from_srgb(GREY) * share)
}

/// As appendix B of glTF's specification has it.
fn specified(
    base: Vec3,
    metallic: f32,
    roughness: f32,
    [normal, to_eye, to_light]: [Vec3; 3],
) -> Vec3 {
    let (half, square) = ((to_eye + to_light).normalize(), roughness.powi(4));
    let distribution = square / (PI * (normal.dot(half).powi(2) * (square - 1.0) + 1.0).powi(2));
    let masking = |cosine: f32| cosine + (square + (1.0 - square) * cosine * cosine).sqrt();
    let specular = distribution / masking(normal.dot(to_light)) / masking(normal.dot(to_eye));
    let weight = (1.0 - to_eye.dot(half)).powi(5);
    let dielectric = (base / PI).lerp(Vec3::splat(specular), 0.04 + 0.96 * weight);
    dielectric.lerp(specular * (base + (1.0 - base) * weight), metallic) * normal.dot(to_light)
}

#[test]
fn a_material_reflects_as_the_specification_says() {
    let (mut studio, to_light, base) =
        (baked(0.0), Vec3::new(0.4, 0.6, 0.7).normalize(), Vec3::new(0.8, 0.4, 0.1));
    studio.set.sun("sun", -to_light, Vec3::splat(0.6));
    for (metallic, roughness) in [(0.0, 0.9), (0.0, 0.35), (1.0, 0.35)] {
        let surface = json!({ "baseColorFactor": base.extend(1.0), "metallicFactor": metallic, "roughnessFactor": roughness });
        let picture = studio.model(&Gltf::ball(json!({ "pbrMetallicRoughness": surface }))).shot();
        let mut errors = Vec::new();
        for (x, y, pixel) in picture.enumerate_pixels() {
            let way = ray(x, y).normalize();
            let nearest = EYE + way * way.dot(BALL - EYE);
            let normal =
                (nearest - way * (RADIUS.powi(2) - nearest.distance_squared(BALL)).sqrt() - BALL)
                    / RADIUS;
            if normal.dot(-way) > 0.5 && normal.dot(to_light) > 0.4 {
                let wanted =
                    specified(base, metallic, roughness, [normal, -way, to_light]) * 0.6 * PI;
                errors.extend(
                    (0..3).map(|channel| {
                        (f32::from(pixel[channel]) - to_srgb(wanted[channel])).abs()
                    }),
                );
            }
        }
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(
            errors.len() > 3000 && mean < 2.0,
            "{mean} levels off at {metallic} and {roughness}"
        );
    }
}

#[test]
fn an_actor_takes_the_light_of_the_probes_where_they_stand() {
    let studio = Studio::new();
    studio.bake([Vec3::new(0.8, 0.1, 0.1), Vec3::new(0.1, 0.1, 0.4)], &[]).scene(BAKED);
    for (mark, x, light) in [
        ("left", -2.0, [0.8, 0.1, 0.1]),
        ("middle", 0.0, [0.45, 0.1, 0.25]),
        ("right", 2.0, [0.1, 0.1, 0.4]),
    ] {
        let picture = studio.on_enter(&format!("player.place('{mark}')")).shot();
        assert_near(color_at(&picture, front(x)), light.map(|light| to_srgb(light / 2.0)), 3.0);
    }
}

#[test]
fn a_metal_mirrors_the_bakes_reflection() {
    let studio = baked(0.8);
    studio.model(&Gltf::ball(json!({ "pbrMetallicRoughness": { "roughnessFactor": 0.1 } })));
    let mirroring = |way: Vec3| BALL + ((EYE - BALL).normalize() + way).normalize() * RADIUS;
    let picture = studio.shot();
    assert_near(color_at(&picture, mirroring(Vec3::Y)), [0.0, to_srgb(0.8), 0.0], 8.0);
    assert_near(color_at(&picture, mirroring(Vec3::X)), [0.0; 3], 8.0);
}

#[test]
fn lights_are_in_lux_however_dim_and_pass_through_the_film() {
    let mut studio = baked(0.0);
    studio.set.sun("moon", BALL - EYE, Vec3::new(45.0, 22.5, 0.0) / WHITE);
    let light = [45.0, 22.5, 0.0].map(|lux| lux / WHITE / 2.0);
    assert_near(color_at(&studio.shot(), front(0.0)), light.map(to_srgb), 2.0);

    studio.scene(&format!("{BAKED}film.exposure = 5"));
    assert_near(
        color_at(&studio.shot(), front(0.0)),
        light.map(|light| to_srgb(32.0 * light)),
        2.0,
    );

    // This film gives the table's own coordinates, with red and blue swapped.
    studio.paint("film.png", (17 * 17, 17), |x, y| {
        [x / 17, y, x % 17, 16].map(|step| (step * 255 / 16) as u8)
    });
    studio.scene(&format!("{BAKED}film = {{ table = 'film.png', exposure = 5 }}"));
    let [red, green, blue] =
        light.map(|light| 255.0 * (32.0 * light / (32.0 * light + 1.0)).sqrt());
    assert_near(color_at(&studio.shot(), front(0.0)), [blue, green, red], 3.0);
}

#[test]
fn maps_turn_normals_keep_ambient_light_away_and_glow() {
    let mut studio = baked(0.2);
    studio.set.sun("sun", Vec3::new(-1.0, -1.0, -1.0), Vec3::X * 0.9);
    let mut material = matte([1.0; 3]);
    for (index, map) in
        ["normalTexture", "occlusionTexture", "emissiveTexture"].into_iter().enumerate()
    {
        material[map] = json!({ "index": index });
    }
    material["emissiveFactor"] = json!([0, 0, 0.1]);
    material["extensions"]["KHR_materials_emissive_strength"] = json!({ "emissiveStrength": 5 });
    // The upper left leans right, the upper right leans up, and the lower half leans away from both.
    let card = Gltf::card(material)
        .texture(|x, y| {
            if y >= 8 {
                [64, 64, 218, 255]
            } else if x < 8 {
                [218, 128, 218, 255]
            } else {
                [128, 218, 218, 255]
            }
        })
        .texture(|x, _| [if x < 8 { 255 } else { 64 }; 4])
        .texture(|_, y| [if y < 8 { 0 } else { 255 }; 4]);
    let picture = studio.model(&card).shot();
    let leaning = 0.9 * (2.0f32 / 3.0).sqrt();
    for (x, y, light) in [
        (-0.4, 1.2, [leaning + 0.2, 0.2, 0.2]),
        (0.4, 1.2, [leaning + 0.05, 0.05, 0.05]),
        (-0.4, 0.4, [0.2, 0.2, 0.7]),
    ] {
        assert_near(color_at(&picture, Vec3::new(x, y, 0.0)), light.map(to_srgb), 4.0);
    }
}

#[test]
fn a_cut_out_casts_a_shadow_with_a_hole_in_it() {
    let mut studio = Studio::new();
    studio.set.sun("sun", Vec3::new(0.0, -1.0, 1.0), Vec3::ONE);
    let surface = json!({ "baseColorTexture": { "index": 0 } });
    let card = Gltf::card(json!({ "alphaMode": "MASK", "pbrMetallicRoughness": surface }));
    studio.model(&card.texture(|x, y| {
        [255, 0, 0, if (4..12).contains(&x) && (4..12).contains(&y) { 0 } else { 255 }]
    }));
    for quality in QUALITIES {
        let picture = studio.after(&format!("option quality {quality}"));
        assert_near(color_at(&picture, Vec3::new(0.0, 0.0, 0.8)), BACKGROUND, 1.0);
        assert_near(color_at(&picture, Vec3::new(0.0, 0.8, 0.0)), BACKGROUND, 1.0);
        assert!(color_at(&picture, Vec3::new(0.6, 0.0, 0.8))[0] < 100, "at {quality}");
    }
}

#[test]
fn glass_shows_what_is_behind_it_and_a_highlight() {
    let mut studio = baked(0.05);
    studio.set.sun("sun", BALL - EYE, Vec3::ONE);
    studio.paint("grey.png", SIZE, |x, _| {
        [if x < 160 { 200 } else { 0 }, 0, if x < 160 { 0 } else { 200 }, 255]
    });
    let glass = json!({
        "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.2 },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } },
    });
    let picture = studio.model(&Gltf::ball(glass)).shot();
    assert_near(color_at(&picture, front(0.0) - Vec3::X * 0.35), [195.0, 0.0, 0.0], 12.0);
    assert_near(color_at(&picture, front(0.0) + Vec3::X * 0.35), [0.0, 0.0, 195.0], 12.0);
    assert!(color_at(&picture, front(0.0))[1] > 220);
}

#[test]
fn each_shadow_takes_only_its_own_lights_share() {
    let mut studio = baked(0.3);
    studio.set.sun("warm", Vec3::new(1.0, -0.35, 0.0), Vec3::new(1.4, 0.5, 0.0));
    studio.set.sun("cool", Vec3::new(-1.0, -0.35, 0.0), Vec3::new(0.0, 0.5, 1.3));
    let cosine = Vec3::new(1.0, 0.35, 0.0).normalize().y;
    let [warm, cool] = [[1.4, 0.5, 0.0], [0.0, 0.5, 1.3]].map(|color| Vec3::from(color) * cosine);
    let without = |light: Vec3| (1.0 - light / (warm + cool + 0.3)).to_array().map(dimmed);
    for quality in ["medium", "high"] {
        let picture = studio.after(&format!("option quality {quality}"));
        assert_near(color_at(&picture, Vec3::X * 2.4), without(warm), 4.0);
        assert_near(color_at(&picture, Vec3::X * -2.4), without(cool), 4.0);
    }
    let picture = studio.after("option quality low");
    assert_near(color_at(&picture, Vec3::X * 2.4), without(warm), 4.0);
    assert_near(color_at(&picture, Vec3::X * -2.4), BACKGROUND, 0.0);
}

#[test]
fn an_actor_or_a_prop_with_no_shadows_is_seen_and_darkens_nothing() {
    let mut studio = baked(0.3);
    studio.set.sun("sun", Vec3::new(1.0, -0.35, 0.0), Vec3::ONE);
    let [shaded, under] = [Vec3::X * 2.4, Vec3::new(0.0, 0.0, 0.5)];
    let usual = studio.shot();
    assert!(color_at(&usual, shaded)[0] < GREY - 10);
    studio.write("cast.toml", "[ball]\nmodel = 'ball.gltf'\nshadows = false");
    let ghost = studio.shot();
    for place in [shaded, under] {
        assert_near(color_at(&ghost, place), BACKGROUND, 0.0);
    }
    assert_near(color_at(&ghost, BALL), color_at(&usual, BALL).map(f32::from), 8.0);

    for (keys, is_shaded) in [("", true), (", shadows = false", false)] {
        let prop = format!("{BAKED}props.twin = {{ model = '../../ball.gltf'{keys} }}");
        assert_eq!(color_at(&studio.scene(&prop).shot(), shaded)[0] < GREY - 10, is_shaded);
    }
    studio.scene("props.sign = { states = ['up'], shadows = false }");
    run(footlight(["check"]).arg(studio.game())).finds(&["a prop that has a `model`"]);
}

#[test]
fn a_shadow_is_as_soft_as_its_light_is_large() {
    let mut studio = baked(0.1);
    studio.set.sun("sun", Vec3::new(0.0, -1.0, 1.0), Vec3::ONE);
    studio.model(&Gltf::card(matte([0.5; 3])));
    // Metres across the shadow's side over which it goes from a tenth to nine tenths.
    let width = |degrees: u32, height: f32| {
        let picture = studio.scene(&format!("{BAKED}lights.sun.angle = {degrees}")).shot();
        let light = |x: f32| from_srgb(color_at(&picture, Vec3::new(x, 0.0, height))[0]);
        let shares = (0..120).map(|step| {
            (light(step as f32 / 100.0 + 0.2) - light(0.0)) / (light(1.6) - light(0.0))
        });
        shares.filter(|share| (0.1..0.9).contains(share)).count() as f32 / 100.0
    };
    // For a disc, that is 0.69 of the whole penumbra.
    let wanted = |degrees: f32, height: f32| {
        0.69 * 2.0 * (degrees.to_radians() / 2.0).tan() * height * 2f32.sqrt()
    };
    assert!(width(0, 1.1) < 0.07);
    for (degrees, height) in [(10, 1.1), (20, 1.1), (20, 0.5)] {
        let ratio = width(degrees, height) / wanted(degrees as f32, height);
        assert!((0.7..1.4).contains(&ratio), "{ratio} at {degrees} degrees and {height} m");
    }
}

#[test]
fn an_actor_keeps_ambient_light_off_the_floor_and_a_wall() {
    let mut studio = baked(0.5);
    studio.model(&Gltf::ball(matte([0.0; 3])));
    studio.set.quad("wall", [Vec3::new(-1.0, 0.0, -0.7), Vec3::X * 4.0, Vec3::Y * 3.0], json!({}));
    let picture = studio.after("option quality high");
    for (point, normal) in
        [(Vec3::new(0.5, 0.0, 0.5), Vec3::Y), (Vec3::new(0.9, 0.6, -0.7), Vec3::Z)]
    {
        let (way, distance) = (BALL - point).normalize_and_length();
        let hidden = (RADIUS / distance).powi(2) * way.dot(normal);
        // It is at least what the ball hides, and at most that with its later bounces.
        let lost = 1.0 - from_srgb(color_at(&picture, point)[0]) / from_srgb(GREY);
        assert!((hidden..hidden / 0.7).contains(&lost), "{lost} where {hidden} is hidden");
    }
    assert_near(color_at(&picture, Vec3::new(2.9, 0.0, -0.3)), BACKGROUND, 0.0);
}

#[test]
fn a_mesh_that_is_not_seen_shades_half_an_actor_and_hides_none() {
    let mut studio = baked(0.0);
    studio.set.sun("sun", Vec3::NEG_Z, Vec3::ONE);
    studio.set.quad(
        "wall",
        [Vec3::new(-9.0, 0.0, 3.0), Vec3::X * 9.0, Vec3::Y * 9.0],
        json!({ "seen": false }),
    );
    let picture = studio.model(&Gltf::card(matte([0.5; 3]))).shot();
    assert_near(color_at(&picture, Vec3::new(0.1, 1.0, 0.0)), [to_srgb(0.5); 3], 2.0);
    assert_near(color_at(&picture, Vec3::new(-0.1, 1.0, 0.0)), [0.0; 3], 2.0);
}

fn red_ball() -> Studio {
    let studio = Studio::new();
    let unlit = json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] }, "extensions": { "KHR_materials_unlit": {} } });
    studio.model(&Gltf::ball(unlit));
    studio
}

/// The share of a pixel of the row through the ball's middle that the red ball has.
fn redness(picture: &RgbImage, x: u32) -> f32 {
    1.0 - f32::from(picture.get_pixel(x, pixel_of(BALL).1)[1]) / f32::from(GREY)
}

#[test]
fn a_depth_image_hides_actors_to_half_a_pixel_in_place_of_the_set() {
    let mut studio = red_ball();
    studio.set.quad(
        "lattice",
        [Vec3::new(-2.0, 0.0, 1.5), Vec3::X * 4.0, Vec3::Y * 3.0],
        json!({}),
    );
    assert_eq!(redness(&studio.shot(), 160), 0.0);

    // Bars two and a half pixels wide, and five apart.
    studio.depth("depth.png", (640, 360), |x, _| if x % 10 < 5 { 5.0 } else { 50.0 });
    let picture =
        studio.scene("shots.main.depth = { image = 'depth.png', near = 0, far = 50 }").shot();
    for (x, wanted) in (150..170).zip([0.0, 0.0, 0.75, 1.0, 1.0].into_iter().cycle()) {
        assert!((redness(&picture, x) - wanted).abs() < 0.03, "{} at {x}", redness(&picture, x));
    }
}

#[test]
fn each_state_of_a_prop_has_its_own_depth_and_its_own_mesh() {
    let mut studio = red_ball();
    studio.paint("door.png", (40, 100), |_, _| [0, GREY, 0, 255]);
    studio.depth("shut.png", (40, 100), |_, _| 5.0).depth("open.png", (80, 200), |_, _| 9.0);
    let state = |name| {
        format!(
            "props.door.states.{name} = {{ image = 'door.png', at = [140, 40], depth = {{ image = '{name}.png', near = 0, far = 50 }} }}\n"
        )
    };
    let pictured = state("shut") + &state("open");
    studio.set.quad(
        "door",
        [Vec3::new(-0.3, 0.0, 1.5), Vec3::X * 0.6, Vec3::Y * 3.0],
        json!({ "state": "shut" }),
    );
    for keys in [&pictured[..], "props.door.states = ['shut', 'open']"] {
        for (line, wanted) in
            [("pass", 0.0), ("scene.set('door', 'open')", 1.0), ("scene.hide('door')", 1.0)]
        {
            let picture = studio.scene(keys).on_enter(line).shot();
            assert_eq!(
                [redness(&picture, 160), redness(&picture, 135)],
                [wanted, 1.0],
                "{line} with {keys}"
            );
        }
    }
}

#[test]
fn actors_take_the_shots_fog_and_focus() {
    let studio = red_ball();
    let picture =
        studio.scene("shots.main.fog = { color = '#0000ff', density = 0.2, start = 3 }").shot();
    let clear = (-0.2 * (EYE.distance(BALL) - 3.0)).exp();
    assert_near(color_at(&picture, BALL), [to_srgb(clear), 0.0, to_srgb(1.0 - clear)], 2.0);

    let edge = |keys: &str, quality: &str| {
        let picture = studio.scene(keys).after(&format!("option quality {quality}"));
        (100..160).filter(|&x| (0.05..0.95).contains(&redness(&picture, x))).count()
    };
    // At twice the distance that is sharp, a point is half as wide as on the horizon: 9 pixels.
    let blurred = "shots.main.focus = { distance = 3.23, blur = 0.1 }";
    assert!((6..=10).contains(&edge(blurred, "medium")), "{}", edge(blurred, "medium"));
    assert!(
        edge(blurred, "low") <= 1
            && edge("shots.main.focus = { distance = 6.46, blur = 0.1 }", "medium") <= 1
    );
}

/// `candle` adds red to the left half and to the ball, and `torch` green to all.
fn two_lamps(keys: &str) -> Studio {
    let mut studio = Studio::new();
    studio.bake([Vec3::splat(0.1); 2], &[("torch", Vec3::Y * 0.4)]);
    studio.set.sun("candle", BALL - EYE, Vec3::X * 0.6);
    studio.paint("candle.png", (160, 180), |_, _| [180, 150, GREY, 255]).paint(
        "torch.png",
        SIZE,
        |_, _| [GREY, 170, GREY, 255],
    );
    studio.paint("box.png", (20, 20), |_, _| [40, 40, 40, 255]).paint(
        "lit box.png",
        (20, 20),
        |_, _| [90, 40, 40, 255],
    );
    studio.scene(&format!(
        "{BAKED}shots.main.lamps = {{ candle.image = 'candle.png', torch.image = 'torch.png' }}
        shots.main.underlays.box = {{ image = 'box.png', lamps.candle = 'lit box.png' }}\n{keys}"
    ));
    studio
}

#[test]
fn lamps_light_the_background_its_props_and_actors_in_any_mix() {
    let studio = two_lamps("");
    for (candle, torch) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
        let switch =
            |name, level| format!("scene.{}('{name}')", if level > 0.0 { "show" } else { "hide" });
        let picture = studio
            .on_enter(&format!("{}; {}", switch("candle", candle), switch("torch", torch)))
            .shot();
        let [grey, added] = [from_srgb(GREY), torch * (from_srgb(170) - from_srgb(GREY))];
        let lit = |level: u8| grey + candle * (from_srgb(level) - grey);
        assert_near(
            picture.get_pixel(60, 10).0,
            [lit(180), lit(150) + added, grey].map(to_srgb),
            1.5,
        );
        assert_near(picture.get_pixel(260, 10).0, [grey, grey + added, grey].map(to_srgb), 1.5);
        assert_near(picture.get_pixel(10, 10).0, [40.0 + 50.0 * candle, 40.0, 40.0], 1.0);
        assert_near(
            color_at(&picture, front(0.0)),
            [0.1 + 0.6 * candle, 0.1 + 0.4 * torch, 0.1].map(|it| to_srgb(it / 2.0)),
            3.0,
        );
    }
}

#[test]
fn a_lamp_flickers_on_the_set_and_on_actors_together() {
    let studio = two_lamps("props.candle.flicker = 0.8");
    let levels = |lines: &str| {
        let picture = studio.after(lines);
        let on_set = (from_srgb(picture.get_pixel(60, 10)[0]) - from_srgb(GREY))
            / (from_srgb(180) - from_srgb(GREY));
        [on_set, (2.0 * from_srgb(color_at(&picture, front(0.0))[0]) - 0.1) / 0.6]
    };
    let moments = [3, 40, 77, 114].map(|ticks| levels(&format!("ticks {ticks}")));
    assert!(
        moments.iter().all(|[set, actor]| (set - actor).abs() < 0.05 && (0.17..1.03).contains(set)),
        "{moments:?}"
    );
    assert!(moments.iter().any(|[set, _]| (set - moments[0][0]).abs() > 0.1), "{moments:?}");
    assert!(
        levels("option reduced_motion true; ticks 10")
            .iter()
            .all(|level| (level - 1.0).abs() < 0.04)
    );
}

#[test]
fn two_props_shadows_overlap_and_neither_falls_on_the_other() {
    let studio = red_ball();
    // Each has a body of 10 pixels at its left, and a shadow of 30 beside it.
    studio.paint("prop.png", (50, 10), |x, _| match x {
        0..10 => [0, 200, 0, 255],
        10..40 => [70, 70, 70, 255],
        _ => [GREY, GREY, GREY, 255],
    });
    studio.depth("prop depth.png", (50, 10), |x, _| if x < 10 { 9.0 } else { 50.0 });
    let prop = |name, x| {
        format!(
            "shots.main.underlays.{name} = {{ image = 'prop.png', at = [{x}, 0], depth = {{ image = 'prop depth.png', near = 0, far = 50 }} }}\n"
        )
    };
    let picture = studio.scene(&(prop("right", 20) + &prop("left", 0))).shot();
    let found = [5, 15, 25, 35, 45, 65].map(|x| picture.get_pixel(x, 5).0);
    assert_eq!(found, [[0, 200, 0], [70; 3], [0, 200, 0], [70; 3], [70; 3], [GREY; 3]]);
}

#[test]
fn a_carried_light_brightens_the_set_around_it_and_other_actors() {
    let studio = baked(0.1);
    let light = format!(
        "light = {{ intensity = {}, color = '#ff0000', at = [0, 1, 0.8], range = 50 }}",
        0.2 * WHITE
    );
    studio.write("cast.toml", format!("[ball]\nmodel = 'ball.gltf'\n[wisp]\n{light}"));
    let picture = studio.scene(&format!("{BAKED}actors.wisp = 'right'")).shot();
    let lamp = Vec3::new(2.0, 1.0, 0.8);
    let added = |point: Vec3, normal: Vec3| {
        0.2 * (lamp - point).normalize().dot(normal) / point.distance_squared(lamp)
    };
    for point in [Vec3::new(2.0, 0.0, 0.8), Vec3::new(2.0, 0.0, -1.0)] {
        assert_near(
            color_at(&picture, point),
            [dimmed(1.0 + added(point, Vec3::Y) / 0.1), 128.0, 128.0],
            6.0,
        );
    }
    let normal = Vec3::new(1.0, 0.5, 1.0).normalize();
    let point = BALL + normal * RADIUS;
    assert_near(
        color_at(&picture, point),
        [0.1 + added(point, normal), 0.1, 0.1].map(|it| to_srgb(it / 2.0)),
        3.0,
    );
}

#[test]
fn partial_redraws_equal_whole_ones_with_every_effect_on() {
    let mut studio = two_lamps(
        "props.candle.flicker = 0.5\nlights.bulb.radius = 0.4\nmirrors.floor.reflectance = 0.3
        particles.smoke = { kind = 'smoke', at = 'left' }
        shots.main.depth = { image = 'depth.png', near = 0, far = 50 }
        shots.main.focus = { distance = 5, blur = 0.05 }",
    );
    studio.set.lamp("bulb", Vec3::new(2.0, 3.0, 1.0), Vec3::splat(5.0));
    studio.depth("depth.png", SIZE, |x, y| if x % 40 < 3 { 5.0 } else { -EYE.y / ray(x, y).y });
    studio.write("cast.toml", "[ball]\nmodel = 'ball.gltf'\nlight = { intensity = 500, at = [0, 1.5, 0], range = 2, flicker = 0.3 }");
    studio.save_set().on_enter("game.tint('#ffe0c0'); await player.walk('left'); game.cross_fade(0.3); scene.hide('torch'); game.shake(0.2); await player.walk('right')");
    for quality in QUALITIES {
        run(studio
            .command(&format!("option quality {quality}; settle"))
            .args(["--check-redraws", "13"]))
        .passes();
    }
}

#[test]
fn mistakes_in_the_look_are_named() {
    let mut studio = baked(0.1);
    studio.set.sun("sun", Vec3::NEG_Y, Vec3::ONE);
    studio
        .write("scenes/room/short.bake", &std::fs::read(studio.file("light.bake")).unwrap()[..500]);
    studio.save_set().scene(
        "lighting = 'short.bake'\nfilm.table = 'grey.png'\nshots.main.depth = 'grey.png'\nlights.sun.radius = 1
        lights.son.angle = 1\nmirrors.flor = {}\nparticles.smoke.kind = 'smoke'\nparticles.hail.kind = 'hail'
        shots.main.underlays.box = { image = 'grey.png', lamps.torch = 'grey.png', matte = true }",
    );
    let outcome = run(footlight(["check"]).arg(studio.game()));
    for piece in [
        "short.bake: this bake cannot be read (its length does not fit its header)",
        "a film's table is N times N wide",
        "scene.toml:4: say what distances",
        "scene.toml:5: a sun has no `radius`",
        "`sun`?",
        "`floor`?",
        "`smoke` comes from nowhere",
        "`hail`",
        "lamp `torch`",
        "`matte` is for a `video`",
    ] {
        assert!(
            format!("{}{}", outcome.stdout, outcome.stderr).contains(piece),
            "no {piece} in {}{}",
            outcome.stdout,
            outcome.stderr
        );
    }
}
