//! Finding the patterns of a text that holds several, or that holds one among prose.

use super::line::{self, looks_like_rule};
use super::rle::is_runs;
use super::rle_header::{Header, starts_header};
use super::{Line, Lines, ParseError, lif};
use crate::{Pattern, Rule};

const MAX_ENTRIES: usize = 1 << 21;
/// Programs wrap RLE at about 70 columns, so in a list a much shorter line is not continued.
const WRAPPED: usize = 50;
/// A longer rest of a line is not searched for further patterns, which would take quadratic time.
const MAX_REST: usize = 4096;
const NO_END: &str = "the pattern has no !, so it may be cut short";

/// One pattern of a [`collection`], not yet read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which the pattern starts, from 1.
    pub line: usize,
    /// The name that the collection gives it.
    pub name: Option<String>,
    text: String,
    /// The number of the first line of `text`.
    first_line: usize,
    /// The rule, if the collection gives it outside `text`.
    rule: Option<Result<Rule, ParseError>>,
    /// What is wrong with it, or doubtful after it.
    remark: Option<Result<ParseError, ParseError>>,
}

impl Entry {
    /// Reads the pattern, under `rule` if one is given. Lines count from the start of the collection.
    pub fn parse(&self, rule: Option<Rule>) -> Result<Pattern, ParseError> {
        let placed = |error: ParseError| ParseError {
            line: error.line + self.first_line - 1,
            ..error
        };
        let doubt = self.remark.clone().transpose()?;
        let rule = rule.map(Ok).or_else(|| self.rule.clone()).transpose()?;
        let mut pattern = super::parse(&self.text, rule).map_err(placed)?;
        pattern.name = self.name.clone().or(pattern.name);
        pattern.warning = (pattern.warning.map(|it| placed(*it)).or(doubt)).map(Box::new);
        Ok(pattern)
    }
}

/// What the last pattern was, which decides how a doubtful line is taken.
#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    #[default]
    Nothing,
    Headed,
    Wrapped,
    OneLine,
    Code,
    Ship,
}

#[derive(Default)]
struct Scan<'a> {
    text: &'a str,
    /// Each with its text, which is copied only if there turns out to be a collection.
    entries: Vec<(Entry, &'a str)>,
    last: Last,
    /// The first of the comments since the last pattern or prose, and the name among them.
    comments: Option<Line<'a>>,
    name: Option<&'a str>,
    /// The rule for patterns with no header.
    rule: Option<Result<Rule, ParseError>>,
    starts_with_prose: bool,
    /// Whether anything was found that a file of one pattern cannot hold.
    is_collection: bool,
    /// The first line before any pattern that looks like part of one.
    stray: Option<ParseError>,
}

fn rule_in(line: Line, text: &str) -> Result<Rule, ParseError> {
    text.parse().map_err(|error| line.error_at(text, error))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split([' ', '\t', ',', ';', '"']);
    words.filter(|word| !word.is_empty())
}

/// Whether `text` starts with a word that is RLE or nearly so, and cannot be a word of prose.
fn looks_like_runs(text: &str) -> bool {
    let word = text.split([' ', '\t', '!']).next().unwrap_or_default();
    let is_symbol = |it: &u8| it.is_ascii_digit() || b"bo$.ABCDE".contains(it);
    let has_count = word.contains(|it: char| it.is_ascii_digit());
    word.contains(['o', 'A'])
        && (word.contains('$') || (has_count && text[word.len()..].starts_with('!')))
        && 3 * word.bytes().filter(is_symbol).count() >= 2 * word.len()
}

fn is_picture(text: &str) -> bool {
    text.contains(['O', 'o', '*']) && text.len() > 1 && text.bytes().all(|it| b".Oo*".contains(&it))
}

