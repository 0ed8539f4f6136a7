//! Runs an operation one request at a time. The driver's loop is the only executor.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::Request;

/// The whole outside world. See [`Request`] for what it can do.
#[derive(Clone, Default)]
pub struct Host(Rc<RefCell<Mailbox>>);

#[derive(Default)]
struct Mailbox {
    request: Option<(Request, Vec<u8>)>,
    answer: Option<(String, Vec<u8>)>,
}

impl Host {
    pub(super) async fn exchange(&self, request: Request, bytes: Vec<u8>) -> (String, Vec<u8>) {
        *self.0.borrow_mut() = Mailbox { request: Some((request, bytes)), answer: None };
        poll_fn(|_| self.0.borrow_mut().answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

pub struct Task<T> {
    host: Host,
    operation: Pin<Box<dyn Future<Output = T>>>,
}

pub enum Step<T> {
    Ask(Request, Vec<u8>),
    Done(T),
}

impl<T> Task<T> {
    pub fn new(operation: impl FnOnce(Host) -> Pin<Box<dyn Future<Output = T>>>) -> Self {
        let host = Host::default();
        Self { operation: operation(host.clone()), host }
    }

    /// Runs to the next request, given the answer to the last one, if there was one.
    pub fn resume(&mut self, answer: String, bytes: Vec<u8>) -> Step<T> {
        self.host.0.borrow_mut().answer = Some((answer, bytes));
        match self.operation.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Step::Done(output),
            Poll::Pending => {
                let (request, bytes) = self
                    .host
                    .0
                    .borrow_mut()
                    .request
                    .take()
                    .expect("operations await only the host");
                Step::Ask(request, bytes)
            }
        }
    }
}
