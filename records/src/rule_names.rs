//! The names under which other programs and their players know the rule sets.

use inarow_protocol::{Rules, Variant};

/// The name that we write in SGF and PSQ, and the Gomocup's number.
const WRITTEN: [(Variant, &str, &str); 5] = [
    (Variant::Freestyle, "Freestyle", "0"),
    (Variant::Exact, "Standard", "1"),
    (Variant::Renju, "Renju", "4"),
    (Variant::CaroOverline, "Caro-overline", "8"),
    (Variant::Caro, "Caro", "9"),
];

/// A name means the first variant here whose word it holds, so `Standard Renju` is renju. Renju is
/// often named by its federation or its opening rule, and swap2 alone means exactly five.
const WORDS: [(Variant, &str); 5] = [
    (
        Variant::Renju,
        "renju rendju rendzju rendzyu rendžu рэндзю рендзю 連珠 连珠 れんじゅ 렌주 有禁 rif \
         sakata саката 坂田 yamaguchi yamaguti jamaguchi ямагучи ямагути 山口 \
         tarannikov таранников 塔拉尼科夫 taraguchi taraguti тарагучи тарагути タラグチ \
         jonsson jönsson soosõrv soosörv soosyrv soosorv soos‹f5›rv соосырв 索索夫 ソーソロフ 題数指定",
    ),
    (Variant::CaroOverline, "caro-overline"),
    (Variant::Caro, "caro"),
    (Variant::Freestyle, "freestyle free-style fastgame фристайл 无禁 無禁"),
    (Variant::Exact, "standard exact exactly стандарт 标准 標準 swap2 swap-2"),
];

pub(crate) fn written(variant: Variant) -> &'static str {
    WRITTEN.iter().find(|(known, ..)| *known == variant).map_or(variant.name(), |set| set.1)
}

/// The variant in a field that is meant for it, such as `4`, `Standard2` or `Renju (RIF)`.
pub(crate) fn in_field(field: &str) -> Option<Variant> {
    let numbered = WRITTEN.iter().find(|(.., number)| field.trim() == *number);
    numbered.map(|set| set.0).or_else(|| find(field, |_| true))
}

/// The variant in a game's or an event's title. There `standard` may mean anything, and `rif` may
/// begin any word, so it takes a whole word for renju, or one that is called a rule.
pub(crate) fn in_title(title: &str) -> Option<Variant> {
    let variant = find(title, |rest| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))?;
    (variant == Variant::Renju || title.to_lowercase().contains("rule")).then_some(variant)
}

fn find(text: &str, may_follow: fn(&str) -> bool) -> Option<Variant> {
    let text = text.to_lowercase().replace([' ', '_'], "-");
    let has = |word: &str| {
        text.match_indices(word).any(|(at, _)| {
            let is_inside = text[..at].ends_with(|last: char| last.is_ascii_alphabetic());
            !word.is_ascii() || !is_inside && may_follow(&text[at + word.len()..])
        })
    };
    WORDS.iter().find(|(_, words)| words.split(' ').any(has)).map(|known| known.0)
}

/// A file's board under the variant that it names, or else under the rules that were `given`.
pub(crate) fn rules_of(
    board: Rules,
    named: Option<Variant>,
    given: Option<Rules>,
) -> Result<Rules, String> {
    match (named, given) {
        (Some(variant), _) => board.with_variant(variant),
        (None, Some(given)) => Rules::new(board.width(), board.height(), given.run())
            .and_then(|board| board.with_variant(given.variant())),
        (None, None) => Ok(board),
    }
    .map_err(|cause| cause.to_string())
}

pub(crate) fn note_on_guess(rules: Rules) -> String {
    format!(
        "the file names no rules that inarow knows, so they are taken to be freestyle, {rules}; \
         --rules names others"
    )
}

#[cfg(test)]
mod tests {
    use super::Variant::*;
    use super::*;

    #[test]
    fn rule_sets_are_known_by_their_names_and_numbers() {
        for (variant, names) in [
            (Some(Freestyle), "0|Freestyle15_1|Fastgame|free style swap2|无禁手"),
            (Some(Exact), "1|Standard2|gomoku (exactly five)|Swap2"),
            (Some(Renju), "4|RENJU|RIF|Standard Renju|Soosyrv-8|SOOSÕRV8|Tarannikov|Jönsson"),
            (Some(Renju), "Sakata|Рэндзю|标准连珠|有禁手|Taraguchi-10|Renju swap2"),
            (Some(Caro), "9|Caro|Gomocup2024_Caro1|standard caro"),
            (Some(CaroOverline), "8|Caro overline"),
            (None, "|Gomoku|Tariff|House rules|Japanese|2"),
        ] {
            for name in names.split('|').chain(variant.map(written)) {
                assert_eq!(in_field(name), variant, "{name}");
            }
        }
    }

    #[test]
    fn a_title_names_rules_only_in_so_many_words() {
        for (title, variant) in [
            ("a-b(B) : RIF rule", Some(Renju)),
            ("World Renju Championship", Some(Renju)),
            ("a-b(B) : Swap2 rule", Some(Exact)),
            ("A standard opening", None),
            ("Rifle club", None),
            ("4", None),
        ] {
            assert_eq!(in_title(title), variant, "{title}");
        }
    }
}
