//! Games as trees: SGF that keeps all it had, and the formats that only study programs write.

use std::io::Cursor;
use std::path::Path;
use std::sync::mpsc;

use inarow_protocol::{Cell, Outcome, Rules, Side, format_moves};
use inarow_records::{Entry, NodeId, Reading, Tree, encoding, open_source, to_sgf};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RENLIB: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

/// The trees, and the warnings.
fn opened(name: &str, bytes: &[u8], reading: Reading) -> Result<(Vec<Tree>, Vec<String>), String> {
    let (sender, warnings) = mpsc::channel();
    let warn = move |warning| sender.send(warning).unwrap();
    let reader = open_source(Path::new(name), Cursor::new(bytes.to_vec()), reading, warn);
    let (mut reader, mut trees) = (reader.map_err(|it| it.to_string())?, Vec::new());
    while let Some(entry) = reader.next_entry() {
        trees.push(match entry.map_err(|it| it.to_string())? {
            Entry::Game(saved) => saved.to_source(None).tree(),
            Entry::Study { source, .. } => source.tree(),
        });
    }
    Ok((trees, warnings.try_iter().collect()))
}

fn tree(bytes: impl AsRef<[u8]>) -> Tree {
    opened("file", bytes.as_ref(), Reading::default()).unwrap().0.remove(0)
}

/// A tree's SGF on one line, without what every root is given.
fn bare(tree: &Tree) -> String {
    let usual = ["\n(", "SZ[15]", "CA[UTF-8]", "GM[4]", "FF[4]", "RU[Renju]"];
    usual
        .iter()
        .fold(tree.to_sgf(), |sgf, &it| sgf.replace(it, if it == "\n(" { "(" } else { "" }))
        .trim()
        .into()
}

fn library(nodes: &[u8]) -> Result<(String, Vec<String>), String> {
    let reading = Reading { encoding: encoding("gbk").ok(), ..Reading::default() };
    opened("a.lib", &[RENLIB, nodes].concat(), reading)
        .map(|(trees, warnings)| (bare(&trees[0]), warnings))
}

#[derive(Clone, Debug, PartialEq)]
struct Model {
    properties: Vec<(String, String)>,
    children: Vec<Model>,
}

impl Model {
    fn of(tree: &Tree, node: NodeId) -> Self {
        let properties =
            tree.properties(node).map(|(name, value)| (name.into(), value.into())).collect();
        Self {
            properties,
            children: tree.children(node).map(|child| Self::of(tree, child)).collect(),
        }
    }

    /// With a variation around every node, and space wherever SGF allows it.
    fn sgf(&self) -> String {
        let properties = self.properties.iter().map(|(name, value)| format!(" {name}\n[{value}]"));
        format!(
            "(\n;{}{} )",
            String::from_iter(properties),
            String::from_iter(self.children.iter().map(Self::sgf))
        )
    }
}

