//! `kill -9` at random moments of a tournament.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc;
use std::thread;

use inarow_protocol::v2::{AboutTournament, AskRatings, Event, Format, Move, Request, Stage};
use inarow_protocol::{Cell, Game, Outcome, Rules, Side, Token};
use inarow_tests::{PATIENCE, Peer, member, next};

use super::{Club, terms};
use crate::export;

const PLAYERS: u64 = 7;

/// A game as one of its players last saw it.
struct Seen {
    names: [String; 2],
    game: Game,
    result: Option<Outcome>,
}

struct Player {
    name: String,
    rng: fastrand::Rng,
    token: Option<Token>,
    seen: BTreeMap<u64, Seen>,
}

impl Player {
    /// Plays until the server dies, and tells of each move that it sees.
    fn play(&mut self, mut peer: Peer, moved: &mpsc::SyncSender<Progress>) -> Option<()> {
        let mut side = None;
        loop {
            let seen = match peer.try_recv()? {
                Event::Started(started) => {
                    let before = self.seen.get(&started.game.0).map(|seen| seen.game.moves());
                    assert!(started.moves.starts_with(before.unwrap_or_default()), "{started:?}");
                    let game = Game::from_moves(started.rules, &started.moves).unwrap();
                    let seen = Seen { names: [started.x, started.o], game, result: None };
                    side = started.you;
                    self.seen.entry(started.game.0).insert_entry(seen).into_mut()
                }
                Event::Moved(played) => {
                    let seen = self.seen.get_mut(&played.game.0).unwrap();
                    seen.game.play(played.cell).unwrap();
                    moved.send(Progress::Moved).ok()?;
                    seen
                }
                Event::Ended(ended) => {
                    self.seen.get_mut(&ended.game.0).unwrap().result = Some(ended.result);
                    continue;
                }
                Event::Tournament(now) if now.state == Stage::Finished => {
                    return moved.send(Progress::Finished).ok();
                }
                Event::Error(refusal) => panic!("{}: {refusal:?}", self.name),
                _ => continue,
            };
            if seen.game.turn().is_some_and(|turn: Side| Some(turn) == side) {
                let free: Vec<Cell> = seen.game.position().free_cells().collect();
                peer.try_send(Move::new(self.rng.choice(free).unwrap())).ok()?;
            }
        }
    }
}

#[derive(PartialEq)]
enum Progress {
    Moved,
    Finished,
}

/// Lets the players see so many moves, and then kills the server and starts it again.
fn play_and_kill(club: &mut Club, players: &mut [Player], moves: u32) {
    let arrive = |player: &mut Player| {
        let peer = club.admit(member(&player.name).token(player.token.take()));
        player.token = peer.token();
        peer
    };
    let peers: Vec<_> = players.iter_mut().map(arrive).collect();
    // The players wait for each move to be counted, so a slow count cannot let them finish.
    let (moved, progress) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        for (player, peer) in players.iter_mut().zip(peers) {
            scope.spawn(|| player.play(peer, &moved));
        }
        let mut news = (0..moves).map(|_| progress.recv_timeout(PATIENCE));
        let last = news.find(|news| *news != Ok(Progress::Moved));
        club.server.kill();
        drop(progress);
        assert!(!matches!(last, Some(Err(_))), "the tournament is stuck");
    });
    club.kill_and_restart();
}

/// Gives the pairs that met, after checking every game against what its players saw.
fn survive(club: &mut Club, about: &AboutTournament, stop_after: usize) -> Vec<BTreeSet<String>> {
    let player = |number: u64| Player {
        name: format!("p{number}"),
        rng: fastrand::Rng::with_seed(number),
        token: None,
        seen: BTreeMap::new(),
    };
    let mut players: Vec<_> = (0..PLAYERS).map(player).collect();
    players.iter().for_each(|player| drop(club.enter(about, &player.name)));
    club.organise(Request::StartTournament(about.clone()));
    let (mut rng, mut kills, mut called_off) = (fastrand::Rng::with_seed(4), 0, Vec::new());
    while club.tournament(about).state != Stage::Finished {
        if kills == stop_after {
            club.organise(Request::StopTournament(about.clone()));
            let pairings = club.tournament(about).pairings.into_iter();
            let void = pairings.filter(|it| it.over && it.result.is_none());
            called_off.extend(void.filter_map(|it| Some(it.game?.0)));
        } else {
            play_and_kill(club, &mut players, rng.u32(1..30));
        }
        kills += 1;
    }
    assert!(kills > 5);

    let records = export(&club.home, &[]);
    for (number, seen) in players.iter().flat_map(|player| &player.seen) {
        let Some(record) = records.iter().find(|record| record.game == *number) else {
            // A stop calls off the games that nobody is at and in which a player has yet to move.
            assert!(called_off.contains(number), "a lost game");
            assert!(seen.game.moves().len() < 2 && seen.result.is_none(), "a lost game");
            continue;
        };
        assert_eq!([&record.x, &record.o], seen.names.each_ref());
        assert!(record.moves.starts_with(seen.game.moves()), "{record:?}");
        assert!(seen.result.is_none_or(|result| result == record.result), "{record:?}");
    }
    let mut fan = club.guest("fan");
    fan.send(Request::Ratings(AskRatings::new().rules(Rules::TICTACTOE)));
    let rated: u64 = next!(fan, Ratings).players.iter().map(|player| player.games).sum();
    let standings = club.tournament(about).players;
    let counted: u32 = standings.iter().map(|one| one.wins + one.draws + one.losses).sum();
    assert_eq!([rated, counted.into()], [2 * records.len() as u64; 2]);
    records.into_iter().map(|record| [record.x, record.o].into()).collect()
}

#[test]
fn a_swiss_and_a_round_robin_lose_no_game_and_pair_none_twice() {
    for (terms, games) in [(terms(Format::Swiss).rounds(5), 15), (terms(Format::RoundRobin), 21)] {
        for mut club in Club::each(&[]) {
            let about = club.create(terms.clone());
            let pairs = survive(&mut club, &about, usize::MAX);
            assert_eq!((pairs.len(), BTreeSet::from_iter(&pairs).len()), (games, games));
        }
    }
}

#[test]
fn an_arena_loses_no_game_and_counts_each_once() {
    for mut club in Club::each(&[]) {
        let about = club.create(terms(Format::Arena));
        assert!(survive(&mut club, &about, 20).len() > 10);
    }
}
