//! Opens a save in the game as it is now: follows the renames, reads the story, and runs the
//! migrations.

use std::collections::{BTreeMap, BTreeSet};

use super::losses::{self, Loss};
use super::read::{read_event, read_story};
use super::renames::Renamer;
use super::{Save, update};
use crate::content::Value;
use crate::story::Fact;
use crate::story::Story;
use crate::story::context::{Caller, Effect, Exchange};
use crate::story::host::{HostCommand, Reply, Scripts};
use crate::story::registry::FunctionId;
use crate::story::registry::NameKind;
use crate::story::step::Step;

pub struct OpenedSave {
    /// During a handler, the story at its checkpoint.
    pub story: Story,
    /// Under the present names, and without a handler, walk or place on the stage that no longer
    /// fits the story.
    pub save: Save,
    pub losses: Vec<Loss>,
}

/// The error says why the save is refused. Nothing is changed either way.
pub fn open(scripts: &mut Scripts, written: &Save) -> Result<OpenedSave, String> {
    let project = scripts.project.clone();
    if written.game != project.content.id {
        return Err(format!("it belongs to another game, `{}`", written.game));
    }
    if written.version > project.content.version {
        return Err(format!(
            "it is from version {} of this game, and this is version {}; update the game",
            written.version, project.content.version
        ));
    }
    let renamer = Renamer::new(&project, written);
    let mut save = update::renamed(&renamer, written);
    let mut story = read_story(&project, &save);
    let mut losses = losses::gone(&renamer, written);

    let mut migrations: Vec<_> =
        project.registry.migrations.iter().filter(|(to, ..)| *to > save.version).collect();
    migrations.sort_by_key(|(to, ..)| *to);
    // A migration may ask for a variable by its old name too.
    let layers = [&save.story.set_aside, &save.story.variables, &written.story.variables];
    let old: BTreeMap<_, _> = layers.into_iter().flat_map(Clone::clone).collect();
    let (mut exchange, mut read) = (Exchange::default(), BTreeSet::new());
    for &&(_, function, _) in &migrations {
        for name in migrate(scripts, function, &old, &mut story, &mut exchange)? {
            read.extend([renamer.whole(NameKind::Variable, &name), name]);
        }
    }

    for (name, value) in story.history().set_aside.clone() {
        let is_new = save.story.variables.get(&name) == Some(&value);
        let Some(default) = project.registry.variables.get(&name) else { continue };
        let is = project.registry.kinds[&name].name();
        if read.contains(&name)
            || (is_new && story.history().has_touched(Fact::Variable(name.clone())))
        {
            story.history_mut().set_aside.remove(&name);
        } else if let Some(equal) = equal_value(&value, default).filter(|_| is_new) {
            story.history_mut().set_aside.remove(&name);
            story.set_variable(&name, equal);
        } else if is_new {
            losses.push(Loss::Retyped { name, was: value.type_name(), is });
        }
    }
    losses.retain(|loss| loss.variable().is_none_or(|name| !read.contains(name)));

    let has_left = story.scene() != save.story.scene || exchange.effects.contains(&Effect::Entered);
    let is_placed =
        |actor: &String| has_left || exchange.effects.contains(&Effect::Placed(actor.clone()));
    save.stage.retain(|actor, _| !is_placed(actor));
    save.walk.take_if(|_| is_placed(&story.state().player));
    let first = save.story.queue.first().and_then(|event| read_event(&project, event));
    if first.is_none() || story.queue().front() != first.as_ref() {
        save.handler = None;
    }
    Ok(OpenedSave { story, save, losses })
}

/// Runs one migration, whose steps take no time. Gives the names that it looked up in `old`.
fn migrate(
    scripts: &mut Scripts,
    function: FunctionId,
    old: &BTreeMap<String, Value>,
    story: &mut Story,
    exchange: &mut Exchange,
) -> Result<Vec<String>, String> {
    let task = scripts.new_task();
    let mut command = HostCommand::Migrate { task, function, saved: old };
    let failure = loop {
        let reply = scripts.run(&command, story, Caller::Migration, exchange);
        let steps = std::mem::take(&mut exchange.steps);
        exchange.effects.extend(steps.iter().filter_map(|step| match step {
            Step::Walk { actor, .. } => Some(Effect::Placed(actor.clone())),
            _ => None,
        }));
        match reply {
            Reply::Migrated(names) => return Ok(names),
            Reply::Failed(problem) => break format!("a migration failed at {problem}"),
            Reply::Waiting => command = HostCommand::Resume { task },
            _ => return Ok(Vec::new()),
        }
    };
    scripts.close(task);
    Err(failure)
}

/// The value of another type that Python takes to be the same: `True == 1`, and `False == 0`.
fn equal_value(value: &Value, default: &Value) -> Option<Value> {
    match (value, default) {
        (Value::Bool(flag), Value::Int(_)) => Some(Value::Int(i64::from(*flag))),
        (Value::Int(number @ (0 | 1)), Value::Bool(_)) => Some(Value::Bool(*number == 1)),
        _ => None,
    }
}
