//! A database with damaged pages.

use std::collections::HashSet;
use std::fs;

use inarow_protocol::wire::Encoding;
use inarow_tests::{Home, ServerProcess};

use crate::{database_of, export, failure, records, resign_games, run};

const PAGE: usize = 4096;
const GAMES: u64 = 1200;

/// Each page of `db`, with the number of games that SQLite finds on it.
fn pages(home: &Home) -> Vec<(usize, u32)> {
    let database = rusqlite::Connection::open(home.join("db")).unwrap();
    let select = "SELECT pageno - 1, ncell * (name = 'finished' AND pagetype = 'leaf') FROM dbstat";
    let mut select = database.prepare(select).unwrap();
    let pages = select.query_map([], |row| <(u32, u32)>::try_from(row)).unwrap();
    pages.map(|page| page.map(|(index, games)| (index as usize, games)).unwrap()).collect()
}

#[test]
fn any_page_that_is_zeroed_costs_only_its_own_games_and_export_counts_them() {
    let home = Home::new();
    database_of(&home, GAMES as u32);
    let (pages, whole) = (pages(&home), fs::read(home.join("db")).unwrap());
    let all = export(&home, &["--db", "db"]);
    for (page, lost) in pages {
        let (name, mut bytes) = (format!("page{page}"), whole.clone());
        bytes[page * PAGE..][..PAGE].fill(0);
        fs::write(home.join(&name), bytes).unwrap();
        let output = run(&home, &["export", "--db", &name]);
        let games = records(&output);
        assert_eq!(games.len() + lost as usize, all.len(), "{name}");
        assert!(games.is_sorted_by(|a, b| a.game < b.game));
        assert!(games.iter().all(|game| *game == all[game.game as usize - 1]));

        let complaint = String::from_utf8(output.stderr).unwrap();
        let expected = match games.last().unwrap().game {
            _ if lost == 0 => continue,
            GAMES => format!("up to {lost} games are lost"),
            last => format!("after number {last}"),
        };
        assert!(output.status.code() == Some(2) && complaint.contains(&expected), "{complaint}");
    }
}

#[test]
fn a_file_that_is_cut_short_gives_the_games_that_are_left() {
    let home = Home::new();
    database_of(&home, GAMES as u32);
    let (pages, mut bytes) = (pages(&home), fs::read(home.join("db")).unwrap());
    bytes.truncate(bytes.len() - 2 * PAGE - 100);
    let left = pages.iter().filter(|page| page.0 < bytes.len() / PAGE).map(|page| page.1);
    fs::write(home.join("db"), &bytes).unwrap();
    assert_eq!(records(&run(&home, &["export", "--db", "db"])).len() as u32, left.sum::<u32>());
}

#[test]
fn a_server_tells_of_damage_and_its_new_games_are_exported_from_the_log() {
    let home = Home::new();
    database_of(&home, GAMES as u32);
    let (page, lost) = pages(&home).into_iter().filter(|page| page.1 > 0).nth(3).unwrap();
    let mut bytes = fs::read(home.join("db")).unwrap();
    bytes[page * PAGE..][..PAGE].fill(0);
    fs::write(home.join("db"), bytes).unwrap();

    let server = ServerProcess::start(&home, &["--db", "db"]);
    assert!(server.logs("is damaged").contains("inarow-server restore"));
    resign_games(&mut server.player(Encoding::Json, "cy"), 100);
    let games = records(&run(&home, &["export", "--db", "db"]));
    assert_eq!(games.len() as u64 + u64::from(lost), GAMES + 100);
    let (status, complaint) = failure(&home, &["backup", "friday", "--db", "db"]);
    assert!(status == 2 && complaint.contains("damaged") && !home.join("friday").exists());
}

#[test]
fn garbage_anywhere_neither_crashes_nor_hangs_export() {
    let home = Home::new();
    database_of(&home, GAMES as u32);
    let (whole, mut rng) = (fs::read(home.join("db")).unwrap(), fastrand::Rng::with_seed(3));
    for round in 0..40 {
        let (name, mut bytes) = (format!("round{round}"), whole.clone());
        let at = rng.usize(100..whole.len() - 512);
        rng.fill(&mut bytes[at..at + 512]);
        fs::write(home.join(&name), bytes).unwrap();
        let output = run(&home, &["export", "--db", &name]);
        let games = records(&output).len() as u64;
        assert!(games > GAMES - 200, "{games} games after byte {at}");
        assert!(games == GAMES || output.status.code() == Some(2), "byte {at}");
    }
}

#[test]
fn a_damaged_number_costs_no_other_game() {
    let home = Home::new();
    database_of(&home, GAMES as u32);
    let whole = fs::read(home.join("db")).unwrap();
    for (game, high_byte) in [(500, 0xff), (500, 0x81), (999, 0xff), (1000, 0xff), (1001, 0x81)] {
        let (name, mut bytes) = (format!("bob{game}a1"), whole.clone());
        let in_row = whole.windows(name.len()).position(|text| text == name.as_bytes()).unwrap();
        let number = [0x80 | (game >> 7) as u8, game as u8 & 0x7f];
        let at = whole[..in_row].windows(2).rposition(|pair| pair == number).unwrap();
        bytes[at] = high_byte;
        fs::write(home.join(&name), bytes).unwrap();
        let output = run(&home, &["export", "--db", &name]);
        let players: HashSet<_> = records(&output).into_iter().map(|game| game.o).collect();
        assert_eq!((players.len() as u64, output.status.code()), (GAMES, Some(2)), "{name}");
    }
}
