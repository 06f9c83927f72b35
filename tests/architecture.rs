//! Holds the source to the layers in `docs/architecture.md`, by its syntax tree.

use std::collections::BTreeMap;

use syn::visit::{self, Visit};

use crate::kit::project;

/// A module may import only from those before it.
const ORDER: [&str; 19] = [
    "geometry", "content", "frame", "story", "stage", "ui", "save", "game", "solver", "formats",
    "platform", "backend", "runtime", "playtest", "tools", "app", "web", "bench", "cli",
];
/// How many of them are free of IO, clocks, threads, hash order and the system's maths.
const PURE: usize = 10;
const IMPURE_PATHS: [&str; 22] = [
    "std::fs",
    "std::io::stdin",
    "std::env",
    "std::net",
    "std::process",
    "std::thread",
    "std::time",
    "std::collections::HashMap",
    "std::collections::HashSet",
    "std::hash::RandomState",
    "wgpu",
    "winit",
    "pyo3",
    "gstreamer",
    "jiff",
    "directories",
    "tempfile",
    "rayon",
    "walkdir",
    "tracing",
    "sys_locale",
    "web_sys",
];
const IMPURE_METHODS: [&str; 19] = [
    "sin",
    "cos",
    "tan",
    "sin_cos",
    "asin",
    "acos",
    "atan",
    "atan2",
    "hypot",
    "exp",
    "exp2",
    "ln",
    "log",
    "log2",
    "log10",
    "powf",
    "powi",
    "cbrt",
    "load_system_fonts",
];

/// What only these files may use, so that nothing is printed raw or written over. A crash report
/// and a packed game's draft go into files that are new.
const GUARDED: [(&[&str], &[&str]); 2] = [
    (
        &["println", "print", "eprintln", "eprint", "dbg", "std::io::stdout", "std::io::stderr"],
        &[
            "platform/process.rs",
            "platform/terminal.rs",
            "runtime/crash.rs",
            "runtime/hints/host.rs",
        ],
    ),
    (
        &[
            "std::fs::write",
            "std::fs::copy",
            "std::fs::rename",
            "std::fs::remove_file",
            "std::fs::remove_dir_all",
            "std::fs::File::create",
            "std::fs::File::options",
            "std::fs::OpenOptions",
            "image::save_buffer",
        ],
        &["platform/output.rs", "runtime/crash.rs", "tools/pack/"],
    ),
];

/// All that one file names outside its tests.
#[derive(Default)]
struct Mentions {
    /// Each name that a `use` brings in, and its whole path.
    imports: BTreeMap<String, Vec<String>>,
    paths: Vec<Vec<String>>,
    methods: Vec<String>,
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        syn::Meta::List(list) => {
            list.path.is_ident("cfg")
                && ["test", "all (test"]
                    .iter()
                    .any(|start| list.tokens.to_string().starts_with(start))
        }
        meta => meta.path().is_ident("test"),
    })
}

