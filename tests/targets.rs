//! What `check` says of a game that would work on only some targets.

use crate::checking::finds_exactly;
use crate::kit::Fixture;

/// A game about which `check` has nothing to say, with more at the end of its story.
fn starter_with(script: &str) -> (Fixture, usize) {
    let game = Fixture::starter();
    let story = game.read("story.py");
    game.write("story.py", format!("{story}{script}"));
    (game, story.lines().count())
}

#[test]
fn paths_names_and_modules_that_one_system_lacks_are_reported() {
    let (game, last) = starter_with(
        "def later():
    import fcntl, threading, json
    import numpy
    try:
        import winreg
    except ImportError:
        pass
    return 'Words/List.txt', 'words\\\\list.txt', 'words/list.txt', 'No such.txt'
",
    );
    game.write("words/list.txt", "")
        .write("aux/a.txt", "")
        .write("aux/b.txt", "")
        .write("words/who?.txt", "");
    let at = |line: usize| format!("warning story.py:{} ", last + line);
    finds_exactly(
        &game,
        &[
            (&at(2), "`fcntl` does not work on Windows;"),
            (&at(2), "`threading` does not work on the web;"),
            (&at(3), "has no `numpy`; copy it"),
            (&at(8), "`Words/List.txt` is in the wrong case"),
            (&at(8), "has `\\` for `/`"),
            ("warning aux:", "Windows reserves the name AUX"),
            ("warning words/who?.txt:", "Windows allows no `?`"),
        ],
    );
}

#[test]
fn a_script_that_depends_on_the_order_of_a_set_is_reported() {
    let script = "KEYS = {'a', 'b'}
class Table:
    seen: frozenset[str] = frozenset()
def joined():
    return set('ab') | KEYS
def shadowed(KEYS):
    return list(KEYS)
def uses(some: set[str], others):
    for key in KEYS: pass  # order
    for key in sorted(KEYS): pass
    a = [key for key in some]  # order
    b = any(key for key in some), {key for key in some}, len(list(some)), 'a' in KEYS
    c = ', '.join(KEYS - {'a'})  # order
    d = next(iter(set(others)))  # order
    for key in others: pass
    e = max(KEYS, key=len)  # order
    f = max(KEYS), sorted(key.upper() for key in KEYS)
    g = some.pop()  # order
    h = tuple(Table.seen)  # order
    i = set(others)
    i = sorted(i)
    for key in i: pass
    j = [*joined()]  # order
    return f'{KEYS}'  # order
def pick(name):
    return hash(name) % 3  # order
";
    let (game, last) = starter_with(script);
    let marked = script.lines().enumerate().filter(|(_, line)| line.ends_with("# order"));
    let places: Vec<_> =
        marked.map(|(index, _)| format!("warning story.py:{} ", last + index + 1)).collect();
    let wanted: Vec<_> = places
        .iter()
        .map(|place| (place.as_str(), "differs between a browser and a desktop"))
        .collect();
    finds_exactly(&game, &wanted);
}
