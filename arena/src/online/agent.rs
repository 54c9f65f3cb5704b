//! Follows a server's events on a program's behalf, and asks it for its moves.

use std::time::Duration;

use anyhow::bail;
use inarow_protocol::client::{Connection, Update};
use inarow_protocol::v2::{
    AboutOffer, AboutTournament, Ended, Entrant, ErrorCode, Event, Refusal, Request, RequestId,
    Say, Seek, Stage, Start, Tournament,
};
use inarow_protocol::{
    Action, BySide, Clock, Ending, Offer, Opponent, Record, Referee, Rules, Side,
};
use inarow_records::{Appender, SavedGame};

use super::{News, Options};
use crate::Control;
use crate::hash::mix;
use crate::player::{Fault, GameState, Player, Terms, TimeControl, Turn};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Agent<'a> {
    options: &'a Options,
    player: Player,
    server: Connection,
    file: Option<Appender>,
    control: &'a Control,
    tell: &'a mut dyn FnMut(News<'_>) -> anyhow::Result<()>,
    finished: u64,
    /// A server may tell of this game again after a lost link.
    last_game: Option<Record>,
    seat: Option<Seat>,
    /// How far the tournament has come, once it has been entered.
    stage: Option<Stage>,
    /// To send again if the server found it too fast.
    last_request: Request,
}

/// The program's part in the game in progress.
struct Seat {
    state: GameState,
    side: Side,
    seed: u64,
    time: TimeControl,
}

impl Seat {
    fn turn(&self) -> Turn<'_> {
        Turn { state: &self.state, side: self.side, seed: self.seed, time: self.time }
    }
}

