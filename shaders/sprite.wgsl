// Flat pictures. Textures and tints are sRGB and premultiplied, and nothing converts them, so a
// background comes out with its file's own values.
//
// llvmpipe has a path in whole bytes, about twice as quick, for upright rectangles whose shader only
// samples and multiplies. It looks for a coordinate that is a part of a longer input, and for a
// texture with one level. Its rounding depends on how much is drawn at once, so an exact picture is
// kept off it by one more operation.

override IS_TINTED: bool = true;
override IS_EXACT: bool = true;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

// For a patch of actors: where on the plate it may show.
@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var mask_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec4f,
    @location(1) @interpolate(flat, either) tint: vec4f,
}

@vertex
fn place(@location(0) clip_and_uv: vec4f, @location(1) tint: vec4f) -> Corner {
    return Corner(vec4f(clip_and_uv.xy, 0.0, 1.0), clip_and_uv.zwzw, tint);
}

fn finish(color: vec4f) -> vec4f {
    if IS_EXACT {
        return max(color, vec4f(0.0));
    }
    return color;
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let texel = textureSample(picture, picture_sampler, corner.uv.xy);
    if IS_TINTED {
        return finish(texel * corner.tint);
    }
    return finish(texel);
}

@fragment
fn fill(corner: Corner) -> @location(0) vec4f {
    return finish(corner.tint);
}

struct SoftCorner {
    @builtin(position) clip: vec4f,
    // In the picture, and in the mask.
    @location(0) uvs: vec4f,
    // xy: the radius of the blur in the picture. z: its opacity.
    @location(1) @interpolate(flat, either) look: vec3f,
}

// The second attribute is the place in the mask, and the third is `look`.
@vertex
fn place_softly(@location(0) clip_and_uv: vec4f, @location(1) in_mask: vec4f, @location(2) look: vec4f) -> SoftCorner {
    return SoftCorner(vec4f(clip_and_uv.xy, 0.0, 1.0), vec4f(clip_and_uv.zw, in_mask.xy), look.xyz);
}

// Out of focus, or in a mirror.
@fragment
fn paint_softly(corner: SoftCorner) -> @location(0) vec4f {
    const TAPS = 12.0;
    var sum = vec4f(0.0);
    var way = vec2f(1.0, 0.0);
    for (var tap = 0.5; tap < TAPS; tap += 1.0) {
        sum += textureSampleLevel(picture, picture_sampler, corner.uvs.xy + way * sqrt(tap / TAPS) * corner.look.xy, 0.0);
        way = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369) * way;
    }
    return sum * (corner.look.z / TAPS * textureSampleLevel(mask, mask_sampler, corner.uvs.zw, 0.0).r);
}
