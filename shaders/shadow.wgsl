// Turns stencil counts into a mask, and changes the light on the picture by that and by the
// penumbrae.

// Of the stencil's mask: 0 where it is empty, 1, or 2 or 4 to soften its stair steps over three pixels.
override TAPS: u32 = 0u;
override HAS_PENUMBRAE: bool = false;
// Whether `brighten` is to do what it can of two passes' work.
override IS_ONE_PASS: bool = false;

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
@group(3) @binding(0) var coarse: texture_2d<f32>;
@group(3) @binding(1) var coarse_sampler: sampler;

@fragment
fn mark() -> @location(0) vec4f {
    return vec4f(1.0);
}

// Evens out the squares of four pixels that the penumbrae are drawn in.
@fragment
fn soften(pixel: Pixel) -> @location(0) vec4f {
    let half = vec3f(0.5, 0.5, -0.5) / vec2f(textureDimensions(mask)).xyy;
    return (textureSampleLevel(mask, mask_sampler, pixel.uv + half.xy, 0.0) + textureSampleLevel(mask, mask_sampler, pixel.uv - half.xy, 0.0)
        + textureSampleLevel(mask, mask_sampler, pixel.uv + half.xz, 0.0) + textureSampleLevel(mask, mask_sampler, pixel.uv - half.xz, 0.0)) / 4.0;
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

// A power of up to about 0.75, from the parabola through the powers 0, 1/4 and 1/2. A software
// rasteriser is slow at `pow`.
fn small_power(base: vec3f, power: f32) -> vec3f {
    let half = sqrt(base);
    let quarter = sqrt(half);
    let steps = 4.0 * power;
    return 1.0 + steps * (quarter - 1.0) + steps * (steps - 1.0) / 2.0 * (half - 2.0 * quarter + 1.0);
}

// The result multiplies the picture.
@fragment
fn darken(spot: Spot) -> @location(0) vec4f {
    var share = 0.0;
    if TAPS == 4u {
        share = (tap(spot, vec2f(1.0, 0.5)) + tap(spot, vec2f(-0.5, 1.0)) + tap(spot, vec2f(-1.0, -0.5))
            + tap(spot, vec2f(0.5, -1.0))) / 4.0;
    } else if TAPS == 2u {
        share = (tap(spot, vec2f(0.6, 0.5)) + tap(spot, vec2f(-0.6, -0.5))) / 2.0;
    } else if TAPS == 1u {
        share = tap(spot, vec2f(0.0));
    }
    var penumbra = vec4f(0.0);
    if HAS_PENUMBRAE {
        penumbra = textureSampleLevel(coarse, coarse_sampler, spot.uv, 0.0);
    } else if share == 0.0 {
        discard;
    }
    let kept = textureSampleLevel(shade, shade_sampler, spot.uv, 0.0);
    let loss = kept.rgb * share * (1.0 - penumbra.a) + penumbra.rgb;
    return vec4f(small_power(max(1.0 - loss, vec3f(0.02)), kept.a), 1.0);
}

// The result times the picture is added to it.
@fragment
fn brighten(spot: Spot) -> @location(0) vec4f {
    let is_set = saturate(textureSampleLevel(shade, shade_sampler, spot.uv, 0.0).a * 5.0);
    var gain = textureSampleLevel(coarse, coarse_sampler, spot.uv, 0.0).rgb * is_set;
    if IS_ONE_PASS {
        // The channels give way together, so that a strong light keeps its colour.
        gain *= gain + 2.0;
        let most = max(max(gain.r, gain.g), gain.b);
        gain *= inverseSqrt(sqrt(1.0 + most * most * most * most));
    }
    return vec4f(gain, 0.0);
}