fn models() -> impl Strategy<Value = Model> {
    let name =
        prop::sample::select(&["B", "W", "C", "LB", "AB", "N", "XYZ", "TR"]).prop_map(String::from);
    let value = r"([a-o]{2}|[(); \n:好é\[]|\\[\]\\:\n]|B\[aa){0,6}";
    let properties = prop::collection::vec((name, value), 0..4).boxed();
    let leaf = properties.clone().prop_map(|properties| Model { properties, children: Vec::new() });
    leaf.prop_recursive(6, 60, 4, move |child| {
        (properties.clone(), prop::collection::vec(child, 1..4))
            .prop_map(|(properties, children)| Model { properties, children })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tree_comes_back_from_sgf_unchanged(children in prop::collection::vec(models(), 0..3)) {
        let facts = [("FF", "4"), ("GM", "4"), ("CA", "UTF-8"), ("SZ", "15"), ("RE", "?")];
        let model = Model { properties: facts.map(|(name, value)| (name.into(), value.into())).into(), children };
        let read = tree(model.sgf());
        prop_assert_eq!(&Model::of(&read, NodeId::ROOT), &model);
        prop_assert_eq!(&Model::of(&tree(read.to_sgf()), NodeId::ROOT), &model);
    }

    #[test]
    fn any_comment_and_label_come_back(text in r"[a-z好\]\[\\:;()]([a-z \n\]\[\\:;()]{0,12}[a-z\]\\])?") {
        let (mut written, cell) = (Tree::new(Rules::RENJU, None), "c2".parse::<Cell>().unwrap());
        written.set_comment(NodeId::ROOT, &text);
        written.set_label(NodeId::ROOT, cell, &text);
        let read = tree(written.to_sgf());
        prop_assert_eq!(read.comment(NodeId::ROOT), text.clone());
        prop_assert_eq!(&read.labels(NodeId::ROOT)[&cell], &text.replace('\n', " "));
    }
}

#[test]
fn loose_sgf_is_written_strictly() {
    for (loose, strict) in [
        (&b"(;Black[hh]C[a [b] c];w[i7])"[..], r"(;B[hh]C[a [b\] c];W[i7])"),
        (b"(;CA[gbk]C[\xd5\xc5];B[aa])", "(;C[张];B[aa])"),
        (b"(;C[\x95\\];B[aa])", r"(;C[‹95› \\];B[aa])"),
        (b"\xef\xbb\xbf(;C[(;CA[gbk];B[aa])", r"(;C[(;CA\[gbk];B[aa])"),
        (b"(;B[aa](;W[bb])C[stray])", "(;B[aa](;W[bb])(;C[stray]))"),
    ] {
        assert_eq!(bare(&tree(loose)), strict);
        assert_eq!(bare(&tree(strict)), strict);
    }
}

#[test]
fn what_the_reader_and_the_moves_supplied_is_written_down() {
    let reading = Reading { rules: "7,6,3".parse().ok(), ..Reading::default() };
    let text = "(;RU[House rules];W[aa];B[ab];W[ba];B[bb];W[ca])";
    let saved = open_source(Path::new("file"), Cursor::new(text), reading, drop)
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let sgf = to_sgf(&saved, None);
    assert!(sgf.contains("RU[3 in a row; was House rules]RE[W+]"), "{sgf}");
    assert_eq!(tree(sgf).rules(), reading.rules.unwrap());
}

#[test]
fn no_depth_or_breadth_costs_stack_or_time() {
    const COUNT: usize = 200_000;
    for inside in ["(;C[a](;C[b])".repeat(COUNT) + &")".repeat(COUNT), "(;C[a])".repeat(COUNT)] {
        let once = tree(format!("(;{inside})")).to_sgf();
        assert!(once.matches("C[a]").count() == COUNT && tree(&once).to_sgf() == once);
    }
    let (sgf, _) =
        library(&[b"\x78\x80".repeat(COUNT), b"\x11\x40".repeat(COUNT + 1)].concat()).unwrap();
    assert_eq!(sgf.matches(';').count(), 2 * COUNT + 2);
}

#[test]
fn a_library_keeps_its_branches_texts_and_passes() {
    for (nodes, sgf) in [
        (&b"\x78\x00\x68\x00\x69\xc0\x5a\x00\x87\x40"[..], "(;;B[hh];W[hg](;B[ig])(;B[jf];W[gi]))"),
        (b"\x00\x08top\x00\x01\xc0\xef\x40", "(;C[top](;B[aa])(;B[oo]))"),
        (b"\x00\x00\x78\x00\x00\x00\x79\x50\n", "(;;B[hh];W[];B[ih]HO[1])"),
        (b"\x78\x48title\x08\xd5\xc5]\r\nx\x00\x00", "(;;B[hh]C[title\n张\\]\nx])"),
        (b"\x78\x60p\xfd", "(;;B[hh]C[på])"),
        // Labels stand in the position before their moves, and the second has no move of its own.
        (
            b"\x78\x00\x68\xc1\x00\x01a\x00\x69\x43\x00\x01b:\x00\x00",
            r"(;;B[hh]LB[hg:a][ig:b\:];W[hg])",
        ),
    ] {
        assert_eq!(library(nodes), Ok((sgf.into(), Vec::new())));
    }
    let headless = opened("old.LIB", b"\x78\x00\x68\x40", Reading::default()).unwrap().0;
    assert_eq!((headless[0].rules(), &*bare(&headless[0])), (Rules::RENJU, "(;;B[hh];W[hg])"));
}

#[test]
fn a_colon_after_an_undecodable_byte_stays_in_a_librarys_label() {
    let (sgf, _) = library(b"\x78\x41\0\x01\xfc:\0\0").unwrap();
    assert_eq!(Vec::from_iter(tree(sgf).labels(NodeId::ROOT).into_values()), ["‹FC› :"]);
}

#[test]
fn a_damaged_library_says_where() {
    assert_eq!(library(b"\x78\x00\x68\xc0").unwrap().1, ["a.lib ends before its last variations"]);
    for (nodes, error) in [
        (&b"\x78\x00\x10\x40"[..], "the library is damaged: byte 23 names no cell"),
        (b"\x78\x48no end", "the library ends in the middle of a move's text"),
        (b"\x78\x40\x78\x40", "the library is damaged: it goes on after its end, at byte 23"),
    ] {
        assert_eq!(library(nodes), Err(format!("a.lib: {error}")));
    }
}

#[test]
fn a_pos_file_is_its_moves() {
    let read =
        |bytes: &[u8]| opened("a.pos", bytes, Reading::default()).map(|(trees, _)| bare(&trees[0]));
    assert_eq!(read(b"\x04\x70\x00\xf0\xe0").unwrap(), "(;;B[hh];W[aa];B[];W[oo])");
    assert_eq!(
        read(b"\x03\x70\x00").unwrap_err(),
        "a.pos: its first byte promises 3 moves, and 2 follow"
    );
    assert_eq!(read(b"\x01\xe1").unwrap_err(), "a.pos: move 1 is off the board");
    assert!(read(b"renju\nh8 i9\n").unwrap().ends_with(";B[hh];W[ig])"));
}

#[test]
fn renjunets_games_get_their_players_rules_and_events() {
    let text = b"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<database><!-- &copy; -->
        <games><game id=\"7\" rule=\"1\" black=\"1\" white=\"2\" bresult=\"0\" tournament=\"3\" round=\"F2\">
        <move>h8 h9\n i9</move><info>R &amp; D</info></game>
        <game rule=\"2\" black=\"3\" white=\"9\" bresult=\"0.5\"><move/></game>
        <game rule=\"1\" black=\"1\" white=\"2\" bresult=\"1\"><move>h8 p1</move></game></games>
        <rules><rule id=\"1\" name=\"Soosyrv-8\"/><rule id=\"2\" name=\"Gomoku - Swap2\"/></rules>
        <players><player id=\"1\" name=\"Ann\" surname=\"M\xfcller\"/><player id=\"2\" surname=\"Bo\"/>
        <player id=\"3\" name=\"Bo\"/></players>
        <tournaments><tournament id=\"3\" name=\"Cup &amp; plate\" start=\"2026-03-14\"/></tournaments></database>";
    let (trees, warnings) = opened("a.rif", text, Reading::default()).unwrap();
    let titles = Vec::from_iter(trees.iter().map(|it| (it.rules(), it.title())));
    let expected = [
        (Rules::RENJU, "Ann Müller v Bo, W+, Cup & plate, 2026-03-14"),
        (Rules::STANDARD, "Bo (3) v player 9, draw"),
    ];
    assert_eq!(titles, expected.map(|(rules, title)| (rules, title.to_owned())));
    assert_eq!(trees[0].comment(NodeId::ROOT), "R & D");
    assert_eq!(warnings, ["a.rif, game 3 is skipped: move 2: 'p1' is no cell of the board"]);
    let saved = open_source(Path::new("-"), Cursor::new(text), Reading::default(), drop)
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(
        (format_moves(&saved.record.moves), saved.result()),
        ("h8 h9 i9".into(), Some(Outcome::win_for(Side::O)))
    );
}
