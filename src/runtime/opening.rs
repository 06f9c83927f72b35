//! Opens a game that is a folder: reads its files, and runs its scripts' declarations.

use std::path::Path;
use std::sync::Arc;

use crate::content::Content;
use crate::content::problem::Problem;
use crate::formats::{self, LoadOptions};
use crate::platform::files;
use crate::story::Project;
use crate::story::host::{ScriptHost, Scripts};
use crate::story::registry::Registry;

pub fn open(folder: &Path, options: &LoadOptions) -> Result<Scripts, Vec<Problem>> {
    start_scripts(folder, formats::game(&files::folder(folder), options)?)
}

pub fn start_scripts(folder: &Path, content: Content) -> Result<Scripts, Vec<Problem>> {
    let (host, registry) = start_host(folder, &content)?;
    Ok(Scripts::new(Arc::new(Project::checked(content, registry)?), host))
}

/// What a game's scripts declare, whether or not it fits the content.
#[cfg(feature = "tools")]
pub fn declarations(folder: &Path, content: &Content) -> Result<Registry, Vec<Problem>> {
    start_host(folder, content).map(|(_, registry)| registry)
}

fn start_host(
    folder: &Path,
    content: &Content,
) -> Result<(Box<dyn ScriptHost>, Registry), Vec<Problem>> {
    let fits =
        |registry: &Registry| crate::story::registry_check::problems(content, registry).is_empty();
    let (host, registry) =
        crate::backend::python::PythonHost::load(&files::folder(folder), content, fits)?;
    Ok((Box::new(host), registry))
}
