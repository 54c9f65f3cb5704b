//! The languages and installations that a confined program can use.

use std::env::{join_paths, split_paths, var_os};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use inarow_tests::skip;

use super::{MATCH, faults, lab, plays_both_ways, plays_cleanly, refused, script_after};
use crate::support::{Lab, PYTHON};

fn has(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        skip(program);
    }
    is_there
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn executable(lab: &Lab, name: &str, text: &str) {
    lab.write(name, text);
    fs::set_permissions(lab.0.join(name), Permissions::from_mode(0o755)).unwrap();
}

/// The line's command, with this folder first on the `PATH`.
fn with_path(lab: &Lab, line: &str, folder: PathBuf) -> Command {
    let others = var_os("PATH").unwrap_or_default();
    let mut command = lab.command(line);
    command.env("PATH", join_paths([folder].into_iter().chain(split_paths(&others))).unwrap());
    command
}

/// Makes a venv in the folder `course`, and gives the folder of its packages.
fn venv(lab: &Lab) -> PathBuf {
    output(lab.0.command(&*PYTHON).args(["-m", "venv", "--without-pip", "course"]));
    let ask = ["-c", "import site; print(site.getsitepackages()[0])"];
    output(lab.0.command(lab.0.join("course/bin/python")).args(ask)).into()
}

#[test]
fn a_venv_behind_a_shim_gives_its_packages_and_nothing_beside_them() {
    let Some(lab) = lab() else { return };
    lab.write(venv(&lab).join("tactics.py"), "");
    lab.write("course/solution.py", "");
    lab.write("version", "course");
    executable(
        &lab,
        "shims/python3",
        "#!/bin/sh\nexec \"$HOME/$(cat ~/version)/bin/python\" \"$@\"",
    );
    let lines = format!("import tactics\n{}", refused(&["open(sys.prefix + '/solution.py')"]));
    script_after(&lab, "class/ada.py", &lines);
    executable(&lab, "class/gus", &format!("#!/usr/bin/env python3\n{}", lab.read("class/ada.py")));
    script_after(&lab, "class/kim/mine.py", &lines);
    lab.write("class/kim/bot.sh", "exec python3 mine.py");
    plays_both_ways(&lab, |line| with_path(&lab, line, lab.0.join("shims")));
}

#[test]
fn a_package_that_was_installed_for_the_user_is_found() {
    let Some(lab) = lab() else { return };
    let base =
        output(Command::new(&*PYTHON).args(["-c", "import sys; print(sys._base_executable)"]));
    let packages = output(lab.0.command(&base).args(["-m", "site", "--user-site"]));
    lab.write(Path::new(&packages).join("tactics.py"), "");
    executable(&lab, "shims/python3", &format!("#!/bin/sh\nexec '{base}' \"$@\""));
    script_after(&lab, "class/ada.py", "import tactics");
    plays_cleanly(&lab, &mut with_path(&lab, MATCH, lab.0.join("shims")));
}

#[test]
fn a_readable_folder_gives_away_nothing_private_that_lies_in_it() {
    let Some(lab) = lab() else { return };
    // Python's path now has the folder that holds the class, the results and the home.
    lab.write(venv(&lab).join("all.pth"), lab.0.path().to_str().unwrap());
    lab.script("class/bob.py", "return free[0]");
    lab.write("home/marks", "secret");
    lab.write("public", "");
    let attempts = refused(&[
        "open('bob.py')",
        "os.listdir()",
        "open('../g')",
        "os.listdir('../logs')",
        "open('../home/marks')",
    ]);
    script_after(&lab, "class/ada.py", &format!("open('../public')\n{attempts}"));
    plays_both_ways(&lab, |line| {
        let mut command = with_path(&lab, line, lab.0.join("course/bin"));
        command.env("HOME", lab.0.join("home"));
        command
    });
}

#[test]
fn nothing_that_a_student_brought_runs_while_interpreters_are_sought() {
    let Some(lab) = lab() else { return };
    let mark = lab.0.join("escaped");
    lab.script("class/ada/bot.py", "return free[0]");
    executable(&lab, "class/ada/.venv/bin/python3", &format!("#!/bin/sh\n: >{mark:?}"));
    lab.write("class/ada/sitecustomize.py", format!("open({mark:?}, 'w')"));
    for folder in [lab.0.join("class/ada/.venv/bin"), "class/ada/.venv/bin".into()] {
        let mut command = with_path(&lab, MATCH, folder);
        plays_cleanly(&lab, command.env("PYTHONPATH", lab.0.join("class/ada")));
        assert!(!mark.exists());
    }
}

#[test]
fn an_interpreter_that_fails_is_named() {
    let Some(lab) = lab() else { return };
    lab.script("class/ada.py", "return free[0]");
    executable(&lab, "shims/python3", "#!/bin/sh\necho no such version >&2; exit 1");
    let said = with_path(&lab, MATCH, lab.0.join("shims")).output().unwrap();
    let errors = String::from_utf8_lossy(&said.stderr);
    assert_eq!(said.status.code(), Some(2));
    assert!(
        errors.contains("ada.py is left out: it needs python3")
            && errors.contains("no such version"),
        "{errors}"
    );
}

#[test]
fn a_first_line_that_names_a_private_program_only_forfeits() {
    let Some(lab) = lab() else { return };
    executable(&lab, "solution", "#!/bin/sh\n");
    executable(&lab, "class/ada", &format!("#!{}\n", lab.0.join("solution").display()));
    assert!(faults(&lab, &mut lab.command(MATCH))[0].contains("may not read"));
}

#[test]
fn node_plays_with_the_packages_above_the_class() {
    let Some(lab) = lab().filter(|_| has("node")) else { return };
    lab.write("class/gus.js", include_str!("student.js"));
    lab.write("node_modules/tactics/index.js", "");
    lab.write("package.json", "{}");
    let first = "import 'tactics'; import fs from 'fs'; fs.readFileSync('../../package.json');";
    lab.write("class/kim/bot.mjs", format!("{first} import './rest.cjs';"));
    lab.write("class/kim/rest.cjs", include_str!("student.js"));
    plays_cleanly(&lab, &mut lab.command(MATCH));
}

#[test]
fn java_plays_from_source_and_from_a_jar_and_its_garbage_is_no_excess() {
    let Some(lab) = lab().filter(|_| has("javac")) else { return };
    lab.write("class/Student.java", include_str!("Student.java"));
    output(lab.0.command("javac").args(["-d", "built", "class/Student.java"]));
    output(lab.0.command("jar").args(["cfe", "class/gus.jar", "Student", "-C", "built", "."]));
    plays_cleanly(&lab, &mut lab.command(&format!("{MATCH} --memory-limit 300")));
}

#[test]
fn a_compiled_engine_plays() {
    let Some(lab) = lab() else { return };
    fs::create_dir(lab.0.join("class")).unwrap();
    // A copy by this process would be open for writing in another test's child, and not start.
    output(lab.0.command("cp").arg(inarow_tests::pbrain()).arg("class/pbrain-ada"));
    let line = "match random --players class --rules gomoku --games 1 --margin 20000 --out g";
    plays_cleanly(&lab, &mut lab.command(line));
}
