//! The textures of `room.wgsl` and `curve.wgsl`: a shot's film, its reflection and its depth.

use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureDimension, TextureFormat, TextureViewDimension};

use super::bindings::{CUBE, INTEGERS, SAMPLER, VOLUME};
use super::gpu::{CODES, Gpu, GpuTexture, extent};
use crate::content::bake::CubeMap;
use crate::content::depth::{DepthMap, NOTHING};
use crate::content::film::{FilmTable, develop, light_of};
use crate::frame::{PlacedDepth, ShotView};
use crate::geometry::rect::Rect;

pub const ROOM: [wgpu::BindingType; 4] = [VOLUME, CUBE, SAMPLER, INTEGERS];
/// One less is a multiple of the steps of a film's usual table, so no bend of it is cut.
const CURVE_STEPS: u32 = 257;

pub struct Room {
    pub group: wgpu::BindGroup,
    /// None where neither the background nor a prop has a depth image.
    pub depth: Option<GpuTexture>,
    pub curve: GpuTexture,
}

impl Room {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, view: &ShotView) -> Self {
        let (film, depth) = (view.look.film.as_deref(), merged_depth(gpu, view));
        let levels = view.look.bake.as_ref().map(|bake| &bake.reflection.levels[..]);
        let nothing = || gpu.filled("no depth", UVec2::ONE, CODES, &[NOTHING]);
        let resources = [
            wgpu::BindingResource::TextureView(&film_texture(gpu, film)),
            wgpu::BindingResource::TextureView(&cube_texture(gpu, levels)),
            wgpu::BindingResource::Sampler(&gpu.smooth),
            wgpu::BindingResource::TextureView(&depth.clone().unwrap_or_else(nothing).view),
        ];
        Self { group: gpu.group("room", layout, &resources), depth, curve: curve(gpu, film) }
    }
}

/// `shape` is its side, its depth or its faces, and its levels.
fn layered(
    gpu: &Gpu,
    label: &str,
    shape: [u32; 3],
    view: TextureViewDimension,
    format: TextureFormat,
    bytes: &[u8],
) -> wgpu::TextureView {
    let [side, layers, levels] = shape;
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers },
        mip_level_count: levels,
        sample_count: 1,
        dimension: if view == TextureViewDimension::D3 {
            TextureDimension::D3
        } else {
            TextureDimension::D2
        },
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: Some(view),
    };
    let texture = gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor,
        TextureDataOrder::MipMajor,
        bytes,
    );
    texture
        .create_view(&wgpu::TextureViewDescriptor { dimension: Some(view), ..Default::default() })
}

fn film_texture(gpu: &Gpu, film: Option<&FilmTable>) -> wgpu::TextureView {
    let (side, colors) = film.map_or((2, &[[0; 4]; 8][..]), |film| (film.side, &film.colors));
    layered(
        gpu,
        "film",
        [side, side, 1],
        TextureViewDimension::D3,
        TextureFormat::Rgba8Unorm,
        colors.as_flattened(),
    )
}

fn cube_texture(gpu: &Gpu, levels: Option<&[CubeMap]>) -> wgpu::TextureView {
    let black = [CubeMap { side: 1, texels: vec![Vec3::ZERO; 6] }];
    let levels = levels.unwrap_or(&black);
    let texels = levels.iter().flat_map(|level| &level.texels);
    let halves: Vec<_> = texels
        .map(|texel| texel.extend(1.0).to_array().map(|it| half::f16::from_f32(it).to_bits()))
        .collect();
    let shape = [levels[0].side as u32, 6, levels.len() as u32];
    layered(
        gpu,
        "reflection",
        shape,
        TextureViewDimension::Cube,
        TextureFormat::Rgba16Float,
        bytemuck::cast_slice(&halves),
    )
}

