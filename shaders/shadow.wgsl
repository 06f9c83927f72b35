// Turns stencil counts into a mask, and darkens the picture through it.

override IS_SOFT: bool = true;

// All in the mask's coordinates, from 0 to 1.
struct Framing {
    corner: vec2f,
    size: vec2f,
    texel: vec4f,
}

@group(0) @binding(0) var mask: texture_2d<f32>;
@group(0) @binding(1) var mask_sampler: sampler;
@group(1) @binding(0) var shade: texture_2d<f32>;
@group(1) @binding(1) var shade_sampler: sampler;
@group(2) @binding(0) var<uniform> framing: Framing;

@fragment
fn mark() -> @location(0) vec4f {
    return vec4f(1.0);
}

struct Spot {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) texel: vec2f,
}

// One triangle over the whole screen.
@vertex
fn frame(@builtin(vertex_index) corner: u32) -> Spot {
    let share = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    let clip = vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0);
    return Spot(clip, framing.corner + framing.size * share, framing.texel.xy);
}

fn tap(spot: Spot, offset: vec2f) -> f32 {
    return textureSampleLevel(mask, mask_sampler, spot.uv + offset * spot.texel, 0.0).r;
}

// The result multiplies the picture. Four filtered taps soften the stencil's stair steps over three
// pixels.
@fragment
fn darken(spot: Spot) -> @location(0) vec4f {
    var share: f32;
    if IS_SOFT {
        share = (tap(spot, vec2f(1.0, 0.5)) + tap(spot, vec2f(-0.5, 1.0)) + tap(spot, vec2f(-1.0, -0.5))
            + tap(spot, vec2f(0.5, -1.0))) / 4.0;
    } else {
        share = tap(spot, vec2f(0.0));
    }
    if share == 0.0 {
        discard;
    }
    return mix(vec4f(1.0), textureSampleLevel(shade, shade_sampler, spot.uv, 0.0), share);
}
