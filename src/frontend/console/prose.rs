//! The text in a game's file that is no part of its record, such as a title or a note.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use crate::game::Ply;
use crate::record::{Input, RESULTS, RawRecord, ReadOptions, Recorded};

/// How much text is read again, in all, to find such lines in the midst of a record.
const MOST_REREAD_BYTES: usize = 4 << 20;

/// Whole lines, as they are written back round the game.
#[derive(Clone, Debug, Default)]
pub struct Prose {
    before: String,
    after: String,
}

impl Prose {
    /// That of a file with one game.
    pub fn read<G: Recorded>(path: &Path, options: ReadOptions) -> Result<Self> {
        let (mut prose, mut is_past_game) = (Self::default(), false);
        for raw in Input::open(path, ReadOptions { warn: |_| {}, ..options })?.raws::<G>() {
            let raw = raw?;
            if raw.read()?.is_some() {
                prose.add_unread(&raw);
                is_past_game = true;
            } else {
                if is_past_game { &mut prose.after } else { &mut prose.before }.push_str(&raw.text);
            }
        }
        Ok(prose)
    }

    /// Adds the lines without which the record reads the same, unless they are the format's own.
    fn add_unread<G: Recorded>(&mut self, RawRecord { format, text, .. }: &RawRecord<G>) {
        let rewrite = |lines: &[&str]| Some((format.writer.write)(&(format.read)(&lines.concat(), Ply::MAX).ok()??));
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let written = rewrite(&lines);
        let counts: Vec<usize> = (1..=lines.len()).collect();
        let (head, rest) = lines.split_at(counts.partition_point(|&count| rewrite(&lines[count..]) == written));
        let unread = counts[..rest.len()].partition_point(|count| rewrite(&rest[..rest.len() - count]) == written);
        let (body, tail) = rest.split_at(rest.len() - unread);

        let own: HashSet<&str> = written.iter().flat_map(|text| text.lines()).chain(RESULTS).collect();
        let is_prose = |line: &&str| {
            let line = line.trim();
            !own.contains(line) && !(format.recognises)(line) && !line.contains(" encoding=") || line.is_empty()
        };
        let doubtful = (0..body.len()).filter(|&at| !body[at].trim().is_empty() && is_prose(&body[at]));
        let is_unread = |&at: &usize| rewrite(&[&body[..at], &body[at + 1..]].concat()) == written;
        let within = doubtful.take(MOST_REREAD_BYTES / text.len()).filter(is_unread).map(|at| body[at]);
        self.before.extend(head.iter().copied().filter(is_prose).chain(within));
        self.after.extend(tail.iter().copied().filter(is_prose));
    }

    /// The text of the file, with `game` in its place.
    pub fn around(&self, game: &str) -> String {
        let [before, after] = [&self.before, &self.after].map(|text| text.trim_start_matches('\n').trim_end());
        let before = if before.is_empty() { String::new() } else { format!("{before}\n\n") };
        format!("{before}{game}{after}{}", if after.is_empty() { "" } else { "\n" })
    }
}
