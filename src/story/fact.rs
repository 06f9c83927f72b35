//! The separate parts of a story that can be read or written.

/// `Place` and `Player` must stay first: the solver restores them before all that comes after.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// The scene, the shot, the open menus and modal screens, and where the player stands.
    Place,
    /// Who the player is.
    Player,
    /// Who follows whom.
    Party,
    Chapter,
    /// Where an actor is. To the solver the player's own is part of `Place`.
    Whereabouts(String),
    Variable(String),
    /// Whether `first_time` has answered for a key.
    Seen(String),
    /// Whether a dialog option has been picked.
    Chosen(String),
    /// Whether a screen that is not modal has been shown or hidden.
    Screen(String),
    /// What an actor wears.
    Costume(String),
    /// Whether a timer is running.
    Timer(String),
    /// Whether an actor has an item.
    Has(String, String),
    /// An actor's items, in the order picked up.
    Order(String),
    /// Whether a scene's prop is hidden.
    Hidden(String, String),
    /// The state of a scene's prop.
    State(String, String),
    /// The sum of the weights of those of some flags that are true. Only the solver has these.
    Tally(Vec<(Fact, i64)>),
}

impl Fact {
    /// Whether the game's files give it a value, which an update may change.
    pub fn has_default(&self) -> bool {
        matches!(
            self,
            Self::Whereabouts(_)
                | Self::Variable(_)
                | Self::Has(..)
                | Self::Hidden(..)
                | Self::State(..)
        )
    }
}
