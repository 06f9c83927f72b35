//! A glTF material, and where its textures lie on a mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use gltf::mesh::Semantic;
use gltf::texture::{MagFilter, WrappingMode};
use serde_json::Value as Json;

use super::gltf_file::GltfFile;
use super::picture::{self, Tags};
use crate::content::image::Image;
use crate::content::material::{Alpha, Material, Texture, Wrap};

const TRANSFORM: &str = "KHR_texture_transform";

/// A material's use of a texture.
pub struct TextureUse<'a> {
    texture: gltf::Texture<'a>,
    uv_set: u32,
    transform: Affine2,
}

impl<'a> TextureUse<'a> {
    fn plain(info: gltf::texture::Info<'a>) -> Self {
        let mut used = Self::extended(info.texture(), info.tex_coord(), None);
        if let Some(it) = info.texture_transform() {
            used.uv_set = it.tex_coord().unwrap_or(used.uv_set);
            used.transform = Affine2::from_scale_angle_translation(
                it.scale().into(),
                -it.rotation(),
                it.offset().into(),
            );
        }
        used
    }

    /// The crate leaves the transform of a normal or occlusion map as JSON.
    fn extended(texture: gltf::Texture<'a>, uv_set: u32, transform: Option<&Json>) -> Self {
        let json = transform.unwrap_or(&Json::Null);
        let pair =
            |key: &str, usual: Vec2| serde_json::from_value(json[key].clone()).unwrap_or(usual);
        let rotation = json["rotation"].as_f64().unwrap_or(0.0) as f32;
        Self {
            texture,
            uv_set: json["texCoord"].as_u64().map_or(uv_set, |set| set as u32),
            transform: Affine2::from_scale_angle_translation(
                pair("scale", Vec2::ONE),
                -rotation,
                pair("offset", Vec2::ZERO),
            ),
        }
    }

    pub fn base_color(material: &gltf::Material<'a>) -> Option<Self> {
        material.pbr_metallic_roughness().base_color_texture().map(Self::plain)
    }

    /// In the order of `Material::maps`.
    pub fn maps(material: &'a gltf::Material<'a>) -> [Option<Self>; 4] {
        let (normal, occlusion) = (material.normal_texture(), material.occlusion_texture());
        [
            normal.map(|it| {
                Self::extended(it.texture(), it.tex_coord(), it.extension_value(TRANSFORM))
            }),
            material.pbr_metallic_roughness().metallic_roughness_texture().map(Self::plain),
            occlusion.map(|it| {
                Self::extended(it.texture(), it.tex_coord(), it.extension_value(TRANSFORM))
            }),
            material.emissive_texture().map(Self::plain),
        ]
    }

    /// Where each vertex of a mesh is in the texture. It is empty if the mesh does not say.
    pub fn uvs(&self, file: &GltfFile, primitive: &gltf::Primitive) -> Result<Vec<Vec2>, String> {
        let Some(accessor) = primitive.get(&Semantic::TexCoords(self.uv_set)) else {
            return Ok(Vec::new());
        };
        let uvs = file.floats::<2>(&accessor)?.into_iter();
        Ok(uvs.map(|uv| self.transform.transform_point2(uv.into())).collect())
    }
}

/// None where only an extension that is not read gives the texture a picture.
fn read_texture(
    file: &GltfFile,
    used: Option<TextureUse>,
    images: &mut BTreeMap<usize, Arc<Image>>,
) -> Result<Option<Texture>, String> {
    let Some((source, sampler)) =
        used.and_then(|it| Some((it.texture.source()?, it.texture.sampler())))
    else {
        return Ok(None);
    };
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
    Ok(Some(Texture {
        image,
        wrap,
        is_pixelated: sampler.mag_filter() == Some(MagFilter::Nearest),
    }))
}

/// `images` has those that are decoded already, by their numbers.
pub fn read(
    file: &GltfFile,
    material: &gltf::Material,
    images: &mut BTreeMap<usize, Arc<Image>>,
) -> Result<Material, String> {
    let factor = |extension: &str, key: &str, usual: f32| {
        let value = material.extension_value(extension).and_then(|it| it[key].as_f64());
        value.map_or(usual, |value| value as f32)
    };
    let index = factor("KHR_materials_ior", "ior", 1.5).max(0.0);
    let amplitude = (index - 1.0) / (index + 1.0);
    let specular = factor("KHR_materials_specular", "specularFactor", 1.0);

    let [normal, metal, occlusion, glow] =
        TextureUse::maps(material).map(|used| read_texture(file, used, images));
    let surface = material.pbr_metallic_roughness();
    Ok(Material {
        texture: read_texture(file, TextureUse::base_color(material), images)?,
        maps: [normal?, metal?, occlusion?, glow?],
        metallic: surface.metallic_factor().clamp(0.0, 1.0),
        roughness: surface.roughness_factor().clamp(0.0, 1.0),
        reflectance: (amplitude * amplitude * specular).clamp(0.0, 1.0),
        normal_scale: material.normal_texture().map_or(0.0, |it| it.scale()),
        occlusion_strength: material.occlusion_texture().map_or(0.0, |it| it.strength()),
        glow: Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0),
        is_unlit: material.unlit(),
        transmission: factor("KHR_materials_transmission", "transmissionFactor", 0.0)
            .clamp(0.0, 1.0),
        is_one_sided: !material.double_sided(),
        alpha: match material.alpha_mode() {
            gltf::material::AlphaMode::Opaque => Alpha::Opaque,
            gltf::material::AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
            gltf::material::AlphaMode::Blend => Alpha::Blend,
        },
    })
}
