//! What the player is told of a code that they asked for.

use inarow_protocol::v2::{CodeUse, CodeUsed, NewCode};
use inarow_server::terminal_qr;

use super::output::Output;
use crate::drawing::BOLD;

pub(super) fn show(NewCode { what, code, left_ms, name, link, .. }: &NewCode, out: &mut Output) {
    let name = name.as_deref().unwrap_or_default();
    let effect = match what {
        CodeUse::Device => format!("plays as {name} too"),
        CodeUse::Recovery => format!("alone has the name {name}"),
        _ => "organises too".into(),
    };
    if let Some(link) = link.as_ref().filter(|_| !out.is_piped()) {
        out.print(terminal_qr(link).trim_end());
    }
    let minutes = left_ms / 60_000;
    out.print(format!(
        "The code is {BOLD}{code}{BOLD:#}. It works once, within {minutes} minutes."
    ));
    out.print(format!("The device that uses it {effect}."));
    if let Some(link) = link {
        out.print(format!("In a browser: {link}"));
    }
    out.print(format!("In a terminal: inarow join --code {code}"));
}

pub(super) fn on_used(CodeUsed { what, name, .. }: &CodeUsed, out: &mut Output) {
    out.notify(match what {
        CodeUse::Device => "Another device has used your code.".into(),
        CodeUse::Recovery => format!("{name} has the name back."),
        _ => format!("{name} now organises. To undo it: kick {name}"),
    });
}
