// egui's triangles. Its colours and textures are sRGB and premultiplied, and are blended as they
// are.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;
// xy: the size of the window, in points.
@group(1) @binding(0) var<uniform> window: vec4f;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) point: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f((point / window.xy * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv, color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return textureSample(picture, picture_sampler, corner.uv) * corner.color;
}
