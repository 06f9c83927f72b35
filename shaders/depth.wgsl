// Reads a texture of depths, as `content/depth.rs` codes them.

fn depth_code(depth: f32) -> f32 {
    return depth / (depth + 16.0) * 65535.0;
}

fn depth_from_code(code: vec4f) -> vec4f {
    return 16.0 * code / (65535.01 - code);
}

// The four texels round a place, and their weights.
struct Depths {
    codes: vec4f,
    weights: vec4f,
}

fn depths_at(map: texture_2d<u32>, uv: vec2f) -> Depths {
    let size = vec2i(textureDimensions(map));
    let at = uv * vec2f(size) - 0.5;
    let low = clamp(vec2i(floor(at)), vec2i(0), size - 1);
    let high = clamp(vec2i(floor(at)) + 1, vec2i(0), size - 1);
    let codes = vec4u(
        textureLoad(map, low, 0).r,
        textureLoad(map, vec2i(high.x, low.y), 0).r,
        textureLoad(map, vec2i(low.x, high.y), 0).r,
        textureLoad(map, high, 0).r,
    );
    let share = vec4f(fract(at), 1.0 - fract(at));
    return Depths(vec4f(codes), share.zxzx * share.wwyy);
}

// The share of a pixel in which a picture shows nothing nearer than a depth.
fn share_beyond(depths: Depths, depth: f32) -> f32 {
    return dot(step(vec4f(depth_code(max(depth, 0.0))), depths.codes), depths.weights);
}
