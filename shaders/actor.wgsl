// Actors, already posed: textured and lit. The output is sRGB, premultiplied by its alpha.
//
// A software rasteriser shades sixteen pixels wherever a triangle touches one, so a fine mesh costs
// several times its area. A fine, dull mesh under one small light is also where lighting the
// vertices looks the same as lighting the pixels. It also fetches an array's element lane by lane
// unless the index is a constant, so there are no loops over lights.

override IS_TEXTURED: bool;
override HAS_MAPS: bool;
override IS_UNLIT: bool;
override IS_SOLID: bool;
override IS_TWO_SIDED: bool;
override IS_MIRRORED: bool;
override REFLECTS: bool;
override HAS_DEPTH: bool;
override LIGHTS: u32;
// A bit for each light that is large enough to have a penumbra, and the taps that find one.
override SOFT_LIGHTS: u32;
override SOFT_TAPS: u32;
// Those of a small light: 1, 2 or 4.
override SHARP_TAPS: u32;

// Metres by which an actor may be behind the depth image, so that soles do not sink into the floor.
const DEPTH_SLACK = 0.04;

// `Irradiance`, as products of vectors.
struct Harmonics {
    linear: mat3x4f,
    square: mat3x4f,
    upright: vec4f,
}

// All that depends on where a figure stands.
struct Surroundings {
    lights: array<Light, 4>,
    maps: array<LightMap, 4>,
    // The ambient light at two heights, the lower of those, and 1 over the way to the higher.
    low: Harmonics,
    high: Harmonics,
    low_height: f32,
    rise: f32,
    gain: f32,
    // The reflection's level for a roughness of 1.
    roughest: f32,
    // rgb: the fog's own light. a: the share of the figure's that gets through.
    fog: vec4f,
    // Where the reflection was taken, the corners of its room, and the light here over that there.
    reflection_at: vec3f,
    room_low: vec3f,
    room_high: vec3f,
    reflection_tint: vec3f,
    // Its shadow on the floor: the share of the light that is gone in the middle, that middle, and 1
    // over its radius squared.
    shadow_depth: f32,
    shadow: vec3f,
    shadow_reach: f32,
}

@group(2) @binding(0) var<uniform> around: Surroundings;

fn harmonics(terms: Harmonics, n: vec3f) -> vec3f {
    let products = vec4f(n.xyx * n.yzz, n.x * n.x - n.z * n.z);
    return vec4f(n, 1.0) * terms.linear + products * terms.square + terms.upright.rgb * (n.y * n.y);
}

fn ambient(position: vec3f, normal: vec3f) -> vec3f {
    let share = clamp((position.y - around.low_height) * around.rise, -0.3, 1.3);
    return max(mix(harmonics(around.low, normal), harmonics(around.high, normal), share), vec3f(0.0));
}

// What a surface mirrors. The room is taken as a box, so that the floor stays under the actor.
fn mirrored(position: vec3f, way: vec3f, roughness: f32) -> vec3f {
    let inside = clamp(position, around.room_low, around.room_high);
    let exits = (select(around.room_low, around.room_high, way > vec3f(0.0)) - inside) / (way + vec3f(1e-9));
    let hit = inside + way * max(min(min(exits.x, exits.y), exits.z), 0.0);
    let line = mix(normalize(hit - around.reflection_at + way * 1e-3), way, roughness * roughness);
    let level = around.roughest + log2(max(roughness, 0.01));
    // The picture was taken with no actor, whose own shadow is the nearest thing that they mirror.
    let on_floor = position + way * (max(position.y - around.shadow.y, 0.0) / max(-way.y, 0.01)) - around.shadow;
    let spread = saturate(1.0 - dot(on_floor, on_floor) * around.shadow_reach);
    let light = around.reflection_tint * (1.0 - around.shadow_depth * spread * spread * (3.0 - 2.0 * spread));
    return textureSampleLevel(reflection, room_sampler, line, max(level, 0.0)).rgb * light;
}

// Moved off the surface and towards the light, a point cannot shade itself.
fn in_map(map: LightMap, position: vec3f, normal: vec3f, towards: vec3f) -> vec3f {
    let lifted = position + (normal * sign(dot(normal, towards)) * 1.6 + towards * 2.5) * map.metres;
    let at = map.from_world * vec4f(lifted, 1.0);
    return at.xyz / at.w;
}

