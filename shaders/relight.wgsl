// Mixes the lamps into a shot's pictures, and parts a prop's picture into its shadow and its body.
// All are sRGB and premultiplied.

struct Step {
    // From a place in the target to one in `other`: a scale, and then an offset.
    in_other: vec4f,
    // The same for the plate.
    on_plate: vec4f,
    level: f32,
}

@group(0) @binding(0) var<uniform> task: Step;
@group(0) @binding(1) var smooth_sampler: sampler;
// The picture so far, and as its file has it.
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var unlit: texture_2d<f32>;
// The same picture with the lamp on or, for a prop, the background.
@group(0) @binding(4) var other: texture_2d<f32>;
@group(0) @binding(5) var own_depth: texture_2d<u32>;

fn other_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(other, smooth_sampler, uv * task.in_other.xy + task.in_other.zw, 0.0);
}

fn with_lamp(pixel: Pixel, off: vec4f) -> vec3f {
    let lamp = other_at(pixel.uv);
    return lamp.rgb + off.rgb * saturate(1.0 - lamp.a / max(off.a, 0.002));
}

// What `add_lamp` comes to for the first lamp at its whole strength.
@fragment
fn only_lamp(pixel: Pixel) -> @location(0) vec4f {
    let off = textureLoad(unlit, vec2u(pixel.at.xy), 0);
    return vec4f(with_lamp(pixel, off), off.a);
}

@fragment
fn add_lamp(pixel: Pixel) -> @location(0) vec4f {
    let so_far = textureLoad(picture, vec2u(pixel.at.xy), 0);
    let off = textureLoad(unlit, vec2u(pixel.at.xy), 0);
    let alpha = max(off.a, 0.002);
    let on = with_lamp(pixel, off);
    let light = light_of(so_far.rgb / alpha);
    let brighter = max(light + task.level * (light_of(on / alpha) - light_of(off.rgb / alpha)), vec3f(0.0));
    // As a difference it keeps even a colour that the film could not have made.
    return vec4f(so_far.rgb + (color_of(brighter) - color_of(light)) * off.a, off.a);
}

// The background, and then the same with the prop there.
fn without_and_with(pixel: Pixel) -> mat2x3f {
    let background = other_at(pixel.uv).rgb;
    let prop = textureLoad(picture, vec2u(pixel.at.xy), 0);
    return mat2x3f(background, prop.rgb + background * (1.0 - prop.a));
}

@fragment
fn shadow(pixel: Pixel) -> @location(0) vec4f {
    let colors = without_and_with(pixel);
    return vec4f(select(vec3f(1.0), colors[1], colors[1] < colors[0] - 0.002), 1.0);
}

@fragment
fn body(pixel: Pixel) -> @location(0) vec4f {
    let colors = without_and_with(pixel);
    let own = depths_at(own_depth, pixel.uv);
    let room = depths_at(room_depth, pixel.uv * task.on_plate.xy + task.on_plate.zw).codes;
    // Of two props that overlap, the nearer shows, whichever is drawn first.
    let limit = min(max(max(room.x, room.y), max(room.z, room.w)) + 40.0, 65534.0);
    let solid = dot(step(own.codes, vec4f(limit)), own.weights);
    return vec4f(mix(max(colors[1] - colors[0], vec3f(0.0)), colors[1], solid), solid);
}
