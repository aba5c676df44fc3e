//! Messages from a thread that reads a pipe. `mpsc` would add three kinds of channel to every user's
//! cold build, for each type of message.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::platform::lock;

pub(super) struct Queue<T> {
    messages: Mutex<Vec<T>>,
    arrival: Condvar,
}

impl<T> Queue<T> {
    pub(super) const fn new() -> Self {
        Queue { messages: Mutex::new(Vec::new()), arrival: Condvar::new() }
    }

    /// Takes several at once, since each call wakes the other thread.
    pub(super) fn send(&self, mut messages: Vec<T>) {
        lock(&self.messages).append(&mut messages);
        self.arrival.notify_one();
    }

    /// All the messages so far. If there are none, it waits for one, but no longer than `patience`.
    pub(super) fn take(&self, patience: Duration) -> Vec<T> {
        let mut messages = lock(&self.messages);
        if messages.is_empty() {
            let Ok(woken) = self.arrival.wait_timeout(messages, patience) else {
                return Vec::new();
            };
            messages = woken.0;
        }
        std::mem::take(&mut messages)
    }
}