// How much of a small light gets to a point of its map.
fn sharp_exposure(map: LightMap, at: vec3f) -> f32 {
    if SHARP_TAPS == 1u {
        return is_lit(map, at.xy, at.z);
    }
    let step = vec2f(0.8, 0.35) * map.texel;
    if SHARP_TAPS == 2u {
        return (is_lit(map, at.xy + map.texel * 0.5, at.z) + is_lit(map, at.xy - map.texel * 0.5, at.z)) / 2.0;
    }
    let across = vec2f(-0.35, 0.8) * map.texel;
    return (is_lit(map, at.xy + step, at.z) + is_lit(map, at.xy - step, at.z)
        + is_lit(map, at.xy + across, at.z) + is_lit(map, at.xy - across, at.z)) / 4.0;
}

fn soft_exposure(map: LightMap, at: vec3f) -> f32 {
    // The penumbra of something that is one metre away.
    let a_metre = map.spread * map.slope * map.texel / map.metres;
    let reach = min(0.4 * a_metre, map.widest);
    let radius = penumbra(map, at, reach, vec2f(0.5 * reach / map.spread, 0.05), SOFT_TAPS / 2u, 1.5, vec2f(1.0, 0.0));
    return lit_share(map, at, max(radius, 1.2 * map.texel + 0.08 * a_metre), SOFT_TAPS, 0.7, vec2f(1.0, 0.0));
}

fn develop(light: vec3f) -> vec3f {
    let fogged = light * around.fog.a + around.fog.rgb;
    if !HAS_FILM {
        return to_srgb(fogged);
    }
    return through_film(fogged);
}

// The share of a pixel in which the depth image has nothing before a surface.
fn unhidden(pixel: vec2f, depth: f32) -> f32 {
    if !HAS_DEPTH {
        return 1.0;
    }
    if SHARP_TAPS == 1u {
        let texel = vec2u(min(on_plate(pixel), vec2f(0.9999)) * vec2f(textureDimensions(room_depth)));
        return step(depth_code(max(depth - DEPTH_SLACK, 0.0)), f32(textureLoad(room_depth, texel, 0).r));
    }
    // The pixel at the edge of a leaf also holds some of what is behind the actor, which would
    // show as a pale rim. So the actor takes a little more of it than is due.
    let beyond = share_beyond(depths_at(room_depth, on_plate(pixel)), depth - DEPTH_SLACK);
    return beyond * (2.0 - beyond);
}

// `light` is that of the part of the pixel that the surface covers.
fn finish(light: vec3f, coverage: f32, pixel: vec2f, depth: f32) -> vec4f {
    return vec4f(develop(light), 1.0) * (coverage * unhidden(pixel, depth));
}

// Decoding sRGB once, after the filter, is several times quicker than a format that decodes each
// texel.
fn base_texel(uv: vec2f) -> vec4f {
    if !IS_TEXTURED {
        return vec4f(1.0);
    }
    let texel = textureSample(base_color, base_sampler, uv);
    return vec4f(from_srgb(texel.rgb), texel.a);
}

// Whether a pixel shows the side that the model's maker meant as the back.
fn shows_back(is_anticlockwise: bool) -> bool {
    return IS_TWO_SIDED && is_anticlockwise == (IS_MIRRORED != (world.air.w > 0.5));
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // Of its front and its back.
    @location(4) openness: vec2f,
}

// A normal points out of the side that winds anticlockwise, which a mirrored pose makes the back.
fn unit_normal(vertex: Vertex) -> vec3f {
    return vertex.normal * inverseSqrt(max(dot(vertex.normal, vertex.normal), 1e-30)) * select(1.0, -1.0, IS_MIRRORED);
}

struct Fine {
    @builtin(position) clip: vec4f,
    // rgb: the ambient light that it scatters. a: its alpha.
    @location(0) front: vec4f,
    // rgb: the same of the key light, which is negative on the side away from it. a: its highlight.
    @location(1) key: vec4f,
    // w: its depth.
    @location(2) in_map: vec4f,
    @location(3) uv: vec2f,
    // The light that no texture changes.
    @location(4) shine: vec3f,
    @location(5) back: vec3f,
}

