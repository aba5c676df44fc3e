//! The child's end: runs the rows that its parent sends.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::OnceLock;
use std::time::Duration;

use pairwise_core::Row;
use pairwise_report::fields::Reader;
use pairwise_report::outcome::RunRecord;

use super::protocol::{Answer, LAST_LINE, REQUEST_VARIABLE, Reply, Request};
use super::queue::Queue;
use crate::launch::process::Launch;
use crate::platform::{self, HOSTED, UNWINDS};

/// What the parent has sent. `None` follows the last row.
static ROWS: Queue<Option<Row>> = Queue::new();

/// The request that this process was started with, or has inherited.
pub(crate) fn request() -> Option<&'static Request> {
    static REQUEST: OnceLock<Option<Request>> = OnceLock::new();
    REQUEST.get_or_init(|| Request::decode(&Launch::get().variable(REQUEST_VARIABLE)?)).as_ref()
}

/// Whether this process's cases are recorded and summed up. Those of a child are not.
pub(crate) fn is_observed() -> bool {
    HOSTED && request().is_none()
}

/// Whether the parent is waiting for this very process, and not for one that started it. Where
/// panics abort, libtest's own process stands between the two.
pub(crate) fn is_asked(request: &Request) -> bool {
    !(cfg!(unix) && UNWINDS) || platform::parent_id() == Some(request.parent as u32)
}

/// Answers for the request's row and then, if this process `serves_many`, for those that follow.
/// `run` gives a row's record and the sides that it reached.
pub(crate) fn serve(
    request: &Request,
    serves_many: bool,
    run: &mut dyn FnMut(Row) -> (RunRecord, Vec<usize>),
) {
    // libtest passes no input on to the process that it starts where panics abort.
    let has_more = UNWINDS && listen() && serves_many;
    #[cfg(unix)]
    if !UNWINDS {
        platform::end_group_after(request.parent as u32);
    }
    send(&Answer::Ready);
    let mut rows = vec![Some(request.row.clone())];
    'rows: loop {
        for row in rows {
            let Some(row) = row else { break 'rows };
            let (record, reached) = run(row);
            let is_last = !has_more || request.ends_on_failure && record.outcome.is_trouble();
            send(&Answer::Reply(Reply { record, reached, is_last, ..Reply::default() }));
            if is_last {
                break 'rows;
            }
        }
        rows = ROWS.take(Duration::from_secs(60));
    }
    if !request.is_for_cases {
        end();
    }
}

/// Ends a process that cannot run the rows that its parent means.
pub(crate) fn refuse(has_other_lists: bool) -> ! {
    if has_other_lists {
        send(&Answer::OtherLists);
    }
    platform::exit_at_once(1)
}

/// Answers for a row whose panic is about to end the process.
pub(crate) fn send_last(record: RunRecord) {
    send(&Answer::Reply(Reply { record, is_last: true, ..Reply::default() }));
}

fn send(answer: &Answer) {
    let _ = io::stdout().write_all(answer.encode().as_bytes());
}

/// Starts the thread that fills [`ROWS`], if it can. That also keeps watch, since Ctrl-C and nextest's
/// time limit reach the parent's group only.
fn listen() -> bool {
    let (mut input, mut line) = (BufReader::new(platform::take_input()), String::new());
    let read = move || {
        while let Ok(1..) = input.read_line(&mut line) {
            let text = line.strip_suffix('\n').unwrap_or(&line);
            if text == LAST_LINE {
                return ROWS.send(vec![None]);
            }
            let (mut fields, mut rows) = (Reader::new(text), Vec::new());
            while let Some(row) = fields.numbers() {
                rows.push(Some(row));
            }
            ROWS.send(rows);
            line.clear();
        }
        end()
    };
    platform::spawn_thread(Box::new(read)).is_ok()
}

/// Ends this process, and whatever its rows have started.
fn end() -> ! {
    platform::kill_group(std::process::id());
    platform::exit_at_once(0)
}
