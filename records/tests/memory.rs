//! A file of any shape is read within a few times its size.

use std::io::Cursor;
use std::path::Path;

use inarow_records::NodeId;

#[test]
fn no_shape_of_file_is_costly_to_hold() {
    const SIZE: usize = 400_000;
    for (start, repeated, end) in [
        ("(;B[aa]C", "[]", ")"),
        ("(;B[aa]", ";C[]", ")"),
        ("(;SZ[20]AB", "[aa:tt]", ")"),
        ("(", ";B[]", ")"),
        ("", "(;B[aa]GC[a game that is not the only one])", ""),
        ("Piskvorky 9x9\n", "1,1\n", ""),
        ("Piskvorky 9x9\n1,1\n", "a\n", ""),
        ("", "a1\n", ""),
    ] {
        let text = [start, &repeated.repeat(SIZE / repeated.len()), end].concat();
        let used = allocation_counter::measure(|| {
            let source = Cursor::new(text);
            let games =
                inarow_records::open_source(Path::new("file"), source, Default::default(), drop);
            assert!(games.unwrap().count() > 0);
        });
        assert!(used.bytes_max < 6 * SIZE as u64, "{repeated:?}: {} bytes", used.bytes_max);
    }
}

#[test]
fn no_shape_of_node_is_costly_to_show_or_to_edit() {
    const SIZE: usize = 400_000;
    for (start, repeated, end) in [("C", "[]", ""), ("C[a", "\n", "a]"), ("LB", "[]", "")] {
        let text = ["(;B[aa];", start, &repeated.repeat(SIZE / repeated.len()), end, ")"].concat();
        let games = inarow_records::open_source(
            Path::new("file"),
            Cursor::new(text),
            Default::default(),
            drop,
        );
        let mut tree = games.unwrap().next().unwrap().unwrap().to_source(None).tree();
        let node = tree.line_after(NodeId::ROOT).last().unwrap();
        let used = allocation_counter::measure(|| {
            tree.comment(node);
            tree.set_label(node, "a1".parse().unwrap(), "A");
        });
        assert!(used.bytes_max < 8 * SIZE as u64, "{start}{repeated:?}: {} bytes", used.bytes_max);
    }
}
