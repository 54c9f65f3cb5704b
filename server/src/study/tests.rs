//! The boards that a server holds, as a page uses them.

use std::time::Duration;

use inarow_protocol::v2::{self, Event};

use super::held::Held;
use super::*;
use crate::limits::MAX_STUDY_FILE;

fn serve(service: &mut Service, wish: Wish) -> Result<Event, Refusal> {
    service.serve(ConnId(1), wish, true, Instant::now())
}

fn study(service: &mut Service, asked: AskStudy) -> Result<v2::Study, ErrorCode> {
    let Event::Study(view) = serve(service, Wish::Study(asked)).map_err(|it| it.code)? else {
        panic!()
    };
    Ok(view)
}

fn order(view: &v2::Study, order: &str) -> AskStudy {
    AskStudy::new().board(view.board.clone()).place(view.place.clone()).order(order.to_owned())
}

fn upload(service: &mut Service, bytes: &[u8]) -> Result<(), Refusal> {
    (0_u32..).step_by(3000).zip(bytes.chunks(3000)).try_for_each(|(offset, part)| {
        serve(service, Wish::Upload(Upload::new(offset, data_encoding::BASE64.encode(part))))
            .map(drop)
    })
}

fn download(service: &mut Service, view: &v2::Study) -> String {
    let (mut text, mut next) = (String::new(), Some(0));
    while let Some(offset) = next {
        let asked = AskDownload::new(&view.board, &view.place, "sgf").offset(offset);
        let Ok(Event::Download(part)) = serve(service, Wish::Download(asked)) else { panic!() };
        (text, next) = (text + &part.content, part.next);
    }
    text
}

#[test]
fn an_order_whose_answer_was_lost_cannot_count_twice() {
    let service = &mut Service::new(None);
    let empty = study(service, AskStudy::new()).unwrap();
    let played = study(service, order(&empty, "b2")).unwrap();
    assert_eq!(study(service, order(&empty, "b2")), Err(ErrorCode::NoSuchGame));
    assert_eq!(study(service, order(&played, "b2")), Err(ErrorCode::NotAllowed));
    let back = study(service, order(&played, "back")).unwrap();
    assert_eq!((played.changed, back.changed, &back.board), (true, false, &played.board));
    // A step starts from the place that the client last saw.
    assert_eq!(study(service, order(&played, "back")), Ok(back));
}

#[test]
fn a_file_and_its_orders_build_the_same_board_on_another_server() {
    let file = format!("(;RU[Renju]XX[{}];B[hh](;W[hg])(;W[ig]))", "好".repeat(30_000));
    let open = |service: &mut Service| {
        upload(service, file.as_bytes()).unwrap();
        study(service, AskStudy::new().file("a.sgf".to_owned())).unwrap()
    };
    let (first, second, mut kept) = (&mut Service::new(None), &mut Service::new(None), Vec::new());
    let mut view = open(first);
    for line in [
        "next",
        "branch 2",
        "rotate",
        "a1",
        "comment two\nlines",
        "back",
        "promote",
        "x b3",
        "undo",
        "label c2 A",
    ] {
        let before = std::mem::replace(&mut view, open(second));
        view = study(first, order(&before, line)).unwrap();
        kept.extend(
            [format!("at {}", before.place), line.into()].into_iter().filter(|_| view.changed),
        );
    }
    let empty = open(second);
    upload(second, &serde_json::to_vec(&kept).unwrap()).unwrap();
    let built = study(second, AskStudy::new().board(empty.board).uploaded(true)).unwrap();
    let sgf = download(second, &built);
    assert_eq!((&built.place, &sgf), (&view.place, &download(first, &view)));
    assert!(sgf.contains(&"好".repeat(30_000)) && sgf.contains("C[two\nlines]"));
}

#[test]
fn an_upload_with_a_gap_or_over_the_limit_is_refused() {
    let service = &mut Service::new(None);
    upload(service, b"(;B").unwrap();
    assert!(serve(service, Wish::Upload(Upload::new(6_u32, "KQ=="))).is_err());
    assert_eq!(study(service, AskStudy::new().file("a".to_owned())), Err(ErrorCode::NoSuchGame));
    assert!(upload(service, &vec![0; MAX_STUDY_FILE + 1]).unwrap_err().message.contains("8 MiB"));
}

#[test]
fn what_was_used_longest_ago_makes_room() {
    let (mut held, now) = (Held::new(350_000), Instant::now());
    for (key, seconds) in [(1, 0), (2, 1), (3, 2), (1, 3), (4, 4)] {
        held.put(key, (), 100_000, now + Duration::from_secs(seconds));
    }
    assert_eq!(held.take(&2), None);
    held.drop_older_than(now + Duration::from_secs(3));
    assert_eq!([1, 3, 4].map(|key| held.take(&key).is_some()), [true, false, true]);
}
