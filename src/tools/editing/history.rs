//! Writes each edit to its file at once, and keeps the bytes to undo it by.

use std::path::{Path, PathBuf};

use crate::platform::output;
use crate::tools::source::SourceFile;

/// A file's bytes before and after. None is a file that is not there.
struct Change {
    file: String,
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
}

pub struct History {
    folder: PathBuf,
    /// Each step has all the changes of one gesture.
    done: Vec<Vec<Change>>,
    undone: Vec<Vec<Change>>,
    /// Whether the next edit joins the last step.
    is_open: bool,
    /// The files that have been written since this was last taken.
    pub written: Vec<String>,
}

fn bytes_of(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| error.to_string()),
    }
}

impl History {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            done: Vec::new(),
            undone: Vec::new(),
            is_open: false,
            written: Vec::new(),
        }
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// Has the next edit begin a step of its own.
    pub fn end_step(&mut self) {
        self.is_open = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// The file is read again first, so no other edit is lost. One that is not there starts empty.
    pub fn edit<T>(
        &mut self,
        file: &str,
        edit: impl FnOnce(&mut SourceFile) -> Result<T, String>,
    ) -> Result<T, String> {
        let work = || {
            let before = bytes_of(&self.folder.join(file))?;
            let mut source = SourceFile::parse(before.as_deref().unwrap_or_default())?;
            let (unedited, outcome) = (source.to_bytes(), edit(&mut source)?);
            let after = Some(source.to_bytes()).filter(|after| *after != unedited);
            Ok::<_, String>((
                outcome,
                after.is_some().then(|| Change { file: file.to_owned(), before, after }),
            ))
        };
        let (outcome, change) =
            work().map_err(|cause| format!("{file} was not written: {cause}"))?;
        let Some(change) = change else { return Ok(outcome) };
        self.write(&change)?;
        self.undone.clear();
        match self.done.last_mut().filter(|_| self.is_open) {
            Some(step) => match step.last_mut() {
                Some(last) if (&last.file, &last.after) == (&change.file, &change.before) => {
                    last.after = change.after
                }
                _ => step.push(change),
            },
            None => self.done.push(vec![change]),
        }
        self.is_open = true;
        Ok(outcome)
    }

    fn write(&mut self, Change { file, before, after }: &Change) -> Result<(), String> {
        let path = self.folder.join(file);
        let outcome = match (before, after) {
            (Some(before), Some(after)) => output::edit(&path, before, after),
            (None, Some(after)) => output::create(&path, after),
            (before, None) => output::remove(&path, before.as_deref().unwrap_or_default()),
        };
        outcome.map_err(|error| format!("{file} was not written: {error}"))?;
        self.written.push(file.clone());
        Ok(())
    }

    /// Takes a step back, and gives the step that would take that back.
    fn reverse(&mut self, step: &[Change]) -> Result<Vec<Change>, String> {
        self.is_open = false;
        for Change { file, after, .. } in step {
            if bytes_of(&self.folder.join(file))? != *after {
                return Err(format!(
                    "{file} has been changed in another program since, and that would be lost"
                ));
            }
        }
        let mut reversed = Vec::new();
        for Change { file, before, after } in step.iter().rev() {
            let change =
                Change { file: file.clone(), before: after.clone(), after: before.clone() };
            self.write(&change)?;
            reversed.push(change);
        }
        Ok(reversed)
    }

    pub fn undo(&mut self) -> Result<(), String> {
        let Some(step) = self.done.pop() else { return Ok(()) };
        let reversed = self.reverse(&step).inspect_err(|_| self.done.push(step))?;
        self.undone.push(reversed);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), String> {
        let Some(step) = self.undone.pop() else { return Ok(()) };
        let reversed = self.reverse(&step).inspect_err(|_| self.undone.push(step))?;
        self.done.push(reversed);
        Ok(())
    }
}

#[test]
fn undoing_never_loses_what_another_program_has_written() {
    let folder = tempfile::tempdir().unwrap();
    let (mut history, path) = (History::new(folder.path()), folder.path().join("new/a.toml"));
    for value in [1, 2] {
        history.edit("new/a.toml", |file| file.set(&[], "n", &value.into())).unwrap();
        history.end_step();
    }
    std::fs::write(&path, "n = 3").unwrap();
    assert!(history.undo().unwrap_err().contains("another program"));
    std::fs::write(&path, "n = 2\n").unwrap();
    history.undo().and_then(|()| history.undo()).unwrap();
    assert!(!folder.path().join("new").exists());
    history.redo().unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "n = 1\n");
}
