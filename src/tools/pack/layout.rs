//! Where each target's download has its parts.

use super::template::Template;
use crate::runtime::packed::MANIFEST;
use crate::tools::target::Target;

pub struct Layout {
    /// These two are in `--out`.
    pub folder: String,
    pub archive: String,
    /// What goes before each path in the archive.
    pub archive_prefix: String,
    /// The rest are within the folder. The web has no executable.
    pub executable: Option<String>,
    /// What goes before the paths of the game, the libraries and the licences.
    pub resources: String,
}

impl Layout {
    pub fn new(template: &Template, id: &str) -> Self {
        let folder = format!("{id}-{}", template.target);
        let usual = Self {
            archive: format!("{folder}.zip"),
            archive_prefix: format!("{folder}/"),
            folder,
            executable: None,
            resources: String::new(),
        };
        match template.target {
            Target::Linux => Self {
                archive: format!("{}-{}.tar.gz", usual.folder, template.about.architecture),
                folder: id.to_owned(),
                archive_prefix: format!("{id}/"),
                executable: Some(id.to_owned()),
                ..usual
            },
            Target::Windows => Self { executable: Some(format!("{id}.exe")), ..usual },
            // A host looks for index.html at the top of the archive.
            Target::Web => Self { archive_prefix: String::new(), ..usual },
            Target::Macos => Self {
                archive_prefix: String::new(),
                executable: Some(format!("{id}.app/Contents/MacOS/{id}")),
                resources: format!("{id}.app/Contents/Resources/"),
                ..usual
            },
        }
    }

    pub fn manifest(&self) -> String {
        format!("{}{MANIFEST}", self.resources)
    }
}
