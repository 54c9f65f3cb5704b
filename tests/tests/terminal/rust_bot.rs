//! The protocol crate's example bot, at a real server.

#[expect(dead_code, reason = "its main reads the command line")]
#[path = "../../../protocol/examples/bot.rs"]
mod example;

use inarow_protocol::v2::{Ended, Event, Move, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Opponent, Outcome, Side};
use inarow_tests::{Home, ServerProcess, cell};

use crate::client::answer;

#[test]
fn the_example_bot_blocks_and_wins() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory"]);
    let address = server.address().into();
    let bot = std::thread::spawn(move || example::play(&address, 1).unwrap());
    let mut ada = server.player(Encoding::Json, "ada");
    let seek = Seek::new().opponent(Opponent::Human).side(Side::X);
    ada.send(Request::Seek(seek));
    ada.until(|event| matches!(event, Event::Started(_)).then_some(()));
    ada.send(Move::new(cell("a1")));
    answer(&mut ada, "b2", "b1");
    answer(&mut ada, "c1", "c3");
    let ended = ada.until(|event| matches!(event, Event::Ended(_)).then_some(event));
    assert!(matches!(ended, Event::Ended(Ended { result: Outcome::O, .. })), "{ended:?}");
    bot.join().unwrap();
}
