//! Frames that are put together here, of a ball over a floor.

use std::sync::Arc;

use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

use super::gpu::COLOR;
use super::shadow_mask::SETTLING;
use super::{Gpu, PictureSource, PresentPass, Readback, Renderer};
use crate::content::film::FilmTable;
use crate::content::image::{Image, ImageFile};
use crate::content::light::Light;
use crate::content::look::Blend;
use crate::content::material::{Alpha, Material, Texture, Wrap};
use crate::content::model::{MeshPart, Model, Vertex};
use crate::frame::{
    ActorsView, Drawing, Frame, FrameLayer, Picture, PosedModel, Quality, Shared, ShotView,
    SolidView, Sprite,
};
use crate::geometry::camera::{Camera, Lens, looking_at};
use crate::geometry::rect::Rect;
use crate::platform::jobs::JobQueue;

const SIZE: UVec2 = UVec2::splat(200);

fn renderer() -> Renderer {
    let decode = Arc::new(|_: &str| Ok(Image::from_fn(SIZE, |_| [120, 120, 120, 255])));
    Renderer::new(
        Gpu::headless().unwrap(),
        SIZE,
        PictureSource { decode, jobs: Arc::new(JobQueue::default()) },
    )
    .unwrap()
}

/// With `rings` of 30 it has 1,800 triangles, and is lit pixel by pixel.
fn ball(rings: u32, is_one_sided: bool, is_inside_out: bool, pose: Mat4) -> PosedModel {
    ball_of(Material { is_one_sided, ..Material::default() }, rings, is_inside_out, pose)
}

fn ball_of(material: Material, rings: u32, is_inside_out: bool, pose: Mat4) -> PosedModel {
    let vertex = |index: u32| {
        let [down, round] =
            [index / (rings + 1), index % (rings + 1)].map(|step| step as f32 / rings as f32);
        let turn = Quat::from_rotation_y(round * std::f32::consts::TAU)
            * Quat::from_rotation_x(down * std::f32::consts::PI);
        let (position, weights) = (turn * Vec3::Y, Vec4::X.into());
        let normal = if is_inside_out { -position } else { position }.into();
        Vertex {
            position: position.into(),
            normal,
            uv: [0.0; 2],
            color: [0.7, 0.5, 0.3, 1.0],
            bindings: [0; 4],
            weights,
        }
    };
    let corners = (0..rings * rings).map(|quad| quad / rings * (rings + 1) + quad % rings);
    let mut indices: Vec<_> = corners
        .flat_map(|at| [0, rings + 1, 1, 1, rings + 1, rings + 2].map(|by| at + by))
        .collect();
    if is_inside_out {
        indices.reverse();
    }
    let parts = vec![MeshPart::new(
        0,
        (0, &material),
        (0..(rings + 1).pow(2)).map(vertex).collect(),
        indices,
        Vec::new(),
        Vec::new(),
    )];
    assert!(parts[0].has_sound_normals);
    let model = Model { parts, materials: vec![material], ..Model::default() };
    PosedModel::new(Arc::new(model), Arc::new([true]), vec![pose], Vec::new())
}

/// The sun is overhead, and `roof` is the x at which a roof that covers all to the left of it ends.
fn frame(figure: PosedModel, roof: f32) -> Frame {
    frame_of(ActorsView { figures: vec![figure], ..ActorsView::default() }, roof)
}

fn frame_of(actors: ActorsView, roof: f32) -> Frame {
    let sheet = |x: f32, y: f32| {
        let [a, b, c, d] =
            [(-9.0, -3.0), (-9.0, 3.0), (x, 3.0), (x, -3.0)].map(|(x, z)| Vec3::new(x, y, z));
        SolidView::plain(vec![[a, b, c], [a, c, d]])
    };
    let lens = Lens::Perspective { vertical_fov: 0.6, near: 0.1 };
    let camera =
        Camera::new(looking_at(Vec3::new(0.0, 3.0, 6.0), Vec3::ZERO), lens, SIZE.as_vec2());
    let view = ShotView {
        solids: vec![sheet(9.0, -1.2), sheet(roof, 5.0)],
        lights: vec![
            Light::sun(Vec3::NEG_Y, Vec3::splat(0.7)),
            Light::point(Vec3::new(2.0, 0.0, 1.5), Vec3::new(0.2, 0.5, 1.5)),
        ],
        stations: vec![Vec3::X * 8.0],
        ..ShotView::plain(camera, Some(ImageFile { path: "grey".into(), size: SIZE }))
    };
    Frame::of_actors(SIZE, view, actors)
}

