// Flat pictures. Textures and tints are sRGB and premultiplied, and nothing converts them, so a
// background comes out with its file's own values.

override IS_TINTED: bool;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
}

@vertex
fn place(@location(0) clip_and_uv: vec4f, @location(1) tint: vec4f) -> Corner {
    return Corner(vec4f(clip_and_uv.xy, 0.0, 1.0), clip_and_uv.zw, tint);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let texel = textureSample(picture, picture_sampler, corner.uv);
    if IS_TINTED {
        return texel * corner.tint;
    }
    return texel;
}
