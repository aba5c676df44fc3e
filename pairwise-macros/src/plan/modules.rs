//! The inline modules of a source file. The compiler tells a macro its place in a file, but not its
//! module, and tokens that a macro lexes have no places. So this reads the text.

pub(super) struct Modules {
    source: String,
    /// Where each line starts.
    lines: Vec<usize>,
    /// From each of these offsets on, the modules around, as in `a::b::`.
    paths: Vec<(usize, String)>,
}

impl Modules {
    pub(super) fn of(source: String) -> Modules {
        let (bytes, mut lines) = (source.as_bytes(), vec![0]);
        let (mut paths, mut path) = (Vec::new(), String::new());
        // For each open brace, the length of the path outside it; and the last two words.
        let (mut braces, mut words, mut at) = (Vec::new(), ["", ""], 0);
        while at < bytes.len() {
            let (start, before) = (at, path.len());
            at = token_end(&source, at);
            match bytes[start] {
                b' ' | b'\t' | b'\r' | b'\n' => continue,
                b'/' if at > start + 1 => continue,
                b'{' => {
                    braces.push(path.len());
                    if words[0] == "mod" {
                        path += words[1].trim_start_matches("r#");
                        path += "::";
                    }
                }
                b'}' => path.truncate(braces.pop().unwrap_or(0)),
                _ => {}
            }
            if path.len() != before {
                paths.push((at, path.clone()));
            }
            words = [words[1], &source[start..at]];
        }
        for (at, _) in source.match_indices('\n') {
            lines.push(at + 1);
        }
        Modules { source, lines, paths }
    }

    /// The modules around a place. Lines and characters count from one.
    pub(super) fn around(&self, line: usize, column: usize) -> &str {
        let Some(&start) = self.lines.get(line.wrapping_sub(1)) else { return "" };
        let offset = self.source[start..].char_indices().nth(column.saturating_sub(1));
        let at = start + offset.map_or(0, |(offset, _)| offset);
        self.paths[..self.paths.partition_point(|it| it.0 <= at)].last().map_or("", |it| &it.1)
    }
}

/// The end of the comment, literal, word or other character at `start`.
fn token_end(source: &str, start: usize) -> usize {
    let (bytes, mut at) = (source.as_bytes(), start + 1);
    let after = |from: usize, end: &str| {
        source
            .get(from..)
            .and_then(|it| it.find(end))
            .map_or(bytes.len(), |it| from + it + end.len())
    };
    match bytes[start..] {
        [b'/', b'/', ..] => at = after(start, "\n"),
        [b'/', b'*', ..] => {
            at += 1;
            while at < bytes.len() && !bytes[at..].starts_with(b"*/") {
                at = if bytes[at..].starts_with(b"/*") { token_end(source, at) } else { at + 1 };
            }
            at += 2;
        }
        [b'"', ..] => {
            while at < bytes.len() && bytes[at] != b'"' {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            at += 1;
        }
        [b'\'', b'\\', ..] => at = after(start + 3, "'"),
        // A quote that fits none of these starts a lifetime.
        [b'\'', _, b'\'', ..] => at += 2,
        [b'\'', 0x80..=0xff, ..] => at = token_end(source, at) + 1,
        [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | 0x80.., ..] => {
            while at < bytes.len()
                && matches!(bytes[at], b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'#' | 0x80..)
            {
                at += 1;
            }
            if let (Some(b'"'), [b'r', hashes @ ..] | [b'b' | b'c', b'r', hashes @ ..]) =
                (bytes.get(at), &bytes[start..at])
            {
                if hashes.iter().all(|&byte| byte == b'#') {
                    at = after(at + 1, &format!("\"{}", "#".repeat(hashes.len())));
                }
            }
        }
        _ => {}
    }
    at.min(bytes.len())
}

#[cfg(test)]
#[test]
fn braces_count_only_in_code() {
    for (source, expected) in [
        ("mod a { mod b {} mod r#in { fn f() {} @ } }", "a::in::"),
        ("mod a {} mod b; @", ""),
        ("pub mod /* { /* } */ */ größe // }\n{ 'é'; @ }", "größe::"),
        (r##"mod a { "}\"}" r#"}"}"# br"\" c"}" @ }"##, "a::"),
        (r#"mod a { ['}', b'}', '\'', '"', '\\', 'é','}'] f<'a>(&'a b) {} @ }"#, "a::"),
        ("macro_rules! m { ($n:ident) => { mod $n { mod tests { @ } } } }", "tests::"),
        ("mod a { @ /* \"", "a::"),
    ] {
        let before = source.split('@').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let modules = Modules::of(source.to_owned());
        assert_eq!(modules.around(before.split('\n').count(), column), expected, "{source}");
    }
}
