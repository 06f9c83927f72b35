// Makes RGB from a video's Y, U and V planes, at the size of the Y plane.

struct Conversion {
    rgb_from_yuv: mat4x4f,
    // xy: from the picture's coordinates to the chroma planes', which overhang a picture of odd size.
    chroma_scale: vec4f,
}

@group(0) @binding(0) var y_plane: texture_2d<f32>;
@group(1) @binding(0) var u_plane: texture_2d<f32>;
@group(1) @binding(1) var chroma_sampler: sampler;
@group(2) @binding(0) var v_plane: texture_2d<f32>;
@group(3) @binding(0) var<uniform> conversion: Conversion;

@fragment
fn convert(pixel: Pixel) -> @location(0) vec4f {
    let uv = pixel.uv * conversion.chroma_scale.xy;
    let y = textureLoad(y_plane, vec2i(pixel.at.xy), 0).r;
    let u = textureSampleLevel(u_plane, chroma_sampler, uv, 0.0).r;
    let v = textureSampleLevel(v_plane, chroma_sampler, uv, 0.0).r;
    return vec4f((conversion.rgb_from_yuv * vec4f(y, u, v, 1.0)).rgb, 1.0);
}
