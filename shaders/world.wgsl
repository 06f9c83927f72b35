// The camera and the lights. This file is put before every shader that draws in the world. All light
// has been multiplied by the film's exposure.

struct Light {
    // A position with w = 1, or the direction towards a sun with w = 0.
    source: vec4f,
    // rgb: what a white surface facing it gives back, from 1 m. a: its radius.
    color: vec4f,
    // From the direction towards it to a number that is 1 within its inner cone and 0 at its outer.
    cone: vec4f,
    // xyz: the factors of that number, its square and its cube. w: 1 over the square of its range.
    falloff: vec4f,
}

struct World {
    clip_from_world: mat4x4f,
    // Like a light's source: a position, or for an orthographic camera the direction towards it.
    eye: vec4f,
    // From a position to its depth, in metres along the camera's axis.
    depth_plane: vec4f,
    // From a pixel of the target to a place on the plate, from 0 to 1: a scale, and then an offset.
    plate_from_pixel: vec4f,
    // From such a place and a 1 to where its ray starts, and to the metre of depth along it.
    ray_origin: mat3x3f,
    ray_direction: mat3x3f,
    // The ambient light of a scene with no bake, from above and from below.
    sky: vec3f,
    light_count: u32,
    ground: vec3f,
    // How many lights, from the first on, have shadows of their own.
    mapped_count: u32,
    // x: the fog's density. y: where it starts. w: 1 if the view is mirrored.
    air: vec4f,
    // The first is the key light.
    lights: array<Light, 8>,
}

@group(0) @binding(0) var<uniform> world: World;

// A light as it is at a point.
struct Arrival {
    towards: vec3f,
    // Of a white, matte surface that faces it.
    color: vec3f,
    // Of half the angle that it fills.
    sine: f32,
}

fn arrival(light: Light, position: vec3f) -> Arrival {
    let line = light.source.xyz - position * light.source.w;
    let square = dot(line, line);
    let towards = line * inverseSqrt(max(square, 1e-8));
    let t = saturate(dot(towards, light.cone.xyz) + light.cone.w);
    let cone = t * (light.falloff.x + t * (light.falloff.y + t * light.falloff.z));
    let reach = saturate(1.0 - square * light.falloff.w);
    let nearness = inverseSqrt(max(square + light.color.a * light.color.a, 0.01));
    let share = cone * reach * reach * nearness * nearness;
    return Arrival(towards, light.color.rgb * share, light.color.a * nearness);
}

// The cosine of the light on a surface. A large light still shows after its middle has set.
fn facing(light: Arrival, normal: vec3f) -> f32 {
    let cosine = dot(normal, light.towards);
    let showing = max(cosine + light.sine, 0.0);
    return select(showing * showing / (4.0 * light.sine + 1e-6), cosine, cosine > light.sine);
}

fn lit_by(light: Light, position: vec3f, normal: vec3f) -> vec3f {
    let here = arrival(light, position);
    return here.color * facing(here, normal);
}

// The lights from one of them on, as if nothing stood in their way.
fn lights_from(first: u32, position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = first; index < world.light_count; index++) {
        sum += lit_by(world.lights[index], position, normal);
    }
    return sum;
}

fn sky_light(normal: vec3f) -> vec3f {
    return mix(world.ground, world.sky, normal.y * 0.5 + 0.5);
}

fn towards_eye(position: vec3f) -> vec3f {
    return normalize(world.eye.xyz - position * world.eye.w);
}

fn depth_of(position: vec3f) -> f32 {
    return dot(world.depth_plane, vec4f(position, 1.0));
}

fn on_plate(pixel: vec2f) -> vec2f {
    return pixel * world.plate_from_pixel.xy + world.plate_from_pixel.zw;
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
