// What one figure takes from the light on the set, beyond the key light's stencil shadow, and what
// a carried light adds.

override LIGHTS: u32 = 1u;
// Whether the key light is small enough for its stencil shadow to be all of it.
override SKIPS_KEY: bool = false;
override IS_MEASURED: bool = true;
override TAPS: u32 = 16u;

// Light that is kept off a surface is also missing from its next bounces, and in a usual room about
// three tenths of it would have come back.
const LATER_BOUNCES = 1.0 / (1.0 - 0.3);

// Where a shadow lands, the set no longer throws that light back into the room.
struct Patch {
    position: vec3f,
    area: f32,
    normal: vec3f,
    // What it has lost, times its area.
    light: vec3f,
}

struct Figure {
    maps: array<LightMap, 4>,
    // The columns of each are the x, y and z of four balls, and the squares of their radii.
    blobs: array<mat4x4f, 3>,
    // The ball within which it keeps ambient light away: its middle, and 1 over its radius squared.
    middle: vec3f,
    reach: f32,
    // The share of that light that it does not give back.
    absorbed: vec3f,
    // 1 if it has holes, which its volume lacks.
    has_lace: f32,
    // Which way the ambient light is brighter, as a share of its mean.
    gradient: vec3f,
    // The metres of a pixel here, for each metre of depth and at none.
    pixel: vec2f,
    patches: array<Patch, 2>,
}

@group(2) @binding(0) var<uniform> figure: Figure;
@group(2) @binding(0) var<uniform> carried: Light;

// x: the share of a light that the figure keeps off a point. y: the penumbra's radius in metres.
fn shadow(map: LightMap, position: vec3f, turn: vec2f) -> vec2f {
    let projected = map.from_world * vec4f(position, 1.0);
    let at = projected.xyz / projected.w;
    let reach = min(map.spread * max(map.top - at.z, 0.0), map.widest);
    // Well behind a figure, all of it is about as far away as its middle, and that is steadier than
    // any search.
    let behind = max(-at.z / max(map.top, 1e-9), 0.0);
    let guess = vec2f(max(0.5 * map.top - at.z, 0.0), 0.05 + f32(TAPS) * behind);
    let radius = penumbra(map, at, reach, guess, TAPS / 2u, 0.0, turn);
    let hidden = 1.0 - lit_share(map, at, max(radius, map.texel), TAPS, 0.0, turn);
    return vec2f(select(0.0, hidden, projected.w > 0.0), radius / map.texel * map.metres * projected.w);
}

// The share of the ambient light that each of four balls leaves.
fn past_blobs(blobs: mat4x4f, ground: Ground) -> vec4f {
    let x = blobs[0] - ground.position.x;
    let y = blobs[1] - ground.position.y;
    let z = blobs[2] - ground.position.z;
    let nearness = inverseSqrt(max(x * x + y * y + z * z, blobs[3]) + 1e-8);
    let height = (x * ground.normal.x + y * ground.normal.y + z * ground.normal.z) * nearness;
    let brightness = 1.0 + 1.5 * (x * figure.gradient.x + y * figure.gradient.y + z * figure.gradient.z) * nearness;
    let weight = max(brightness, vec4f(0.1)) / max(1.0 + dot(ground.normal, figure.gradient), 0.3);
    return 1.0 - saturate(blobs[3] * nearness * nearness * height * weight);
}

fn patch_loss(dark: Patch, ground: Ground) -> vec3f {
    let line = dark.position - ground.position;
    let square = dot(line, line) + 1e-4;
    let cosines = max(dot(line, ground.normal), 0.0) * max(-dot(line, dark.normal), 0.0) / square;
    return dark.light * (cosines / (3.14159 * square + dark.area));
}

fn ambient_loss(ground: Ground) -> vec3f {
    let left = past_blobs(figure.blobs[0], ground) * past_blobs(figure.blobs[1], ground) * past_blobs(figure.blobs[2], ground);
    let hidden = 1.0 - left.x * left.y * left.z * left.w;
    // Where a figure hides much, what is seen of it is in the dark too, and gives little back.
    let kept_off = ground.ambient * hidden * mix(figure.absorbed, vec3f(1.0), saturate(2.0 * hidden));
    let unbounced = (patch_loss(figure.patches[0], ground) + patch_loss(figure.patches[1], ground)) * (1.0 - hidden);
    let line = ground.position - figure.middle;
    let distance = saturate(dot(line, line) * figure.reach);
    let fade = 1.0 - distance * distance;
    return min((kept_off + unbounced) * LATER_BOUNCES, ground.ambient) * fade * fade;
}

// rgb: the share of the pixel's light that is lost. a: how far this takes the stencil's place.
@fragment
fn take(pixel: Pixel) -> @location(0) vec4f {
    let uv = on_plate(pixel.at.xy);
    let ground = ground_at(uv);
    // The four pixels of each square take different taps, and `soften` then shares them out.
    let angle = dot(floor(pixel.at.xy) % 2.0, vec2f(2.0, 1.0)) * 1.5708;
    let turn = vec2f(cos(angle), sin(angle));
    var hidden = vec4f(0.0);
    var softness = 0.0;
    if !SKIPS_KEY {
        let key = shadow(figure.maps[0], ground.position, turn);
        // The stencil keeps the shadow's edge for as long as that is finer than these pixels.
        softness = smoothstep(0.7, 1.8, key.y / (figure.pixel.x * ground.depth + figure.pixel.y));
        softness = max(softness, figure.has_lace * saturate(key.x * 8.0));
        hidden.x = key.x * softness;
    }
    if LIGHTS > 1u { hidden.y = shadow(figure.maps[1], ground.position, turn).x; }
    if LIGHTS > 2u { hidden.z = shadow(figure.maps[2], ground.position, turn).x; }
    if LIGHTS > 3u { hidden.w = shadow(figure.maps[3], ground.position, turn).x; }

    var lights = mat4x3f();
    if LIGHTS > 1u {
        lights = mapped_lights(ground);
    } else {
        lights[0] = lit_by(world.lights[0], ground.position, ground.normal) * ground.exposure.x;
    }
    var loss = vec3f(0.0);
    if IS_MEASURED {
        let all = max(ground.ambient + lights * vec4f(1.0), vec3f(1e-6));
        loss = filmed_loss(ground, (lights * vec4f(0.0, hidden.yzw) + ambient_loss(ground)) / all);
    }
    if !SKIPS_KEY {
        loss += textureSampleLevel(plate, smooth_sampler, uv, 0.0).rgb * hidden.x;
    }
    return select(vec4f(0.0), vec4f(loss, softness), ground.depth > 0.0);
}

// The picture is multiplied twice by one more than this.
@fragment
fn add_light(pixel: Pixel) -> @location(0) vec4f {
    let ground = ground_at(on_plate(pixel.at.xy));
    let all = max(ground.ambient + mapped_lights(ground) * vec4f(1.0), vec3f(1e-4));
    let gain = 1.0 + lit_by(carried, ground.position, ground.normal) / all;
    var factor = pow(gain, vec3f(0.5 / 2.2));
    if HAS_FILM {
        factor = sqrt((through_film(ground.light * gain) + 0.01) / (through_film(ground.light) + 0.01));
    }
    return select(vec4f(0.0), vec4f(factor - 1.0, 0.0), ground.depth > 0.0);
}
