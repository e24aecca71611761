//! The copy that `check` keeps: it saves imports, and changes no result.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use gdts_roundtrip::{Files, godot};
use tempfile::TempDir;

use crate::{command, finish, read, replace, succeeds, write};

const USER: &str = "\
extends Node
const ICON = preload(\"res://icon.svg\")
const HELPER = preload(\"uid://bhelper\")
var door: Door
";
const ICON: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"2\" height=\"2\"/>";
const COPY: &str = ".gdts/check/project";

/// How much of an import a run needed.
#[derive(Debug, PartialEq)]
enum Import {
    Nothing,
    Index,
    Assets,
}

struct Game {
    project: TempDir,
    /// Has a Godot that notes each import, and whether any asset had been imported before it.
    tools: TempDir,
}

impl Game {
    fn checked(more: &[(&str, &str)]) -> Self {
        let own = [
            ("user.gd", USER),
            ("door.gd", "class_name Door\nextends Node\nvar width = 1\n"),
            ("helper.gd", "extends Node\n"),
            ("helper.gd.uid", "uid://bhelper\n"),
            ("icon.svg", ICON),
        ];
        let project = Files::new(&[&own, more].concat()).write();
        let game = Self { project, tools: tempfile::tempdir().unwrap() };
        succeeds(game.root(), &["init"]);
        game.install_godot("");
        assert_eq!(game.check(), (Import::Assets, String::new()));
        game
    }

    fn root(&self) -> &Path {
        self.project.path()
    }

    fn install_godot(&self, edition: &str) {
        let script = format!(
            "#!/bin/sh\necho '{edition}'\n\
             if [ \"$4\" = --import ]; then ls \"$2/.godot\" > \"$0.log\" 2>&1; fi\n\
             exec '{}' \"$@\"\n",
            godot::path().display()
        );
        write(self.tools.path(), "godot", &script);
        fs::set_permissions(self.tools.path().join("godot"), PermissionsExt::from_mode(0o755))
            .unwrap();
    }

    /// With Godot's errors.
    fn check(&self) -> (Import, String) {
        write(self.tools.path(), "godot.log", "");
        let mut check = command(self.root(), &["check", "--no-tsc", "--format", "short"]);
        let run = finish(check.env("GODOT_PATH", self.tools.path().join("godot")), "");
        assert!(run.status < 2, "{}", run.messages);
        let import = match read(self.tools.path(), "godot.log").as_str() {
            "" => Import::Nothing,
            "imported\n" => Import::Index,
            _ => Import::Assets,
        };
        (import, run.output.lines().filter(|line| line.contains("[godot]")).collect())
    }

    #[track_caller]
    fn expect(&self, import: Import, error: Option<&str>) {
        let (done, errors) = self.check();
        assert_eq!(done, import, "{errors}");
        assert!(error.map_or(errors.is_empty(), |error| errors.contains(error)), "{errors}");
    }
}

#[test]
fn an_edit_needs_only_as_much_of_an_import_as_it_can_change() {
    let game = Game::checked(&[]);
    let root = game.root();
    replace(root, "door.gd", "= 1", "= nothing");
    game.expect(Import::Nothing, Some("door.gd:3"));
    replace(root, "door.gd", "= nothing", "= 2");
    game.expect(Import::Nothing, None);

    replace(root, "door.gd", "Door", "Gate");
    game.expect(Import::Index, Some("\"Door\""));
    replace(root, "user.gd", "Door", "Gate");
    fs::rename(root.join("helper.gd"), root.join("aide.gd")).unwrap();
    fs::rename(root.join("helper.gd.uid"), root.join("aide.gd.uid")).unwrap();
    game.expect(Import::Index, None);
    fs::remove_file(root.join("aide.gd.uid")).unwrap();
    game.expect(Import::Index, Some("uid://bhelper"));

    fs::remove_file(root.join("icon.svg")).unwrap();
    game.expect(Import::Assets, Some("icon.svg"));
}

#[test]
fn what_an_importer_uses_counts_as_an_asset() {
    let importer = "@tool\nextends EditorScenePostImport\nvar rules = Rules.new()\n";
    let game = Game::checked(&[
        ("post.gd", importer),
        ("rules.gd", "class_name Rules\nvar limits = preload(\"limits.gd\")\n"),
        ("limits.gd", "const MOST = 1\n"),
    ]);
    replace(game.root(), "limits.gd", "1", "2");
    game.expect(Import::Assets, None);
}

#[test]
fn a_plugin_means_its_own_file_by_a_name_without_a_folder() {
    let importer = "@tool\nextends EditorScenePostImport\nvar own = preload(\"settings.gd\")\nvar other = preload(\"../../data/limits.gd\")\n";
    let game = Game::checked(&[
        ("addons/tiles/plugin.cfg", "[plugin]\n"),
        ("addons/tiles/post.gd", importer),
        ("addons/tiles/settings.gd", "const SIZE = 1\n"),
        ("data/settings.gd", "const VOLUME = 1\n"),
        ("data/limits.gd", "const MOST = 1\n"),
    ]);
    replace(game.root(), "data/settings.gd", "1", "2");
    game.expect(Import::Nothing, None);
    replace(game.root(), "data/limits.gd", "1", "2");
    game.expect(Import::Assets, None);
}

#[test]
fn a_copy_that_is_damaged_in_use_or_of_another_godot_is_not_used() {
    let game = Game::checked(&[]);
    let root = game.root();
    write(root, &format!("{COPY}/.godot/global_script_class_cache.cfg"), "list=[]\n");
    game.expect(Import::Assets, None);

    let lock = fs::File::open(root.join(".gdts/check.lock")).unwrap();
    lock.lock().unwrap();
    game.expect(Import::Assets, None);
    lock.unlock().unwrap();
    game.expect(Import::Nothing, None);

    game.install_godot("another");
    game.expect(Import::Assets, None);
}

#[test]
fn a_link_in_the_copy_leads_no_write_out_of_it() {
    let game = Game::checked(&[]);
    let (root, outside) = (game.root(), game.tools.path());
    let door = read(root, "door.gd");
    write(outside, "door.gd", &door);
    fs::remove_file(root.join(COPY).join("door.gd")).unwrap();
    symlink(outside.join("door.gd"), root.join(COPY).join("door.gd")).unwrap();
    replace(root, "door.gd", "1", "2");
    game.expect(Import::Assets, None);
    assert_eq!(read(outside, "door.gd"), door);
}
