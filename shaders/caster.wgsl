// What a light sees, for its depth alone.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

@vertex
fn solid(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return clip_from_world * vec4f(position, 1.0);
}

struct Lace {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
}

@vertex
fn lace(@location(0) position: vec3f, @location(2) uv: vec2f, @location(3) color: vec4f) -> Lace {
    return Lace(clip_from_world * vec4f(position, 1.0), uv, color.a);
}

@fragment
fn cut_holes(surface: Lace) {
    if textureSampleLevel(base_color, base_sampler, surface.uv, 0.0).a * surface.alpha < material.shadow_cutoff {
        discard;
    }
}
