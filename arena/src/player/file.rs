//! The players of a class or a stable of builds, from a TOML file.

use std::path::Path;

use inarow_protocol::text::{is_control, quoted};
use toml::{Table, Value};

use super::Spec;
use crate::bad_input;

/// The most bytes in a file.
const MAX_SIZE: usize = 1 << 20;
const EXAMPLE: &str = r#"ada = "script:ada/bot.py""#;

/// The players that a file lists, in its order. Its paths start from its own folder.
pub(super) fn read_players(path: &Path) -> anyhow::Result<Vec<Spec>> {
    let in_file = |cause: String| bad_input(format!("{}: {cause}", path.display()));
    let (mut text, mut lines) = (String::new(), 0);
    for line in inarow_records::lines(path)? {
        let line = line?;
        // Blank lines are put back, so that an error gives the number that an editor does.
        text.extend(std::iter::repeat_n('\n', line.number - lines - 1));
        text += &(line.text + "\n");
        lines = line.number;
        if text.len() > MAX_SIZE {
            return Err(in_file("it is over the limit of 1 MiB".into()));
        }
    }
    let mut specs = parse_players(&text).map_err(in_file)?;
    let home = path.parent().filter(|home| !home.as_os_str().is_empty());
    for spec in specs.iter_mut().filter(|spec| spec.is_program()) {
        spec.home = home.map(Path::to_owned);
    }
    Ok(specs)
}

/// The players in the text of such a file.
pub fn parse_players(text: &str) -> Result<Vec<Spec>, String> {
    let file: Table = text.parse().map_err(|cause: toml::de::Error| cause.to_string())?;
    let (lists, shared): (Vec<_>, Vec<_>) =
        file.iter().partition(|(key, _)| key.eq_ignore_ascii_case("players"));
    let [(_, Value::Table(players))] = lists[..] else {
        return Err(format!("it needs a table [players], with lines like {EXAMPLE}"));
    };
    let shared: Vec<_> = shared.into_iter().flat_map(|(key, value)| options(key, value)).collect();
    if let Some((key, _)) = shared.iter().find(|(key, _)| !Spec::is_shareable(key)) {
        return Err(format!("{} is no option that players can share", quoted(key)));
    }
    let named = |(name, entry): (&String, &Value)| {
        player(name, entry, &shared).map_err(|cause| format!("player {}: {cause}", quoted(name)))
    };
    players.iter().map(named).collect()
}

fn player(name: &str, entry: &Value, shared: &[(String, String)]) -> Result<Spec, String> {
    let is_line = |key: &str| key.eq_ignore_ascii_case("player");
    let (lines, own): (Vec<_>, Vec<_>) = match entry {
        Value::Table(table) => table
            .iter()
            .flat_map(|(key, value)| options(key, value))
            .partition(|(key, _)| is_line(key)),
        line => (options("player", line), Vec::new()),
    };
    let [(_, line)] = &lines[..] else {
        return Err(format!(
            r#"write {EXAMPLE}, or a table that has player = "script:ada/bot.py""#
        ));
    };
    // In double quotes, TOML takes the `\b` of `ada\bot.py` for a backspace.
    if line.contains(is_control) {
        return Err("a backslash starts an escape between double quotes: write / in a path".into());
    }
    let mut spec: Spec = line.parse()?;
    for (key, value) in &own {
        spec.add_option(key, value)?;
    }
    let applies = |(key, _): &&(String, String)| spec.takes(key) && !spec.has_option(key);
    for (key, value) in shared.iter().filter(applies).collect::<Vec<_>>() {
        spec.add_option(key, value)?;
    }
    if !spec.is_named {
        spec.add_option("name", name)?;
    }
    Ok(spec)
}

/// An entry as the command line's options: a list repeats its key, and a table extends it.
fn options(key: &str, value: &Value) -> Vec<(String, String)> {
    let text = match value {
        Value::Array(items) => return items.iter().flat_map(|item| options(key, item)).collect(),
        Value::Table(table) => {
            let inner = |(inner, value)| options(&format!("{key}.{inner}"), value);
            return table.iter().flat_map(inner).collect();
        }
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(is_on) => if *is_on { "yes" } else { "no" }.into(),
        Value::Datetime(time) => time.to_string(),
    };
    vec![(key.into(), text)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_options_go_to_those_who_take_them_and_have_none_of_their_own() {
        let file = r#"
            movetime = 200
            env.SEED = 1
            [players]
            zoe = "script:zoe.py,movetime=50"
            dice = "random"
            gus = { player = "script:node", arg = ["gus.js", "a,b=c"] }"#;
        let texts: Vec<String> =
            parse_players(file).unwrap().into_iter().map(|spec| spec.text).collect();
        let gus = "script:node,arg=gus.js,arg=a,,b=c,movetime=200,env.SEED=1,name=gus";
        let zoe = "script:zoe.py,movetime=50,env.SEED=1,name=zoe";
        assert_eq!(texts, [zoe, "random,movetime=200,name=dice", gus]);
    }

    #[test]
    fn a_mistake_is_named() {
        for (file, cause) in [
            ("a = 'bot'", "it needs a table [players]"),
            ("movtime = 1\n[players]", "'movtime' is no option"),
            ("[players]\na = bot", "line 2"),
            ("[players]\na = 'bot.py'", "player 'a': a player is"),
            ("[players]\na = \"script:ada\\bot.py\"", "write / in a path"),
            ("[players.a]\nlevel = 2", "player 'a': write ada"),
            ("[players.a]\nplayer = 'random'\nlevel = 2", "no option 'level'"),
        ] {
            let error = parse_players(file).unwrap_err();
            assert!(error.contains(cause), "{file}: {error}");
        }
    }
}
