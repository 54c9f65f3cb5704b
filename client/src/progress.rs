//! Progress bars, which go to standard error and only when it is a terminal.

use std::time::Duration;

use anstream::adapter::strip_str;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for so many steps. It clears itself when dropped.
pub(crate) fn bar(steps: u64) -> ProgressBar {
    styled(ProgressBar::new(steps), "[{bar:24}] {pos}/{len}, {eta} left  {wide_msg}")
}

/// A spinner for work of unknown length. It clears itself when dropped.
pub(crate) fn spinner() -> ProgressBar {
    styled(ProgressBar::new_spinner(), "{spinner} {elapsed}  {wide_msg}")
}

/// Puts a remark beside a spinner, and some lines under it.
pub(crate) fn show_below(spinner: &ProgressBar, remark: &str, lines: &str) {
    spinner.set_style(
        ProgressStyle::with_template("{spinner} {elapsed}  {msg}").expect("the template is valid"),
    );
    spinner.set_message(format!("{remark}\n{}", strip_str(lines.trim_end())));
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