impl<'a> Scan<'a> {
    /// From the start of `first` to the end of `last`, which are slices of the text.
    fn between(&self, first: &str, last: &str) -> &'a str {
        let offset = |it: &str| it.as_ptr().addr() - self.text.as_ptr().addr();
        &self.text[offset(first)..offset(last) + last.len()]
    }

    fn add(&mut self, line: Line, text: &'a str, kind: Last) -> &mut Entry {
        let entry = Entry {
            line: line.number,
            first_line: line.number,
            name: self.name.take().map(str::to_owned),
            rule: self.rule.clone().filter(|_| kind != Last::Headed),
            remark: self.stray.take().map(Ok),
            ..Entry::default()
        };
        (self.last, self.comments) = (kind, None);
        &mut self.entries.push_mut((entry, text)).0
    }

    fn lines(&mut self, mut lines: impl Lines<'a>) {
        let mut rest = None;
        while let Some(line) = rest.take().or_else(|| lines.next())
            && self.entries.len() <= MAX_ENTRIES
        {
            let text = line.content();
            if line.is_comment() {
                self.comment(line);
            } else if text.is_empty() || self.ship(line) || self.codes(line) {
            } else if is_header(line, &lines) {
                rest = self.rle(line, true, &mut lines);
            } else if self.starts_runs(line, &lines) {
                rest = self.rle(line, false, &mut lines);
            } else {
                self.prose(line);
            }
        }
    }

    fn comment(&mut self, line: Line<'a>) {
        self.comments.get_or_insert(line);
        let name = line.argument("#N").or(line.after("!Name:"));
        self.name = name.filter(|it| !it.is_empty()).or(self.name);
        if let Some(rule) = line.rule().filter(|it| looks_like_rule(it)) {
            self.rule = Some(rule_in(line, rule));
        }
    }

    fn prose(&mut self, line: Line<'a>) {
        let text = line.content();
        if text.starts_with(char::is_alphabetic)
            && let Ok(rule) = text.trim_end_matches(':').parse()
        {
            self.rule = Some(Ok(rule));
        } else if matches!(self.last, Last::Code | Last::Ship) {
            let cause = "this line is not like the others of the list; a comment starts with #";
            self.add(line, "", self.last).remark = Some(Err(line.error(0, cause)));
        } else if is_picture(text) || lif::is_pair(line) || words(text).any(looks_like_runs) {
            let doubt = line.error(0, "this may be a pattern, but is taken as a comment");
            match self.entries.last_mut() {
                Some((entry, _)) => _ = entry.remark.get_or_insert(Ok(doubt)),
                None => _ = self.stray.get_or_insert(doubt),
            }
        }
        self.starts_with_prose |= self.entries.is_empty();
        self.comments = None;
    }

    /// A line of the 5S project: population, rule, dx, dy, period, RLE and perhaps a name.
    fn ship(&mut self, line: Line<'a>) -> bool {
        let mut fields = line.content().splitn(6, ',').map(str::trim);
        let is_number = |it: Option<&str>| it.is_some_and(|it| it.parse::<i64>().is_ok());
        let rule = is_number(fields.next()).then(|| fields.next()).flatten();
        let Some(rule) = rule.filter(|it| it.starts_with(char::is_alphabetic) || it.contains('/'))
        else {
            return false;
        };
        let has_motion = (0..3).all(|_| is_number(fields.next()));
        let Some(rest) = fields.next().filter(|_| has_motion) else {
            return false;
        };
        let (runs, name) = rest.split_at(rest.find('!').map_or(rest.len(), |it| it + 1));
        let name = name.trim_start_matches([',', ' ', '\t', '#']);
        self.name = Some(name).filter(|it| !it.is_empty()).or(self.name);
        self.is_collection = true;
        let entry = self.add(line, runs, Last::Ship);
        entry.rule = Some(rule_in(line, rule));
        if !runs.ends_with('!') {
            entry.remark = Some(Err(line.error_at_end(NO_END)));
        }
        true
    }

    /// Apgcodes, and after them perhaps a rule or a name. After an RLE file they are only a remark.
    fn codes(&mut self, line: Line<'a>) -> bool {
        let codes = Vec::from_iter(words(line.text).take_while(|it| Pattern::is_apgcode(it)));
        let Some(last) = codes.last().filter(|_| self.last != Last::Headed) else {
            return false;
        };
        let rest = self.between(last, line.text)[last.len()..].trim_matches([' ', '\t', ',', '"']);
        let rule =
            words(rest).find(|it| it.starts_with(char::is_alphabetic) && looks_like_rule(it));
        let name = Some(rest.trim_start_matches(['#', ' ']))
            .filter(|it| rule != Some(it) && it.contains(char::is_alphabetic));
        self.name = name.or(self.name);
        self.is_collection |= self.text.trim() != *last;
        for code in codes {
            let entry = self.add(line, code, Last::Code);
            entry.rule = rule.map(|it| rule_in(line, it)).or(entry.rule.take());
        }
        true
    }

    fn starts_runs(&self, line: Line, later: &impl Lines<'a>) -> bool {
        let text = line.content();
        let is_list = matches!(self.last, Last::Nothing | Last::OneLine);
        let may_wrap = self.last == Last::Nothing || text.len() >= WRAPPED;
        let is_plain = is_runs(text) && text.contains(['o', 'b']);
        let is_continued =
            || (later.clone().next()).is_some_and(|it| looks_like_runs(it.content()));
        looks_like_runs(text)
            || (is_plain && ((is_list && text.contains('!')) || (may_wrap && is_continued())))
    }

    /// Takes the lines of one RLE, and returns what follows it on its last line.
    fn rle(
        &mut self,
        first: Line<'a>,
        is_headed: bool,
        lines: &mut impl Lines<'a>,
    ) -> Option<Line<'a>> {
        let is_one_line = !is_headed && self.last == Last::OneLine && first.text.len() < WRAPPED;
        let (mut line, mut has_body) = (first, !is_headed);
        let end = loop {
            let runs_follow =
                || (lines.clone().find(|it| it.is_body())).is_some_and(|it| is_runs(it.text));
            let is_comment = match line.content() {
                "!" => !has_body && runs_follow(),
                text => {
                    text.starts_with('#') || (text.starts_with('!') && (!has_body || runs_follow()))
                }
            };
            if let Some(end) = line.text.find('!').filter(|_| !is_comment) {
                break Some(end + 1);
            }
            has_body |= line.is_body() && !line.text.contains('=');
            let is_next_pattern =
                |it: &Line| starts_header(it.text) || (has_body && it.argument("#N").is_some());
            match lines
                .clone()
                .next()
                .filter(|it| !is_one_line && !is_next_pattern(it))
            {
                Some(_) => line = lines.next()?,
                None => break None,
            }
        };
        let (runs, rest) = line.text.split_at(end.unwrap_or(line.text.len()));
        let top = self.comments.filter(|_| is_headed).unwrap_or(first);
        let kind = match is_headed {
            true => Last::Headed,
            false if line.number == first.number => Last::OneLine,
            false => Last::Wrapped,
        };
        let is_folded = is_headed && first.text.contains(['$', '!']);
        self.is_collection |= is_folded || (is_headed && self.starts_with_prose);
        let text = self.between(top.text, runs);
        let entry = self.add(first, text, kind);
        entry.first_line = top.number;
        if end.is_none() && !is_headed {
            entry.remark = Some(Err(line.error_at_end(NO_END)));
        }
        let own_header = is_folded
            .then(|| unfolded(first.text))
            .flatten()
            .map(|it| it.0);
        if let Some(header) = own_header {
            let at = header.as_ptr().addr() + header.len() - text.as_ptr().addr();
            entry.text = format!("{}\n{}", &text[..at], &text[at..]);
        }
        if is_headed {
            let text = own_header.unwrap_or(first.text);
            self.entries.last_mut()?.0.rule = self.pass_header(Line { text, ..first }).map(Ok);
        }
        let rest = Line {
            text: rest.trim_start_matches([',', ';', ' ', '\t']),
            ..line
        };
        let is_start = rest.content().starts_with('#') || starts_header(rest.text);
        if is_start || (!is_headed && rest.text.len() <= MAX_REST && looks_like_runs(rest.text)) {
            return Some(rest);
        }
        if words(rest.text).any(looks_like_runs) {
            self.prose(rest);
        }
        None
    }

    /// Returns the rule that the text before `header` gives, if it names none itself.
    fn pass_header(&mut self, header: Line) -> Option<Rule> {
        let own = Header::default().read(header).ok().flatten();
        let earlier = self
            .rule
            .take()
            .and_then(Result::ok)
            .filter(|_| own.is_none());
        let is_life = match own {
            Some(rule) => rule.parse() == Ok(Rule::LIFE),
            None => earlier.is_none_or(|it| it == Rule::LIFE),
        };
        let cause =
            "a later pattern has no rule, and may or may not share this one; give it a header";
        self.rule = (!is_life).then(|| Err(header.error(0, cause)));
        earlier
    }

    /// The inside of a forum's `[code]` block, which is a file of any format.
    fn block(&mut self, text: &'a str, first_line: usize) {
        let mut inner = Scan {
            text: self.text,
            ..Scan::default()
        };
        inner.lines(line::split_from(text, first_line));
        if inner.entries.is_empty() || inner.entries.len() == 1 && !inner.is_collection {
            let line = Line {
                number: first_line,
                text,
            };
            let name = inner
                .entries
                .pop()
                .and_then(|it| it.0.name)
                .or(inner.name.map(str::to_owned));
            self.add(line, text, Last::Headed).name = name;
        } else {
            self.entries.append(&mut inner.entries);
        }
        (self.last, self.is_collection) = (Last::Headed, true);
    }
}

