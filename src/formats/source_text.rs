//! A text that players read, with all that its translator and its actor are told.
#![cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read it"))]

#[derive(Clone, Debug, Default)]
pub struct SourceText {
    /// Of a spoken line, its id.
    pub context: Option<String>,
    pub text: String,
    pub plural: Option<String>,
    /// Whether its braces are filled in.
    pub has_values: bool,
    /// For the translator.
    pub notes: Vec<String>,
    pub file: String,
    pub line: u32,
    /// The other files and lines that have the same id and text.
    pub repeats: Vec<(String, u32)>,
    pub spoken: Option<Spoken>,
}

#[derive(Clone, Debug, Default)]
pub struct Spoken {
    pub speaker: Speaker,
    /// The writer's note on how it is said.
    pub direction: Option<String>,
    /// Each only where it is the same however play goes.
    pub before: Option<String>,
    pub after: Option<String>,
    pub is_draft: bool,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Speaker {
    Actor(String),
    Narrator,
    /// A script works it out as it runs.
    #[default]
    Unknown,
}

/// What has a line be said.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    Cutscene(String),
    Node(String),
    Script(ScriptPlace),
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct ScriptPlace {
    pub file: String,
    pub line: u32,
    /// What its handler answers, and for what: `("enter", "yard")`.
    pub subject: Option<(String, String)>,
}
