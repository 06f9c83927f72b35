//! A glTF material, as far as a matte look needs it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use gltf::texture::{MagFilter, WrappingMode};

use super::gltf_file::GltfFile;
use super::picture::{self, Tags};
use crate::content::image::Image;
use crate::content::model::{Alpha, Material, Texture, Wrap};

/// `images` has those that are decoded already, by their numbers.
pub fn read(
    file: &GltfFile,
    material: &gltf::Material,
    images: &mut BTreeMap<usize, Arc<Image>>,
) -> Result<Material, String> {
    let texture = material.pbr_metallic_roughness().base_color_texture().map(|info| info.texture());
    // A texture may have no picture, where only an extension that is not read gives it one.
    let texture = texture.and_then(|texture| Some((texture.source()?, texture.sampler())));
    let read_texture = |(source, sampler): (gltf::Image, gltf::texture::Sampler)| {
        let image = match images.get(&source.index()) {
            Some(image) => Ok(image.clone()),
            None => picture::decode_with(&file.image(&source)?, Tags::None).map(Arc::new),
        };
        let image = image.map_err(|cause| format!("texture {}: {cause}", source.index()))?;
        images.insert(source.index(), image.clone());
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        });
        Ok::<_, String>(Texture {
            image,
            wrap,
            is_pixelated: sampler.mag_filter() == Some(MagFilter::Nearest),
        })
    };
    // Without its texture, the factor of a textured glow would light up the whole surface.
    let glow = if material.emissive_texture().is_some() {
        Vec3::ZERO
    } else {
        Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0)
    };
    Ok(Material {
        texture: texture.map(read_texture).transpose()?,
        glow: glow.extend(material.unlit().into()),
        is_one_sided: !material.double_sided(),
        alpha: match material.alpha_mode() {
            gltf::material::AlphaMode::Opaque => Alpha::Opaque,
            gltf::material::AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
            gltf::material::AlphaMode::Blend => Alpha::Blend,
        },
    })
}
