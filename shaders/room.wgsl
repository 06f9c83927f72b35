// What stays the same for a shot: its film, its baked light and its depth.

override HAS_FILM: bool = false;

@group(1) @binding(0) var film: texture_3d<f32>;
@group(1) @binding(1) var reflection: texture_cube<f32>;
@group(1) @binding(2) var room_sampler: sampler;
// Of the background and its props together.
@group(1) @binding(3) var room_depth: texture_2d<u32>;

// From light to a share of the side of the film's table, and back.
fn film_coordinate(light: vec3f) -> vec3f {
    return sqrt(max(light, vec3f(0.0)) / (light + 1.0));
}

fn film_light(coordinate: vec3f) -> vec3f {
    let square = min(coordinate * coordinate, vec3f(0.999));
    return square / (1.0 - square);
}

fn through_film(light: vec3f) -> vec3f {
    let side = f32(textureDimensions(film).x);
    return textureSampleLevel(film, room_sampler, (film_coordinate(light) * (side - 1.0) + 0.5) / side, 0.0).rgb;
}
