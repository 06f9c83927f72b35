//! What a light, a mesh, a layer or an emitter comes and goes with.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Switch {
    pub prop: String,
    /// The state that the prop must be in; none for any.
    pub state: Option<String>,
}
