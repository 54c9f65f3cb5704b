//! The files of `server/web`, built into the program.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::OnceLock;

use flate2::Compression;
use flate2::write::GzEncoder;

/// The page's board, as an ES module with no imports.
#[doc(hidden)]
pub const BOARD_SCRIPT: &str = include_str!("../../web/board.js");

/// The style sheet of [`BOARD_SCRIPT`].
#[doc(hidden)]
pub const BOARD_STYLE: &str = include_str!("../../web/board.css");

macro_rules! files {
    ($($name:literal)*) => {
        static FILES: [File; [$($name),*].len()] = [$(File {
            name: $name,
            text: include_str!(concat!("../../web/", $name)),
            packed: OnceLock::new(),
        }),*];
    };
}

files! {
    "app.js" "banners.js" "base.css" "board.css" "board.js" "bracket.js" "chat.js" "cipher.js"
    "codes.js" "controls.css" "corrections.js" "desk.js" "dialog.js" "dom.js" "download.js"
    "entry.js" "followed.js" "game.js" "graph.js" "icon.svg" "identity.js" "index.html"
    "invitation.js" "kept.js" "keyboard.js" "learn.js" "link.js" "lobby.js" "main.js" "offers.js"
    "page.css" "people.js" "pictures.js" "print.css" "progress.js" "projector.css" "projector.html"
    "projector.js" "puzzle.js" "ratings.js" "review.js" "room.js" "saved.js" "seal.js" "settings.js"
    "setup.js" "sheets.js" "signal.js" "stage.css" "stage.js" "standings.js" "study.css" "study.js"
    "study-files.js" "study-link.js" "study-panels.js" "study-transfer.js" "table.js" "taps.js"
    "thinking.js" "time.js" "together.js" "tournament.css" "tournaments.js" "typed.js" "widgets.js"
    "words.js" "works.js"
}

pub(super) struct File {
    name: &'static str,
    pub(super) text: &'static str,
    packed: OnceLock<Packed>,
}

/// What is worked out of a file when it is first asked for.
pub(super) struct Packed {
    /// Changes with the text, so that a browser never mixes two releases' files.
    pub(super) etag: String,
    pub(super) gzip: Vec<u8>,
}

impl File {
    pub(super) fn at(path: &str) -> Option<&'static Self> {
        let name = match path {
            "/" => "index.html",
            "/projector" => "projector.html",
            _ => path.strip_prefix('/')?,
        };
        FILES.iter().find(|file| file.name == name)
    }

    pub(super) fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        }
    }

    pub(super) fn packed(&self) -> &Packed {
        self.packed.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            self.text.hash(&mut hasher);
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            let gzip = encoder.write_all(self.text.as_bytes()).and_then(|()| encoder.finish());
            let gzip = gzip.expect("a vector takes every write");
            Packed { etag: format!("W/\"{:x}\"", hasher.finish()), gzip }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_folder_is_built_in() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let is_served = !name.starts_with('.') && !name.ends_with(".d.ts");
            assert_eq!(File::at(&format!("/{name}")).is_some(), is_served, "{name}");
        }
    }
}
