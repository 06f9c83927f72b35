// Hidden geometry and shadow volumes: plain positions, drawn for their depth or in one of a few
// ways.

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

// What to multiply the background by, should an actor keep the first light off this pixel.
@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = face_normal(surface.position);
    let key = lit_by(0u, surface.position, normal);
    let share = key / max(key + fill_light(surface.position, normal), vec3f(1e-5));
    // A shadow is what sets an actor on the ground, so a faint one is deepened; and none goes
    // black.
    let least = 0.3 * smoothstep(0.0, 0.02, max(share.r, max(share.g, share.b)));
    let even = mix(share, vec3f(dot(share, vec3f(1.0 / 3.0))), 0.35);
    return vec4f(pow(1.0 - clamp(even, vec3f(least), vec3f(0.85)), vec3f(1.0 / 2.2)), 1.0);
}

// Grey, with a line every metre so that sizes can be judged. `key` is 0 in the set's own shade.
fn grey(position: vec3f, key: f32) -> vec4f {
    let normal = face_normal(position);
    let lines = abs(fract(position + 0.5) - 0.5) / max(fwidth(position), vec3f(1e-5)) + step(vec3f(0.9), abs(normal)) * 9.0;
    let albedo = mix(0.33, 0.42, saturate(min(lines.x, min(lines.y, lines.z))));
    let light = fill_light(position, normal) * (1.0 + 0.2 * normal.x) + lit_by(0u, position, normal) * key;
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
