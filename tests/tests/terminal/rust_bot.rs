//! The protocol crate's example bot, at a real server.

#[expect(dead_code, reason = "its main reads the command line")]
#[path = "../../../protocol/examples/bot.rs"]
mod example;

use inarow_protocol::wire::Encoding;
use inarow_protocol::{Event, Opponent, Outcome, Request, Seek, Side};
use inarow_tests::{Home, ServerProcess, cell};

use crate::client::answer;

#[test]
fn the_example_bot_blocks_and_wins() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory"]);
    let address = server.address().into();
    let bot = std::thread::spawn(move || example::play(&address, 1).unwrap());
    let mut ada = server.player(Encoding::Json, "ada");
    let seek = Seek { opponent: Some(Opponent::Human), side: Some(Side::X), ..Seek::default() };
    ada.send(Request::Seek(seek));
    ada.until(|event| matches!(event, Event::Started(_)).then_some(()));
    ada.send(Request::Move { cell: cell("a1"), ply: None });
    answer(&mut ada, "b2", "b1");
    answer(&mut ada, "c1", "c3");
    let ended = ada.until(|event| matches!(event, Event::Ended { .. }).then_some(event));
    assert!(matches!(ended, Event::Ended { result: Outcome::O, .. }), "{ended:?}");
    bot.join().unwrap();
}
