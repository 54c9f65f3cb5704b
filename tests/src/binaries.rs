//! Where the workspace's programs are, built afresh so that no test runs a stale one.

use std::collections::HashMap;
use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use escargot::CargoBuild;
use escargot::format::Message;

/// The client.
pub fn inarow() -> PathBuf {
    program("inarow")
}

/// The server.
pub fn inarow_server() -> PathBuf {
    program("inarow-server")
}

/// The engine behind the Gomocup protocol.
pub fn pbrain() -> PathBuf {
    program("pbrain-inarow")
}

/// `INAROW_BIN` names a folder of programs to use instead of building them.
fn program(name: &str) -> PathBuf {
    static BUILT: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(build);
    match env::var_os("INAROW_BIN") {
        Some(folder) => PathBuf::from(folder).join(format!("{name}{}", env::consts::EXE_SUFFIX)),
        None => BUILT.get(name).unwrap_or_else(|| panic!("cargo did not build {name}")).clone(),
    }
}

fn build() -> HashMap<String, PathBuf> {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml");
    let mut build = CargoBuild::new().manifest_path(manifest).arg("--workspace").bins();
    // Asking for examples turns on the dev-dependencies' features, as `cargo test` did, so its
    // libraries are used again. A benchmark gets the programs as they are shipped.
    if cfg!(debug_assertions) {
        build = build.examples();
    }
    let mut programs = HashMap::new();
    for message in build.current_release().exec().expect("cargo starts") {
        let message = message.expect("the workspace builds");
        if let Ok(Message::CompilerArtifact(artifact)) = message.decode()
            && let Some(path) = artifact.executable
        {
            programs.insert(artifact.target.name.into_owned(), path.into_owned());
        }
    }
    programs
}