fn fine_corner(vertex: Vertex) -> Fine {
    let normal = unit_normal(vertex);
    let to_eye = towards_eye(vertex.position);
    let key = arrival(around.lights[0], vertex.position);
    let cosine = dot(normal, key.towards);
    let lobe = highlight(normal, to_eye, key.towards, key.sine, material.roughness);
    let fresnel = mix(material.reflectance, 1.0, lobe.y);
    let strength = key.color.g / max(around.lights[0].color.g, 1e-20) * max(cosine, 0.0);
    let gloss = sheen(vec3f(material.reflectance), material.roughness, abs(dot(normal, to_eye))).g * first_bounce(material.roughness);
    // A metal's highlight has its colour, and it scatters nothing.
    let reflected = mix(1.0 - fresnel, lobe.x, material.metallic);
    let light = ambient(vertex.position, normal) * vertex.openness.x;
    var back = vec3f(0.0);
    if IS_TWO_SIDED {
        back = ambient(vertex.position, -normal) * vertex.openness.y;
    }
    return Fine(
        world.clip_from_world * vec4f(vertex.position, 1.0),
        vertex.color * vec4f(light * (1.0 - gloss), 1.0),
        vec4f(vertex.color.rgb * key.color * (cosine * reflected), strength * lobe.x * fresnel * (1.0 - material.metallic)),
        vec4f(in_map(around.maps[0], vertex.position, normal, key.towards), depth_of(vertex.position)),
        vertex.uv,
        light * gloss + material.glow * around.gain,
        vertex.color.rgb * back,
    );
}

@vertex
fn fine_vertex(vertex: Vertex) -> Fine {
    return fine_corner(vertex);
}

// `exposure` is the share of the key light that gets there.
fn fine_light(surface: Fine, texel: vec3f, is_back: bool, exposure: f32) -> vec3f {
    let key = max(select(surface.key, -surface.key, is_back), vec4f(0.0)) * exposure;
    let scattered = select(surface.front.rgb, surface.back, is_back) + key.rgb;
    return texel * scattered + surface.shine + around.lights[0].color.rgb * key.a;
}

@fragment
fn fine(surface: Fine, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let texel = base_texel(surface.uv);
    let exposure = sharp_exposure(around.maps[0], surface.in_map.xyz);
    let light = fine_light(surface, texel.rgb, shows_back(is_anticlockwise), exposure);
    if !IS_SOLID && texel.a * surface.front.a < material.cutoff {
        discard;
    }
    return finish(light, 1.0, surface.clip.xy, surface.in_map.w);
}

// A solid with no texture can go through the film at its vertices too, in the key light and out
// of it.
struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) in_map: vec4f,
    @location(1) shaded: vec3f,
    @location(2) lit: vec3f,
    @location(3) back_shaded: vec3f,
    @location(4) back_lit: vec3f,
}

@vertex
fn plain_vertex(vertex: Vertex) -> Plain {
    let corner = fine_corner(vertex);
    let shaded = develop(fine_light(corner, vec3f(1.0), false, 0.0));
    let lit = develop(fine_light(corner, vec3f(1.0), false, 1.0));
    var plain = Plain(corner.clip, corner.in_map, shaded, lit, shaded, lit);
    if IS_TWO_SIDED {
        plain.back_shaded = develop(fine_light(corner, vec3f(1.0), true, 0.0));
        plain.back_lit = develop(fine_light(corner, vec3f(1.0), true, 1.0));
    }
    return plain;
}

@fragment
fn plain(surface: Plain, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let is_back = shows_back(is_anticlockwise);
    let shaded = select(surface.shaded, surface.back_shaded, is_back);
    let lit = select(surface.lit, surface.back_lit, is_back);
    let color = mix(shaded, lit, sharp_exposure(around.maps[0], surface.in_map.xyz));
    return vec4f(color, 1.0) * unhidden(surface.clip.xy, surface.in_map.w);
}

struct Coarse {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_and_openness: vec4f,
    @location(3) color: vec4f,
    // In the maps of normals and of metalness, and in those of occlusion and of glow.
    @location(4) first_uvs: vec4f,
    @location(5) second_uvs: vec4f,
}

fn coarse_corner(vertex: Vertex, first_uvs: vec4f, second_uvs: vec4f) -> Coarse {
    let clip = world.clip_from_world * vec4f(vertex.position, 1.0);
    return Coarse(clip, vertex.position, unit_normal(vertex), vec4f(vertex.uv, vertex.openness), vertex.color, first_uvs, second_uvs);
}

@vertex
fn coarse_vertex(vertex: Vertex) -> Coarse {
    return coarse_corner(vertex, vec4f(0.0), vec4f(0.0));
}

@vertex
fn mapped_vertex(vertex: Vertex, @location(5) first_uvs: vec4f, @location(6) second_uvs: vec4f) -> Coarse {
    return coarse_corner(vertex, first_uvs, second_uvs);
}

// A pixel of a surface.
struct Spot {
    position: vec3f,
    // As the mesh has it, and as its map does.
    mesh_normal: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    // The share of the light that it scatters, and that it mirrors straight on.
    matte: vec3f,
    reflectance: vec3f,
    // What later bounces multiply the mirrored light by.
    bounces: vec3f,
    roughness: f32,
}

