//! The editors of cutscenes and pages, in the real window.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::kit::{Fixture, footlight, run};
use crate::window::{Desktop, eventually};

const CUTSCENE: &str = "cutscenes/SCENE1.toml";
const PAGE: &str = "notebook/page1.toml";

fn bytes_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    entries.map(|path| (path.clone(), std::fs::read(path).unwrap_or_default())).collect()
}

/// Places are in a window of 1280 by 720.
struct Designer<'a> {
    game: &'a Fixture,
    desktop: Desktop,
}

impl Designer<'_> {
    fn click(&self, [x, y]: [u32; 2]) {
        self.desktop
            .xdotool(&format!("mousemove --window WINDOW {x} {y} sleep 0.3 click 1 sleep 0.3"));
    }

    fn drag(&self, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        self.desktop.xdotool(&format!(
            "mousemove --window WINDOW {x} {y} sleep 0.3 mousedown 1 sleep 0.3 mousemove --window WINDOW {to_x} {to_y} sleep 0.3 mouseup 1"
        ));
    }

    /// Waits until the game has taken up what a gesture writes.
    #[track_caller]
    fn writes(&self, gesture: impl FnOnce(&Self), file: &str, text: &str) {
        let reloads = || self.desktop.log().matches("reloaded").count();
        let before = reloads();
        gesture(self);
        eventually(text, || (reloads() > before).then_some(()));
        assert!(self.game.read(file).contains(text), "no `{text}` in:\n{}", self.game.read(file));
    }
}

#[test]
fn a_cutscene_and_a_page_are_built_with_the_mouse_and_undone_to_the_first_bytes() {
    let game = Fixture::of("cuts");
    std::fs::remove_dir_all(game.game().join("cutscenes")).unwrap();
    game.edit("game.toml", "Five kinds of cutscene", "Chapters").script("");
    game.write(
        "notebook/book.toml",
        "\u{feff}# In order\r\npages = ['dawn','sun', 'dusk' ] # so far\r\n",
    );
    std::fs::remove_dir_all(game.game().join("playtests")).unwrap();
    let first = bytes_under(&game.game());
    let mut desktop = Desktop::new(&game);
    desktop.launch(&game, &mut footlight(["play", "--dev"]));
    desktop.xdotool("windowsize --sync WINDOW 1280 720 key F12");
    let designer = Designer { game: &game, desktop };
    let is_dark =
        |x, y| designer.desktop.look().get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] < 40);
    eventually("the editor", || {
        designer.click([180, 62]);
        is_dark(1200, 400).then_some(())
    });

    designer.writes(|it| it.click([306, 471]), CUTSCENE, "kind = \"quest\"");
    designer.writes(|it| it.click([87, 517]), CUTSCENE, "SCENE1_ANN_L1");
    designer.writes(|it| it.click([87, 517]), CUTSCENE, "SCENE1_BOB_L2");
    designer.writes(|it| it.click([87, 605]), CUTSCENE, "actor = \"ann\", walk = \"bank\"");
    designer.click([1130, 86]);
    designer.writes(|it| it.click([1100, 134]), CUTSCENE, "actor = \"bob\", walk = \"bank\"");
    // Each end is dropped a few points from where a line begins, and snaps to it.
    designer.writes(
        |it| it.drag([750, 605], [401, 605]),
        CUTSCENE,
        "lines = [1]\nlength = 2\nactors = [\n    { at = 0, length = 2,",
    );
    designer.writes(
        |it| it.drag([577, 605], [926, 605]),
        CUTSCENE,
        "lines = [1, 2]\nlength = 4\nactors = [\n    { at = 0, length = 4,",
    );
    designer.writes(
        |it| it.drag([295, 131], [674, 345]),
        CUTSCENE,
        "center = [320, 180], zoom = 2 }",
    );
    designer.writes(|it| it.click([87, 632]), CUTSCENE, "length = 2, to = 1 }");
    designer.writes(|it| it.click([1001, 43]), CUTSCENE, "at = 4, length = 2, to = 1 }");
    designer.writes(|it| it.click([1058, 43]), CUTSCENE, "fades");
    assert_eq!(game.read(CUTSCENE).matches("to = 1").count(), 1);

    designer.click([247, 12]);
    designer.writes(|it| it.click([282, 37]), "notebook/book.toml", "\"page1\",\r\n] # so far\r\n");
    designer.writes(|it| it.click([1046, 140]), PAGE, "text = \"Write here.\", at = [80, 80]");
    designer.writes(|it| it.click([1138, 140]), PAGE, "at = [80, 173], width = 240");
    designer.click([1016, 116]);
    designer.writes(|it| it.click([1138, 140]), PAGE, "mask = [");
    designer.writes(
        |it| it.drag([630, 190], [630, 246]),
        PAGE,
        "mask = [\n    { image = \"downwards.png\", at = [80, 173]",
    );
    designer.click([1016, 116]);
    designer.writes(|it| it.drag([712, 325], [772, 325]), PAGE, "width = 340");
    designer.writes(|it| it.drag([640, 250], [1270, 715]), PAGE, "at = [428, 684]");
    assert_eq!(
        game.read(PAGE).matches("at = [428, 684], width = 340").count(),
        2,
        "{}",
        game.read(PAGE)
    );
    let built = bytes_under(&game.game());
    game.script("@on.look()\nasync def look():\n    await game.cutscene('SCENE1')");
    run(footlight(["check", "--strict"]).arg(game.game())).passes();
    game.play("look gate; expect said \"Write the line here.\"").passes();
    game.script("");

    for (button, wanted) in [([467, 12], &first), ([522, 12], &built), ([467, 12], &first)] {
        eventually("every step taken", || {
            designer.desktop.xdotool(&format!(
                "mousemove --window WINDOW {} {} sleep 0.1 click --repeat 5 --delay 120 1",
                button[0], button[1]
            ));
            (bytes_under(&game.game()) == *wanted).then_some(())
        });
    }
    assert!(!designer.desktop.log().contains("error"), "{}", designer.desktop.log());
}
