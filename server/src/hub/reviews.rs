//! The line of reviews. They are served in order, so that the first of a room's is done in a moment,
//! and not all of them at the end.

use std::collections::VecDeque;

use inarow_protocol::v2::RequestId;

use super::jobs::busy;
use super::refusal::Handled;
use super::{ConnId, Hub};
use crate::coach::{Job, ReviewJob};
use crate::limits::MAX_REVIEWS;

/// The oldest first. As many are under way as there are threads.
pub(super) type Reviews = VecDeque<InLine>;

#[derive(Debug)]
pub(super) struct InLine {
    conn: ConnId,
    id: Option<RequestId>,
    /// As it was before its present step, to go on with after an analysis.
    job: Box<ReviewJob>,
}

impl Hub {
    pub(super) fn start_review(&mut self, conn: ConnId, job: Box<ReviewJob>) -> Handled {
        self.check_may_be_helped(conn)?;
        let readers = self.reviews.iter().map(|review| review.conn);
        if !readers.clone().any(|reader| reader == conn)
            && !self.has_share(conn, MAX_REVIEWS, readers)
        {
            return Err(busy());
        }
        self.drop_job(conn);
        let (id, place) = (self.context.take_id(conn), self.place_at(self.reviews.len()));
        self.context.send_with_id(conn, id, job.head.clone().place(place).into());
        self.reviews.push_back(InLine { conn, id, job });
        self.serve_reviews();
        Ok(())
    }

    pub(super) fn go_on_reviewing(&mut self, conn: ConnId, rest: Box<ReviewJob>) {
        if let Some(review) = self.reviews.iter_mut().find(|review| review.conn == conn) {
            review.job = rest;
        }
        self.serve_reviews();
    }

    pub(super) fn end_review(&mut self, conn: ConnId) {
        let Some(index) = self.reviews.iter().position(|review| review.conn == conn) else {
            return;
        };
        self.reviews.remove(index);
        // Each review behind it has moved up by one.
        for (index, review) in self.reviews.iter().enumerate().skip(index) {
            if let Some(place) = self.place_at(index) {
                let part = review.job.head.clone().place(Some(place));
                self.context.send_with_id(review.conn, review.id, part.into());
            }
        }
        self.serve_reviews();
    }

    /// Starts a step of each review whose turn it is, unless its reader has a job under way.
    pub(super) fn serve_reviews(&mut self) {
        for index in 0..self.reviews.len().min(self.context.settings.threads) {
            let InLine { conn, id, ref job } = self.reviews[index];
            if !self.coached.contains(&conn) {
                self.queue_step(conn, id, Box::new(Job::Review(job.clone())));
            }
        }
    }

    fn place_at(&self, index: usize) -> Option<u16> {
        index.checked_sub(self.context.settings.threads).map(|ahead| ahead as u16 + 1)
    }
}
