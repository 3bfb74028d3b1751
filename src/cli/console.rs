//! The console that Windows makes for a program which is started from a shortcut.
//!
//! Lifescope is a console program, so that a shell waits for its commands and gets their output and status.

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
    STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Closes the console if no other program, such as a shell, is in it. Tells whether it did.
pub(super) fn close_if_alone() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the pointers are to locals of the stated sizes, and no handle is used after the console has gone.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) != 1 {
            return false;
        }
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            // Or a later file could get the closed handle's number, and with it our messages.
            if GetConsoleMode(GetStdHandle(stream), &mut 0) != 0 {
                SetStdHandle(stream, std::ptr::null_mut());
            }
        }
        FreeConsole() != 0
    }
}

/// For when there is no console to write to.
pub(super) fn show_error(text: String) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Lifescope").set_description(text).show();
}
