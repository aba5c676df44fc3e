//! The `expected` of an `accept:` line: text that all of a cause's failures have in their messages.

use pairwise_core::collect::IteratorExt;

/// Enough to tell one assertion from another.
const LONGEST: usize = 80;
/// More messages are sampled evenly.
const MOST_MESSAGES: usize = 400;

/// The longest run of whole words, from the first line of the first message, that each message
/// contains. Numbers, paths and whatever else varies from run to run thus drop out.
pub fn common_text(messages: &[&str]) -> Option<String> {
    let line = messages.first()?.trim().lines().next()?;
    // The places at which a word starts or ends.
    let (mut edges, mut in_word) = (Vec::new(), false);
    for (at, character) in line.char_indices().chain([(line.len(), ' ')]).take(4 * LONGEST) {
        let is_letter = character.is_alphanumeric() || character == '_';
        if !(in_word && is_letter) {
            edges.push(at);
        }
        in_word = is_letter;
    }
    // A long number may be a time or an id, which is the same in this run and not in the next.
    let is_source = line.starts_with("assertion failed: ");
    let is_fleeting = |word: &[usize]| {
        !is_source && line[word[0]..word[1]].bytes().count_where(u8::is_ascii_digit) >= 4
    };
    let mut best = "";
    for (first, &start) in edges.iter().enumerate() {
        let mut last = edges.partition_point(|&end| end <= start + LONGEST) - 1;
        last = edges[first..=last].windows(2).position(is_fleeting).map_or(last, |at| first + at);
        for message in messages.iter().step_by(messages.len().div_ceil(MOST_MESSAGES)) {
            while edges[last] - start > best.len() && !message.contains(&line[start..edges[last]]) {
                last -= 1;
            }
        }
        if last > first && edges[last] - start > best.len() {
            best = &line[start..edges[last]];
        }
        if best.len() > LONGEST / 2 {
            break;
        }
    }
    best.contains(char::is_alphanumeric).then(|| best.to_owned())
}

#[cfg(test)]
#[test]
fn what_varies_drops_out() {
    for (messages, expected) in [
        (&["over limit: 100", "over limit: 1000", "over limit: 250"][..], Some("over limit: ")),
        (&["12 bytes were lost", "7 bytes were lost"], Some(" bytes were lost")),
        (&["größe 1", "größe 2"], Some("größe ")),
        (&["\nassertion failed\n  left: 1"], Some("assertion failed")),
        (&["at 1798893263: the disk is full"], Some(": the disk is full")),
        (&["assertion failed: n < 4096"], Some("assertion failed: n < 4096")),
        (&["1, 2", "3, 4"], None),
        (&[""], None),
        (&[&"word ".repeat(500)], Some(&*"word ".repeat(16))),
    ] {
        assert_eq!(common_text(messages).as_deref(), expected);
    }
}
