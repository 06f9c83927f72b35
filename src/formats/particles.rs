//! A scene's `[particles]`, and what each kind is like where its table does not say.

use glam::{Vec2, Vec3};

use super::layer::switch_of;
use super::table::{At, Color, Either, table, words};
use crate::content::particles::{Emitter, ParticleKind};
use crate::content::set::Set;
use crate::geometry::bounds;

const MOST_PARTICLES: f32 = 20_000.0;

words!(ParticleKind, "kind", {
    "rain" => ParticleKind::Rain,
    "snow" => ParticleKind::Snow,
    "smoke" => ParticleKind::Smoke,
    "sparks" => ParticleKind::Sparks,
    "dust" => ParticleKind::Dust,
});

table!(ParticleTable {
    /// Required.
    kind!: ParticleKind,
    /// A mark or a point: the middle of the floor of their box. By default that of the walk area.
    at: Either<String, Vec3> [-1e5, 1e5],
    /// The width, height and depth of their box, in metres. Rain, snow and dust cover the walk area.
    size: Vec3 [0, 1000],
    /// How many there are at a time.
    count: i64 [0, 20_000],
    /// As the picture shows them.
    color: Color,
    /// From 0 to 1.
    opacity: f32 [0, 1],
    /// Multiplies the size of each.
    scale: f32 [0.01, 100],
    /// Multiplies how fast they fall or rise.
    speed: f32 [0.01, 100],
    /// Metres a second along X and Z.
    wind: Vec2 [-100, 100],
    /// The prop that they are shown and hidden with. By default the one of their own name.
    prop: String,
    /// The state that the prop must be in.
    state: String,
});

struct Usual {
    /// Of one that covers the walk area, for each square metre.
    count: f32,
    /// The height of the box of one that covers the walk area.
    sky: Option<f32>,
    color: u32,
    opacity: f32,
    radius: f32,
    /// Metres a second, upwards.
    rise: f32,
    /// None for one that lasts until it has fallen through its box.
    life: Option<f32>,
}

fn usual(kind: ParticleKind) -> Usual {
    let (count, sky, color, opacity, radius, rise, life) = match kind {
        ParticleKind::Rain => (14.0, Some(7.0), 0xc8d4e0, 0.5, 0.004, -9.0, None),
        ParticleKind::Snow => (18.0, Some(6.0), 0xffffff, 0.9, 0.016, -0.8, None),
        ParticleKind::Smoke => (40.0, None, 0x9a9a9e, 0.4, 0.16, 0.5, Some(4.5)),
        ParticleKind::Sparks => (40.0, None, 0xffa040, 1.0, 0.008, 1.5, Some(1.1)),
        ParticleKind::Dust => (6.0, Some(2.5), 0xfff0d0, 0.55, 0.006, -0.015, Some(7.0)),
    };
    Usual { count, sky, color, opacity, radius, rise, life }
}

pub fn read(At { field, value: table }: &At<ParticleTable>, set: &Set) -> Option<Emitter> {
    let kind = (*table.kind)?;
    let usual = usual(kind);
    let corners = set.floors.iter().flat_map(|floor| floor.shape.triangles.iter().flatten());
    let [low, high] = bounds(corners.copied()).unwrap_or_default();
    let foot = match &*table.at {
        Some(Either::First(_)) => {
            set.marks[&table.at.field?.name_in("mark", set.marks.keys())?].position
        }
        Some(Either::Second(point)) => *point,
        None if usual.sky.is_some() || table.at.is_given() => low.midpoint(high).with_y(low.y),
        None => {
            return field.fail(format!(
                "`{}` comes from nowhere; give it `at`, a mark or a point",
                field.key
            ));
        }
    };

    let walk_area = (high - low + Vec3::new(4.0, 0.0, 4.0)).min(Vec3::splat(1000.0));
    let size =
        table.size.unwrap_or(usual.sky.map_or(Vec3::splat(0.15), |sky| walk_area + Vec3::Y * sky));
    let count = usual.count * if usual.sky.is_some() { (size.x * size.z).max(1.0) } else { 1.0 };
    let (rise, wind) = (usual.rise * table.speed.unwrap_or(1.0), table.wind.unwrap_or_default());
    let corner = foot - size.with_y(0.0) / 2.0;
    Some(Emitter {
        switch: switch_of(*field, &table.prop, &table.state),
        kind,
        bounds: [corner, corner + size],
        count: table.count.map_or(count.min(MOST_PARTICLES / 4.0) as u32, |count| count as u32),
        color: glam::U8Vec3::from(table.color.unwrap_or(Color(usual.color)).rgb()).as_vec3()
            / 255.0,
        opacity: table.opacity.unwrap_or(usual.opacity),
        radius: usual.radius * table.scale.unwrap_or(1.0),
        velocity: Vec3::new(wind.x, rise, wind.y),
        life: usual.life.unwrap_or(size.y.max(0.1) / -rise),
    })
}