/// A header and the runs that follow it on the same line.
fn unfolded(text: &str) -> Option<(&str, &str)> {
    let last_value = text[..text.find(['$', '!'])?]
        .rsplit('=')
        .next()?
        .trim_start();
    let start = last_value.as_ptr().addr() - text.as_ptr().addr();
    Some(text.split_at(start + last_value.find(char::is_whitespace)?))
}

/// A header with a mistake in it counts too, or its pattern would be run under the wrong rule.
fn is_header<'a>(line: Line<'a>, later: &impl Lines<'a>) -> bool {
    let text = unfolded(line.text)
        .filter(|it| is_runs(it.1))
        .map_or(line.text, |it| it.0);
    let is_body = |it: Line| {
        looks_like_runs(it.content()) || (is_runs(it.text) && it.text.contains(['o', 'b']))
    };
    text.contains('=')
        && ((starts_header(text) && Header::default().read(Line { text, ..line }).is_ok())
            || (!looks_like_runs(line.content())
                && later.clone().find(|it| it.is_body()).is_some_and(is_body)))
}

/// Where the first `[code]` tag starts and ends.
fn opening_tag(text: &str) -> Option<(usize, usize)> {
    let (start, _) = text.match_indices('[').find(|&(at, _)| {
        let tag = text.get(at..at + 6).unwrap_or_default();
        tag.eq_ignore_ascii_case("[code]") || tag.eq_ignore_ascii_case("[code=")
    })?;
    Some((start, start + text[start..].find(']')? + 1))
}

