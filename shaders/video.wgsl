// Makes RGB from a video's planes, at the size of the luma plane.

// What each of Y, U and V adds to each colour, and what that starts from.
override LUMA: f32;
override GREEN_U: f32;
override BLUE_U: f32;
override RED_V: f32;
override GREEN_V: f32;
override RED: f32;
override GREEN: f32;
override BLUE: f32;
// From the picture's coordinates to the chroma plane's, which overhangs a picture of odd size.
override CHROMA_WIDTH: f32;
override CHROMA_HEIGHT: f32;
// The columns of the matrix that turns the picture's coordinates into the planes'.
override TURN_XX: f32;
override TURN_XY: f32;
override TURN_YX: f32;
override TURN_YY: f32;

@group(0) @binding(0) var luma: texture_2d<f32>;
@group(0) @binding(1) var luma_sampler: sampler;
@group(1) @binding(0) var chroma: texture_2d<f32>;
@group(1) @binding(1) var chroma_sampler: sampler;

@fragment
fn convert(pixel: Pixel) -> @location(0) vec4f {
    let uv = vec2f(TURN_XX, TURN_XY) * (pixel.uv.x - 0.5) + vec2f(TURN_YX, TURN_YY) * (pixel.uv.y - 0.5) + 0.5;
    let y = textureSampleLevel(luma, luma_sampler, uv, 0.0).r;
    let c = textureSampleLevel(chroma, chroma_sampler, uv * vec2f(CHROMA_WIDTH, CHROMA_HEIGHT), 0.0).rg;
    return vec4f(vec3f(RED + RED_V * c.y, GREEN + GREEN_U * c.x + GREEN_V * c.y, BLUE + BLUE_U * c.x) + LUMA * y, 1.0);
}
