//! The driver's guard around the hub.

use inarow_protocol::{Opponent, Seek, Side, WIRE_VERSION};
use tokio::sync::mpsc::{self, error::TryRecvError};

use super::*;
use crate::hub::{Kept, Settings};

fn say(driver: &mut Driver, conn: ConnId, request: Request) {
    driver.take(Message::Input(Input::Request(conn, request)));
    driver.settle();
}

fn seat(driver: &mut Driver, side: Side) -> (ConnId, UnboundedReceiver<Event>) {
    let (conn, (outlet, events)) = (next_conn(), mpsc::unbounded_channel());
    driver.take(Message::Linked(conn, outlet));
    say(driver, conn, Request::Hello { version: WIRE_VERSION, name: "ada".into(), token: None });
    let seek = Seek { opponent: Some(Opponent::Human), side: Some(side), ..Seek::default() };
    say(driver, conn, Request::Seek(seek));
    (conn, events)
}

fn last(events: &mut UnboundedReceiver<Event>) -> Option<Event> {
    std::iter::from_fn(|| events.try_recv().ok()).last()
}

#[test]
fn a_panic_in_the_hub_costs_one_connection() {
    let minute = Duration::from_secs(60);
    let settings = Settings { bot_after: minute, grace: minute, max_connections: 4 };
    let hub = Hub::new(settings, 1, Kept::default());
    let mut driver = Driver::new(hub, None, Bots::new(1, minute, drop), mpsc::channel(1).0);
    let [mut culprit, mut opponent, bystander, mut other] =
        [Side::X, Side::O, Side::X, Side::O].map(|side| seat(&mut driver, side));

    driver.guarded(Some(culprit.0), |_, _| panic!("as the test asks"));
    say(&mut driver, bystander.0, Request::Move { cell: "b2".parse().unwrap(), ply: None });

    last(&mut culprit.1);
    assert_eq!(culprit.1.try_recv(), Err(TryRecvError::Disconnected));
    assert!(matches!(last(&mut opponent.1), Some(Event::Away { side: Side::X, .. })));
    assert!(matches!(last(&mut other.1), Some(Event::Moved { ply: 1, .. })));
    assert_eq!(driver.figures().faults, 1);
}
