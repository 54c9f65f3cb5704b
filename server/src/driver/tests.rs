//! The driver's guard around the hub.

use inarow_protocol::v2::{Away, Envelope, Hello, Move, Moved, Seek, VERSION};
use inarow_protocol::{Cell, Opponent, Side};
use tokio::sync::mpsc::{self, error::TryRecvError};

use super::*;
use crate::bots::Effort;
use crate::conn::next_conn;
use crate::hub::{House, Kept, KeyHash, Settings};
use crate::store::Store;

fn say(driver: &mut Driver, conn: ConnId, request: Request) {
    driver.take(Message::Input(Input::Request(conn, None, request)));
    driver.settle();
}

fn seat(driver: &mut Driver, side: Side) -> (ConnId, UnboundedReceiver<Envelope<Event>>) {
    let (conn, (outlet, events)) = (next_conn(), mpsc::unbounded_channel());
    driver.take(Message::Opened(conn, Origin::Local, Box::new(outlet)));
    say(driver, conn, Hello::new(VERSION, "ada").into());
    let seek = Seek::new().opponent(Opponent::Human).side(side);
    say(driver, conn, Request::Seek(seek));
    (conn, events)
}

fn last(events: &mut UnboundedReceiver<Envelope<Event>>) -> Option<Event> {
    std::iter::from_fn(|| events.try_recv().ok()).last().map(|sent| sent.message)
}

#[test]
fn a_panic_in_the_hub_costs_one_connection() {
    let minute = Duration::from_secs(60);
    let (house, organiser) = (House::default(), KeyHash([0; 32]));
    let settings = Settings {
        code_seed: Secret([0; 16]),
        bot_after: minute,
        grace: minute,
        max_connections: 4,
        max_kept: 4,
        threads: 1,
        house,
        organiser,
    };
    let hub = Hub::new(settings, 1, Box::new(Store::in_memory().unwrap()), Kept::default());
    let mut driver =
        Driver::new(hub, Bots::new(1, minute, Effort::SHARED, drop), Studies::new(None, |_, _| {}));
    let [mut culprit, mut opponent, bystander, mut other] =
        [Side::X, Side::O, Side::X, Side::O].map(|side| seat(&mut driver, side));

    driver.guarded(Some(culprit.0), |_, _| panic!("as the test asks"));
    say(&mut driver, bystander.0, Move::new("b2".parse::<Cell>().unwrap()).into());

    last(&mut culprit.1);
    assert_eq!(culprit.1.try_recv(), Err(TryRecvError::Disconnected));
    assert!(matches!(last(&mut opponent.1), Some(Event::Away(Away { side: Side::X, .. }))));
    assert!(matches!(last(&mut other.1), Some(Event::Moved(Moved { ply: 1, .. }))));
    assert_eq!(driver.figures().faults, 1);
}
