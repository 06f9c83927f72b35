// Reads what `measure.rs` keeps of the set: for each of its coarse pixels, all that says what an
// actor can take away there.

// The depth, the normal and the slope of the film, the light that has no shadows of its own, and
// the light that the pixel sends to the camera.
@group(3) @binding(0) var surfaces: texture_2d<u32>;
// The share of each of the first four lights that the set lets through.
@group(3) @binding(1) var exposures: texture_2d<f32>;
@group(3) @binding(2) var smooth_sampler: sampler;
// For working out the shade, the picture; and after that, the shade.
@group(3) @binding(3) var plate: texture_2d<f32>;

struct Ground {
    position: vec3f,
    normal: vec3f,
    // 0 where there is no set.
    depth: f32,
    ambient: vec3f,
    // The picture changes by this power of a change in the light.
    slope: f32,
    exposure: vec4f,
    // What the pixel sends to the camera, roughly.
    light: vec3f,
}

fn ground_at(uv: vec2f) -> Ground {
    let size = textureDimensions(surfaces);
    let texel = textureLoad(surfaces, min(vec2u(uv * vec2f(size)), size - 1u), 0);
    let depth = bitcast<f32>(texel.x);
    let position = world.ray_origin * vec3f(uv, 1.0) + world.ray_direction * vec3f(uv, 1.0) * depth;
    let bytes = vec4f((vec4u(texel.y) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
    let ambient = vec3f(unpack2x16float(texel.z), unpack2x16float(texel.w & 0xffffu).x);
    let steps = vec3f((vec3u(texel.w) >> vec3u(16u, 21u, 27u)) & vec3u(31u, 63u, 31u));
    let light = film_light((steps + 0.5) / vec3f(32.0, 64.0, 32.0));
    return Ground(position, normalize(bytes.xyz - 128.0), depth, ambient, bytes.w / 255.0, exposure_at(uv), light);
}

fn exposure_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(exposures, smooth_sampler, uv, 0.0);
}

// The picture is darkened by one power of the light that is left, for all three channels. A film is
// not so simple, so this gives the loss that comes out through that power as the real one does
// through the film.
fn filmed_loss(ground: Ground, loss: vec3f) -> vec3f {
    if !HAS_FILM {
        return loss;
    }
    let factor = (through_film(ground.light * (1.0 - loss)) + 0.01) / (through_film(ground.light) + 0.01);
    return 1.0 - pow(saturate(factor), vec3f(1.0 / max(ground.slope, 0.05)));
}

// What each of the first four lights gives it.
fn mapped_lights(ground: Ground) -> mat4x3f {
    return mat4x3f(
        lit_by(world.lights[0], ground.position, ground.normal) * ground.exposure.x,
        lit_by(world.lights[1], ground.position, ground.normal) * ground.exposure.y,
        lit_by(world.lights[2], ground.position, ground.normal) * ground.exposure.z,
        lit_by(world.lights[3], ground.position, ground.normal) * ground.exposure.w,
    );
}

// The share of a pixel's light that the key light's shadow takes, in a scene whose ambient light is
// only a guess. A shadow is what sets an actor on the ground, so a faint one is deepened; and none
// goes black.
fn guessed_loss(share: vec3f) -> vec3f {
    let least = 0.3 * smoothstep(0.0, 0.02, max(share.r, max(share.g, share.b)));
    return clamp(mix(share, vec3f(dot(share, vec3f(1.0 / 3.0))), 0.35), vec3f(least), vec3f(0.85));
}
