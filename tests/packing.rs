//! `footlight pack`. `make test-packed` also runs the packed sample on a system with no Python or
//! GStreamer.
#![cfg(target_os = "linux")]

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::kit::{Fixture, Outcome, footlight, project, run};

/// It plays a film, uses native modules, and tells which files are in its process.
const SCRIPT: &str = "
import helper
@on.use('gate')
async def gate():
    import bz2, decimal, hashlib, lzma, sqlite3, unicodedata, zlib
    assert hashlib.sha256(zlib.decompress(zlib.compress(b''))).hexdigest().startswith('e3b0')
    await game.video('film' + '.ogv')
    open(__file__.replace('story.py', 'words/list.txt')).close()
    print(open('/proc/self/maps').read(), decimal.__file__, sep='')";
const HELPER: &str = "try:\n    import an_extra\nexcept ImportError:\n    pass\n";
const FOR_AUTHORS: [(&str, &str); 16] = [
    ("secrets.env", ""),
    (".env", ""),
    ("DESIGN.md", ""),
    ("tools/upload.py", "import subprocess"),
    ("venv/pyvenv.cfg", ""),
    ("venv/lib/test.wav", ""),
    ("scenes/yard/concept.png", ""),
    ("scenes/yard/set.gltf.new", ""),
    ("extras/notes.md", ""),
    ("art/yard.blend", ""),
    ("art/yard.blend1", ""),
    ("art/build.py", "import bpy"),
    ("scenes/yard/sky.PSD", ""),
    ("scenes/yard/scene.blockout.toml", ""),
    ("locale/fr.csv", ""),
    ("typings/footlight/__init__.pyi", ""),
];

/// Beside the files that the game's own name.
const FOR_PLAYERS: [&str; 6] = [
    "words/list.txt",
    "sounds/any.ogg",
    "extras/manual.pdf",
    "film.srt",
    "LICENSE.txt",
    "licences/font.txt",
];

/// A template for Linux, made from the engine under test so that nothing is compiled again.
fn templates() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("templates");
        let mut build = Command::new("python3");
        build.args([
            "-B",
            "-m",
            "templates",
            "template",
            "linux",
            "--engine",
            env!("CARGO_BIN_EXE_footlight"),
        ]);
        run(build.arg("--out").arg(&folder).current_dir(project("scripts"))).passes();
        folder
    })
}

fn pack_command(fixture: &Fixture, out: &Path) -> Command {
    let mut command = footlight(["pack", "--templates"]);
    command.arg(templates()).arg(fixture.game()).arg("--out").arg(out);
    command
}

fn pack(fixture: &Fixture, out: &Path) -> Outcome {
    run(&mut pack_command(fixture, out))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn write(path: PathBuf, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap())
        .and_then(|()| std::fs::write(path, text))
        .unwrap();
}

#[test]
fn a_packed_game_plays_on_what_it_carries() {
    let fixture = Fixture::scripted(SCRIPT);
    fixture
        .write("helper.py", HELPER)
        .write("playtests/day_and_night.play", "use gate &\nwait 3\nscreenshot a.png");
    FOR_AUTHORS.iter().for_each(|(file, text)| _ = fixture.write(file, text));
    FOR_PLAYERS.iter().for_each(|file| _ = fixture.write(file, ""));
    write(fixture.out("private/diary.ogg"), "");
    write(fixture.out("shared/a.txt"), "");
    symlink(fixture.out("private"), fixture.game().join("extras/private")).unwrap();
    symlink(fixture.out("shared"), fixture.game().join("shared")).unwrap();
    fixture.edit(
        "game.toml",
        "size",
        "include = ['extras/**/*.pdf', 'extras/*/*.ogg', 'shared']\nsize",
    );
    let out = fixture.out("dist");
    write(out.join(".packing-killed/new/a"), "");
    // An earlier pack is replaced.
    write(out.join("tour/old.txt"), "");
    write(out.join("tour/lib/packed-by-footlight.txt"), "old.txt\nlib/packed-by-footlight.txt\n");
    let said = pack(&fixture, &out).passes().stdout;
    for file in [
        "art/build.py\n",
        "secrets.env\n",
        ".env\n",
        "venv/\n",
        "extras/private/diary.ogg, since the link",
    ] {
        assert!(said.contains(&format!("left out {file}")), "{said}");
    }
    assert_eq!(std::fs::read_dir(&out).unwrap().count(), 2);

    let place = fixture.out("l'été à 100% $HOME");
    let archive = out.join(format!("tour-linux-{}.tar.gz", std::env::consts::ARCH));
    std::fs::create_dir(&place).unwrap();
    run(Command::new("tar").arg("-xf").arg(&archive).current_dir(&place)).passes();
    let folder = place.join("tour").canonicalize().unwrap();
    run(Command::new("diff").arg("-r").arg(&folder).arg(out.join("tour"))).passes();

    holds_what_it_should(&folder);
    keeps_to_its_own_files(&fixture, &folder);
    offers_no_tools(&folder);
    starts_from_its_launchers(&fixture, &folder);

    write(out.join("tour/game_data/story.py"), "# A last fix.");
    pack(&fixture, &out).fails(&["story.py", "has been changed", "would be lost"]);
    write(out.join("tour/game_data/notes.txt"), "");
    pack(&fixture, &out).fails(&["notes.txt", "would be lost"]);
}

