use inarow_protocol::Outcome;
use inarow_protocol::v2::{CreateTournament, EndGame, Format, Start};

use super::*;

fn read(line: &str) -> Result<Typed, String> {
    parse(line, Some(&Position::new(Rules::TICTACTOE)))
}

fn terms(rules: &str, clock: &str) -> GameTerms {
    GameTerms { rules: rules.parse().ok(), clock: clock.parse().ok(), ..GameTerms::default() }
}

fn challenge(name: &str, terms: GameTerms) -> Typed {
    Typed::Challenge(name.into(), terms)
}

#[test]
fn a_tournaments_terms_come_in_any_order() {
    let swiss = CreateTournament::new(Format::Swiss).rules(Rules::RENJU).rounds(5).pause(30.0);
    let swiss = swiss.clock("300+3".parse().ok()).start(Start::Swap2);
    for line in [
        "create swiss renju 5m+3 swap2 rounds 5 pause 30",
        "create Swiss 5 rounds pause=30 swap2 300+3 renju",
        "create swiss --rounds 5 --pause 30 --rules renju --clock 5m+3 --swap2",
    ] {
        assert_eq!(read(line), Ok(Typed::Organise(swiss.clone().into())), "{line}");
    }
    let all = CreateTournament::new(Format::RoundRobin);
    assert_eq!(read("create round robin"), Ok(Typed::Organise(all.clone().into())));
    let league = all.double(true).manual(true).name("Ada's Cup".to_owned());
    for line in [
        "create double round robin “Ada's Cup” by hand",
        "create round-robin manual double --name \"Ada's Cup\"",
    ] {
        assert_eq!(read(line), Ok(Typed::Organise(league.clone().into())), "{line}");
    }
    let best = CreateTournament::new(Format::Knockout).best(8).from(TournamentId(3));
    assert_eq!(read("create knockout best 8 of 3"), Ok(Typed::Organise(best.into())));
}

#[test]
fn lines_are_read_as_people_type_them() {
    let cell = |name: &str| Typed::Cell(name.parse().unwrap());
    for (line, meant) in [
        ("\u{feff} C 2 \r", cell("c2")),
        ("６", cell("c2")),
        ("n 5", cell("n5")),
        ("q12", cell("q12")),
        ("n", Typed::No),
        ("ＱＵＩＴ", Typed::Quit),
        ("/Say  Good Game ", Typed::Say(Say::new("Good Game"))),
        ("level auto", Typed::Level(Some(LevelChoice::Auto))),
        ("new 7, 6, 4 60+1", Typed::New(terms("7,6,4", "60+1"))),
        ("new 7 x 6 x 4 60+1", Typed::New(terms("7,6,4", "60+1"))),
        ("o 5", cell("o5")),
        ("O", Typed::Choose(Swap2Choice::O)),
        ("challenge Ada King renju 5m", challenge("Ada King", terms("renju", "300"))),
        ("challenge renju", challenge("renju", GameTerms::default())),
        ("challenge ada (2)", challenge("ada (2)", GameTerms::default())),
        ("end 4 draw", Typed::Organise(EndGame::new(GameId(4)).result(Outcome::Draw).into())),
        ("result 4 None", Typed::Result(GameId(4), Ruling::Result(None))),
        ("result 4 Ada King", Typed::Result(GameId(4), Ruling::Winner("Ada King".into()))),
        ("withdraw 2", Typed::Tournament(TournamentVerb::Withdraw, Some(TournamentId(2)))),
        ("withdraw 2 007", Typed::Entry(Entry::Withdraw, Some(TournamentId(2)), "007".into())),
        ("skip Ada King", Typed::Entry(Entry::Skip, None, "Ada King".into())),
        ("replay 3", Typed::Replay(Some(3))),
    ] {
        assert_eq!(read(line), Ok(meant), "{line:?}");
    }
    assert_eq!(parse("6", None), Ok(watch(6)));
}

#[test]
fn a_typo_gets_a_short_reason() {
    for (line, reason) in [
        ("resing", "Did you mean resign?"),
        ("bb", "like b2"),
        ("level 6", "6 is not a level"),
        ("resign now", "Type resign alone"),
        ("stop", "stop 1"),
        ("create ladder", "swiss, round-robin, knockout or arena"),
        ("create swiss Winter league", "goes in quotes"),
        ("create knockout best 8", "best 8 of 3"),
        ("result 7", "result 7 ada"),
        ("skip 3", "skip ada"),
        ("create swiss rounds", "rounds 5"),
        ("kick", "kick ada"),
        ("new chess", "names no rules"),
        (&format!("say {}", "好".repeat(501)), "holds 500"),
        ("\x1b[2J", "'[2J' is not a cell"),
    ] {
        let error = read(line).unwrap_err();
        assert!(error.contains(reason), "{line:?}: {error}");
    }
}
