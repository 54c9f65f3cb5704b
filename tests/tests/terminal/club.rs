//! A club's evening on a real server: names, challenges, order and tournaments.

use inarow_protocol::v2::Event;
use inarow_tests::{Home, ServerProcess};

use crate::client::{Client, answer, assert_in_order, run, serve, waiting_bob};

pub const HOUSE: [&str; 6] =
    ["--clock", "10m+1", "--organiser-key", "club.key", "--bot-after=600", "--db=db"];

pub fn in_lobby(home: &Home, address: &str, name: &str) -> Client {
    let mut client = Client::start(home, &["join", address, "--lobby", "--name", name]);
    client.shows("You are in the lobby");
    client
}

pub fn organiser(home: &Home, address: &str) -> Client {
    Client::start(home, &["join", address, "--organiser-key", "club.key", "--name", "org"])
}

#[test]
fn a_tournament_gets_a_clock_where_the_house_has_none() {
    let (home, _server, address) = serve(&["--rules", "connect4", "--organiser-key", "club.key"]);
    let mut organiser = organiser(&home, &address);
    organiser.shows("The house plays connect4.").types("create swiss\n");
    organiser.shows("(Swiss, connect4 5m+3");
}

#[test]
fn a_second_student_is_renamed_for_good_and_a_key_carries_a_name() {
    let (_home, _server, address) = serve(&HOUSE);
    let [first, second, phone] = [(); 3].map(|()| Home::new());
    let visit = |home| run(home, &["join", &address, "--lobby", "--name", "student"], "");
    assert_in_order(&visit(&first), &["as student."]);
    assert_in_order(&visit(&second), &["student is someone else's here", "as student2."]);
    assert_in_order(&visit(&phone), &["as student3."]);
    run(&phone, &["key", &address, "--use", "-"], &run(&first, &["key"], ""));
    assert_in_order(&visit(&phone), &["as student."]);
    assert_in_order(&visit(&second), &["as student2."]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_key_is_private_and_is_never_lost_or_guessed_at() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    let (key, file) = ("sixteen-or-more-letters", home.join("data/inarow/keys"));
    let refusal = |arguments| {
        let finished = Client::start(&home, arguments).finish();
        assert_eq!(finished.status, Some(2));
        finished.errors
    };
    run(&home, &["key", "den", "--use", key], "");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    fs::write(&file, format!("\u{feff}DEN\t{key}\r\n\r\n")).unwrap();
    assert_in_order(&refusal(&["key", "--use", "short"]), &["holds no key"]);
    assert_in_order(&refusal(&["key", "attic"]), &["no key for attic", "den"]);
    assert_eq!(run(&home, &["key"], "").trim(), key);
    run(&home, &["key", "--use", "another-of-that-length"], "");
    assert_eq!(run(&home, &["key"], "").trim(), "another-of-that-length");
    assert!(fs::read_to_string(&file).unwrap().contains(key));
    fs::write(&file, "damaged").unwrap();
    assert_in_order(&refusal(&["key", "den", "--use", key]), &["keys, line 1"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "damaged");
}

#[test]
fn what_one_server_is_told_owns_no_name_at_another() {
    let (servers, [ada, stranger]) =
        ([(); 2].map(|()| serve(&["--memory"])), [(); 2].map(|()| Home::new()));
    let [club, other] = servers.each_ref().map(|(.., address)| address);
    let visit = |home, address| run(home, &["join", address, "--lobby"], "");
    for address in [club, other] {
        assert_in_order(&visit(&ada, address), &["as ada."]);
    }
    run(&stranger, &["key", club, "--use", "-"], &run(&ada, &["key", other], ""));
    assert_in_order(&visit(&stranger, club), &["as ada2."]);
}

#[test]
fn an_organisers_key_file_is_read_as_powershell_saves_it() {
    let (home, _server, address) = serve(&HOUSE);
    let key = std::fs::read_to_string(home.join("club.key")).unwrap();
    let text = format!("\u{feff}{}\r\n", key.trim());
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(home.join("club.key"), bytes).unwrap();
    organiser(&home, &address).shows("help organiser");
}

#[test]
fn a_challenge_is_aborted_and_the_next_is_rated() {
    let (home, _server, address) = serve(&HOUSE);
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| in_lobby(&home, &address, name));
    ada.types("say hello\nwho\nchallenge bob x\nabort\n").shows("bob   free");
    bob.shows("[lobby] <ada> hello").shows("ada challenges you to tictactoe 10m+1, with you as O");
    bob.types("accept\n").shows("ada aborted the game");
    ada.types("challenge bob x\na1\nb1\nc1\nratings\n");
    bob.shows("ada challenges you")
        .types("y\na2\nb2\n")
        .shows("A rated game")
        .shows("Ratings: ada 1");
    ada.shows("Ratings in tictactoe").shows("provisional");
}

#[test]
fn one_who_is_muted_is_told_and_one_who_is_kicked_stays_away() {
    let (home, _server, address) = serve(&HOUSE);
    let (mut org, mut bob) = (organiser(&home, &address), in_lobby(&home, &address, "bob"));
    bob.types("kick org\n").shows("only the organiser");
    org.types("mute bob\n").shows("bob is muted");
    bob.types("say boo\n").shows("muted you");
    org.types("kick bob\n").shows("bob is sent away");
    let finished = bob.exits();
    assert!(
        finished.status == Some(1) && finished.errors.contains("sent you away"),
        "{finished:#?}"
    );
}

#[test]
fn a_round_robin_runs_by_itself_through_a_killed_server() {
    let (home, mut server, address) = serve(&HOUSE);
    let mut org = organiser(&home, &address);
    org.types("create round-robin pause 0\n").shows("Tournament 1 (round robin");
    let mut players = ["ada", "bob", "cy"].map(|name| in_lobby(&home, &address, name));
    for player in &mut players {
        player.types("enter\n").shows("You are in tournament 1");
    }
    org.types("start\n").shows("round 1 of 3");
    server.kill();
    let _server = ServerProcess::start(&home, &[&HOUSE[..], &["--listen", &address]].concat());
    // X is the first whose line is read, so each game is won by O.
    for player in &mut players {
        player.types("resign\nresign\n");
    }
    org.shows("3 rounds): finished").types("cross\n").shows("Games");
    for player in &mut players {
        player.shows("Connected again").shows("You are number 1 of 3, with 1.");
    }
}

#[test]
fn swap2_goes_on_after_the_server_and_a_client_are_killed() {
    let flags = ["--rules", "standard", "--swap2", "--bot-after=600", "--db=db"];
    let (home, mut server, address) = serve(&flags);
    let (other, as_bob) = (Home::new(), ["join", &address, "--name", "bob", "--resume"]);
    let mut ada = Client::start(&home, &["join", &address, "--side", "x"]);
    ada.shows("Waiting").types("h8\ni9\nl4\no\nj7\n");
    let mut bob = Client::start(&other, &as_bob);
    bob.shows("Which side").types("add\nh10\n").shows("Place stone 5 of 5");
    server.kill();
    drop(bob);
    let _server = ServerProcess::start(&home, &[&flags[..], &["--listen", &address]].concat());
    let mut bob = Client::start(&other, &as_bob);
    bob.shows("in its opening")
        .types("g9\n")
        .shows("ada takes O. You are X.")
        .shows("ada plays j7");
}

#[test]
fn a_game_forfeited_in_the_players_absence_reaches_their_history_once() {
    let (home, mut server, address) = serve(&["--db=db", "--grace=0.1"]);
    let mut bob = waiting_bob(&server);
    let mut ada = Client::start(&home, &["join", &address]);
    ada.types("b2\n");
    answer(&mut bob, "b2", "a1");
    ada.shows("bob plays a1");
    drop(ada);
    bob.until(|event| matches!(event, Event::Ended(_)).then_some(()));
    server.kill();
    let _server = ServerProcess::start(&home, &["--db=db", "--listen", &address]);
    let visit = || run(&home, &["join", &address, "--lobby", "--resume"], "");
    assert_in_order(&visit(), &["ended in your absence", "bob wins: you left"]);
    assert!(!visit().contains("absence"));
    assert_eq!(run(&home, &["games", "--json"], "").lines().count(), 1);
}