fn holds_what_it_should(folder: &Path) {
    let all = files(folder);
    let executables: Vec<_> = all
        .iter()
        .filter(|file| file.metadata().unwrap().permissions().mode() & 0o111 != 0)
        .collect();
    assert_eq!(executables, [&folder.join("tour")]);
    assert!(FOR_AUTHORS.iter().all(|(file, _)| !folder.join("game_data").join(file).exists()));
    assert!(
        FOR_PLAYERS
            .iter()
            .chain(&["shared/a.txt"])
            .all(|file| folder.join("game_data").join(file).is_file())
    );
    assert!(!folder.join("old.txt").exists() && !folder.join("game_data/extras/private").exists());
    let icon = image::open(folder.join("icon.png")).unwrap().into_rgba8();
    assert_eq!([icon.get_pixel(0, 0)[3], icon.get_pixel(128, 128)[3]], [0, 255]);

    let index = std::fs::read_to_string(folder.join("licences/README.txt")).unwrap();
    let notice_of = |part: &str| {
        let line = index
            .lines()
            .find(|line| line.starts_with(part))
            .unwrap_or_else(|| panic!("no {part} in {index}"));
        std::fs::read_to_string(folder.join("licences").join(line.rsplit_once("; ").unwrap().1))
            .unwrap()
    };
    assert!(notice_of("lib/python/").contains("PYTHON SOFTWARE FOUNDATION"));
    assert!(notice_of("the executable: its Rust").contains("SIL OPEN FONT LICENSE"));
    assert!(folder.join("licences/common-licenses/LGPL-2.1").is_file());
    for library in
        all.iter().filter(|file| name(file).starts_with("lib") && name(file).contains(".so"))
    {
        let unwanted = [
            "libc.",
            "libm.",
            "libGL",
            "libvulkan",
            "libssl",
            "libreadline",
            "libgstvpx",
            "libvpx",
        ];
        assert!(!unwanted.iter().any(|start| name(library).starts_with(start)), "{library:?}");
        assert!(
            notice_of(library.strip_prefix(folder).unwrap().to_str().unwrap()).len() > 200,
            "{library:?}"
        );
    }
}

