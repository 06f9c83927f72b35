// Lays one layer of a notebook page on the paper, as far as its mask lets it through.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(0) var mask: texture_2d<f32>;
// x: from 0, nothing, to 1, all. A pixel shows once this passes its value in the mask.
// yz: where on the page the layer's corner is.
@group(2) @binding(0) var<uniform> revealed: vec4f;

// The range of the mask over which a pixel fades in, like ink soaking into paper.
const SOFTNESS = 0.035;

@fragment
fn reveal(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.at.xy - revealed.yz);
    let due = textureLoad(mask, at, 0).g;
    return textureLoad(picture, at, 0) * saturate((revealed.x * (1.0 + SOFTNESS) - due) / SOFTNESS);
}
