//! Props whose floors move, and take along whoever stands on them.

use super::state::PropChange;
use super::tracked::Story;
use crate::content::Content;
use crate::content::set::Spot;

impl Story {
    /// Puts a prop in a state. Gives the actors who stood on it, and have gone with it.
    pub fn set_state(
        &mut self,
        content: &Content,
        scene: &str,
        name: &str,
        state: String,
    ) -> Result<Vec<String>, String> {
        let (set, prop) = (&content.scene(scene)?.set, content.scene(scene)?.prop(name)?);
        let own = set.floors.iter().filter(|floor| floor.prop == name && floor.state.is_some());
        let floors: Vec<_> = own.filter(|floor| self.has_piece(content, scene, floor)).collect();
        let from =
            floors.first().map(|floor| &floor.state).filter(|from| **from != Some(state.clone()));
        let way = from.map(|from| {
            prop.displacement(Some(&state)) * prop.displacement(from.as_ref()).inverse()
        });
        self.change_prop(content, scene, name, PropChange { hidden: None, state: Some(state) })?;
        let Some(way) = way else { return Ok(Vec::new()) };

        let is_on = |actor: &&String| {
            self.scene_of(actor) == Some(scene)
                && floors.iter().any(|floor| set.covers(floor, self.spot_of(actor).position))
        };
        let riders: Vec<_> = content.cast.keys().filter(is_on).cloned().collect();
        for rider in &riders {
            let spot = self.spot_of(rider);
            let position = way.transform_point3(spot.position);
            let ahead = position + way.transform_vector3(spot.facing());
            let heading = Spot { position, ..spot }.heading_to(ahead);
            self.put_actor(rider, Some(scene), Spot { position, heading }, None);
        }
        Ok(riders)
    }
}