fn keeps_to_its_own_files(fixture: &Fixture, folder: &Path) {
    let (other, before) = (fixture.out("other"), files(folder));
    write(other.join("game_data/game.toml"), "broken");
    for library in
        files(&folder.join("lib")).iter().filter(|file| !file.starts_with(folder.join("lib/spare")))
    {
        write(
            other.join(name(library)),
            "raise SystemExit('this is neither Python nor a library')",
        );
    }
    let mut command = Command::new(folder.join("tour"));
    command.arg("test").current_dir(&other).env("GST_PLUGIN_FEATURE_RANK", "theoradec:0");
    for variable in
        ["PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "GST_PLUGIN_PATH_1_0", "XDG_CACHE_HOME"]
    {
        command.env(variable, &other);
    }
    let told = run(&mut command).passes().stderr;
    let in_process = |piece: &'static str| told.lines().filter(move |line| line.contains(piece));
    for piece in
        ["/libpython", "/libgstreamer", "/libgsttheora", "/libgst", "/libglib", "/decimal.py"]
    {
        assert!(in_process(piece).count() > 0, "no {piece} in {told}");
        assert!(
            in_process(piece).all(|line| line.contains(folder.to_str().unwrap())),
            "{piece} in {told}"
        );
    }
    // This system has every spare.
    assert!(
        folder.join("lib/spare/libasound.so.2").is_file() && in_process("/libasound").count() > 0
    );
    assert_eq!(in_process("/lib/spare/").count(), 0, "{told}");
    assert!(files(folder) == before && !other.join("gstreamer-1.0").exists());
}

fn offers_no_tools(folder: &Path) {
    let tour = |words: &str| {
        run(Command::new(folder.join("tour")).args(words.split(' ')).env_remove("DISPLAY"))
    };
    let help = tour("--help").passes().stdout;
    for words in
        ["check", "solve", "new", "pack", "locale", "inspect", "--dev", "--scene", "--blockout"]
    {
        assert!(!help.contains(words), "{help}");
        assert_eq!(tour(words).status, Some(2), "{words}");
        assert_eq!(tour(&format!("play {words}")).status, Some(2), "{words}");
    }
}

fn starts_from_its_launchers(fixture: &Fixture, folder: &Path) {
    let data = fixture.out("data");
    run(Command::new(folder.join("tour")).arg("--add-to-menu").env("XDG_DATA_HOME", &data))
        .passes();
    let added = std::fs::read_to_string(data.join("applications/footlight-tour.desktop")).unwrap();
    let program = folder.join("tour").to_str().unwrap().replace('%', "%%").replace('$', "\\\\$");
    assert!(
        added.contains(&format!("\nExec=\"{program}\"\nIcon={}/icon.png\n", folder.display())),
        "{added}"
    );

    // A shell reads the quotes of an `Exec` line as a desktop does. With no display, the game stops
    // and says why.
    let entry = std::fs::read_to_string(folder.join("tour.desktop")).unwrap();
    let line = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(line.replace("\\\\", "\\").replace("%k", "\"$0\""))
        .arg(folder.join("tour.desktop"));
    run(shell.env_clear().env("PATH", "/usr/bin:/bin").env("XDG_DATA_HOME", &data))
        .fails(&["no window could be opened"]);
    let log = files(&data.join("footlight/tour"))
        .into_iter()
        .find(|file| name(file).ends_with(".log"))
        .unwrap();
    assert!(std::fs::read_to_string(log).unwrap().contains("no window could be opened"));
}

#[test]
fn a_film_that_the_template_cannot_play_is_encoded_anew() {
    let fixture =
        Fixture::scripted("@on.look('gate')\nasync def gate():\n    await game.video('clip.avi')");
    std::fs::remove_file(fixture.game().join("film.ogv")).unwrap();
    fixture.edit("scenes/street/scene.toml", "film.ogv", "clip.avi");
    let mut encode = Command::new("ffmpeg");
    encode.args(
        "-v error -f lavfi -i testsrc2=size=640x360:rate=10:duration=2 -f lavfi -i sine=duration=2"
            .split(' '),
    );
    run(encode
        .args(["-c:v", "mjpeg", "-q:v", "2", "-pix_fmt", "yuvj420p", "-c:a", "pcm_s16le"])
        .arg(fixture.game().join("clip.avi")))
    .passes();
    let lines = "look gate &\nwait 1.05 &\nscreenshot a.png\nsettle";
    fixture.write("playtests/day_and_night.play", lines).play(lines).passes();

    pack(&fixture, &fixture.out("dist")).passes();
    let folder = fixture.out("dist/tour");
    assert!(
        folder.join("lib/gstreamer/libgstvpx.so").is_file()
            && !folder.join("lib/gstreamer/libgsttheora.so").exists()
    );
    run(Command::new(folder.join("tour"))
        .arg("test")
        .arg("--out")
        .arg(fixture.out("packed"))
        .arg("--audio")
        .arg(fixture.out("a.wav")))
    .passes();
    let (before, after) = (fixture.picture("a.png"), fixture.picture("packed/a.png"));
    assert!(before.pixels().any(|pixel| pixel.0[1] > 200 && pixel.0[0] < 40), "no film is shown");
    assert!(crate::kit::mean_difference(&before, &after) < 3.0);
    let mut sound = hound::WavReader::open(fixture.out("a.wav")).unwrap();
    assert!(
        sound.samples::<i16>().filter(|sample| sample.as_ref().unwrap().abs() > 1000).count()
            > 50_000
    );
}

#[test]
fn a_compressed_model_ships_unpacked() {
    let fixture = Fixture::scripted("");
    fixture.write("playtests/day_and_night.play", "screenshot a.png");
    let mut cast = fixture.read("cast.toml").replace("[ann]\nmodel = \"figure.gltf\"", "");
    for (actor, name) in [("ann", "draco"), ("b", "meshopt"), ("c", "etc1s")] {
        let model = std::fs::read(project(&format!("tests/models/{name}.glb"))).unwrap();
        fixture.write(&format!("{name}.glb"), model);
        cast += &format!("\n[{actor}]\nmodel = '{name}.glb'");
    }
    fixture.write("cast.toml", cast);
    pack(&fixture, &fixture.out("dist")).passes();
    for name in ["draco.glb", "meshopt.glb", "etc1s.glb"] {
        let shipped =
            files(&fixture.out("dist/tour")).into_iter().find(|file| file.ends_with(name));
        let [before, after] = [fixture.game().join(name), shipped.unwrap()].map(|model| {
            let out = fixture.out("model.png");
            run(footlight(["inspect", "model", "--out"]).arg(out).arg(&model)).passes();
            let text = String::from_utf8_lossy(&std::fs::read(model).unwrap()).into_owned();
            (fixture.picture("model.png"), text.contains("_compression") || text.contains("basisu"))
        });
        assert!(before.0 == after.0 && before.1 && !after.1, "{name}");
    }
}

#[test]
fn a_template_that_is_missing_or_of_another_version_is_named() {
    let fixture = Fixture::scripted("");
    let (own, out) = (fixture.out("templates"), fixture.out("dist"));
    let about = std::fs::read_to_string(templates().join("linux/template.json")).unwrap();
    write(own.join("linux/template.json"), &about);
    write(own.join("web/template.json"), r#"{"build": "Footlight 0.0.1"}"#);
    let mut command =
        footlight("pack --target web --target windows --target linux --templates".split(' '));
    run(command.arg(&own).arg(fixture.game()).arg("--out").arg(&out)).fails(&[
        "for windows is missing",
        "`make template-windows`",
        "for web is from another version, Footlight 0.0.1",
        "for linux is damaged (it has no lib/",
    ]);
    assert!(!out.exists());
}

#[test]
fn a_bundle_for_macos_has_its_layout() {
    let fixture = Fixture::scripted("");
    fixture.edit("game.toml", "Chapters,", "Q&A <b>");
    let (own, out) = (fixture.out("templates"), fixture.out("dist"));
    let mut about = crate::kit::read_json(&templates().join("linux/template.json"));
    about["files"] = serde_json::json!(["player", "lib/libpython.dylib"]);
    write(own.join("macos/template.json"), &about.to_string());
    write(own.join("macos/player"), "the engine");
    write(own.join("macos/lib/libpython.dylib"), "");
    // The second time, it replaces its own folder and archive.
    for _ in 0..2 {
        run(footlight(["pack", "--target", "macos", "--templates"])
            .arg(&own)
            .arg(fixture.game())
            .arg("--out")
            .arg(&out))
        .passes();
    }

    let check = "
import io, plistlib, zipfile
from PIL import Image
archive = zipfile.ZipFile('tour-macos.zip')
read = lambda name: archive.read('tour.app/Contents/' + name)
about = plistlib.loads(read('Info.plist'))
assert about['CFBundleName'].startswith('Q&A <b>') and read('MacOS/' + about['CFBundleExecutable']) == b'the engine'
assert [file.filename for file in archive.infolist() if file.external_attr >> 16 & 0o111] == ['tour.app/Contents/MacOS/tour']
assert Image.open(io.BytesIO(read('Resources/icon.icns'))).convert('RGBA').size == (512, 512)
assert read('Resources/game_data/game.toml') and b'libpython' in read('Resources/lib/packed-by-footlight.txt')";
    let python = std::env::var_os("TOOLS_PYTHON").unwrap_or("python3".into());
    run(Command::new(python).args(["-c", check]).current_dir(&out)).passes();
}

#[test]
fn what_one_target_lacks_stops_only_that_download() {
    let fixture = Fixture::scripted("import pwd");
    fixture.write("sounds/aux.ogg", "");
    run(pack_command(&fixture, &fixture.out("dist")).args(["--target", "windows"]))
        .fails(&["error: story.py:2", "error: sounds/aux.ogg"]);
    pack(&fixture, &fixture.out("dist")).passes();
}

#[test]
fn a_game_that_could_not_be_played_is_not_packed() {
    let fixture =
        Fixture::scripted("@on.use('gate')\nasync def gate():\n    await player.walk('nowhere')");
    let out = fixture.out("dist");
    pack(&fixture, &out).fails(&["story.py:4", "nowhere"]);
    fixture.script("from parts import late").write("parts/__init__.py", "from .inner import late");
    fixture.write("parts/inner.py", "def late():\n    import numpy\n    import tkinter");
    pack(&fixture, &out).fails(&[
        "parts/inner.py:2",
        "`numpy`; copy it",
        "parts/inner.py:3",
        "`tkinter`; do without",
    ]);
    let outside = fixture.out("figure.gltf");
    write(outside.clone(), &fixture.script("").read("figure.gltf"));
    std::fs::remove_file(fixture.game().join("figure.gltf")).unwrap();
    symlink(outside, fixture.game().join("figure.gltf")).unwrap();
    pack(&fixture, &out).fails(&["figure.gltf: ", "leads out", "`include`"]);
    pack(fixture.edit("game.toml", "size", "include = ['figure.glb']\nsize"), &out)
        .fails(&["game.toml:", "matches no file"]);
    fixture.edit("game.toml", "figure.glb", "figure.gltf").write("icon.png", "no picture");
    pack(&fixture, &out).fails(&["icon.png"]);
    fixture.edit("game.toml", "id = \"tour\"", "id = \"lib\"");
    pack(&fixture, &out).fails(&["game.toml", "`lib` is taken"]);
    assert!(!out.exists());
}

#[test]
fn a_game_that_rests_on_a_blockout_is_not_packed() {
    let fixture = Fixture::scripted("");
    let scene = fixture.game().join("scenes/yard");
    std::fs::rename(scene.join("set.gltf"), scene.join("set.blockout.gltf")).unwrap();
    pack(&fixture, &fixture.out("")).fails(&[
        "only the art ships",
        "the packed game does not start",
        "set.gltf",
    ]);
    assert!(!fixture.out("").exists());
}

#[test]
fn nothing_of_the_authors_is_written_over() {
    let fixture = Fixture::scripted("");
    pack(&fixture, &fixture.out("../the gäme/dist")).fails(&["inside the game's folder"]);
    assert!(!fixture.game().join("dist").exists());
    let archive = format!("tour-linux-{}.tar.gz", std::env::consts::ARCH);
    for (index, file) in ["tour", "tour/.hidden", &archive].into_iter().enumerate() {
        let out = fixture.out(&index.to_string());
        write(out.join(file), "mine");
        pack(&fixture, &out).fails(&[file, "would be lost"]);
        assert_eq!(files(&out), [out.join(file)]);
    }
    pack(&fixture, &fixture.out("0/tour")).fails(&["0/tour", "cannot be written"]);
}

#[test]
fn an_interrupted_pack_leaves_nothing() {
    let (fixture, quiet) = (Fixture::scripted(""), std::process::Stdio::null);
    let out = fixture.out("dist");
    let mut packing = pack_command(&fixture, &out).stderr(quiet()).spawn().unwrap();
    while !std::fs::read_dir(&out)
        .is_ok_and(|entries| entries.flatten().any(|entry| entry.path().join("new/lib").exists()))
    {
        assert!(packing.try_wait().unwrap().is_none(), "it ended before packing");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    run(Command::new("sh").args(["-c", &format!("kill -INT {}", packing.id())])).passes();
    assert_eq!(packing.wait().unwrap().code(), Some(1));
    assert_eq!(std::fs::read_dir(&out).unwrap().count(), 0);
}

#[test]
fn every_crate_in_the_binary_has_its_notice() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--frozen", "--edges=normal,no-proc-macro", "--prefix=none"])
        .current_dir(project(""));
    let (tree, notices) = (
        run(&mut tree).passes().stdout,
        std::fs::read_to_string(project("notices/crates.txt")).unwrap(),
    );
    assert!(tree.contains("\nwgpu v"), "{tree}");
    for package in tree.lines().skip(1).map(|line| line.split(" (").next().unwrap()) {
        assert!(
            notices.contains(&format!("\n{package}: ")),
            "{package} has no notice; run `make notices`"
        );
    }
}
