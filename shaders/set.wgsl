// Hidden geometry and shadow volumes: plain positions, drawn for their depth or in one of a few
// ways.

override HAS_DEPTH: bool = false;

struct Surface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn place(@location(0) position: vec3f) -> Surface {
    return Surface(world.clip_from_world * vec4f(position, 1.0), position);
}

@fragment
fn nothing() -> @location(0) vec4f {
    return vec4f(0.0);
}

// Metres by which a simplified mesh may miss the depth image, and still be what that shows.
fn tolerance(depth: f32) -> f32 {
    return 0.12 + 0.02 * depth;
}

// Drops what the picture sees through, such as the holes of a lattice, so that shadows fall on what
// is behind.
fn keep_to_picture(surface: Surface) {
    let depth = depth_of(surface.position);
    if share_beyond(depths_at(room_depth, on_plate(surface.clip.xy)), depth + tolerance(depth)) > 0.2 {
        discard;
    }
}

@fragment
fn pictured(surface: Surface) {
    keep_to_picture(surface);
}

// The share of a pixel in which the picture shows this surface, and no leaf or railing before it.
fn coverage(surface: Surface) -> f32 {
    if !HAS_DEPTH {
        return 1.0;
    }
    let depth = depth_of(surface.position);
    return share_beyond(depths_at(room_depth, on_plate(surface.clip.xy)), depth - tolerance(depth));
}

// The share of a change in the set's light that gets through the fog and past any leaves.
fn clearness(surface: Surface) -> f32 {
    return coverage(surface) * exp(-world.air.x * max(depth_of(surface.position) - world.air.y, 0.0));
}

// This and `measured_shade` give, in rgb, the share of a pixel's light that is the key light's, and
// in a, the power of a change in its light by which the picture changes. `key` is 0 in the set's own
// shade.
fn guessed_shade(surface: Surface, key: f32) -> vec4f {
    let normal = face_normal(surface.position);
    let own = lit_by(world.lights[0], surface.position, normal) * key;
    let rest = sky_light(normal) + lights_from(1u, surface.position, normal);
    return vec4f(guessed_loss(own / max(own + rest, vec3f(1e-5))), clearness(surface) / 2.2);
}

@fragment
fn shade_lit(surface: Surface) -> @location(0) vec4f {
    return guessed_shade(surface, 1.0);
}

@fragment
fn shade_shaded(surface: Surface) -> @location(0) vec4f {
    return guessed_shade(surface, 0.0);
}

fn brightness(uv: vec2f, slope: f32) -> f32 {
    return pow(dot(textureSampleLevel(plate, smooth_sampler, uv, 0.0).rgb, vec3f(1.0 / 3.0)) + 0.01, 1.0 / slope);
}

// How much of the key light the picture shows at a pixel. The hidden geometry gives the edges of
// the set's own shadows only roughly, and every pixel that it gets wrong would stand out inside an
// actor's shadow. So near an edge, the pixel's brightness is set against that of the pixels round
// it, whose light is known on the whole. `ratio` is the key light over the rest.
fn pictured_exposure(uv: vec2f, ground: Ground, ratio: f32) -> f32 {
    let texel = 1.0 / vec2f(textureDimensions(exposures));
    var sums = vec2f(0.0);
    var way = vec2f(3.0, 0.0);
    for (var tap = 0.5; tap < 10.0; tap += 1.0) {
        let at = uv + way * sqrt(tap / 10.0) * texel;
        sums += vec2f(exposure_at(at).x, brightness(at, ground.slope)) / 10.0;
        way = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369) * way;
    }
    let shown = saturate((brightness(uv, ground.slope) / sums.y * (1.0 + ratio * sums.x) - 1.0) / max(ratio, 1e-3));
    // A weak light's shadows are lost among the surface's own colours.
    let trust = smoothstep(0.0, 0.03, sums.x * (1.0 - sums.x)) * smoothstep(0.1, 0.6, ratio);
    return mix(ground.exposure.x, shown, trust);
}

@fragment
fn measured_shade(surface: Surface) -> @location(0) vec4f {
    let uv = on_plate(surface.clip.xy);
    var ground = ground_at(uv);
    ground.position = surface.position;
    ground.normal = face_normal(surface.position);
    ground.slope = select(1.0 / 2.2, ground.slope, ground.depth > 0.0);
    let rest = max(ground.ambient + mapped_lights(ground) * vec4f(0.0, 1.0, 1.0, 1.0), vec3f(1e-6));
    let whole = lit_by(world.lights[0], ground.position, ground.normal);
    let own = whole * pictured_exposure(uv, ground, dot(whole, vec3f(1.0)) / dot(rest, vec3f(1.0)));
    return vec4f(filmed_loss(ground, own / (own + rest)), clearness(surface) * ground.slope);
}

@fragment
fn mirror(surface: Surface) -> @location(0) vec4f {
    return vec4f(coverage(surface));
}

@fragment
fn distances(surface: Surface) -> @location(0) vec4u {
    return vec4u(u32(depth_code(depth_of(surface.position))));
}

// Grey, with a line every metre so that sizes can be judged. `key` is 0 in the set's own shade.
fn grey(position: vec3f, key: f32) -> vec4f {
    let normal = face_normal(position);
    let lines = abs(fract(position + 0.5) - 0.5) / max(fwidth(position), vec3f(1e-5)) + step(vec3f(0.9), abs(normal)) * 9.0;
    let albedo = mix(0.33, 0.42, saturate(min(lines.x, min(lines.y, lines.z))));
    let light = (sky_light(normal) + lights_from(1u, position, normal)) * (1.0 + 0.2 * normal.x) + lit_by(world.lights[0], position, normal) * key;
    return vec4f(to_srgb(vec3f(albedo * dot(light, vec3f(0.3, 0.55, 0.15)))), 1.0);
}

@fragment
fn blockout_lit(surface: Surface) -> @location(0) vec4f {
    return grey(surface.position, 1.0);
}

@fragment
fn blockout_shaded(surface: Surface) -> @location(0) vec4f {
    return grey(surface.position, 0.0);
}

// For F3: each face in the colour of its normal, half transparent and premultiplied.
@fragment
fn reveal(surface: Surface) -> @location(0) vec4f {
    return vec4f(face_normal(surface.position) * 0.5 + 0.5, 1.0) * 0.55;
}