fn direct(spot: Spot, light: Light, map: LightMap, bit: u32) -> vec3f {
    let here = arrival(light, spot.position);
    let at = in_map(map, spot.position, spot.mesh_normal, here.towards);
    var exposure: f32;
    if (SOFT_LIGHTS & bit) != 0u {
        exposure = soft_exposure(map, at);
    } else {
        exposure = sharp_exposure(map, at);
    }
    let lobe = highlight(spot.normal, spot.to_eye, here.towards, here.sine, spot.roughness);
    let scattered = spot.matte * (1.0 - mix(material.reflectance, 1.0, lobe.y));
    let shine = mix(spot.reflectance, vec3f(1.0), lobe.y) * spot.bounces * lobe.x;
    return (scattered + shine) * here.color * (facing(here, spot.normal) * exposure);
}

@fragment
fn coarse(surface: Coarse, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let position = surface.position;
    let is_back = shows_back(is_anticlockwise);
    // Every face is lit on the side that is seen, and one with no normals is flat.
    let face = face_normal(position);
    let smooth_normal = select(face, surface.normal, dot(surface.normal, surface.normal) > 0.01);
    let mesh_normal = normalize(select(-smooth_normal, smooth_normal, dot(smooth_normal, face) >= 0.0));

    let base = surface.color * base_texel(surface.uv_and_openness.xy);
    var normal = mesh_normal;
    var metallic = material.metallic;
    var roughness = material.roughness;
    var openness = select(surface.uv_and_openness.z, surface.uv_and_openness.w, is_back);
    var glow = material.glow;
    if HAS_MAPS {
        let texel = textureSample(normal_map, normal_sampler, surface.first_uvs.xy).rgb;
        normal = bent(normal, position, surface.first_uvs.xy, texel, select(1.0, -1.0, is_back));
        let metal = textureSample(metal_map, metal_sampler, surface.first_uvs.zw);
        metallic *= metal.b;
        roughness *= metal.g;
        let occlusion = textureSample(occlusion_map, occlusion_sampler, surface.second_uvs.xy).r;
        openness = min(openness, mix(1.0, occlusion, material.occlusion_strength));
        glow *= from_srgb(textureSample(glow_map, glow_sampler, surface.second_uvs.zw).rgb);
    }
    if !IS_SOLID && base.a < material.cutoff {
        discard;
    }
    let alpha = mix(1.0, base.a, material.blending);
    if IS_UNLIT {
        return finish((base.rgb + glow) * around.gain, alpha, surface.clip.xy, depth_of(position));
    }

    // Glass is taken to let through as much as it is bright, and to scatter the rest of its colour.
    let clearness = select(material.transmission * min(min(base.r, base.g), base.b), 0.0, IS_SOLID) * (1.0 - metallic);
    let reflectance = mix(vec3f(material.reflectance), base.rgb, metallic);
    let first = first_bounce(roughness);
    let bounces = 1.0 + reflectance * (1.0 / first - 1.0);
    let to_eye = towards_eye(position);
    let spot = Spot(position, mesh_normal, normal, to_eye, base.rgb * (1.0 - metallic) - clearness, reflectance, bounces, roughness);

    let cosine = dot(normal, to_eye);
    let gloss = sheen(reflectance, roughness, cosine) * bounces * first;
    let scattered = ambient(position, normal);
    var image = scattered;
    if REFLECTS {
        image = mirrored(position, normalize(mix(2.0 * cosine * normal - to_eye, normal, roughness * roughness)), roughness);
    }
    var light = (spot.matte * (1.0 - gloss * (1.0 - metallic)) * scattered + gloss * image) * openness + glow * around.gain;
    light += direct(spot, around.lights[0], around.maps[0], 1u);
    if LIGHTS > 1u { light += direct(spot, around.lights[1], around.maps[1], 2u); }
    if LIGHTS > 2u { light += direct(spot, around.lights[2], around.maps[2], 4u); }
    if LIGHTS > 3u { light += direct(spot, around.lights[3], around.maps[3], 8u); }

    if IS_SOLID {
        return finish(light, 1.0, surface.clip.xy, depth_of(position));
    }
    // A highlight on glass hides what is behind it by being brighter.
    let coverage = clamp(max(max(light.r, light.g), light.b), max(1.0 - clearness * (1.0 - gloss.g), 0.004), 1.0);
    return finish(light / coverage, coverage * alpha, surface.clip.xy, depth_of(position));
}
