//! Draws a model that the player turns in the hand. It is a picture like any other of the interface,
//! made only when it has been turned, so it has its base colours under one soft light and no more.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::content::Role;
use crate::content::image::Image;
use crate::content::material::{Alpha, Material};
use crate::content::model::Model;

/// A larger picture is stretched from one of this side, so that turning it stays quick.
const LONGEST_SIDE: u32 = 768;
/// Towards the light, from the viewer's upper left.
const LIGHT: Vec3 = Vec3::new(-0.4, 0.6, 0.69);

#[derive(Clone, Copy)]
struct Corner {
    /// Pixels across and down, and then nearness.
    at: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec4,
}

struct Canvas {
    image: Image,
    nearness: Vec<f32>,
}

/// `angles` are the radians that it is turned about the upright, and then tipped forwards.
pub fn draw(model: &Model, role: &Role, angles: Vec2, side: u32) -> Image {
    // It is drawn at twice the size, which smooths its edges.
    let side = 2 * side.clamp(1, LONGEST_SIDE);
    let [low, high] = role.bounds.map(|corner| corner / role.scale);
    let turn = Mat4::from_rotation_x(angles.y) * Mat4::from_rotation_y(angles.x);
    let root = turn * Mat4::from_translation(-(low + high) / 2.0);
    let pose = model.skeleton.pose(role.clips.get("idle").map(|&clip| &model.clips[clip]), 0.0);
    let palette = model.palette(&model.skeleton.matrices(&pose, root));

    let shown = model.parts.iter().zip(&*role.shown).filter(|(_, is_shown)| **is_shown);
    let posed: Vec<_> =
        shown.map(|(part, _)| (part, part.posed(&palette, &model.weights))).collect();
    let lengths =
        posed.iter().flat_map(|(_, points)| points).map(|[position, _]| position.length());
    let scale = 0.48 * side as f32 / lengths.fold(1e-6, f32::max);

    let (size, pixels) = (UVec2::splat(side), (side * side) as usize);
    let mut canvas = Canvas {
        image: Image { size, rgba: vec![0; 4 * pixels] },
        nearness: vec![f32::MIN; pixels],
    };
    for (part, points) in posed {
        let corner = |index: u32| {
            let ([position, normal], vertex) =
                (points[index as usize], &part.vertices[index as usize]);
            let at = position * Vec3::new(scale, -scale, scale) + side as f32 / 2.0;
            Corner {
                at,
                normal: normal.normalize_or_zero(),
                uv: vertex.uv.into(),
                color: vertex.color.into(),
            }
        };
        for triangle in part.indices.as_chunks::<3>().0 {
            canvas.fill(triangle.map(corner), &model.materials[part.material]);
        }
    }
    let mut image = canvas.image.halved();
    for pixel in
        image.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| (1..255).contains(&pixel[3]))
    {
        *pixel = [0, 1, 2, 3].map(|at| {
            if at == 3 {
                pixel[3]
            } else {
                (255 * u32::from(pixel[at]) / u32::from(pixel[3])).min(255) as u8
            }
        });
    }
    image
}

impl Canvas {
    fn fill(&mut self, [a, b, c]: [Corner; 3], material: &Material) {
        let area = (b.at - a.at).xy().perp_dot((c.at - a.at).xy());
        if area == 0.0 {
            return;
        }
        let flat =
            ((b.at - a.at).cross(c.at - a.at) * Vec3::new(1.0, -1.0, 1.0)).normalize_or_zero();
        let first = a.at.min(b.at).min(c.at).xy().as_uvec2();
        let last = a.at.max(b.at).max(c.at).xy().as_uvec2().min(self.image.size - 1);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let point = UVec2::new(x, y).as_vec2() + 0.5;
                let [p, q, r] = [a, b, c].map(|corner| corner.at.xy() - point);
                let shares = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / area;
                let index = (y * self.image.size.x + x) as usize;
                let nearness = shares.dot(Vec3::new(a.at.z, b.at.z, c.at.z));
                if shares.min_element() < 0.0 || nearness <= self.nearness[index] {
                    continue;
                }
                let here = Corner {
                    at: point.extend(nearness),
                    normal: (a.normal * shares.x + b.normal * shares.y + c.normal * shares.z)
                        .normalize_or(flat),
                    uv: a.uv * shares.x + b.uv * shares.y + c.uv * shares.z,
                    color: a.color * shares.x + b.color * shares.y + c.color * shares.z,
                };
                if let Some(pixel) = shade(here, material) {
                    self.nearness[index] = nearness;
                    self.image.rgba[4 * index..][..4].copy_from_slice(&pixel);
                }
            }
        }
    }
}

/// None where the surface is cut away. A square stands in for the curve of sRGB.
fn shade(Corner { normal, uv, mut color, .. }: Corner, material: &Material) -> Option<[u8; 4]> {
    if let Some(texture) = &material.texture {
        let texel = glam::U8Vec4::from(texture.texel(uv)).as_vec4() / 255.0;
        color *= (texel * texel).with_w(texel.w);
    }
    match material.alpha {
        Alpha::Mask(least) if color.w < least => return None,
        Alpha::Blend if color.w < 0.3 => return None,
        _ => {}
    }
    let normal = if normal.z < 0.0 { -normal } else { normal };
    let light = if material.is_unlit {
        1.0
    } else {
        0.25 + 0.2 * normal.z + 0.75 * normal.dot(LIGHT).max(0.0)
    };
    let facing = normal.dot((LIGHT + Vec3::Z).normalize()).max(0.0);
    let gleam = (0..5).fold(facing, |power, _| power * power) * 0.5 * (1.0 - material.roughness);
    let glow = if material.maps[3].is_none() { material.glow } else { Vec3::ZERO };
    let shown =
        (color.truncate() * light + gleam + glow).map(|light| light.clamp(0.0, 1.0).sqrt() * 255.0);
    Some([shown.x as u8, shown.y as u8, shown.z as u8, 255])
}
