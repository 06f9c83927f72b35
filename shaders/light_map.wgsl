// Reads a figure's light map, which `light_view.rs` explains. Depths are greater nearer the light,
// and 0 where there is nothing.

struct LightMap {
    from_world: mat4x4f,
    // The least and the greatest coordinates of its cell.
    cell: vec4f,
    // A texel in metres, and in coordinates.
    metres: f32,
    texel: f32,
    // The radius of a penumbra for each unit of depth between a point and what shades it, and the
    // most that it may be.
    spread: f32,
    widest: f32,
    // The depth that a surface at 45 degrees gains in a unit of the coordinates.
    slope: f32,
    // The depth of the side of the figure that is nearest the light.
    top: f32,
}

@group(2) @binding(1) var light_maps: texture_depth_2d;
@group(2) @binding(2) var light_sampler: sampler_comparison;
// The same texture. OpenGL ES cannot both compare and read through one binding.
@group(2) @binding(3) var light_depths: texture_2d<f32>;

const GOLDEN_TURN = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369);

fn is_lit(map: LightMap, uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(light_maps, light_sampler, clamp(uv, map.cell.xy, map.cell.zw), max(depth, 1e-9));
}

// The radius of the penumbra at a point of the map, by the mean distance to what shades it.
// `guess` is such a distance and the taps that it counts for, for where the search misses a thin limb.
// `bias` is how steep a surface may be and still not shade itself. `turn` is the way to the first
// tap.
fn penumbra(map: LightMap, at: vec3f, reach: f32, guess: vec2f, taps: u32, bias: f32, turn: vec2f) -> f32 {
    let size = vec2f(textureDimensions(light_depths));
    var sum = vec2f(guess.x, 1.0) * guess.y;
    var way = turn * reach;
    for (var tap = 0u; tap < taps; tap++) {
        let out = sqrt(f32(tap) / f32(taps));
        let uv = clamp(at.xy + way * out, map.cell.xy, map.cell.zw);
        let depth = textureLoad(light_depths, vec2i(uv * size), 0).r;
        let gap = depth - at.z;
        let shades = depth > 0.0 && gap > reach * out * max(map.slope * bias, 0.6 / map.spread);
        sum += select(vec2f(0.0), vec2f(gap, 1.0), shades);
        way = GOLDEN_TURN * way;
    }
    return min(sum.x / sum.y * map.spread, map.widest);
}

// The share of a disc of the map that is lit.
fn lit_share(map: LightMap, at: vec3f, radius: f32, taps: u32, bias: f32, turn: vec2f) -> f32 {
    var sum = 0.0;
    var way = turn * radius;
    for (var tap = 0u; tap < taps; tap++) {
        let out = sqrt((f32(tap) + 0.5) / f32(taps));
        sum += is_lit(map, at.xy + way * out, at.z + radius * out * map.slope * bias);
        way = GOLDEN_TURN * way;
    }
    return sum / f32(taps);
}
