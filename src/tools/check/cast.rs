//! Characters that would not move as their author expects.

use super::CheckReport;
use crate::content::Content;
use crate::content::problem::Problem;

pub fn check(content: &Content, report: &mut CheckReport) {
    for (name, role) in content.cast.iter().filter(|(_, role)| role.model.is_some()) {
        let mut warn = |message| report.warnings.push(Problem::in_file("cast.toml", message));
        for (file, joints) in &role.summary.unmatched {
            warn(format!(
                "{file} moves joints that match none of `{name}`: `{}`; pair each under `joints`, or with \"\" if it does not matter",
                joints.join("`, `")
            ));
        }
        let is_player = content.player == *name
            || content.chapters.iter().any(|chapter| chapter.player.as_ref() == Some(name));
        if !role.clips.contains_key("walk") && (is_player || role.summary.rig.legs.is_some()) {
            warn(format!(
                "`{name}` has no walk, and would slide; add `clips = {{ walk = \"NAME\" }}`, or a file of `animations` that has one"
            ));
        }
    }
}
