//! The floor: a server that reads a move and writes one to both players, and does nothing else.

use std::io;

use inarow_protocol::v2::{Event, Moved};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{GameId, Side};
use inarow_tests::{Home, ServerProcess, cell};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

use crate::client::encoded;
use crate::crowd;

/// The argument that makes this program the relay.
pub const ROLE: &str = "--be-the-relay";

pub fn start(home: &Home) -> ServerProcess {
    let program = std::env::current_exe().expect("this program's path");
    ServerProcess::spawn(home, home.command(program).arg(ROLE))
}

/// Pairs connections in the order in which they come, on one thread, as the server does.
pub fn serve() -> ! {
    let moved = Event::from(Moved::new(GameId(1), 1_u16, Side::X, cell("h8")).turn(Side::O));
    let moved: &[u8] = encoded(Encoding::Bincode, [moved]).to_vec().leak();
    let failure: io::Result<()> = crowd::run(async {
        let socket = TcpSocket::new_v4()?;
        socket.bind(([127, 0, 0, 1], 0).into())?;
        let listener = socket.listen(4096)?;
        println!("listening on {}", listener.local_addr()?);
        loop {
            let players = [listener.accept().await?.0, listener.accept().await?.0];
            tokio::spawn(relay(players, moved));
        }
    });
    panic!("the relay failed: {failure:?}");
}

async fn relay(mut players: [TcpStream; 2], moved: &[u8]) -> io::Result<()> {
    players.iter().try_for_each(|player| player.set_nodelay(true))?;
    let mut request = [0; 64];
    for turn in (0..crowd::PLIES).cycle() {
        if players[turn % 2].read(&mut request).await? == 0 {
            break;
        }
        for player in &mut players {
            player.write_all(moved).await?;
        }
    }
    Ok(())
}