/// The patterns of a collection: RLEs one after another or one to a line, apgcodes, the lines of the 5S
/// project, or a forum post. Other text between them is a comment.
///
/// `None` if the text is a file of one pattern, for [`Pattern::parse`]. The list is empty if nothing in
/// the text looks like a pattern. After 2^21 entries it ends with one that is an error.
///
/// ```
/// let entries = parlor_life::collection("#N block\n2o$2o!\n#N blinker\n3o!").unwrap();
/// assert_eq!((entries[1].line, entries[1].name.as_deref()), (4, Some("blinker")));
/// assert_eq!(entries[1].parse(None)?.population(), 3);
/// # Ok::<(), parlor_life::ParseError>(())
/// ```
pub fn collection(text: &str) -> Option<Vec<Entry>> {
    let text = text.trim_start_matches('\u{feff}');
    let top = line::split(text).find(|it| !it.text.is_empty());
    if top.is_some_and(|it| it.after("[M2]").is_some() || it.after("#Life 1.").is_some()) {
        return None;
    }
    let (mut scan, mut rest, mut number) = (
        Scan {
            text,
            ..Scan::default()
        },
        text,
        1,
    );
    let breaks = |text| line::split(text).count() - 1;
    // A comment of a pattern file may quote a post.
    let is_post = line::split(text).any(|it| it.is_body() && opening_tag(it.text).is_some());
    while is_post
        && scan.entries.len() <= MAX_ENTRIES
        && let Some((start, end)) = opening_tag(rest)
    {
        scan.lines(line::split_from(&rest[..start], number));
        number += breaks(&rest[..end]);
        rest = &rest[end..];
        let is_closing = |it: &(usize, _)| {
            (rest.get(it.0..it.0 + 7)).is_some_and(|it| it.eq_ignore_ascii_case("[/code]"))
        };
        let end = rest
            .match_indices('[')
            .find(is_closing)
            .map_or(rest.len(), |it| it.0);
        scan.block(&rest[..end], number);
        number += breaks(&rest[..end]);
        rest = rest.get(end + 7..).unwrap_or(&rest[end..]);
    }
    scan.lines(line::split_from(rest, number));
    if scan.entries.is_empty() {
        return scan.stray.is_none().then(Vec::new);
    } else if scan.entries.len() == 1 && !scan.is_collection {
        return None;
    }
    if let Some((entry, _)) = scan.entries.get_mut(MAX_ENTRIES) {
        let line = Line {
            number: entry.line,
            text: "",
        };
        entry.remark = Some(Err(
            line.error(0, "a file may hold 2^21 patterns, and the rest is not read")
        ));
        scan.entries.truncate(MAX_ENTRIES + 1);
    }
    let owned = |(mut entry, text): (Entry, &str)| {
        if entry.text.is_empty() {
            entry.text = text.to_owned();
        }
        entry
    };
    Some(scan.entries.into_iter().map(owned).collect())
}
