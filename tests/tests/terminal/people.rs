//! Games between people on a real server, through dropped links and restarts.

use inarow_protocol::v2::{Ended, Event, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Outcome, Reason};
use inarow_tests::{ServerProcess, play};

use crate::client::{Client, answer, assert_in_order, run, serve, waiting_bob};

#[test]
fn two_clients_chat_play_rematch_and_see_the_standings() {
    let (home, _server, address) = serve(&["--memory", "--bot-after", "600"]);
    let mut ada = Client::start(&home, &["join", &address, "--side", "x", "--clock", "600+1"]);
    ada.shows("Waiting").types("say 好棋\na1\nb1\nc1\nrematch\n");
    let mut bob = Client::start(&home, &["join", &address, "--name", "bob"]);
    bob.types("a2\nb2\n").shows("Clock: 600 s").shows("<ada> 好棋").shows("ada wins");
    bob.shows("ada asks for a rematch").types("rematch\n").shows("You are X");
    bob.types("resign\ntop\n").shows("Score: you 0, ada 2.").shows("1  ada     2");
    ada.shows("bob resigns. You win.").shows("Score: you 2, bob 0.");
    assert_eq!([ada.finish().status, bob.finish().status], [Some(0); 2]);
}

#[test]
fn quitting_ends_the_game_at_once_for_the_opponent() {
    let (home, server, address) = serve(&["--memory", "--grace", "600"]);
    for typed in ["quit\n", ""] {
        let mut bob = waiting_bob(&server);
        run(&home, &["join", &address], typed);
        bob.started();
        let ended = bob.recv();
        assert!(matches!(
            ended,
            Event::Ended(Ended { result: Outcome::O, reason: Reason::Resign, .. })
        ));
    }
}

#[test]
fn a_game_goes_on_after_the_server_is_killed_and_started_again() {
    let (home, mut server, address) = serve(&["--db", "games.db"]);
    let mut bob = waiting_bob(&server);
    let mut ada = Client::start(&home, &["join", &address]);
    ada.types("b2\n");
    answer(&mut bob, "b2", "a1");
    ada.shows("bob plays a1");
    server.kill();
    ada.shows(&format!("lost the connection to {address}"));
    let _server = ServerProcess::start(&home, &["--db", "games.db", "--listen", &address]);
    ada.types("c3\n").shows("Connected again").shows("(O) .  .").shows("You play c3");
}

#[test]
fn a_killed_client_resumes_but_a_second_one_takes_no_live_seat() {
    let (home, server, address) = serve(&["--memory", "--bot-after", "600"]);
    let mut bob = waiting_bob(&server);
    let mut first = Client::start(&home, &["join", &address]);
    first.types("b2\n");
    answer(&mut bob, "b2", "a1");
    first.shows("bob plays a1");
    let resume = ["join", &address, "--resume"];
    Client::start(&home, &resume).shows("no unfinished game").shows("Waiting");
    drop(first);
    bob.until(|event| matches!(event, Event::Away(_)).then_some(()));
    let mut again = Client::start(&home, &resume);
    again.types("c3\nresign\n").shows("You left a game unfinished");
    answer(&mut bob, "c3", "c1");
    assert_eq!(again.finish().status, Some(0));
    assert_eq!(home.join("data/inarow/seats").read_dir().into_iter().flatten().count(), 0);
}

#[test]
fn a_late_spectator_lists_follows_and_leaves_at_the_end() {
    let (home, server, address) = serve(&["--memory"]);
    let (mut x, mut o) = server.table([Encoding::Json; 2], Seek::new());
    play(&mut x, &mut o, "a1 a2");
    assert_in_order(&run(&home, &["watch", &address], ""), &["1", "tictactoe", "ada", "bob", "2"]);
    let mut fan = Client::start(&home, &["watch", &address, "--game", "1"]);
    fan.shows("Watching game 1: ada (X) against bob (O)").shows("(O)");
    x.send(Request::Resign);
    assert_eq!(fan.shows("ada resigns. bob wins.").finish().status, Some(0));
    let missing = Client::start(&home, &["watch", &address, "--game", "9"]).finish();
    assert!(missing.status == Some(1) && missing.errors.contains("game 9"), "{missing:#?}");
}

#[cfg(unix)]
#[test]
fn a_waiting_player_waits_out_a_clean_restart() {
    let (home, mut server, address) = serve(&["--memory"]);
    let mut ada = Client::start(&home, &["join", &address]);
    ada.shows("Waiting");
    server.signal("TERM");
    ada.shows(&format!("The server at {address} has stopped"));
    let _server = ServerProcess::start(&home, &["--memory", "--listen", &address]);
    ada.shows("Connected again").shows("Waiting");
}
