// A part of a leaf of the notebook that shows one of its sides.

@group(0) @binding(0) var side: texture_2d<f32>;
@group(0) @binding(1) var page_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    // x: from the spine. y: from the top. z: brightness. w: from the page's left edge.
    @location(0) leaf: vec4f,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) leaf: vec4f) -> Corner {
    return Corner(clip, leaf);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let uv = corner.leaf.xy;
    let page = textureSampleLevel(side, page_sampler, corner.leaf.wy, 0.0);
    // The three free edges fade over one pixel, and are a little worn.
    let to_edge = vec2f(1.0 - uv.x, min(uv.y, 1.0 - uv.y));
    let pixels = to_edge / max(fwidth(uv), vec2f(1e-6));
    let worn = 0.86 + 0.14 * smoothstep(0.0, 0.035, min(to_edge.x, to_edge.y * 1.33));
    let grain = 0.985 + 0.015 * fract(sin(dot(floor(uv * vec2f(500.0, 660.0)), vec2f(12.99, 78.23))) * 437.58);
    return vec4f(page.rgb * corner.leaf.z * worn * grain, page.a) * saturate(min(pixels.x, pixels.y));
}
