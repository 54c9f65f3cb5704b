//! What the fuzz targets share.

use inarow_protocol::text::is_control;

/// Text that is shown to a person must not be able to steer their terminal.
#[track_caller]
pub fn assert_printable(text: impl ToString) {
    let text = text.to_string();
    assert!(!text.contains(is_control), "{text:?}");
}
