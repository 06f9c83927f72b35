// Scales the finished picture into a window or a thumbnail.

@group(0) @binding(0) var canvas: texture_2d<f32>;
@group(0) @binding(1) var canvas_sampler: sampler;

@fragment
fn enlarge(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(textureSampleLevel(canvas, canvas_sampler, pixel.uv, 0.0).rgb, 1.0);
}

// One tap would skip texels, and make text and edges sparkle.
@fragment
fn shrink(pixel: Pixel) -> @location(0) vec4f {
    let reach = fwidth(pixel.uv) * 0.25;
    let sum = textureSampleLevel(canvas, canvas_sampler, pixel.uv + reach, 0.0)
        + textureSampleLevel(canvas, canvas_sampler, pixel.uv - reach, 0.0)
        + textureSampleLevel(canvas, canvas_sampler, pixel.uv + vec2f(reach.x, -reach.y), 0.0)
        + textureSampleLevel(canvas, canvas_sampler, pixel.uv + vec2f(-reach.x, reach.y), 0.0);
    return vec4f(sum.rgb / 4.0, 1.0);
}
