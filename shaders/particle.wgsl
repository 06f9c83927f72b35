// Soft spots and streaks, which fade away as they near the set.

// A software rasteriser works out both sides of a branch that is not a constant.
override HAS_PUFFS: bool;
// Whether one texel of the set's depth will do.
override IS_ROUGH: bool;

struct Framing {
    // From the screen to the plate, from 0 to 1: a scale, and then an offset.
    on_plate: vec4f,
    screen: vec4f,
}

@group(0) @binding(0) var<uniform> framing: Framing;
@group(0) @binding(1) var set_depth: texture_2d<u32>;

struct Corner {
    @builtin(position) clip: vec4f,
    // xy: from the middle, along the streak and across it, in radii. zw: on the plate.
    @location(0) at: vec4f,
    // Half of the streak's length in radii, its depth, its softness and its shape.
    @location(1) @interpolate(flat, either) look: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

@vertex
fn place(
    @builtin(vertex_index) corner: u32,
    @location(0) ends: vec4f,
    // Its radius, depth, softness and shape.
    @location(1) look: vec4f,
    @location(2) color: vec4f,
) -> Corner {
    let line = (ends.zw - ends.xy) / 2.0;
    let along = select(vec2f(1.0, 0.0), normalize(line), length(line) > 1e-3);
    let half = length(line) / look.x;
    // Two triangles: the bits say which corners are at the far end, and which on the far side.
    let signs = vec2f((vec2u(0x16u, 0x34u) >> vec2u(corner)) & vec2u(1u)) * 2.0 - 1.0;
    let offset = signs * vec2f(half + 1.0, 1.0);
    let point = ends.xy + line + (along * offset.x + vec2f(-along.y, along.x) * offset.y) * look.x;
    let clip = point / framing.screen.xy * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let on_plate = point * framing.on_plate.xy + framing.on_plate.zw;
    return Corner(vec4f(clip, 0.0, 1.0), vec4f(offset, on_plate), vec4f(half, look.yzw), color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let out = vec2f(max(abs(corner.at.x) - corner.look.x, 0.0), corner.at.y);
    var density = saturate(1.0 - dot(out, out));
    if HAS_PUFFS && corner.look.w > 0.0 {
        let waves = sin(corner.at.xyxy * vec4f(3.1, 2.7, 5.9, 6.7) + corner.at.yxyx * 1.7 + corner.look.w * vec4f(2.0, 3.0, 5.0, 7.0));
        density *= density * (1.0 + 0.5 * waves.x * waves.y + 0.25 * waves.z * waves.w);
    }
    // A streak is thinner towards its tail.
    density *= 1.0 - 0.4 * (corner.at.x + corner.look.x) / (corner.look.x + 1.0) * saturate(corner.look.x);
    if IS_ROUGH {
        let texel = vec2u(saturate(corner.at.zw) * 0.9999 * vec2f(textureDimensions(set_depth)));
        let depth = depth_from_code(vec4f(textureLoad(set_depth, texel, 0).rrrr)).x;
        return corner.color * saturate(density * saturate((depth - corner.look.y) / corner.look.z));
    }
    let depths = depths_at(set_depth, corner.at.zw);
    let clear = saturate((depth_from_code(depths.codes) - corner.look.y) / corner.look.z);
    return corner.color * saturate(density * dot(clear, depths.weights));
}
