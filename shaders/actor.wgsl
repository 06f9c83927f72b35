// Actors: skinned, textured and lit. The output is sRGB, premultiplied by its alpha.

struct Pose {
    // The size of a texel of the light map. x: in metres. y: as a share of the map.
    texel: vec2f,
    light_from_world: mat4x4f,
    palette: array<mat4x4f>,
}

struct Material {
    // rgb: its own light. a: 1 if it ignores the scene's.
    glow: vec4f,
    // x: the alpha below which it is cut away. y: 1 if it is blended.
    alpha: vec4f,
}

@group(1) @binding(0) var<storage, read> pose: Pose;
@group(1) @binding(1) var light_map: texture_depth_2d;
@group(1) @binding(2) var light_sampler: sampler_comparison;
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var base_sampler: sampler;
@group(3) @binding(0) var<uniform> material: Material;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) in_light: vec4f,
    @location(5) @interpolate(flat, either) texel: f32,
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
    // Moved off the surface and towards the light, a point cannot shade itself.
    let source = world.lights[0].source;
    let towards = normalize(source.xyz - placed.xyz * source.w);
    let lifted = placed.xyz + (unit * sign(dot(unit, towards)) * 1.6 + towards * 2.5) * pose.texel.x;
    let in_light = pose.light_from_world * vec4f(lifted, 1.0);
    return Surface(world.clip_from_world * placed, placed.xyz, unit, uv, color, in_light, pose.texel.y);
}

// How much of the first light gets to a point.
fn exposure(surface: Surface) -> f32 {
    let at = surface.in_light.xyz / surface.in_light.w;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = vec2f(0.8, 0.35) * surface.texel;
    return (textureSampleCompareLevel(light_map, light_sampler, uv + step, at.z)
        + textureSampleCompareLevel(light_map, light_sampler, uv - step, at.z)
        + textureSampleCompareLevel(light_map, light_sampler, uv + vec2f(-step.y, step.x), at.z)
        + textureSampleCompareLevel(light_map, light_sampler, uv + vec2f(step.y, -step.x), at.z)) / 4.0;
}

fn shaded(surface: Surface, albedo: vec3f) -> vec3f {
    // Every face is lit on the side that is seen, and one with no normals is flat.
    let face = face_normal(surface.position);
    let smooth_normal = select(face, surface.normal, dot(surface.normal, surface.normal) > 0.01);
    let normal = normalize(select(-smooth_normal, smooth_normal, dot(smooth_normal, face) >= 0.0));
    let light = fill_light(surface.position, normal) + lit_by(0u, surface.position, normal) * exposure(surface);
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
