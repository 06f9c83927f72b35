// The film as one curve, which is what it does to grey. That is close enough to change the light on
// a finished picture, and unlike the whole table it can be run backwards.

// Each texel has, for the picture's value of its own number, the light and the slope; and for the
// `coordinate` of its number, the value.
@group(2) @binding(0) var curve: texture_2d<f32>;

fn curve_at(share: f32) -> vec4f {
    let last = f32(textureDimensions(curve).x - 1u);
    let at = min(saturate(share) * last, last - 0.001);
    return mix(textureLoad(curve, vec2i(i32(at), 0), 0), textureLoad(curve, vec2i(i32(at) + 1, 0), 0), fract(at));
}

fn light_of(color: vec3f) -> vec3f {
    return vec3f(curve_at(color.r).x, curve_at(color.g).x, curve_at(color.b).x);
}

fn color_of(light: vec3f) -> vec3f {
    let at = sqrt(light / (light + 1.0));
    return vec3f(curve_at(at.r).z, curve_at(at.g).z, curve_at(at.b).z);
}