fn curve(gpu: &Gpu, film: Option<&FilmTable>) -> GpuTexture {
    let value = |light: f32| develop(film, Vec3::splat(light)).element_sum() / 3.0;
    let at = |coordinate: f32| light_of(Vec3::splat(coordinate)).x;
    let white = value(at(1.0));
    let texel = |step: u32| {
        let share = step as f32 / (CURVE_STEPS - 1) as f32;
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..16 {
            let middle = f32::midpoint(low, high);
            if value(at(middle)) < share.min(white - 0.002) { low = middle } else { high = middle }
        }
        // It is measured down to where a shadow usually takes the light.
        let light = at(high);
        let slope = (value(0.45 * light) / value(light)).ln() / 0.45f32.ln();
        Vec4::new(
            light,
            if slope.is_finite() { slope.clamp(0.05, 0.75) } else { 0.75 },
            value(at(share)),
            0.0,
        )
    };
    let texels: Vec<_> = (0..CURVE_STEPS).map(texel).collect();
    gpu.filled("curve", UVec2::new(CURVE_STEPS, 1), TextureFormat::Rgba32Float, &texels)
}

pub fn depth_texture(gpu: &Gpu, map: &DepthMap) -> GpuTexture {
    let size = gpu.fit(map.size);
    if size == map.size {
        gpu.filled("depth", size, CODES, &map.codes)
    } else {
        gpu.filled("depth", size, CODES, &map.resampled(size, [UVec2::ZERO, size]))
    }
}

/// The part of the plate in which a prop has something solid.
fn solid_part(PlacedDepth { map, place }: &PlacedDepth) -> Option<Rect> {
    let rows = map.codes.chunks(map.size.x as usize).enumerate().filter_map(|(y, row)| {
        let ends = [
            row.iter().position(|&it| it != NOTHING)?,
            row.iter().rposition(|&it| it != NOTHING)? + 1,
        ];
        Some(Rect {
            min: Vec2::new(ends[0] as f32, y as f32),
            max: Vec2::new(ends[1] as f32, y as f32 + 1.0),
        })
    });
    Some(rows.reduce(Rect::union)?.scaled(place.size() / map.size.as_vec2()).moved(place.min))
}

/// The nearest of the background and its props.
fn merged_depth(gpu: &Gpu, view: &ShotView) -> Option<GpuTexture> {
    let texture = match &view.depth {
        Some(map) => depth_texture(gpu, map),
        None if view.prop_depths.is_empty() => return None,
        None => {
            let size = gpu.fit((2.0 * view.camera.plate).as_uvec2());
            gpu.filled("depth", size, CODES, &vec![NOTHING; size.element_product() as usize])
        }
    };
    let (whole, scale) =
        (Rect::sized(texture.size.as_vec2()), texture.size.as_vec2() / view.camera.plate);
    let in_texels = |prop| solid_part(prop)?.scaled(scale).grown(0.0).intersection(whole);
    let parts: Vec<_> =
        view.prop_depths.iter().filter_map(|prop| Some((prop, in_texels(prop)?))).collect();
    for &(_, part) in &parts {
        let size = part.size().as_uvec2();
        let mut codes = match &view.depth {
            Some(map) => map.resampled(texture.size, [part.min, part.max].map(|it| it.as_uvec2())),
            None => vec![NOTHING; size.element_product() as usize],
        };
        for (PlacedDepth { map, place }, other) in &parts {
            let Some(Rect { min, max }) = other.intersection(part) else { continue };
            for (x, y) in (min.y as u32..max.y as u32)
                .flat_map(|y| (min.x as u32..max.x as u32).map(move |x| (x, y)))
            {
                let share = ((UVec2::new(x, y).as_vec2() + 0.5) / scale - place.min) / place.size();
                let code =
                    &mut codes[((y - part.min.y as u32) * size.x + x - part.min.x as u32) as usize];
                *code = map.at((share * map.size.as_vec2()).as_uvec2()).min(*code);
            }
        }
        let origin = wgpu::Origin3d { x: part.min.x as u32, y: part.min.y as u32, z: 0 };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(2 * size.x),
            rows_per_image: None,
        };
        let place = wgpu::TexelCopyTextureInfo { origin, ..texture.raw.as_image_copy() };
        gpu.queue.write_texture(place, bytemuck::cast_slice(&codes), layout, extent(size));
    }
    Some(texture)
}
