//! The licence notices of all that a packed game carries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::libraries::PackedLibrary;
use super::python::Python;
use super::write;
use crate::content::problem::Problem;
use crate::runtime::packed::PYTHON;

pub const FOLDER: &str = "licences";
/// Debian's notices name the long licences here, and do not repeat them.
const COMMON: &str = "/usr/share/common-licenses/";

const ENGINE: &str = concat!(
    "Footlight is under the MIT licence or the Apache License 2.0, at your choice.\n\n",
    include_str!("../../../LICENSE-MIT"),
    "\n",
    include_str!("../../../LICENSE-APACHE")
);
const CRATES: &str = include_str!("../../../notices/crates.txt");
const INSIDE_PYTHON: &str = include_str!("../../../notices/inside-python.txt");

const PREFACE: &str = "\
This game runs on the work of others. Each line below names a part and the file here that holds its notice.

The shared libraries are copies of those named, whose source their distribution publishes. They differ only in
where they look for one another, in having no debugging information, and in that Cairo's use of X is cut. You may
replace any of them with another build.

the executable: Footlight; footlight.txt
the executable: its Rust crates and fonts; crates.txt
";

/// A package of the system's, as dpkg knows it.
#[derive(Clone)]
struct Package {
    name: String,
    source: String,
}

pub fn write_all(
    draft: &Path,
    game: &Path,
    python: &Python,
    carried: &[PackedLibrary],
) -> Result<(), Vec<Problem>> {
    let read = |path: &Path| {
        std::fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let python_licence = read(&python.licence).ok_or_else(|| {
        Problem::in_file(python.licence.display(), "Python's licence is missing; reinstall Python")
    })?;
    let mut notices = BTreeMap::from([
        ("footlight.txt".to_owned(), ENGINE.to_owned()),
        ("crates.txt".to_owned(), CRATES.to_owned()),
        ("python.txt".to_owned(), format!("{python_licence}\n\n{INSIDE_PYTHON}")),
    ]);
    let of_python = format!(
        "Python {}, less the modules that games have no use for; python.txt",
        python.version
    );
    let (mut lines, mut problems) =
        (BTreeSet::from([format!("{PYTHON}/: {of_python}\n")]), Vec::new());

    let packages = packages(carried);
    for PackedLibrary { file, source } in
        carried.iter().filter(|library| !library.file.starts_with(&format!("{PYTHON}/")))
    {
        let name = file.rsplit('/').next().unwrap_or(file);
        let authors_own = format!("{FOLDER}/{}.txt", name.split(".so").next().unwrap_or(name));
        let of_package = packages.get(source).and_then(|Package { name, source }| {
            Some((
                name.clone(),
                source.clone(),
                read(Path::new(&format!("/usr/share/doc/{name}/copyright")))?,
            ))
        });
        let of_author =
            || Some((name.to_owned(), name.to_owned(), read(&game.join(&authors_own))?));
        if let Some((notice, origin, text)) = of_package.or_else(of_author) {
            for common in common_licences(&text) {
                let text = read(&Path::new(COMMON).join(common));
                notices.extend(text.map(|text| (format!("common-licenses/{common}"), text)));
            }
            lines.insert(format!("{file}: {origin}; {notice}.txt\n"));
            notices.insert(format!("{notice}.txt"), text);
        } else if name.starts_with("libpython") {
            lines.insert(format!("{file}: {of_python}\n"));
        } else {
            let message = format!(
                "no licence notice was found for this; put it in the game's folder as {authors_own}"
            );
            problems.push(Problem::in_file(source.display(), message));
        }
    }
    notices.insert(
        "README.txt".into(),
        lines.into_iter().fold(PREFACE.to_owned(), |text, line| text + &line),
    );
    notices
        .iter()
        .try_for_each(|(file, text)| write(&draft.join(FOLDER).join(file), text.as_bytes()))?;
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn common_licences(notice: &str) -> impl Iterator<Item = &str> {
    let is_past_name = |letter: char| !letter.is_ascii_alphanumeric() && !"-.".contains(letter);
    notice
        .split(COMMON)
        .skip(1)
        .filter_map(move |rest| Some(rest.split(is_past_name).next()?.trim_end_matches('.')))
}

/// The package of each library that dpkg installed.
fn packages(carried: &[PackedLibrary]) -> BTreeMap<PathBuf, Package> {
    let ask = |command: &mut Command| {
        let outcome = command.env("LC_ALL", "C").output();
        outcome
            .map(|outcome| String::from_utf8_lossy(&outcome.stdout).into_owned())
            .unwrap_or_default()
    };
    // dpkg may know a file by another path, since /lib is a link to /usr/lib.
    let patterns = carried
        .iter()
        .filter_map(|library| Some(format!("*/{}", library.source.file_name()?.display())));
    let listing = ask(Command::new("dpkg-query").arg("--search").args(patterns));
    let owners: BTreeMap<_, _> = (listing.lines().filter_map(|row| row.split_once(": ")))
        .filter(|(owner, _)| !owner.contains(' '))
        .filter_map(|(owner, path)| Some((std::fs::canonicalize(path).ok()?, owner)))
        .collect();
    let format = "--showformat=${binary:Package} ${source:Package} ${source:Version}\n";
    let versions = ask(Command::new("dpkg-query").args(["--show", format]).args(owners.values()));
    let sources: BTreeMap<_, _> = versions.lines().filter_map(|row| row.split_once(' ')).collect();
    let package = |library: &PackedLibrary| {
        let owner = owners.get(&std::fs::canonicalize(&library.source).ok()?)?;
        let (name, source) =
            (owner.split(':').next()?.to_owned(), format!("the package {}", sources.get(owner)?));
        Some((library.source.clone(), Package { name, source }))
    };
    carried.iter().filter_map(package).collect()
}
