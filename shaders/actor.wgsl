// Actors: skinned, textured and lit. The output is sRGB, premultiplied by its alpha.

struct Pose {
    // x: how much of the first light gets past the set to this actor.
    exposure: vec4f,
    palette: array<mat4x4f>,
}

struct Material {
    // rgb: its own light. a: 1 if it ignores the scene's.
    glow: vec4f,
    // x: the alpha below which it is cut away. y: 1 if it is blended.
    alpha: vec4f,
}

@group(1) @binding(0) var<storage, read> pose: Pose;
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var base_sampler: sampler;
@group(3) @binding(0) var<uniform> material: Material;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) exposure: f32,
}

@vertex
fn skin(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) bindings: vec4u,
    @location(5) weights: vec4f,
) -> Surface {
    let m = pose.palette[bindings.x] * weights.x + pose.palette[bindings.y] * weights.y
        + pose.palette[bindings.z] * weights.z + pose.palette[bindings.w] * weights.w;
    let placed = m * vec4f(position, 1.0);
    // The cofactors turn a normal rightly under uneven scale. A mirror flips it, which `shaded` undoes.
    let turned = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz)) * normal;
    let unit = turned * inverseSqrt(max(dot(turned, turned), 1e-30));
    return Surface(world.clip_from_world * placed, placed.xyz, unit, uv, color, pose.exposure.x);
}

fn shaded(surface: Surface, albedo: vec3f) -> vec3f {
    // Every face is lit on the side that is seen, and one with no normals is flat.
    let face = face_normal(surface.position);
    let smooth_normal = select(face, surface.normal, dot(surface.normal, surface.normal) > 0.01);
    let normal = normalize(select(-smooth_normal, smooth_normal, dot(smooth_normal, face) >= 0.0));
    let light = fill_light(surface.position, normal) + lit_by(0u, surface.position, normal) * surface.exposure;
    return to_srgb(albedo * mix(light, vec3f(1.0), material.glow.a) + material.glow.rgb);
}

@fragment
fn solid(surface: Surface) -> @location(0) vec4f {
    return vec4f(shaded(surface, (textureSample(base_color, base_sampler, surface.uv) * surface.color).rgb), 1.0);
}

@fragment
fn sheer(surface: Surface) -> @location(0) vec4f {
    let albedo = textureSample(base_color, base_sampler, surface.uv) * surface.color;
    let color = shaded(surface, albedo.rgb);
    if albedo.a < material.alpha.x {
        discard;
    }
    return vec4f(color, 1.0) * mix(1.0, albedo.a, material.alpha.y);
}
