//! Opens a game: reads its files, and runs its scripts' declarations.

use std::sync::Arc;

use crate::backend::python::PythonHost;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::formats::source::GameFiles;
use crate::formats::{self, LoadOptions};
use crate::story::host::Scripts;
use crate::story::registry::Registry;
use crate::story::{Project, registry_check};

pub fn open(files: &Arc<dyn GameFiles>, options: &LoadOptions) -> Result<Scripts, Vec<Problem>> {
    start_scripts(files, formats::game(files, options)?)
}

pub fn start_scripts(
    files: &Arc<dyn GameFiles>,
    content: Content,
) -> Result<Scripts, Vec<Problem>> {
    let (host, registry) = start_host(files, &content)?;
    Ok(Scripts::new(Arc::new(Project::checked(content, registry)?), Box::new(host)))
}

/// What a game's scripts declare, whether or not it fits the content.
#[cfg(feature = "tools")]
pub fn declarations(
    files: &Arc<dyn GameFiles>,
    content: &Content,
) -> Result<Registry, Vec<Problem>> {
    start_host(files, content).map(|(_, registry)| registry)
}

fn start_host(
    files: &Arc<dyn GameFiles>,
    content: &Content,
) -> Result<(PythonHost, Registry), Vec<Problem>> {
    PythonHost::load(files, content, |registry| {
        registry_check::problems(content, registry).is_empty()
    })
}
