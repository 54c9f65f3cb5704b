//! Reads an engine's value, depth and nodes from its `MESSAGE` lines, which have no fixed form.

use inarow_records::{Eval, Score};

/// Adds what a message says to what the earlier ones of the same search did.
pub(crate) fn read(text: &str, eval: &mut Eval) {
    let text = text.to_ascii_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || "|:=;".contains(c));
    let words = words.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    let mut found = *eval;
    for pair in words.windows(2) {
        match (pair[0], pair[1]) {
            ("multipv", "1") => {}
            // About another move than the one that is played, or another position.
            ("multipv" | "[pondering]", _) => return,
            ("depth" | "dep", word) => found.depth = depth(word).or(found.depth),
            ("ev" | "eval" | "evaluation" | "value" | "score", word) => {
                found.value = value(word).or(found.value);
            }
            ("n" | "node" | "nodes", word) => found.nodes = nodes(word).or(found.nodes),
            _ => {}
        }
    }
    *eval = found;
}

/// `9`, or `9-14` with the longest line.
fn depth(word: &str) -> Option<u32> {
    word.split(['-', '/']).next()?.parse().ok()
}

/// `35`, or `+m7` for a win in seven plies.
fn value(word: &str) -> Option<Score> {
    if word == "draw" { Some(Score::Points(0.0)) } else { word.parse().ok() }
}

/// `81920`, `82k` or `1.5m`.
fn nodes(word: &str) -> Option<u64> {
    let units = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("", 1.0)];
    let (number, unit) =
        units.iter().find_map(|(end, unit)| word.strip_suffix(end).zip(Some(unit)))?;
    let count = number.parse::<f64>().ok().filter(|count| count.is_finite() && *count >= 0.0)?;
    Some((count * unit).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_engines_form_is_read() {
        let lost = -999_992;
        for (lines, value, depth, nodes) in [
            ("depth 5-8 ev 35 n 81920 n/ms 844 tm 97 pv h8 n9", Some(35), Some(5), Some(81920)),
            ("depth 9 value -M8 nodes 7 ms 97 line h8", Some(lost), Some(9), Some(7)),
            ("Speed 608K | Depth 15-16 | Eval -202 | Node 20K", Some(-202), Some(15), Some(20_000)),
            ("Node: 1.5M\nDepth: 3, Evaluation: 7", Some(7), Some(3), Some(1_500_000)),
            ("depth 4-4 multipv 1 ev 9\ndepth 4-4 multipv 2 ev 1", Some(9), Some(4), None),
            ("[Pondering] Depth 2-3 | Eval 5\nthe value of depth is n", None, None, None),
        ] {
            let mut eval = Eval::default();
            lines.lines().for_each(|line| read(line, &mut eval));
            assert_eq!(
                (eval.value.map(|value| value.number() as i64), eval.depth, eval.nodes),
                (value, depth, nodes),
                "{lines}"
            );
        }
    }
}
