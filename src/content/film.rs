//! The film: what a renderer's view transform and grade make of the light that reaches it.

use glam::{UVec2, UVec3, Vec3};

use super::image::Image;

/// The finished sRGB colour for each point of a cube. Its axes hold `coordinate` of the light in
/// red, green and blue.
#[derive(Debug)]
pub struct FilmTable {
    pub side: u32,
    /// Red runs fastest, then green.
    pub colors: Vec<[u8; 4]>,
}

/// From light, which has no upper bound, to a share of a table's side. The root gives the darks
/// their due, and is far cheaper in a shader than a logarithm.
pub fn coordinate(light: Vec3) -> Vec3 {
    (light / (light + 1.0)).map(f32::sqrt)
}

pub fn light_of(coordinate: Vec3) -> Vec3 {
    let square = (coordinate * coordinate).min(Vec3::splat(0.999));
    square / (1.0 - square)
}

pub fn to_srgb(light: f32) -> f32 {
    let light = light.clamp(0.0, 1.0);
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
}

pub fn from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

/// The linear colour of an sRGB one.
pub fn linear(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(|level| from_srgb(f32::from(level) / 255.0)))
}

impl FilmTable {
    /// The picture has a square for each level of blue, side by side.
    pub fn new(image: &Image) -> Result<Self, String> {
        let side = image.size.y;
        if !(2..=128).contains(&side) || image.size.x != side * side {
            return Err(format!(
                "this picture is {}x{side}, but a film's table is N times N wide and N high, with N from 2 to 128; export it again",
                image.size.x
            ));
        }
        let color = |index: u32| {
            let [red, green, blue] = [index % side, index / side % side, index / side / side];
            image.pixel(UVec2::new(blue * side + red, green))
        };
        Ok(Self { side, colors: (0..side * side * side).map(color).collect() })
    }

    fn look_up(&self, coordinate: Vec3) -> Vec3 {
        let place = coordinate.clamp(Vec3::ZERO, Vec3::ONE) * (self.side - 1) as f32;
        let mut sum = Vec3::ZERO;
        for (at, weight) in corners(place, UVec3::splat(self.side)) {
            let [red, green, blue, _] = self.colors[at];
            sum += Vec3::new(red.into(), green.into(), blue.into()) * weight;
        }
        sum / 255.0
    }
}

/// The eight points of a grid round a place in it, each as its index with x running fastest, and
/// its weight.
pub fn corners(place: Vec3, counts: UVec3) -> impl Iterator<Item = (usize, f32)> {
    let place = place.clamp(Vec3::ZERO, (counts - 1).as_vec3());
    (0..8).map(move |corner| {
        let step = UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
        let at = (place.as_uvec3() + step).min(counts - 1);
        let weight = (1.0 - step.as_vec3() - place.fract()).abs().element_product();
        (((at.z * counts.y + at.y) * counts.x + at.x) as usize, weight)
    })
}

/// The sRGB colour, from 0 to 1, that some light comes out as.
pub fn develop(table: Option<&FilmTable>, light: Vec3) -> Vec3 {
    match table {
        Some(table) => table.look_up(coordinate(light)),
        None => light.map(to_srgb),
    }
}

/// The light that comes out nearest to an sRGB colour. A film mixes its channels only a little, so
/// finding each in turn settles quickly.
pub fn undevelop(table: Option<&FilmTable>, color: Vec3) -> Vec3 {
    let Some(table) = table else { return color.map(from_srgb) };
    let mut found = Vec3::splat(0.5);
    for channel in (0..3).cycle().take(18) {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..14 {
            found[channel] = f32::midpoint(low, high);
            if table.look_up(found)[channel] < color[channel] {
                low = found[channel];
            } else {
                high = found[channel];
            }
        }
    }
    light_of(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undeveloping_finds_the_light_of_a_film_that_mixes_its_channels() {
        let film = |light: Vec3| {
            let mixed = light.lerp(Vec3::splat(light.element_sum() / 3.0), 0.3);
            coordinate(mixed)
        };
        let image = Image::from_fn(UVec2::new(33 * 33, 33), |at| {
            let point = UVec3::new(at.x % 33, at.y, at.x / 33).as_vec3() / 32.0;
            (film(light_of(point)) * 255.0).round().extend(255.0).as_u8vec4().into()
        });
        let table = FilmTable::new(&image).unwrap();
        for light in [Vec3::new(0.6, 0.2, 0.05), Vec3::new(0.1, 1.5, 3.0)] {
            assert!(develop(Some(&table), light).abs_diff_eq(film(light), 0.005));
            let found = undevelop(Some(&table), film(light));
            assert!((found / light).abs_diff_eq(Vec3::ONE, 0.08), "{found} for {light}");
        }
    }
}
