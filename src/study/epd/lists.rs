//! Positions that list each side's squares: `W:W31-50:B1-20`. Their commas and colons part no words.

/// Where the first one begins.
pub fn find(line: &str) -> Option<usize> {
    let begins_word = |&start: &usize| !line[..start].ends_with(char::is_alphanumeric);
    let starts = line.match_indices(['W', 'B', 'w', 'b', '?']).map(|(start, _)| start);
    starts.filter(begins_word).find(|&start| begins(&line[start..]))
}

fn begins(text: &str) -> bool {
    let [b'W' | b'B' | b'w' | b'b' | b'?', b':', b'W' | b'B' | b'w' | b'b', next, ..] = *text.as_bytes() else {
        return false;
    };
    next.is_ascii_digit() || b"Kk:".contains(&next)
}

/// The one that `text` begins with, and the rest. A space ends it, unless a list goes on.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let goes_on = |at: usize| {
        let next = text[at..].trim_start_matches(' ').trim_start_matches(['K', 'k']);
        text[..at].ends_with(',') && text[at..].starts_with(' ') && next.starts_with(|c: char| c.is_ascii_digit())
    };
    let mut ends = text.match_indices([' ', '\t', ';', '"', ']']).map(|(at, _)| at);
    begins(text).then(|| text.split_at(ends.find(|&at| !goes_on(at)).unwrap_or(text.len())))
}
