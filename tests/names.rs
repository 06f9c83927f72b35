//! A name is the same whether its accents are composed or not, wherever it is written.

use crate::kit::{Fixture, footlight, run, said};

const FORMS: [&str; 2] = ["é", "e\u{301}"];
const SCRIPT: &str = "from footlight import *
@on.use('gat~')
async def use():
    await player.walk('w~st')
    await player.play('Cran~')
    scene.set('gat~', 'op~n')
    game.inventory.add('cl~')
    await game.cutscene('ar~')
    await player.say(' '.join(data('tabl~')))
    await player.say('Caf~.')
";

/// `forms` has the spelling in file names, glTF, TOML and scripts.
fn accented([in_paths, in_gltf, in_toml, in_scripts]: [&str; 4]) -> Fixture {
    let game = Fixture::scripted("");
    let spell = |text: &str, form| text.replace('~', form);
    game.edit("scenes/yard/set.gltf", "\"west\"", &spell("\"w~st\"", in_gltf));
    game.edit("scenes/yard/set.gltf", "\"gate\"", &spell("\"gat~\"", in_gltf));
    game.edit("figure.gltf", "Crane", &spell("Cran~", in_gltf));
    game.edit(
        "scenes/yard/scene.toml",
        "\"west\"",
        &spell("\"w~st\"\n[props.'gat~']\nstates = ['shut', 'op~n']", in_toml),
    );
    game.edit("scenes/yard/scene.toml", "gate =", &spell("'gat~' =", in_toml));
    game.edit("game.toml", "\"yard\"", &spell("'pr~'", in_toml));
    game.write("items.toml", spell("['cl~']", in_toml));
    game.write("scenes/yard/script.py", spell(SCRIPT, in_scripts));
    let cutscene =
        "kind = 'monologue'\n[[lines]]\nid = 'ar~_ANN_L1'\ntext = 'Here.'\nclips.ann = 'Cran~'";
    game.write(&spell("cutscenes/ar~.toml", in_paths), spell(cutscene, in_toml));
    game.edit("cast.toml", "[ann]", "[ann]\ncode = 'ANN'");
    game.write(&spell("data/tabl~.toml", in_paths), "train = 1\nhans = 2\n[ticket]\n[factory]");
    game.write("locale/fr.po", spell("msgid \"Caf~.\"\nmsgstr \"Oui.\"", in_toml));
    let scenes = game.game().join("scenes");
    std::fs::rename(scenes.join("yard"), scenes.join(spell("pr~", in_paths))).unwrap();
    game
}

#[test]
fn each_kind_of_file_may_spell_a_name_either_way() {
    for odd_one in 0..5 {
        let form = |place| FORMS[usize::from(place == odd_one)];
        let game = accented([0, 1, 2, 3].map(form));
        run(footlight(["check"]).arg(game.game())).passes();
        let lines = "option text_language fr; use gat~; expect scene pr~; expect has cl~; expect at ann w~st";
        let state = game.state_after(&lines.replace('~', form(4)));
        assert_eq!(said(&state), ["Here.", "train hans ticket factory", "Oui."], "{odd_one}");
    }
}

#[test]
fn a_save_may_spell_its_names_either_way() {
    let game = accented([FORMS[1]; 4]);
    game.play("use gaté; save a").passes();
    // The log's lines are text, and keep their spelling.
    let loaded = || {
        game.state_after("load a")
            .as_object()
            .cloned()
            .unwrap()
            .into_iter()
            .filter(|(key, _)| key != "log")
    };
    let wanted: Vec<_> = loaded().collect();
    let save = std::fs::read_to_string(game.out("saves/a.json")).unwrap();
    assert!(save.contains("opén"));
    game.put_save("a", save.replace(FORMS[0], FORMS[1]));
    assert_eq!(loaded().collect::<Vec<_>>(), wanted);
}
