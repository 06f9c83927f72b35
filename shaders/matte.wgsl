// Joins a video's upper half to the alpha in its lower half.

@group(0) @binding(0) var frame: texture_2d<f32>;

@fragment
fn join(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2u(pixel.at.xy);
    let matte = textureLoad(frame, at + vec2u(0u, textureDimensions(frame).y / 2u), 0).g;
    // An encoder leaves black and white a little grey.
    return vec4f(textureLoad(frame, at, 0).rgb, 1.0) * saturate((matte - 0.02) / 0.96);
}