impl Mentions {
    fn add_imports(&mut self, tree: &syn::UseTree, mut path: Vec<String>) {
        let (last, name) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(&step.tree, path);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add_imports(item, path.clone()));
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(name) => (name.ident.to_string(), None),
            syn::UseTree::Rename(rename) => {
                (rename.ident.to_string(), Some(rename.rename.to_string()))
            }
        };
        if last != "self" {
            path.push(last);
        }
        self.imports.insert(name.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.paths.push(path);
    }

    /// Each path from the root of its crate, for a file that is this module.
    fn whole_paths(&self, module: &[&str]) -> Vec<String> {
        let whole = |path: &Vec<String>| {
            let head = self.imports.get(&path[0]).filter(|head| head[0] != path[0]);
            let path: Vec<&str> = head
                .map_or(&path[..1], Vec::as_slice)
                .iter()
                .chain(&path[1..])
                .map(String::as_str)
                .collect();
            let steps_up = path.iter().take_while(|step| **step == "super").count();
            match path[0] {
                "self" => [&["crate"], module, &path[1..]].concat().join("::"),
                "super" => [&["crate"], &module[..module.len() - steps_up], &path[steps_up..]]
                    .concat()
                    .join("::"),
                _ => path.join("::"),
            }
        };
        self.paths.iter().map(whole).collect()
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_imports(&item.tree, Vec::new());
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if !is_for_tests(&item.attrs) {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        if !is_for_tests(&item.attrs) {
            visit::visit_item_fn(self, item);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        // One name alone is a variable, or has been seen in its `use`.
        if path.segments.len() > 1 {
            self.paths
                .push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.methods.push(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.paths
            .push(call.path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        let arguments = call.parse_body_with(
            syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated,
        );
        for argument in arguments.iter().flatten() {
            self.visit_expr(argument);
        }
    }
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn module_of(file: &str) -> Vec<&str> {
    file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect()
}

/// Takes the text of each file, by its path under `src`.
fn faults(sources: &BTreeMap<String, String>) -> Vec<String> {
    let (mut faults, mut uses) = (Vec::new(), BTreeMap::new());
    for (file, text) in sources {
        if !text.starts_with("//! ") {
            faults.push(format!("{file} does not open with its job"));
        }
        if text.contains("allow(dead_code") {
            faults.push(format!("{file} allows dead code"));
        }
        let module = module_of(file);
        if ["lib.rs", "main.rs", "player.rs"].contains(&file.as_str())
            || ["tests", "scripted"].contains(&module[module.len() - 1])
        {
            continue;
        }
        let mut mentions = Mentions::default();
        mentions.visit_file(&syn::parse_file(text).unwrap());
        let paths = mentions.whole_paths(&module);

        let rank = ORDER
            .iter()
            .position(|name| *name == module[0])
            .unwrap_or_else(|| panic!("{file} is in no layer"));
        let mut barred: Vec<String> =
            ORDER[rank + 1..].iter().map(|name| format!("crate::{name}")).collect();
        if let ["backend", own, ..] = module[..] {
            let others = ["audio", "python", "render", "speech", "video"]
                .into_iter()
                .filter(|other| *other != own);
            barred.extend(others.map(|other| format!("crate::backend::{other}")));
        }
        for (names, homes) in GUARDED {
            if !homes.iter().any(|home| file.starts_with(home)) {
                barred.extend(names.iter().map(|&name| name.to_owned()));
            }
        }
        if rank < PURE {
            barred.extend(IMPURE_PATHS.map(str::to_owned));
            let methods = IMPURE_METHODS
                .iter()
                .filter(|method| mentions.methods.iter().any(|own| own == *method));
            faults.extend(methods.map(|method| format!("{file} uses {method}")));
        }
        barred.retain(|outer| paths.iter().any(|path| is_within(path, outer)));
        faults.extend(barred.iter().map(|outer| format!("{file} uses {outer}")));
        uses.insert(file, (format!("crate::{}", module.join("::")), paths));
    }

    // A folder's `mod.rs` declares its files, so only those are held to this.
    let files: Vec<_> = uses.iter().filter(|(file, _)| !file.ends_with("mod.rs")).collect();
    for (index, (first, (first_name, first_paths))) in files.iter().enumerate() {
        for (second, (second_name, second_paths)) in &files[index + 1..] {
            let names = |paths: &[String], other| paths.iter().any(|path| is_within(path, other));
            if names(first_paths, second_name) && names(second_paths, first_name) {
                faults.push(format!("{first} and {second} import each other"));
            }
        }
    }
    faults
}

#[test]
fn the_source_keeps_to_its_layers() {
    let (root, mut sources) = (project("src"), BTreeMap::new());
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|kind| kind == "rs") {
            let file = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            sources.insert(file, std::fs::read_to_string(path).unwrap());
        }
    }
    assert_eq!(faults(&sources), [""; 0]);
}

#[test]
fn breaches_are_noticed() {
    let check = |files: &[(&str, &str)]| {
        faults(
            &files
                .iter()
                .map(|(file, text)| ((*file).to_owned(), format!("//! A.\n{text}")))
                .collect(),
        )
    };
    for (file, text, name) in [
        ("story/a.rs", "use crate::{content, ui::{Ui}};", "crate::ui"),
        ("story/a.rs", "fn f() { super::super::game::g(); }", "crate::game"),
        ("game/a.rs", "use std::{time::Instant};", "std::time"),
        ("game/a.rs", "fn f() { vec![x.sin()]; }", "sin"),
        ("cli/a.rs", "use std::fs as disk; fn f() { disk::write(a, b); }", "std::fs::write"),
        ("cli/a.rs", "fn f() { eprintln!(); }", "eprintln"),
        ("backend/audio.rs", "use super::video;", "crate::backend::video"),
    ] {
        assert_eq!(check(&[(file, text)]), [format!("{file} uses {name}")]);
    }
    assert_eq!(
        check(&[("ui/a.rs", "use super::b::B;"), ("ui/b.rs", "use crate::ui::a::A;")]),
        ["ui/a.rs and ui/b.rs import each other"]
    );
    assert_eq!(
        check(&[("game/a.rs", "// std::fs\n#[test] fn f() { std::fs::write(a, b); }")]),
        [""; 0]
    );
}
