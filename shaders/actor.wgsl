// Actors, already posed: textured and lit. The output is sRGB, premultiplied by its alpha.
//
// A software rasteriser shades sixteen pixels wherever a triangle touches one, so a fine mesh costs
// several times its area. A fine mesh is also where lighting the vertices looks the same as
// lighting the pixels.

override IS_TEXTURED: bool;
override IS_SOLID: bool;
override IS_TWO_SIDED: bool;
override IS_SOFT: bool;
override GLOWS: bool;
override IS_MIRRORED: bool;
// No more lights than this have any colour.
override LIGHTS: u32;

struct LightMap {
    // The size of a texel. xy: as a share of the texture. z: in metres.
    texel: vec3f,
    map_from_world: mat4x4f,
}

struct Material {
    // rgb: its own light. a: 1 if it ignores the scene's.
    glow: vec4f,
    // x: the alpha below which it is cut away. y: 1 if it is blended.
    alpha: vec4f,
}

@group(1) @binding(0) var<uniform> map: LightMap;
@group(1) @binding(1) var light_map: texture_depth_2d;
@group(1) @binding(2) var light_sampler: sampler_comparison;
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var base_sampler: sampler;
@group(3) @binding(0) var<uniform> material: Material;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn unit_normal(vertex: Vertex) -> vec3f {
    return vertex.normal * inverseSqrt(max(dot(vertex.normal, vertex.normal), 1e-30));
}

// Moved off the surface and towards the light, a point cannot shade itself.
fn in_map(position: vec3f, normal: vec3f) -> vec4f {
    let towards = towards_light(0u, position);
    let lifted = position + (normal * sign(dot(normal, towards)) * 1.6 + towards * 2.5) * map.texel.z;
    return map.map_from_world * vec4f(lifted, 1.0);
}

// How much of the first light gets to a point of the map.
fn exposure(at: vec3f) -> f32 {
    if !IS_SOFT {
        return textureSampleCompareLevel(light_map, light_sampler, at.xy, at.z);
    }
    let step = vec2f(0.8, 0.35) * map.texel.xy;
    let across = vec2f(-0.35, 0.8) * map.texel.xy;
    return (textureSampleCompareLevel(light_map, light_sampler, at.xy + step, at.z)
        + textureSampleCompareLevel(light_map, light_sampler, at.xy - step, at.z)
        + textureSampleCompareLevel(light_map, light_sampler, at.xy + across, at.z)
        + textureSampleCompareLevel(light_map, light_sampler, at.xy - across, at.z)) / 4.0;
}

fn unless_unlit(light: vec3f) -> vec3f {
    return mix(light, vec3f(1.0), material.glow.a);
}

// `lit` is the linear colour that the surface would have with no texture.
fn finish(lit: vec4f, uv: vec2f) -> vec4f {
    var color = lit;
    if IS_TEXTURED {
        // Decoding sRGB once, after the filter, is several times quicker than a format that decodes
        // each texel.
        let texel = textureSample(base_color, base_sampler, uv);
        color *= vec4f(from_srgb(texel.rgb), texel.a);
    }
    if GLOWS {
        color += vec4f(material.glow.rgb, 0.0);
    }
    let opaque = vec4f(to_srgb(color.rgb), 1.0);
    if IS_SOLID {
        return opaque;
    }
    if color.a < material.alpha.x {
        discard;
    }
    return opaque * mix(1.0, color.a, material.alpha.y);
}

struct Fine {
    @builtin(position) clip: vec4f,
    @location(0) front: vec4f,
    // The first light's share, which is negative on the side away from it.
    @location(1) key: vec3f,
    @location(2) in_map: vec3f,
    @location(3) uv: vec2f,
    @location(4) back: vec3f,
}

// `fill_light` without its loop, for which lavapipe fetches each light once a vertex, and leaks
// memory.
fn fill_at_vertex(position: vec3f, normal: vec3f) -> vec3f {
    var sum = ambient(normal);
    if LIGHTS > 1u { sum += lit_by(1u, position, normal); }
    if LIGHTS > 2u { sum += lit_by(2u, position, normal); }
    if LIGHTS > 3u { sum += lit_by(3u, position, normal); }
    if LIGHTS > 4u { sum += lit_by(4u, position, normal); }
    if LIGHTS > 5u { sum += lit_by(5u, position, normal); }
    if LIGHTS > 6u { sum += lit_by(6u, position, normal); }
    if LIGHTS > 7u { sum += lit_by(7u, position, normal); }
    return sum;
}

@vertex
fn fine_vertex(vertex: Vertex) -> Fine {
    // A normal points out of the side that winds anticlockwise, which a mirror makes the hidden
    // one.
    let normal = unit_normal(vertex) * select(1.0, -1.0, IS_MIRRORED);
    let key = light_at(0u, vertex.position) * dot(normal, towards_light(0u, vertex.position)) * (1.0 - material.glow.a);
    let at = in_map(vertex.position, normal);
    var back = vec3f(0.0);
    if IS_TWO_SIDED {
        back = unless_unlit(fill_at_vertex(vertex.position, -normal));
    }
    return Fine(
        world.clip_from_world * vec4f(vertex.position, 1.0),
        vertex.color * vec4f(unless_unlit(fill_at_vertex(vertex.position, normal)), 1.0),
        vertex.color.rgb * key,
        at.xyz / at.w,
        vertex.uv,
        vertex.color.rgb * back,
    );
}

@fragment
fn fine(surface: Fine, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let is_back = IS_TWO_SIDED && !is_front;
    let key = max(select(surface.key, -surface.key, is_back), vec3f(0.0)) * exposure(surface.in_map);
    return finish(vec4f(select(surface.front.rgb, surface.back, is_back) + key, surface.front.a), surface.uv);
}

struct Coarse {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) in_map: vec4f,
}

@vertex
fn coarse_vertex(vertex: Vertex) -> Coarse {
    let clip = world.clip_from_world * vec4f(vertex.position, 1.0);
    let normal = unit_normal(vertex);
    return Coarse(clip, vertex.position, normal, vertex.uv, vertex.color, in_map(vertex.position, normal));
}

@fragment
fn coarse(surface: Coarse) -> @location(0) vec4f {
    // Every face is lit on the side that is seen, and one with no normals is flat.
    let face = face_normal(surface.position);
    let smooth_normal = select(face, surface.normal, dot(surface.normal, surface.normal) > 0.01);
    let normal = normalize(select(-smooth_normal, smooth_normal, dot(smooth_normal, face) >= 0.0));
    let key = lit_by(0u, surface.position, normal) * exposure(surface.in_map.xyz / surface.in_map.w);
    return finish(surface.color * vec4f(unless_unlit(fill_light(surface.position, normal) + key), 1.0), surface.uv);
}
