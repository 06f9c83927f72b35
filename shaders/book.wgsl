// One leaf of the notebook, with a page on each side. A side that is transparent is not there.

@group(0) @binding(0) var right_side: texture_2d<f32>;
@group(0) @binding(1) var page_sampler: sampler;
@group(1) @binding(0) var left_side: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    // x: from the spine. y: from the top. z: brightness.
    @location(0) leaf: vec3f,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) leaf: vec4f) -> Corner {
    return Corner(clip, leaf.xyz);
}

@fragment
fn paint(corner: Corner, @builtin(front_facing) is_right: bool) -> @location(0) vec4f {
    let uv = corner.leaf.xy;
    let page = select(
        textureSampleLevel(left_side, page_sampler, vec2f(1.0 - uv.x, uv.y), 0.0),
        textureSampleLevel(right_side, page_sampler, uv, 0.0),
        is_right,
    );
    // The three free edges fade over one pixel, and are a little worn.
    let to_edge = vec2f(1.0 - uv.x, min(uv.y, 1.0 - uv.y));
    let pixels = to_edge / max(fwidth(uv), vec2f(1e-6));
    let worn = 0.86 + 0.14 * smoothstep(0.0, 0.035, min(to_edge.x, to_edge.y * 1.33));
    let grain = 0.985 + 0.015 * fract(sin(dot(floor(uv * vec2f(500.0, 660.0)), vec2f(12.99, 78.23))) * 437.58);
    return vec4f(page.rgb * corner.leaf.z * worn * grain, page.a) * saturate(min(pixels.x, pixels.y));
}
