//! What `inarow` and `inarow-server` must know of a Windows console. Elsewhere the answers are fixed.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

/// Whether the terminal obeys escape codes. On Windows, the first call switches them on.
pub fn obeys_escape_codes() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(system::try_escape_codes);
    *ANSWER
}

/// Whether the window was opened for this program, as by a double click, and so closes with it.
pub fn closes_with_us() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && system::is_only_process()
}

/// Keeps such a window open until its last lines have been read.
pub fn wait_before_closing() {
    // A console that fails has nothing left to show.
    let _ = writeln!(io::stdout(), "Press Enter to close this window.");
    let _ = io::stdin().read_line(&mut String::new());
}

#[cfg(not(windows))]
mod system {
    pub(super) fn try_escape_codes() -> bool {
        true
    }

    pub(super) fn is_only_process() -> bool {
        false
    }
}

#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "the console's functions have no safe binding in the standard library"
)]
mod system {
    use std::fs::File;
    use std::io::Write;
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{
        CONSOLE_SCREEN_BUFFER_INFO, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode,
        GetConsoleProcessList, GetConsoleScreenBufferInfo, SetConsoleMode,
    };

    /// Wine's console accepts the mode, and then prints the codes as text. So the test is whether a
    /// code that changes nothing moves the cursor.
    pub(super) fn try_escape_codes() -> bool {
        // With no console, whatever reads our output is not Windows.
        let Ok(mut screen) = File::options().read(true).write(true).open("CONOUT$") else {
            return true;
        };
        let (handle, mut mode) = (screen.as_raw_handle(), 0);
        // SAFETY: `screen` keeps the handle open, and `mode` is a place to write to.
        unsafe {
            GetConsoleMode(handle, &mut mode);
            SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
        let column = || {
            let mut info = CONSOLE_SCREEN_BUFFER_INFO::default();
            // SAFETY: `screen` keeps the handle open, and `info` is a place to write to.
            unsafe { GetConsoleScreenBufferInfo(handle, &mut info) };
            info.dwCursorPosition.X
        };
        let before = column();
        let is_obeyed = screen.write_all(b"\x1b[m").is_ok() && column() == before;
        if !is_obeyed {
            // This rubs out the three characters that were printed.
            let _ = screen.write_all(b"\x08\x08\x08   \x08\x08\x08");
        }
        is_obeyed
    }

    pub(super) fn is_only_process() -> bool {
        // SAFETY: the list has room for the one id that is asked for.
        unsafe { GetConsoleProcessList(&mut 0, 1) == 1 }
    }
}
