//! Where nothing can confine a program: a folder is refused, so none of these types has a value.

use std::io;
use std::path::Path;

use tokio::process::Command;

use super::group::Group;
use super::language::Language;
use super::watch::Watch;
use crate::{Control, bad_input};

pub(super) enum Confiner {}

#[derive(Debug)]
pub(super) enum Confinement {}

pub(super) enum Scratch {}

impl Confiner {
    pub(super) fn new(class: &Path, _: &[&Path], _: &Control) -> anyhow::Result<Self> {
        Err(bad_input(format!(
            "the programs in {} cannot be confined: that needs Linux on x86-64 or ARM64. \
             --trust runs them with your own rights",
            class.display()
        )))
    }

    pub(super) fn confine(
        &mut self,
        _: &Path,
        _: &Path,
        _: Option<Language>,
    ) -> Result<Confinement, String> {
        match *self {}
    }
}

impl Confinement {
    pub(super) fn command(&self, _: Option<u64>) -> io::Result<(Command, Scratch)> {
        match *self {}
    }

    pub(super) fn refusal(&self, _: &io::Error) -> Option<String> {
        match *self {}
    }
}

pub(super) fn watch(_: u32, scratch: &Scratch, _: Option<u64>) -> io::Result<Watch> {
    match *scratch {}
}

pub(super) fn set_paused(_: &Group, _: bool) {}
