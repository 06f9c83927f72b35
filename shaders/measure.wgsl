// Fills the textures that `surfaces.wgsl` reads.

override IS_PICTURED: bool = false;

struct ProbeGrid {
    origin: vec3f,
    per_metre: vec3f,
    counts: vec3u,
}

@group(2) @binding(1) var<uniform> grid: ProbeGrid;
// For each probe, the light on surfaces that face +X, -X, +Y, -Y, +Z and -Z.
@group(2) @binding(2) var probes: texture_2d<f32>;
@group(2) @binding(3) var picture: texture_2d<f32>;

fn probe_face(index: u32) -> vec3f {
    let width = textureDimensions(probes).x;
    return textureLoad(probes, vec2u(index % width, index / width), 0).rgb;
}

fn probe_light(position: vec3f, normal: vec3f) -> vec3f {
    let place = clamp((position + normal * 0.15 - grid.origin) * grid.per_metre, vec3f(0.0), vec3f(grid.counts - 1u));
    let faces = vec3u(0u, 2u, 4u) + vec3u(normal < vec3f(0.0));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let step = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let at = min(vec3u(place) + step, grid.counts - 1u);
        let index = ((at.z * grid.counts.y + at.y) * grid.counts.x + at.x) * 6u;
        let weight = abs(1.0 - vec3f(step) - fract(place));
        let light = mat3x3f(probe_face(index + faces.x), probe_face(index + faces.y), probe_face(index + faces.z));
        sum += light * (normal * normal) * (weight.x * weight.y * weight.z);
    }
    return sum;
}

@fragment
fn measure(surface: Surface) -> @location(0) vec4u {
    let normal = face_normal(surface.position);
    if IS_PICTURED {
        keep_to_picture(surface);
    }
    let light = min(probe_light(surface.position, normal) + lights_from(world.mapped_count, surface.position, normal), vec3f(60000.0));
    let color = textureLoad(picture, vec2u(on_plate(surface.clip.xy) * vec2f(textureDimensions(picture))), 0).rgb;
    let slope = max(curve_at(dot(color, vec3f(1.0 / 3.0))).y, 0.25);
    var sent = light_of(color);
    if HAS_FILM {
        // The curve is for grey, so the table puts the colour right.
        let wanted = sent + 1e-4;
        sent *= wanted / (light_of(through_film(sent)) + 1e-4);
        sent *= wanted / (light_of(through_film(sent)) + 1e-4);
    }
    let bytes = vec4u(vec4f(normal * 127.0 + 128.5, slope * 255.0 + 0.5)) << vec4u(0u, 8u, 16u, 24u);
    let steps = min(vec3u(film_coordinate(sent) * vec3f(32.0, 64.0, 32.0)), vec3u(31u, 63u, 31u)) << vec3u(16u, 21u, 27u);
    return vec4u(
        bitcast<u32>(depth_of(surface.position)),
        bytes.x | bytes.y | bytes.z | bytes.w,
        pack2x16float(light.rg),
        pack2x16float(vec2f(light.b, 0.0)) | steps.x | steps.y | steps.z,
    );
}
