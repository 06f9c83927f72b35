// Turns stencil counts into a mask, and darkens the picture through it.

override IS_SOFT: bool = true;

@group(0) @binding(0) var mask: texture_2d<f32>;
@group(0) @binding(1) var mask_sampler: sampler;
@group(1) @binding(0) var shade: texture_2d<f32>;
// xy: the plate pixel at the top left of the screen. zw: plate pixels to a screen pixel.
@group(2) @binding(0) var<uniform> scroll: vec4f;

@fragment
fn mark() -> @location(0) vec4f {
    return vec4f(1.0);
}

// The result multiplies the picture. Four filtered taps soften the stencil's stair steps over three pixels.
@fragment
fn darken(pixel: Pixel) -> @location(0) vec4f {
    let at = pixel.at.xy * scroll.zw + scroll.xy;
    var share = textureLoad(mask, vec2i(at), 0).r;
    if IS_SOFT {
        let texel = 1.0 / vec2f(textureDimensions(mask));
        share = (textureSampleLevel(mask, mask_sampler, (at + vec2f(1.0, 0.5)) * texel, 0.0).r
            + textureSampleLevel(mask, mask_sampler, (at + vec2f(-0.5, 1.0)) * texel, 0.0).r
            + textureSampleLevel(mask, mask_sampler, (at + vec2f(-1.0, -0.5)) * texel, 0.0).r
            + textureSampleLevel(mask, mask_sampler, (at + vec2f(0.5, -1.0)) * texel, 0.0).r) / 4.0;
    }
    if share == 0.0 {
        discard;
    }
    return mix(vec4f(1.0), textureLoad(shade, vec2i(at), 0), share);
}
