// A surface of a model, and how glTF's metallic-roughness model reflects light.

struct Material {
    glow: vec3f,
    // What it reflects straight on where it is no metal.
    reflectance: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // The alpha below which it is cut away, and that below which it casts no shadow.
    cutoff: f32,
    shadow_cutoff: f32,
    // 1 if its alpha is its coverage.
    blending: f32,
    transmission: f32,
}

@group(3) @binding(0) var<uniform> material: Material;
@group(3) @binding(1) var base_color: texture_2d<f32>;
@group(3) @binding(2) var base_sampler: sampler;
@group(3) @binding(3) var normal_map: texture_2d<f32>;
@group(3) @binding(4) var normal_sampler: sampler;
@group(3) @binding(5) var metal_map: texture_2d<f32>;
@group(3) @binding(6) var metal_sampler: sampler;
@group(3) @binding(7) var occlusion_map: texture_2d<f32>;
@group(3) @binding(8) var occlusion_sampler: sampler;
@group(3) @binding(9) var glow_map: texture_2d<f32>;
@group(3) @binding(10) var glow_sampler: sampler;

fn schlick(cosine: f32) -> f32 {
    let rest = saturate(1.0 - cosine);
    let square = rest * rest;
    return square * square * rest;
}

// x: GGX with Smith's correlated masking, as a multiple of what a white, matte surface reflects.
// y: the weight of Schlick's Fresnel. A light's own size widens its highlight.
fn highlight(normal: vec3f, to_eye: vec3f, to_light: vec3f, sine: f32, roughness: f32) -> vec2f {
    let half = (to_eye + to_light) * inverseSqrt(max(dot(to_eye + to_light, to_eye + to_light), 1e-8));
    let alpha = max(roughness * roughness, 0.01);
    let square = alpha * alpha;
    let width = min(square + 0.16 * sine * sine, 1.0);
    let peak = saturate(dot(normal, half));
    let spread = peak * peak * (width - 1.0) + 1.0;
    let seen = max(dot(normal, to_eye), 0.02);
    let lit = max(dot(normal, to_light), 0.02);
    let masking = lit * sqrt(seen * seen * (1.0 - square) + square) + seen * sqrt(lit * lit * (1.0 - square) + square);
    return vec2f(0.5 * width / (spread * spread * masking), schlick(dot(to_eye, half)));
}

// The share of the light that leaves a rough surface after one bounce. A path tracer follows the
// rest too, and without that a rough metal would be far too dark. It is a fit to GGX's integral.
fn first_bounce(roughness: f32) -> f32 {
    return 1.0 - 0.62 * roughness * roughness * sqrt(roughness);
}

// The share of an even light from all round that is mirrored.
fn sheen(reflectance: vec3f, roughness: f32, cosine: f32) -> vec3f {
    return mix(reflectance, max(vec3f(1.0 - roughness), reflectance), schlick(cosine));
}

// Turns a normal by a normal map's texel. The tangents come from the triangle itself.
fn bent(normal: vec3f, position: vec3f, uv: vec2f, texel: vec3f, side: f32) -> vec3f {
    let across = cross(dpdy(position), normal);
    let up = cross(normal, dpdx(position));
    let turn = sign(dot(dpdx(position), across));
    let tangent = (across * dpdx(uv).x + up * dpdy(uv).x) * turn;
    // A texture's rows run down, and a normal map's green points up.
    let bitangent = (across * dpdx(uv).y + up * dpdy(uv).y) * -turn;
    let lean = (texel.xy * 2.0 - 1.0) * material.normal_scale * side;
    let lengths = inverseSqrt(max(vec2f(dot(tangent, tangent), dot(bitangent, bitangent)), vec2f(1e-36)));
    return normalize(tangent * lengths.x * lean.x + bitangent * lengths.y * lean.y + normal * max(texel.z * 2.0 - 1.0, 0.01));
}
