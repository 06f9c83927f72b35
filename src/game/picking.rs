//! What the player points at, on the screen or by name.

use glam::{IVec2, Mat4, Vec2};

use super::world::World;

use crate::content::problem::unknown;
use crate::geometry::ray::Ray;
use crate::story::Target;
use crate::story::places::Destination;

fn ray(world: &World, at: Vec2) -> Ray {
    world.story.current_shot(&world.project.content).camera.ray(at + world.stage.scroll.round())
}

/// The nearest actor at a screen pixel who is not behind the set, else the hotspot painted there.
pub fn target_at(world: &World, at: Vec2) -> Option<Target> {
    let (content, story) = (&world.project.content, &world.story);
    let (scene, ray) = (story.current_scene(content), ray(world, at));
    let is_shown = |prop: &str| story.is_shown(content, story.scene(), prop);

    let mut hits = Vec::new();
    for (name, body) in &world.stage.bodies {
        let role = story.role(content, name);
        let to_local = (Mat4::from_translation(body.base(role) - body.spot.position)
            * body.placement())
        .inverse();
        let local = Ray {
            origin: to_local.transform_point3(ray.origin),
            direction: to_local.transform_vector3(ray.direction),
        };
        if story.is_clickable(&world.project, name)
            && let Some(distance) = local.hit_box(role.bounds)
        {
            hits.push((distance, name));
        }
    }
    if let Some((distance, name)) = hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        && scene
            .solids
            .get()
            .and_then(|solids| solids.first_hit(ray, |it| story.is_on(content, it)))
            .is_none_or(|solid| solid > distance)
    {
        return Some(Target::Actor(name.clone()));
    }

    let shot = story.current_shot(content);
    let map = shot.hotspot_map.as_ref()?.get()?;
    let color = shot.color_at(&map, at + world.stage.scroll.round())?;
    let (name, _) =
        scene.hotspots.iter().find(|(name, hotspot)| hotspot.color == color && is_shown(name))?;
    Some(Target::Hotspot(name.clone()))
}

/// What is at a screen pixel, else the nearest target that a fingertip of some width overlaps.
pub fn target_near(world: &World, at: Vec2, finger: u32) -> Option<Target> {
    const STEPS: i32 = 4;
    let steps = if finger == 0 { 0 } else { STEPS };
    let mut offsets: Vec<_> =
        (-steps..=steps).flat_map(|y| (-steps..=steps).map(move |x| IVec2::new(x, y))).collect();
    offsets.retain(|offset| offset.length_squared() <= STEPS * STEPS);
    offsets.sort_by_key(|offset| offset.length_squared());
    let pitch = finger as f32 / (2 * STEPS) as f32;
    offsets.into_iter().find_map(|offset| target_at(world, at + offset.as_vec2() * pitch))
}

/// The point that the player can reach which is nearest to the ground under a screen pixel.
pub fn ground_at(world: &World, at: Vec2) -> Option<Destination> {
    let (content, story) = (&world.project.content, &world.story);
    let body = world.stage.bodies.get(story.player())?;
    let is_shown = |floor: &_| story.has_piece(content, story.scene(), floor);
    let (scene, ray) = (story.current_scene(content), ray(world, at));
    // A click looks through whatever stands in front of the walk area.
    let solid = match scene.set.first_floor(ray, is_shown) {
        Some(_) => None,
        None => scene
            .solids
            .get()
            .and_then(|solids| solids.first_hit(ray, |it| story.is_on(content, it))),
    };
    let point = match story.current_shot(content).perspective {
        Some(painted) => painted.floor_under(at + world.stage.scroll.round(), &scene.set),
        None => scene.set.point_under(ray, solid, is_shown, body.spot.position.y),
    };
    body.area.nearest_reachable(body.spot.position, point).map(Destination::point)
}

/// Finds a target by name, perhaps after its kind as in `item:key`, or says why the player could
/// not click on it.
pub fn target_named(world: &World, name: &str) -> Result<Target, String> {
    let (content, story) = (&world.project.content, &world.story);
    let targets = story.targets(&world.project);
    for target in &targets {
        let kind = match target {
            Target::Hotspot(_) => "hotspot:",
            Target::Actor(_) => "actor:",
            Target::Item(_) => "item:",
        };
        if name.strip_prefix(kind).unwrap_or(name) == target.name() {
            return Ok(target.clone());
        }
    }

    let is_hotspot = story.current_scene(content).hotspots.contains_key(name);
    Err(if is_hotspot && !story.is_shown(content, story.scene(), name) {
        format!("`{name}` is hidden")
    } else if is_hotspot {
        format!("`{name}` is not painted in the shot `{}`", story.shot())
    } else if content.items.contains_key(name) {
        format!("the player does not have `{name}`")
    } else if content.cast.contains_key(name) {
        format!("`{name}` cannot be clicked here")
    } else {
        unknown("target", name, targets.iter().map(Target::name))
    })
}
