//! Calls views, and keeps what each gave until something that it read has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::world::World;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::content::style::{Length, Style};
use crate::content::widget::{Node, NodeKind, merged};
use crate::story::context::{Caller, Exchange};
use crate::story::host::{HostCommand, Reply};
use crate::story::registry::Placement;
use crate::story::trace::{Abstraction, TraceEntry};
use crate::story::view::{self, ViewOwner};
use crate::story::{Fact, Story};
use crate::ui::ViewRequest;

#[derive(Default)]
pub struct Views {
    /// By the pane's key.
    kept: BTreeMap<String, KeptView>,
}

struct KeptView {
    /// None if it gave nothing, or failed.
    tree: Option<Arc<Node>>,
    has_failed: bool,
    /// What it was given, the story that it saw, and all that it read of that.
    data: Json,
    story: Story,
    reads: Vec<Fact>,
}

impl KeptView {
    fn of(world: &mut World, command: &HostCommand, data: &Json, owner: ViewOwner) -> Self {
        let mut story = world.story.clone();
        story.start_trace(Abstraction::default());
        let reply = world.scripts.run(command, &mut story, Caller::View, &mut Exchange::default());
        let read = |entry| if let TraceEntry::Read(fact) = entry { Some(fact) } else { None };
        let reads = story.end_trace().into_iter().filter_map(read).collect();
        let tree: Result<_, Problem> = match reply {
            Reply::View(Some(root)) => view::check(&world.project.content, *root, owner).map(Some),
            Reply::Failed(problem) => Err(problem),
            _ => Ok(None),
        };
        let has_failed = tree.is_err();
        let tree = tree.unwrap_or_else(|problem| {
            world.problems.push(problem);
            None
        });
        Self { tree, has_failed, data: data.clone(), story, reads }
    }

    fn is_current(&self, story: &Story, data: &Json) -> bool {
        let (then, now) = (self.story.state(), story.state());
        self.data == *data && self.reads.iter().all(|fact| then.looks_alike(now, fact))
    }
}

impl Views {
    fn tree(
        &mut self,
        world: &mut World,
        key: &str,
        data: &Json,
        make: impl FnOnce(&mut World) -> KeptView,
    ) -> Option<Arc<Node>> {
        if !self.kept.get(key).is_some_and(|kept| kept.is_current(&world.story, data)) {
            self.kept.insert(key.to_owned(), make(world));
        }
        self.kept[key].tree.clone()
    }

    /// The widgets of one of the game's screens. A modal one always has some.
    pub fn of_screen(&mut self, world: &mut World, id: &str) -> Option<Arc<Node>> {
        let project = world.project.clone();
        let screen = project.registry.screens.get(id)?;
        let command = HostCommand::View { function: screen.view? };
        self.tree(world, id, &Json::Null, |world| {
            let mut made = KeptView::of(world, &command, &Json::Null, ViewOwner::Screen);
            if screen.placement == Placement::Modal {
                made.tree = Some(veiled(&project.content, made.tree));
            }
            made
        })
    }

    /// If the game's own view for it fails, the engine's stands in, so that the player can go on.
    pub fn of_engine(&mut self, world: &mut World, request: &ViewRequest) -> Option<Arc<Node>> {
        let ViewRequest { name, key, data, .. } = request;
        self.tree(world, key, data, |world| {
            let is_replaced = world.project.registry.replaced.contains_key(*name);
            let mut run = |is_own| {
                KeptView::of(
                    world,
                    &HostCommand::EngineView { name, data, is_own },
                    data,
                    ViewOwner::Engine,
                )
            };
            match run(false) {
                made if made.has_failed && is_replaced => KeptView { tree: run(true).tree, ..made },
                made => made,
            }
        })
    }

    pub fn has_failed(&self, id: &str) -> bool {
        self.kept.get(id).is_some_and(|kept| kept.has_failed)
    }

    /// Forgets the lines that have been said. There is no end to those, as there is to all others.
    pub fn keep_only(&mut self, wanted: &[ViewRequest]) {
        self.kept.retain(|key, _| {
            !key.starts_with(".line") || wanted.iter().any(|view| view.key == *key)
        });
    }

    /// The actors whose models they show.
    pub fn models(&self) -> impl Iterator<Item = &String> {
        let nodes = self.kept.values().flat_map(|kept| &kept.tree).flat_map(|tree| tree.walk());
        nodes.filter_map(
            |node| if let NodeKind::Model(actor) = &node.kind { Some(actor) } else { None },
        )
    }
}

/// Dims the scene behind a modal screen, and puts on a panel one that has no backing of its own. One
/// that is too tall scrolls.
fn veiled(content: &Content, root: Option<Arc<Node>>) -> Arc<Node> {
    let styled = |name, children| {
        Node::new(NodeKind::Column, merged(&content.theme.styles, &["column", name]), children)
    };
    let backed = |root: Arc<Node>| {
        let Style { background, picture, width, height, max_height, .. } = &root.style;
        let fits_itself = [width, height, max_height]
            .iter()
            .any(|length| matches!(length, Some(Length::Share(_))));
        let is_flow = matches!(
            root.kind,
            NodeKind::Row
                | NodeKind::Column
                | NodeKind::Grid(_)
                | NodeKind::Scroll { .. }
                | NodeKind::Text { .. }
        );
        if !is_flow || fits_itself {
            return root;
        }
        let is_bare = background.is_none() && picture.is_none() && !root.is_panel;
        let kind = NodeKind::Scroll { is_across: false, from_end: false };
        let scroll =
            Arc::new(Node::new(kind, merged(&content.theme.styles, &["scroll"]), vec![root]));
        if is_bare {
            Arc::new(Node { is_panel: true, ..styled("panel", vec![scroll]) })
        } else {
            scroll
        }
    };
    Arc::new(styled("veil", root.map(backed).into_iter().collect()))
}
