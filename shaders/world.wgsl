// The camera and the lights. This file is put before every shader that draws in the world.

struct Light {
    // A position with w = 1, or the direction towards a sun with w = 0.
    source: vec4f,
    // rgb: what a white surface facing it gives back, from 1 m. a: the cosine at which a spot
    // starts to fade.
    color: vec4f,
    // xyz: the way a spot points. w: the cosine at which it is gone; below -1 for other lights.
    cone: vec4f,
}

struct World {
    clip_from_world: mat4x4f,
    // Like a light's source: a position, or for an orthographic camera the direction towards it.
    eye: vec4f,
    // The ambient light from above and from below. sky.w is the number of lights.
    sky: vec4f,
    ground: vec4f,
    // The first casts the shadows.
    lights: array<Light, 8>,
}

@group(0) @binding(0) var<uniform> world: World;

fn ambient(normal: vec3f) -> vec3f {
    return mix(world.ground.rgb, world.sky.rgb, normal.y * 0.5 + 0.5);
}

fn towards_light(index: u32, position: vec3f) -> vec3f {
    return normalize(world.lights[index].source.xyz - position * world.lights[index].source.w);
}

// The linear colour that one light gives a white, matte surface that faces it.
fn light_at(index: u32, position: vec3f) -> vec3f {
    let light = world.lights[index];
    let line = light.source.xyz - position * light.source.w;
    let spot = saturate((dot(-normalize(line), light.cone.xyz) - light.cone.w) / max(light.color.a - light.cone.w, 1e-4));
    return light.color.rgb * (spot * spot / max(dot(line, line), 0.01));
}

fn lit_by(index: u32, position: vec3f, normal: vec3f) -> vec3f {
    return light_at(index, position) * max(dot(normal, towards_light(index, position)), 0.0);
}

// All the light but the one that casts the shadows.
fn fill_light(position: vec3f, normal: vec3f) -> vec3f {
    var sum = ambient(normal);
    for (var index = 1u; index < u32(world.sky.w); index++) {
        sum += lit_by(index, position, normal);
    }
    return sum;
}

// The normal of the triangle being drawn, on the camera's side.
fn face_normal(position: vec3f) -> vec3f {
    let normal = normalize(cross(dpdx(position), dpdy(position)));
    return select(-normal, normal, dot(normal, world.eye.xyz - position * world.eye.w) > 0.0);
}

// This and the next are fits that stay within a tenth of an 8-bit step. A software rasteriser is
// slow at `pow`.
fn from_srgb(value: vec3f) -> vec3f {
    let curve = (((-0.11682287 * value + 0.526536) * value + 0.56037521) * value + 0.02840122) * value + 0.00104646;
    return select(curve, value * (1.0 / 12.92), value <= vec3f(0.04045));
}

fn to_srgb(linear: vec3f) -> vec3f {
    let value = saturate(linear);
    let root = sqrt(value);
    let curve = -0.05530603 * value + 0.83368397 * root + 0.29818125 * sqrt(root) - 0.0769222;
    return select(curve, value * 12.92, value <= vec3f(0.0031308));
}
