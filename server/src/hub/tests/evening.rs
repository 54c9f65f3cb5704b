//! A club that plays tournaments while people come, go and misbehave and the server is killed, and
//! what must be true of it afterwards. `INAROW_SEEDS` chooses the seeds here too.

use std::collections::HashSet;

use fastrand::Rng;
use inarow_protocol::Cell;

use super::*;
use crate::limits::GAME_KEPT;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];
const STEPS: usize = 900;

struct Evening {
    rig: Rig,
    rng: Rng,
    conns: [Option<ConnId>; NAMES.len()],
}

#[test]
fn no_game_of_a_tournament_is_lost_or_paired_twice() {
    let mut games = 0;
    for_each_seed(|seed| games += Evening::run(seed));
    assert!(games >= 50, "the club played only {games} games in tournaments");
}

impl Evening {
    fn run(seed: u64) -> usize {
        let mut evening =
            Self { rig: Rig::new(), rng: Rng::with_seed(seed), conns: Default::default() };
        let format = ["swiss", "round_robin", "arena"][seed as usize % 3];
        let host = evening.rig.organiser();
        evening.rig.say(
            host,
            "create_tournament",
            json!({"format": format, "clock": "40+1", "pause": seed % 2}),
        );
        for name in &NAMES[..5] {
            let conn = evening.rig.member(name);
            evening.rig.say(conn, "enter", json!({"tournament": 1}));
            evening.rig.hang_up(conn);
        }
        evening.rig.say(host, "start_tournament", json!({"tournament": 1}));
        for _ in 0..STEPS {
            evening.step();
            check_seats(&evening.rig.hub);
        }
        evening.finish(format)
    }

    fn step(&mut self) {
        let (rig, rng) = (&mut self.rig, &mut self.rng);
        let (who, other) = (rng.usize(..NAMES.len()), NAMES[rng.usize(..NAMES.len())]);
        let Some(conn) = self.conns[who].filter(|&conn| rig.hub.guests.get(conn).is_some()) else {
            self.conns[who] = Some(rig.member(NAMES[who]));
            return;
        };
        match rng.u32(..1000) {
            0..8 => rig.restart(),
            8..25 => rig.handle(Input::Closed(conn, Departure::Lost)),
            25..80 => rig.wait(8.0 * rng.f64()),
            80..110 => rig.say(conn, "enter", json!({"tournament": 1})),
            110..114 => rig.say(conn, "withdraw", json!({"tournament": 1})),
            114..150 => rig.say(conn, "challenge", json!({"to": other, "clock": "40"})),
            150..220 => rig.say(conn, "accept", json!({"from": other})),
            220..300 => rig
                .ask(conn, ["abort", "undo", "draw", "resign", "cancel", "follow"][rng.usize(..6)]),
            300..310 => {
                let (host, game) = (rig.organiser(), rig.hub.last.game);
                let kind = ["kick", "mute", "pardon", "end_game"][rng.usize(..4)];
                rig.say(host, kind, json!({"name": other, "game": game}));
                rig.hang_up(host);
            }
            _ => rig.say(conn, "move", json!({"cell": Cell::new(rng.u8(..3), rng.u8(..3))})),
        }
    }

    fn finish(mut self, format: &str) -> usize {
        let rig = &mut self.rig;
        let host = rig.organiser();
        rig.say(host, "stop_tournament", json!({"tournament": 1}));
        let conns: Vec<_> = rig.hub.guests.in_order().map(|(conn, _)| conn).collect();
        conns.into_iter().for_each(|conn| rig.hang_up(conn));
        // A tournament's game waits for as long as its organiser lets it.
        let host = rig.organiser();
        for game in 1..=rig.hub.last.game {
            if rig.hub.tables.get(&GameId(game)).is_some_and(|it| it.tournament().is_some()) {
                rig.say(host, "end_game", json!({"game": game}));
            }
        }
        rig.hang_up(host);
        rig.wait(GAME_KEPT.as_secs_f64() + 1000.0);
        let hub = &rig.hub;
        assert!(hub.tables.is_empty() && hub.holders.is_empty() && hub.context.held.is_empty());
        assert!(hub.challenges.is_empty() && hub.next_deadline().is_none());

        let records: HashMap<_, _> = rig.export().into_iter().map(|it| (it.game, it)).collect();
        let fan = rig.player("fan");
        rig.say(fan, "tournament", json!({"tournament": 1}));
        let Some(Some(Envelope { message: Event::Tournament(shown), .. })) =
            rig.mail.get_mut(&fan).unwrap().pop_front()
        else {
            panic!()
        };
        assert_eq!(shown.state, v2::Stage::Finished);
        let (mut points, mut pairs) = (vec![0.0; shown.players.len()], HashSet::new());
        for pairing in &shown.pairings {
            let (x, o) = (pairing.x as usize, pairing.o.map(|o| o as usize));
            assert!(
                pairing.over
                    && (format == "arena" || pairs.insert((Some(x).min(o), Some(x).max(o))))
            );
            let (Some(o), Some(result)) = (o, pairing.result) else {
                points[x] += f64::from(o.is_none());
                continue;
            };
            let record = &records[&pairing.game.unwrap().0];
            assert_eq!(
                (&record.x, &record.o, record.result),
                (&shown.players[x].name, &shown.players[o].name, result)
            );
            let share = if result == Outcome::Draw { 0.5 } else { f64::from(result == Outcome::X) };
            (points[x], points[o]) = (points[x] + share, points[o] + 1.0 - share);
        }
        assert_eq!(Vec::from_iter(shown.players.iter().map(|it| it.points)), points);

        let finished = rig
            .changes
            .iter()
            .filter_map(|it| if let Change::Finished(game) = it { Some(game) } else { None });
        let paired: HashSet<_> = shown.pairings.iter().filter_map(|it| Some(it.game?.0)).collect();
        assert!(
            finished
                .clone()
                .all(|it| it.terms.tournament.is_some() == paired.contains(&it.record.game))
        );
        let ratings = rig.hub.context.last_stored().ratings(Default::default(), None).unwrap();
        let rated = finished.filter(|game| game.stakes.rated).count() as u64;
        assert_eq!(ratings.iter().map(|it| it.games).sum::<u64>(), 2 * rated);
        paired.len()
    }
}
