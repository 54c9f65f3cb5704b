//! A link as a QR code.

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::console;

/// A link as a QR code of about 17 lines, in colours that scan on any terminal.
pub fn terminal_qr(link: &str) -> String {
    let Some(code) = code(link) else { return String::new() };
    // The light modules are the ones drawn, which is right on a dark terminal without colour too.
    let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    if !console::obeys_escape_codes() {
        return picture + "\n";
    }
    picture.lines().map(|line| format!("\x1b[97;40m{line}\x1b[0m\n")).collect()
}

/// The code's rows, in which `1` is dark.
pub(crate) fn modules(link: &str) -> Vec<String> {
    let Some(code) = code(link) else { return Vec::new() };
    let picture = code.render().quiet_zone(false).dark_color('1').light_color('0').build();
    picture.lines().map(str::to_owned).collect()
}

/// A screen is never smudged, so the least redundancy will do, and it has the largest modules.
fn code(link: &str) -> Option<QrCode> {
    QrCode::with_error_correction_level(link, EcLevel::L).ok()
}
