//! The client's connection, against servers that are newer or faulty.

mod mock;

use std::time::Duration;

use inarow_protocol::client::{Address, Connection, Link, Update};
use inarow_protocol::v2::*;
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Cell, GameId, Rules, Side, Swap2Choice, Swap2Step};
use tokio::time::{self, Instant};

use self::mock::{Mock, Peer, hello, token, welcome};

const ENCODINGS: [Encoding; 2] = [Encoding::Bincode, Encoding::Json];

fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

fn started() -> Started {
    Started::new(GameId(1), Rules::GOMOKU, "ada", "bob", Side::X).you(Side::X)
}

fn moved(ply: u16, name: &str) -> Moved {
    Moved::new(GameId(1), ply, Side::after(usize::from(ply) - 1), cell(name))
}

async fn event(connection: &mut Connection) -> Event {
    match connection.next().await {
        Ok(Update::Event(event)) => event,
        other => panic!("{other:?}"),
    }
}

async fn pair(encoding: Encoding) -> (Mock, Connection, Peer) {
    let mock = Mock::new(encoding).await;
    let opening = Connection::open(mock.link().await, hello());
    let (connection, (peer, _)) = tokio::join!(opening, mock.welcome(welcome()));
    (mock, connection.unwrap(), peer)
}

#[tokio::test]
async fn events_and_fields_of_a_later_release_are_skipped() {
    let json = concat!(
        r#"{"type":"fireworks","colours":["red"]}"#,
        "\n",
        r#"{"type":"back","side":"o","mood":{"happy":true}}"#,
        "\n",
        r#"{"type":"error","code":"too_polite","message":"no"}"#,
        "\n",
    );
    let bincode = [
        &[0, 0, 0, 3, 200, 7, 7][..],
        &[0, 0, 0, 5, 11, 1, 0, 1, 9],
        &[0, 0, 0, 5, 1, 99, 2],
        b"no",
    ];
    for (encoding, bytes) in ENCODINGS.into_iter().zip([bincode.concat(), json.into()]) {
        let (_mock, mut connection, mut peer) = pair(encoding).await;
        peer.write(&bytes).await;
        assert_eq!(event(&mut connection).await, Back::new(Side::O).into());
        assert_eq!(event(&mut connection).await, Refusal::new(ErrorCode::Unknown, "no").into());
    }
}

#[tokio::test]
async fn an_answer_comes_with_its_id_and_a_server_without_ids_is_named() {
    let (mock, mut old, _peer) = pair(Encoding::Json).await;
    let lack = old.ask(RequestId(7), Request::Ping).await.unwrap_err();
    assert!(lack.to_string().contains("runs inarow 0.1"), "{lack}");

    let opening = Connection::open(mock.link().await, hello());
    let (connection, (mut peer, _)) = tokio::join!(opening, mock.welcome(welcome().ids(true)));
    let mut connection = connection.unwrap();
    connection.ask(RequestId(7), Request::Ping).await.unwrap();
    assert_eq!(peer.next().await, Request::Ping);
    peer.write(b"{\"type\":\"pong\",\"id\":7}\n").await;
    assert!(matches!(connection.next().await, Ok(Update::Answer(RequestId(7), Event::Pong))));
}

#[tokio::test]
async fn a_broken_link_is_made_again_with_its_token_and_the_game_goes_on() {
    let (mock, mut connection, mut peer) = pair(Encoding::Json).await;
    peer.send(Chat::new("bob", "hi").number(4_u64)).await;
    event(&mut connection).await;
    peer.send(Refusal::new(ErrorCode::Stopping, "back soon")).await;
    assert!(matches!(connection.next().await, Ok(Update::Lost(_))));
    let (update, (mut peer, again)) =
        tokio::join!(connection.next(), mock.welcome(welcome().seated(true)));
    assert!(matches!(update, Ok(Update::Back)));
    assert_eq!(again, hello().token(token()).knows(Knows::ALL.words()).heard(4_u64));
    peer.send(started().moves([cell("h8"), cell("i9")])).await;
    event(&mut connection).await;
    assert_eq!(connection.game().unwrap().move_to(cell("a1")).ply, Some(3));
}

#[tokio::test]
async fn one_who_is_sent_away_or_lied_to_does_not_come_back() {
    let last_words: [(Event, &str); 3] = [
        (Refusal::new(ErrorCode::Kicked, "out").into(), "closed the connection: out"),
        (Refusal::new(ErrorCode::Replaced, "twice").into(), "closed the connection: twice"),
        (moved(2, "a1").into(), "sent something impossible: move 2 by O is out of turn"),
    ];
    for (last, told) in last_words {
        let (_mock, mut connection, mut peer) = pair(Encoding::Bincode).await;
        peer.send(started()).await;
        peer.send(last).await;
        event(&mut connection).await;
        assert!(connection.next().await.unwrap_err().to_string().ends_with(told));
        assert!(connection.next().await.is_err());
    }
}