impl<'a> Agent<'a> {
    pub(super) fn new(
        options: &'a Options,
        player: Player,
        mut server: Connection,
        file: Option<Appender>,
        control: &'a Control,
        tell: &'a mut dyn FnMut(News<'_>) -> anyhow::Result<()>,
    ) -> Self {
        // A ladder outlasts any restart of its server.
        if options.tournament.is_some() {
            server.set_patience(None);
        }
        Self {
            options,
            player,
            server,
            file,
            control,
            tell,
            finished: 0,
            last_game: None,
            seat: None,
            stage: None,
            last_request: Request::Ping,
        }
    }

    pub(super) async fn play(&mut self) -> anyhow::Result<()> {
        if let Some(rules) = self.options.rules {
            self.warm_up(self.terms(rules, self.options.clock)).await?;
        }
        self.ask_for_a_game().await?;
        while !self.is_done() {
            match self.server.next().await? {
                Update::Event(event) => self.handle(event).await?,
                Update::Lost(cause) => self.control.warn(format!("{cause}. Trying again")),
                Update::Back => {
                    self.drop_game();
                    // If the seat was held, `started` follows, and we seek once that game is over.
                    if self.options.tournament.is_some() || !self.server.welcome().seated {
                        self.ask_for_a_game().await?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Resigns and withdraws, so that nobody waits for a program that has gone.
    pub(super) async fn leave(mut self) {
        let entered =
            self.stage.filter(|&stage| stage != Stage::Finished).and(self.options.tournament);
        let withdrawal = entered.map(|id| Request::Withdraw(AboutTournament::new(id)));
        for request in withdrawal.into_iter().chain(self.seat.map(|_| Request::Resign)) {
            // The server has taken both kinds of request before.
            let _ = self.server.send(request).await;
        }
        self.player.close().await;
    }

    fn is_done(&self) -> bool {
        self.options.games == Some(self.finished)
            || self.stage == Some(Stage::Finished) && self.seat.is_none()
    }

    async fn handle(&mut self, event: Event) -> anyhow::Result<()> {
        match event {
            Event::Started(_) => self.start().await?,
            Event::Moved(_) | Event::Undone(_) => self.act_if_due().await?,
            Event::Chosen(chosen) => {
                if let Some(Seat { state, .. }) = &mut self.seat {
                    state.choices.push(chosen.choice);
                }
                self.act_if_due().await?;
            }
            Event::Ended(Ended { result, reason, line, .. }) => {
                self.finish(Ending { result, reason, line }).await?;
            }
            Event::Aborted(_) => {
                self.drop_game();
                self.seek_again().await?;
            }
            Event::Offered(offered) if offered.what != Offer::Rematch => {
                self.decline(offered.what).await?;
            }
            Event::Waiting(_) if self.finished == 0 => {
                let place = self.server.place();
                (self.tell)(News::Status(format!("waiting for an opponent at {place}")))?;
            }
            Event::Tournament(news) if Some(news.tournament) == self.options.tournament => {
                self.follow(&news).await?;
            }
            Event::Error(refusal) => self.refused(refusal).await?,
            _ => {}
        }
        Ok(())
    }

    async fn decline(&mut self, what: Offer) -> anyhow::Result<()> {
        let text = "I am a program, and play on: no draws and no takebacks.";
        self.server.send(Request::Chat(Say::new(text))).await?;
        // This may be refused, if our move has ended the offer or the server is older. With an id, the
        // refusal is not taken for that of a move.
        if self.server.welcome().ids {
            self.server.ask(RequestId(0), Request::DeclineOffer(AboutOffer::new(what))).await?;
        }
        Ok(())
    }

    async fn refused(&mut self, Refusal { code, message, .. }: Refusal) -> anyhow::Result<()> {
        match code {
            ErrorCode::TooFast | ErrorCode::Storage => {
                tokio::time::sleep(RETRY_PAUSE).await;
                self.send(self.last_request.clone()).await
            }
            // The game moved on while the player thought.
            ErrorCode::StaleMove | ErrorCode::NotPlaying | ErrorCode::NotYourTurn => Ok(()),
            ErrorCode::AlreadyPlaying => Ok(()),
            // The organiser has muted the program, which plays on.
            ErrorCode::NotAllowed if self.seat.is_some() => Ok(()),
            _ => bail!("{} refused: {message}", self.server.place()),
        }
    }

    async fn follow(&mut self, news: &Tournament) -> anyhow::Result<()> {
        let (id, name) = (news.tournament, self.server.welcome().name.clone());
        let is_first = self.stage.replace(news.state).is_none();
        if news.state == Stage::Finished {
            let own = (1..).zip(&news.players).find(|(_, entrant)| entrant.name == name);
            let result = own.map(|(place, Entrant { points, .. })| {
                format!(": {name} has {points} points, place {place} of {}", news.entrants)
            });
            let status = format!("tournament {id} is over{}", result.unwrap_or_default());
            (self.tell)(News::Status(status))?;
        } else if is_first {
            (self.tell)(News::Status(format!("{name} has entered tournament {id}")))?;
            if self.seat.is_none() {
                self.warm_up(self.terms(news.rules, Some(news.clock))).await?;
            }
        }
        Ok(())
    }

    fn terms(&self, rules: Rules, clock: Option<Clock>) -> Terms {
        let given = TimeControl { move_time: self.options.move_time, clock };
        let time = self.options.player.time(given, DEFAULT_MOVE_TIME);
        // The server keeps the clock, whatever the player's own option says.
        Terms { rules, time: TimeControl { clock, ..time } }
    }

    /// Starts the program while no clock is running yet.
    async fn warm_up(&mut self, terms: Terms) -> anyhow::Result<()> {
        match self.player.prepare(terms).await {
            Ok(()) => Ok(()),
            Err(Fault::Fatal(error)) => Err(error),
            Err(Fault::Forfeit(forfeit)) => {
                bail!("{} does not start: {}", self.options.player.name, forfeit.story)
            }
        }
    }

    async fn start(&mut self) -> anyhow::Result<()> {
        self.drop_game();
        let Some(mirror) = self.server.game() else { return Ok(()) };
        let Some(side) = mirror.you else { return Ok(()) };
        let terms = self.terms(mirror.game.rules(), mirror.clock);
        let state = GameState::new(mirror.id.0, Referee::clone(mirror), mirror.names.clone());
        let seed = mix(self.options.seed.unwrap_or_else(|| fastrand::u64(..)), self.finished);
        self.seat = Some(Seat { state, side, seed, time: terms.time });
        match self.player.prepare(terms).await {
            Ok(()) => self.act_if_due().await,
            Err(fault) => self.give_up(fault).await,
        }
    }

    /// Forgets a game that has no end. A script would wait for one, so it is started again.
    fn drop_game(&mut self) {
        if self.seat.take().is_some() {
            self.player.discard();
        }
    }

    async fn act_if_due(&mut self) -> anyhow::Result<()> {
        let (Some(seat), Some(mirror)) = (&mut self.seat, self.server.game()) else {
            return Ok(());
        };
        let state = &mut seat.state;
        (state.referee, state.names) = (Referee::clone(mirror), mirror.names.clone());
        state.left_ms =
            BySide::from_fn(|side| Some(mirror.left_ms?[side].min(i32::MAX as u64 - 1) as i64));
        seat.side = mirror.you.unwrap_or(seat.side);
        if mirror.actor() != Some(seat.side) {
            return Ok(());
        }
        let reply = self.player.reply(&seat.turn()).await;
        let request = reply.and_then(|reply| {
            let Some(action) = reply.action else { return Ok(Request::Resign) };
            seat.state.clone().take(action)?;
            Ok(if let Action::Place(cell) = action {
                mirror.move_to(cell).into()
            } else {
                action.into()
            })
        });
        match request {
            _ if self.control.is_halted() => Ok(()),
            Ok(request) => self.send(request).await,
            Err(fault) => self.give_up(fault).await,
        }
    }

    async fn give_up(&mut self, fault: Fault) -> anyhow::Result<()> {
        let story = match fault {
            Fault::Fatal(error) => return Err(error),
            Fault::Forfeit(forfeit) => forfeit.story,
        };
        let name = &self.options.player.name;
        self.control.warn(format!("{name} resigns, and is started again: {story}"));
        self.player.discard();
        self.send(Request::Resign).await
    }

    async fn finish(&mut self, ending: Ending) -> anyhow::Result<()> {
        let Some(seat) = self.seat.take() else { return Ok(()) };
        self.player.finish(&seat.turn(), &ending).await;
        let GameState { number, referee, names: BySide { x, o }, .. } = seat.state;
        let (rules, moves, Ending { result, reason, .. }) =
            (referee.game.rules(), referee.game.moves().into(), ending);
        let record = Record { game: number, rules, x, o, moves, result, reason };
        if self.last_game.replace(record.clone()).as_ref() == Some(&record) {
            return self.seek_again().await;
        }
        let saved = SavedGame {
            tournament: self.server.game().and_then(|mirror| Some(mirror.tournament?.0)),
            ..record.into()
        };
        self.file.as_mut().map(|file| file.append(&saved)).transpose()?;
        (self.tell)(News::Game(&saved, seat.side))?;
        self.finished += 1;
        self.seek_again().await
    }

    /// A tournament pairs its players by itself.
    async fn seek_again(&mut self) -> anyhow::Result<()> {
        let is_due = self.options.tournament.is_none() && !self.is_done();
        if is_due { self.ask_for_a_game().await } else { Ok(()) }
    }

    async fn ask_for_a_game(&mut self) -> anyhow::Result<()> {
        let &Options { tournament, ref room, rules, swap2, side, clock, .. } = self.options;
        let seek = Seek::new().opponent(Opponent::Human).room(room.clone()).rules(rules);
        let seek = seek.side(side).clock(clock).start(swap2.then_some(Start::Swap2));
        self.send(tournament.map_or(seek.into(), |id| Request::Enter(AboutTournament::new(id))))
            .await
    }

    async fn send(&mut self, request: Request) -> anyhow::Result<()> {
        self.last_request = request.clone();
        Ok(self.server.send(request).await?)
    }
}
