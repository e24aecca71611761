//! One module for each command.

pub mod build;
pub mod convert;
pub mod init;
pub mod migrate;
pub mod roundtrip;
pub mod tstogd;
pub mod typings;

pub enum Outcome {
    Success,
    InputErrors,
}

impl Outcome {
    fn of(failed_files: usize) -> Self {
        if failed_files == 0 { Self::Success } else { Self::InputErrors }
    }
}