#[tokio::test]
async fn a_taken_name_gets_a_number() {
    let mock = Mock::new(Encoding::Bincode).await;
    let opening = Connection::open_renaming(mock.link().await, hello());
    let serving = async {
        let mut peer = mock.accept().await;
        for name in ["ada", "ada2"] {
            assert!(matches!(peer.next().await, Request::Hello(hello) if hello.name == name));
            peer.send(Refusal::new(ErrorCode::NameTaken, "taken")).await;
        }
        let Request::Hello(hello) = peer.next().await else { panic!() };
        peer.send(Welcome::new(VERSION, hello.name, token())).await;
    };
    assert_eq!(tokio::join!(opening, serving).0.unwrap().welcome().name, "ada3");
}

#[tokio::test]
async fn the_mirror_follows_swap2_to_the_exchange_of_sides() {
    let (_mock, mut connection, mut peer) = pair(Encoding::Bincode).await;
    let chosen = Chosen::new(GameId(1), "bob", Swap2Choice::X, "bob", "ada", Side::O).you(Side::O);
    let steps: [(Event, bool); 5] = [
        (started().swap2(Swap2Step::Open).into(), true),
        (moved(1, "h8").swap2(Swap2Step::Open).into(), true),
        (moved(2, "i9").swap2(Swap2Step::Open).into(), true),
        (moved(3, "g7").swap2(Swap2Step::Choose).into(), false),
        (chosen.into(), true),
    ];
    for (step, is_ours) in steps {
        peer.send(step).await;
        event(&mut connection).await;
        assert_eq!(connection.game().unwrap().awaits_our_stone(), is_ours);
    }
    let mirror = connection.game().unwrap();
    assert_eq!((mirror.you, mirror.names.o.as_str(), mirror.opening), (Some(Side::O), "ada", 3));
}

#[tokio::test]
async fn a_silent_server_is_noticed_within_thirty_seconds() {
    let (_mock, mut connection, _peer) = pair(Encoding::Bincode).await;
    time::pause();
    let start = Instant::now();
    let Ok(Update::Lost(error)) = connection.next().await else { panic!() };
    assert!(error.to_string().contains("does not answer"));
    assert!(start.elapsed() < Duration::from_secs(30));
}

#[tokio::test]
async fn a_quiet_server_is_pinged_and_its_pong_is_not_passed_on() {
    let (_mock, mut connection, mut peer) = pair(Encoding::Bincode).await;
    time::pause();
    assert!(time::timeout(Duration::from_secs(11), connection.next()).await.is_err());
    time::resume();
    assert_eq!(peer.next().await, Request::Ping);
    peer.send(Event::Pong).await;
    peer.send(Event::Cancelled).await;
    assert_eq!(event(&mut connection).await, Event::Cancelled);
}

#[tokio::test]
async fn another_kind_of_server_is_named() {
    let mock = Mock::new(Encoding::Bincode).await;
    let link = mock.link().await;
    let mut peer = mock.accept().await;
    peer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n").await;
    let error = Connection::open(link, hello()).await.err().unwrap();
    assert!(error.to_string().starts_with(&format!("{} does not talk like", mock.address())));
    assert!(!error.may_pass());
}

#[tokio::test]
async fn a_servers_text_is_printable_and_bounded() {
    let (_mock, mut connection, mut peer) = pair(Encoding::Bincode).await;
    peer.send(Chat::new("\x1b[2Jbob\n", "好\x07".repeat(9000))).await;
    assert_eq!(event(&mut connection).await, Chat::new("[2Jbob ", "好".repeat(500)).into());
}

#[tokio::test]
async fn a_dead_address_does_not_hide_a_live_one() {
    // Bound and not listening, so that nobody else can take the port meanwhile.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let dead: Address = closed.local_addr().unwrap().into();
    let mock = Mock::new(Encoding::Bincode).await;
    let link = Link::connect_any(&dead, &[mock.address()]).await.unwrap();
    assert_eq!(link.address(), Some(&mock.address()));
    let error = Link::connect(&dead).await.err().unwrap().to_string();
    assert!(error.starts_with(&format!("cannot connect to {dead}: nothing listens")), "{error}");
}
