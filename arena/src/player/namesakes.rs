//! Gives the players of a match names that tell them apart.

use std::collections::HashSet;
use std::path::Path;

use super::Spec;
use crate::names::{MAX_LENGTH, shortened};

/// Where players would share a name, each gets what sets it apart: its folder, or its options.
/// Those that are alike in everything are numbered.
pub(crate) fn tell_apart(specs: &mut [Spec]) {
    let longer = |spec: &Spec| {
        let namesakes: Vec<&Spec> = specs.iter().filter(|other| other.name == spec.name).collect();
        let is_common = |word: &str| namesakes.iter().all(|other| other.words().any(|w| w == word));
        if spec.is_named || !spec.is_program() {
            return spec.name.clone();
        }
        let mut folders = spec.folders();
        folders.retain(|folder| !is_common(folder));
        folders.dedup();
        let options = spec.options.iter().filter(|option| !is_common(option));
        // An option that only names the file has been told by the folders.
        let options = options.filter(|option| folders.is_empty() || !names_a_file(option));
        let path: String = folders.iter().map(|folder| format!("{folder}/")).collect();
        let options: String = options.map(|option| format!(",{option}")).collect();
        shortened(&format!("{path}{}{options}", spec.name), MAX_LENGTH)
    };
    let names: Vec<String> = specs.iter().map(longer).collect();
    let mut taken = HashSet::new();
    for (spec, name) in specs.iter_mut().zip(&names) {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut choices = [name.clone()].into_iter().chain(numbered.filter(|n| !names.contains(n)));
        spec.name = choices.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
}

fn names_a_file(option: &str) -> bool {
    option.starts_with("dir=") || option.starts_with("arg=") && option.contains(['/', '\\'])
}

impl Spec {
    /// The folders on the way to the player's own file, as they were typed.
    fn folders(&self) -> Vec<&str> {
        let places = [self.folder.as_deref(), self.own_file().parent()];
        let parts = places.into_iter().flatten().flat_map(Path::iter);
        parts.filter_map(|part| part.to_str()).filter(|part| !matches!(*part, "." | "/")).collect()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.folders().into_iter().chain(self.options.iter().map(String::as_str))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_says_what_sets_its_player_apart() {
        for (players, names) in [
            ("bot bot bot:name=bot-2 bot", "bot bot-3 bot-2 bot-4"),
            ("script:a/bot.py script:b/mine.py", "bot.py mine.py"),
            ("script:class/ada/bot.py script:./class/gus/bot.py", "ada/bot.py gus/bot.py"),
            ("script:bot.py,dir=ada script:bot.py,dir=gus", "ada/bot.py gus/bot.py"),
            ("script:node,arg=ada/bot.js script:node,arg=gus/bot.js", "ada/bot.js gus/bot.js"),
            ("pbrain:v1/bin/pbrain-x pbrain:v2/bin/pbrain-x", "v1/x v2/x"),
            ("pbrain:x,threads=2,nodes=10 pbrain:x,threads=2,nodes=100", "x,nodes=10 x,nodes=100"),
            ("pbrain:a/x pbrain:a/x", "x x-2"),
            ("bot:threads=1,nodes=100000 random", "bot:threads=1,nodes=100000 random"),
        ] {
            let mut specs: Vec<Spec> = players.split(' ').map(|it| it.parse().unwrap()).collect();
            tell_apart(&mut specs);
            assert_eq!(specs.iter().map(|spec| &*spec.name).collect::<Vec<_>>().join(" "), names);
        }
    }
}
