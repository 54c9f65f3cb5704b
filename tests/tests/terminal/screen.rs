//! The client on a pseudo-terminal, where it edits lines and uses colour.

use inarow_protocol::v2::{Event, Request, Say};
use inarow_tests::{Home, PATIENCE, ServerProcess, inarow};
use rexpect::session::PtySession;

use crate::client::waiting_bob;

/// Runs a shell script in which `$0` is the client.
pub fn on_terminal(home: &Home, script: &str) -> PtySession {
    let mut command = home.command("sh");
    command.env("TERM", "xterm").env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
    command.args(["-c", &format!("stty cols 100 rows 40; {script}")]).arg(inarow());
    rexpect::session::spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap()
}

#[track_caller]
pub fn after(terminal: &mut PtySession, shown: &str, keys: &str) -> String {
    let before = terminal.exp_string(shown).unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
    before
}

#[test]
fn every_way_of_leaving_restores_the_terminal() {
    for keys in ["\x03", "\x04", "quit\r", "quit\n"] {
        let home = Home::new();
        let script = r#"a=$(stty -g); "$0" play && [ "$a" = "$(stty -g)" ] && echo as it was"#;
        let mut terminal = on_terminal(&home, script);
        after(&mut terminal, "Your move (X) > ", keys);
        after(&mut terminal, "as it was", "");
    }
}

#[test]
fn stones_are_coloured_unless_no_color_is_set() {
    for (prefix, is_coloured) in [("unset NO_COLOR;", true), ("", false)] {
        let home = Home::new();
        let mut terminal = on_terminal(&home, &format!(r#"{prefix} exec "$0" play --moves b2"#));
        assert_eq!(after(&mut terminal, "(X)", "").contains("\x1b[31m"), is_coloured);
    }
}

#[test]
fn chat_does_not_damage_a_half_typed_line_and_ctrl_c_asks_before_it_resigns() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory"]);
    let mut bob = waiting_bob(&server);
    let mut terminal = on_terminal(&home, &format!(r#"exec "$0" join {}"#, server.address()));
    after(&mut terminal, "Your move (X) > ", "c");
    after(&mut terminal, "Your move (X) > c", "");
    bob.send(Request::Chat(Say::new("hurry")));
    after(&mut terminal, "<bob> hurry", "");
    after(&mut terminal, "Your move (X) > c", "3\r");
    after(&mut terminal, "You play c3", "\x03");
    after(&mut terminal, "Leaving resigns this game", "\x03");
    bob.until(|event| matches!(event, Event::Ended(_)).then_some(()));
}

#[test]
fn enter_takes_the_bot_at_once() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory", "--bot-after", "600"]);
    let mut terminal = on_terminal(&home, &format!(r#"exec "$0" join {}"#, server.address()));
    after(&mut terminal, "Enter plays the bot now", "\r");
    after(&mut terminal, "against bot, level 5", "");
}

#[test]
fn either_backspace_rubs_out_and_a_window_of_no_size_does_no_harm() {
    let home = Home::new();
    let script = r#"mkfifo go; (read _ < go; stty cols 0 rows 0 < /dev/tty; echo shrunk) &
        exec "$0" play --rules 9,9,5"#;
    let mut terminal = on_terminal(&home, script);
    after(&mut terminal, "Your move (X) > ", "c9\x08\x7fa1\r");
    after(&mut terminal, "You play a1", "");
    std::fs::write(home.join("go"), "\n").unwrap();
    after(&mut terminal, "shrunk", "resign\r");
    after(&mut terminal, "You resign", "");
}