fn picture(renderer: &mut Renderer, frame: Frame) -> Image {
    renderer.draw(frame).unwrap();
    renderer.screenshot().unwrap()
}

#[test]
fn lighting_the_vertices_of_a_fine_mesh_looks_like_lighting_its_pixels() {
    let (mut renderer, mirror) = (renderer(), Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    let truth = picture(&mut renderer, frame(ball(30, true, false, Mat4::IDENTITY), -8.0));
    for (is_one_sided, is_inside_out) in [(true, false), (false, false), (false, true)] {
        for pose in [Mat4::IDENTITY, mirror] {
            let found =
                picture(&mut renderer, frame(ball(32, is_one_sided, is_inside_out, pose), -8.0));
            let gaps: Vec<_> =
                found.rgba.iter().zip(&truth.rgba).map(|(a, b)| a.abs_diff(*b)).collect();
            // The outlines differ a little, since the meshes do.
            let wrong = gaps.iter().filter(|&&gap| gap > 8).count();
            assert!(wrong < 600, "{wrong} with {is_one_sided}, {is_inside_out} and {pose}");
        }
    }
}

#[test]
fn developing_the_vertices_of_a_plain_solid_looks_like_developing_its_pixels() {
    let (mut renderer, mirror) = (renderer(), Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    // A film that darkens, and turns one colour into the next.
    let texel = |at: UVec2| [at.y, at.x / 9, at.x % 9, 0].map(|step| (28 * step) as u8);
    let turning = FilmTable::new(&Image::from_fn(UVec2::new(81, 9), texel)).unwrap();
    for film in [None, Some(Shared(Arc::new(turning)))] {
        // The roof's shadow ends in the middle of the ball.
        let mut view = frame_of(ActorsView::default(), 0.0).shot().unwrap().0.clone();
        (view.quality, view.look.film) = (Quality::Low, film);
        let mut least_effort = |figure| {
            let actors =
                ActorsView { figures: vec![figure], is_rough: true, ..ActorsView::default() };
            picture(&mut renderer, Frame::of_actors(SIZE, view.clone(), actors))
        };
        let blended = Material { alpha: Alpha::Blend, ..Material::default() };
        let truth = least_effort(ball_of(blended, 32, false, Mat4::IDENTITY));
        for (is_one_sided, is_inside_out) in [(true, false), (false, false), (false, true)] {
            for pose in [Mat4::IDENTITY, mirror] {
                let found = least_effort(ball(32, is_one_sided, is_inside_out, pose));
                let wrong = differences(&found, &truth, 12);
                assert!(wrong < 600, "{wrong} with {is_one_sided}, {is_inside_out} and {pose}");
            }
        }
    }
}

#[test]
fn a_lamp_at_its_whole_strength_looks_as_it_does_just_short_of_that() {
    let decode = Arc::new(|path: &str| {
        Ok(match path {
            "lamp" => Image::from_fn(UVec2::new(70, 50), |at| {
                [230, 140 + 40 * (at.x % 2) as u8, 130, 5 * at.y as u8]
            }),
            _ => Image::from_fn(SIZE, |_| [120, 120, 120, 255]),
        })
    });
    let source = PictureSource { decode, jobs: Arc::new(JobQueue::default()) };
    let mut renderer = Renderer::new(Gpu::headless().unwrap(), SIZE, source).unwrap();
    let file = ImageFile { path: "lamp".into(), size: UVec2::new(70, 50) };
    for scale in [1.0, 2.0] {
        let mut view = frame_of(ActorsView::default(), 0.0).shot().unwrap().0.clone();
        view.lamps =
            vec![(file.clone(), Rect::at(Vec2::new(33.0, 71.0), file.size.as_vec2() * scale))];
        let [whole, nearly, off] = [1.0, 0.9999, 0.0].map(|level| {
            let mut frame = Frame::of_actors(SIZE, view.clone(), ActorsView::default());
            frame.add(FrameLayer::Shot, Drawing::Lamps(vec![level]));
            picture(&mut renderer, frame)
        });
        assert_eq!(differences(&whole, &nearly, 2), 0);
        assert!(differences(&whole, &off, 20) > 3000);
    }
}

#[test]
fn a_simplified_mesh_and_its_shadow_look_like_the_whole() {
    let (mut renderer, whole) = (renderer(), ball(120, true, false, Mat4::IDENTITY));
    let mut simplified = ball(120, true, false, Mat4::IDENTITY);
    Arc::get_mut(&mut simplified.model.0).unwrap().simplify();
    let part = &simplified.model.parts[0];
    assert!(part.surface_within(0.01, &simplified.palette).len() < part.indices.len() / 4);
    // At ten times the size, the same metres allow less.
    let large = part.surface_within(0.01, &[Mat4::from_scale(Vec3::splat(10.0))]);
    assert!(large.len() > 2 * part.surface_within(0.01, &simplified.palette).len());

    let [truth, found] = [whole, simplified].map(|it| picture(&mut renderer, frame(it, -8.0)));
    let wrong = found.rgba.iter().zip(&truth.rgba).filter(|(a, b)| a.abs_diff(**b) > 16).count();
    assert!((1..900).contains(&wrong), "{wrong}");
}

#[test]
fn drawing_only_who_has_moved_gives_the_same_picture_as_drawing_all() {
    let (mut renderer, model) = (renderer(), ball(20, true, false, Mat4::IDENTITY));
    let at = |x: f32| {
        let pose = Mat4::from_translation(Vec3::X * x) * Mat4::from_scale(Vec3::splat(0.4));
        PosedModel { palette: vec![pose], ..model.clone() }
    };
    // The first is still for long enough to settle, while the second crosses its shadow and leaves.
    let crossing = (0..SETTLING + 8).map(|step| vec![-1.2, 0.8 - 0.06 * step as f32]);
    let ending = [vec![-1.2, 0.9], vec![-1.2], vec![-1.1, 0.9], vec![0.9]];
    let steps: Vec<_> = crossing.chain(ending).collect();
    for resolution in [1.0, 0.75] {
        // Frames that share their shot are drawn one upon the other.
        let empty = frame_of(ActorsView::default(), -8.0);
        let frame = |places: &Vec<f32>| {
            let figures = places.iter().copied().map(at).collect();
            let actors = ActorsView { figures, resolution, ..ActorsView::default() };
            Frame::of_actors(SIZE, empty.shot().unwrap().0.clone(), actors)
        };
        let frames: Vec<_> = steps.iter().map(frame).collect();
        let running: Vec<_> = frames.iter().map(|it| picture(&mut renderer, it.clone())).collect();
        for (step, (frame, found)) in frames.into_iter().zip(running).enumerate() {
            renderer.forget_frame();
            assert!(picture(&mut renderer, frame) == found, "step {step} at {resolution}");
        }
    }
}

/// How many values differ by more than a gap.
fn differences(a: &Image, b: &Image, gap: u8) -> usize {
    a.rgba.iter().zip(&b.rgba).filter(|(a, b)| a.abs_diff(**b) > gap).count()
}

#[test]
fn a_shared_patch_is_mended_only_where_one_has_moved() {
    let (mut renderer, model) = (renderer(), ball(20, true, false, Mat4::IDENTITY));
    renderer.set_exact(false);
    let view = frame_of(ActorsView::default(), 9.0).shot().unwrap().0.clone();
    for (is_rough, resolution) in [(false, 1.0), (true, 0.8), (true, 0.5)] {
        // A small ball goes from behind a large one to before it, then away, and then is gone.
        for step in 0..14 {
            let turn = Quat::from_rotation_y(0.3 * step as f32) * Vec3::new(0.3, 0.4, -1.1);
            let place = if step == 12 { Vec3::new(1.5, 0.9, 0.0) } else { turn };
            let small = Mat4::from_translation(place) * Mat4::from_scale(Vec3::splat(0.2));
            let small = (step < 13).then(|| PosedModel { palette: vec![small], ..model.clone() });
            let figures = small.into_iter().chain([model.clone()]).collect();
            let actors = ActorsView { figures, is_rough, resolution, ..ActorsView::default() };
            let frame = Frame::of_actors(SIZE, view.clone(), actors);
            renderer.unpresented.clear();
            let mended = picture(&mut renderer, frame.clone());
            let middle = Vec2::new(100.0, 135.0);
            if (1..4).contains(&step) {
                assert!(!renderer.unpresented.iter().any(|it| it.contains(middle)), "step {step}");
            }
            let wrong = differences(&mended, &picture(&mut self::renderer(), frame), 4);
            assert!(wrong < 30, "{wrong} at step {step} and {resolution}");
        }
    }
}

#[test]
fn the_quick_way_with_sprites_gives_the_exact_picture_but_for_rounding() {
    let wave = |at: u32| (127.0 + 120.0 * (at as f32 / 4.0).sin()) as u8;
    let image =
        Image::from_fn(UVec2::new(90, 70), |at| [wave(at.x), wave(at.y), 40, wave(at.x + at.y)]);
    let made = Picture::Made(Shared(Arc::new(image)));
    for blend in [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Darken] {
        let backing = Sprite::fill(Rect::sized(SIZE.as_vec2()), Vec4::new(0.2, 0.5, 0.7, 1.0));
        let mut frame = Frame::of_sprite(SIZE, backing);
        let places = [[3.0, 5.0, 1.0], [100.3, 4.5, 1.0], [-9.0, 80.0, 1.7], [150.0, 120.0, 0.4]];
        for tint in [Vec4::ONE, Vec4::new(1.0, 0.6, 0.2, 0.5)] {
            for (picture, [x, y, scale]) in places
                .map(|it| (made.clone(), it))
                .into_iter()
                .chain([(Picture::White, [140.0, 160.0, 0.5])])
            {
                let place = Rect::at(Vec2::new(x, y), Vec2::new(90.0, 70.0) * scale);
                let sprite = Sprite { blend, tint, ..Sprite::new(picture, place) };
                frame.add_sprites(FrameLayer::Interface, [sprite]);
            }
        }
        let [exact, quick] = [true, false].map(|is_exact| {
            let mut renderer = renderer();
            renderer.set_exact(is_exact);
            picture(&mut renderer, frame.clone())
        });
        assert_eq!(differences(&exact, &quick, 3), 0, "{blend:?}");
    }
}

#[test]
fn at_the_least_effort_a_metal_is_lit_at_its_vertices_and_keeps_its_colour() {
    let mut renderer = renderer();
    let [by_pixel, by_vertex] = [false, true].map(|is_rough| {
        let material = Material { metallic: 1.0, roughness: 0.5, ..Material::default() };
        let figures = vec![ball_of(material, 30, false, Mat4::IDENTITY)];
        let view = frame_of(ActorsView::default(), -8.0).shot().unwrap().0.clone();
        let actors = ActorsView { figures, is_rough, ..ActorsView::default() };
        let view = ShotView { quality: Quality::Low, ..view };
        picture(&mut renderer, Frame::of_actors(SIZE, view, actors))
    });
    // Their outlines differ, since only one is smooth.
    let wrong = differences(&by_pixel, &by_vertex, 20);
    assert!(wrong < 1500, "{wrong}");
}

#[test]
fn a_ground_of_fewer_pixels_is_redrawn_wherever_it_shows_a_change() {
    let (mut renderer, model) = (renderer(), ball(20, true, false, Mat4::IDENTITY));
    let view = frame_of(ActorsView::default(), -8.0).shot().unwrap().0.clone();
    let background = Some(ImageFile { path: "grey".into(), size: SIZE / 3 });
    let view = ShotView { quality: Quality::Low, background, ..view };
    for step in 0..6 {
        let place = Vec3::X * (0.13 * step as f32 - 0.4);
        let pose = Mat4::from_translation(place) * Mat4::from_scale(Vec3::splat(0.4));
        let figures = vec![PosedModel { palette: vec![pose], ..model.clone() }];
        let actors = ActorsView { figures, ..ActorsView::default() };
        let mut frame = Frame::of_actors(SIZE, view.clone(), actors);
        let bar = Rect::at(Vec2::splat(5.0 + 7.0 * step as f32), Vec2::new(30.0, 7.0));
        frame.add_sprites(FrameLayer::Underlays, [Sprite::fill(bar, Vec4::ONE)]);
        let running = picture(&mut renderer, frame.clone());
        assert_eq!(renderer.ground.as_ref().unwrap().texture.size, SIZE / 3);
        assert_eq!(differences(&running, &picture(&mut self::renderer(), frame), 2), 0, "{step}");
    }
}

#[test]
fn an_unlit_material_keeps_its_textures_colour_and_alpha() {
    let mut renderer = renderer();
    let image = Arc::new(Image::from_fn(UVec2::ONE, |_| [200, 100, 50, 102]));
    // The texture times the vertices' colour, in linear light; with a glow; and at 40% over the
    // grey.
    let [plain, glowing, blended] = [[170, 71, 24], [170, 71, 189], [140, 100, 82]];
    for (alpha, glow, wanted) in [
        (Alpha::Opaque, 0.0, plain),
        (Alpha::Mask(0.3), 0.5, glowing),
        (Alpha::Mask(0.5), 0.0, [120; 3]),
        (Alpha::Blend, 0.0, blended),
    ] {
        for rings in [30, 32] {
            let texture = Some(Texture {
                image: image.clone(),
                wrap: [Wrap::Repeat; 2],
                is_pixelated: false,
            });
            let material = Material {
                texture,
                glow: Vec3::Z * glow,
                is_unlit: true,
                alpha,
                is_one_sided: true,
                ..Material::default()
            };
            let figure = ball_of(material, rings, false, Mat4::IDENTITY);
            let found = picture(&mut renderer, frame(figure, 4.0)).pixel(SIZE / 2);
            assert!(
                found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2),
                "{found:?} for {alpha:?}"
            );
        }
    }
}

#[test]
fn in_the_sets_shade_an_actor_darkens_and_casts_no_second_shadow() {
    let (mut renderer, [top, ground]) = (renderer(), [UVec2::new(90, 62), UVec2::new(100, 160)]);
    for (rings, is_rough) in [(30, false), (32, false), (32, true)] {
        let [sunlit, shaded] = [-8.0, 4.0].map(|roof| {
            picture(
                &mut renderer,
                frame_of(
                    ActorsView {
                        figures: vec![ball(rings, true, false, Mat4::IDENTITY)],
                        glows: Vec::new(),
                        is_rough,
                        resolution: 1.0,
                    },
                    roof,
                ),
            )
        });
        assert!(
            sunlit.pixel(top)[0] > 180 && shaded.pixel(top)[0] < 130,
            "{:?}",
            [&sunlit, &shaded].map(|it| it.pixel(top))
        );
        assert!(sunlit.pixel(ground)[0] < 100);
        assert_eq!(shaded.pixel(ground), [120, 120, 120, 255]);
    }
}

#[test]
fn presenting_what_has_changed_equals_presenting_it_all() {
    let mut renderer = renderer();
    for size in [SIZE, UVec2::new(733, 510), UVec2::new(151, 190), UVec2::new(64, 64)] {
        let (mut pass, target) =
            (PresentPass::new(COLOR), renderer.gpu.target("window", size, COLOR, 1));
        let mut presented = |renderer: &mut Renderer, is_afresh: bool| {
            let mut fresh = PresentPass::new(COLOR);
            renderer.present(if is_afresh { &mut fresh } else { &mut pass }, &target.raw);
            Readback::begin(&renderer.gpu, &target).image(&renderer.gpu).unwrap()
        };
        for step in 0..4 {
            // Some frames are drawn and never presented.
            for at in [-5.0, 20.0].map(|start| start + 53.0 * step as f32) {
                let bar = Sprite::fill(Rect::at(Vec2::splat(at), Vec2::new(30.0, 7.0)), Vec4::ONE);
                renderer.draw(Frame::of_sprite(SIZE, bar)).unwrap();
            }
            assert!(
                presented(&mut renderer, false) == presented(&mut renderer, true),
                "step {step} at {size}"
            );
        }
    }
}

#[test]
fn a_flickering_lamp_redraws_only_what_it_lights() {
    let (mut renderer, lit) = (renderer(), Rect::at(Vec2::new(10.0, 20.0), Vec2::splat(30.0)));
    let plain = frame(ball(30, true, false, Mat4::IDENTITY), -8.0);
    let mut view = plain.shot().unwrap().0.clone();
    view.lamps.push((ImageFile { path: "lamp".into(), size: SIZE }, lit));
    for level in [1.0, 0.5] {
        let mut frame = Frame::of_actors(SIZE, view.clone(), plain.actors().unwrap().clone());
        frame.add(FrameLayer::Shot, Drawing::Lamps(vec![level]));
        renderer.unpresented.clear();
        renderer.draw(frame).unwrap();
    }
    assert_eq!(renderer.unpresented, [lit.grown(3.0)]);
}

#[test]
fn on_a_larger_screen_an_actor_is_drawn_with_its_pixels() {
    let mut renderer = renderer();
    for density in [1.0, 2.5, 4.0] {
        let mut dense = |x: f32, is_afresh: bool| {
            let material = Material { is_unlit: true, ..Material::default() };
            let mut frame =
                frame(ball_of(material, 30, false, Mat4::from_translation(Vec3::X * x)), 4.0);
            frame.density = density;
            if is_afresh {
                renderer.forget_frame();
            }
            picture(&mut renderer, frame)
        };
        let [_, moved, afresh] =
            [(0.13, true), (0.0, false), (0.0, true)].map(|(x, is_afresh)| dense(x, is_afresh));
        assert_eq!(afresh.size.x as f32, SIZE.x as f32 * density);
        assert!(moved == afresh, "at {density}");

        let row: Vec<_> =
            (0..afresh.size.x).map(|x| afresh.pixel(UVec2::new(x, afresh.size.y / 2))[0]).collect();
        let between = row.iter().filter(|&&red| red != row[0] && red != row[row.len() / 2]).count();
        assert!(row[0] != row[row.len() / 2] && between <= 2, "{between} at {density}");
    }
}
