//! Charts of how a policy plays, what it is worth, and where it leaks.

use std::ops::RangeInclusive;

use maud::{Markup, html};
use parlor_jobs::store::Files;
use parlor_spoof::{Evaluation, Leak, Policy, RoundPolicy, State};

use crate::Result;
use crate::heat_map::{HeatMap, Scale};
use crate::page::rows_file;

const PLACES: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
/// A picture has at most this many rows, and the CSV beside it has all.
const MOST_ROWS: usize = 48;

/// A heat map with its explanation.
pub struct Chart {
    /// The stem of its files.
    name: String,
    map: HeatMap,
    /// In the CSV: the row, the column and the number.
    fields: [&'static str; 3],
    caption: String,
}

impl Chart {
    /// For a page. `note` ends the caption.
    pub fn figure(mut self, note: Markup) -> Result<Markup> {
        self.keep_first_rows();
        self.map.figure(html! { (self.caption) " " (note) })
    }

    /// Makes the CSV, the SVG and the PNG, and returns a figure that links to them.
    pub fn with_files(mut self, files: &mut Files) -> Result<Markup> {
        let (rows, columns) = (&self.map.rows, &self.map.columns);
        let rows = (self.map.cells.iter()).map(|&(x, y, share)| (&rows[y], &columns[x], share));
        let [csv, svg, png] = ["csv", "svg", "png"].map(|kind| format!("{}.{kind}", self.name));
        let data = rows_file(files, &csv, &self.fields, rows);
        let links = html! { a href=(svg) { "SVG" } ", " a href=(png) { "PNG" } ", " (data) };
        self.keep_first_rows();
        files.extend([(svg, self.map.svg()?.into()), (png, self.map.png()?)]);
        self.figure(links)
    }

    fn keep_first_rows(&mut self) {
        if self.map.rows.len() > MOST_ROWS {
            let rows = self.map.rows.len();
            self.caption += &format!(" These are the first {MOST_ROWS} of {rows} rows.");
            self.map.rows.truncate(MOST_ROWS);
            self.map.cells.retain(|cell| cell.1 < MOST_ROWS);
        }
    }
}

/// An axis: its label in the picture, and its field in the CSV.
type Dimension = (&'static str, &'static str);
const FIST: Dimension = ("tokens in the fist", "hand");
const CALL: Dimension = ("the total called", "call");
const PLACE: Dimension = ("place in the calling order", "place");
const STATE: Dimension = ("tokens, opener first", "tokens");

/// Numbered columns under named rows, each of which has some columns' shares.
struct Grid {
    down: Dimension,
    across: Dimension,
    columns: RangeInclusive<u8>,
    rows: Vec<(String, Vec<(u8, f64)>)>,
    measure: &'static str,
}

impl Grid {
    fn chart(self, name: &str, title: &str, caption: &str) -> Chart {
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        for (label, shares) in self.rows {
            let first = self.columns.start();
            let cell = |(column, share)| (usize::from(column - first), rows.len(), share);
            cells.extend(shares.into_iter().map(cell));
            rows.push(label);
        }
        Chart {
            name: name.to_owned(),
            map: HeatMap {
                title: title.to_owned(),
                across: self.across.0,
                down: self.down.0,
                columns: self.columns.map(|column| column.to_string()).collect(),
                rows,
                cells,
                scale: Scale::UpTo(1.0),
            },
            fields: [self.down.1, self.across.1, self.measure],
            caption: caption.into(),
        }
    }
}

fn numbered_from(first: u8, shares: &[f64]) -> Vec<(u8, f64)> {
    (first..).zip(shares.iter().copied()).collect()
}

/// The chance of each legal call with `hand` after `heard`.
pub(super) fn call_mix(
    policy: &Policy,
    round: &RoundPolicy,
    heard: &[u8],
    hand: u8,
) -> Vec<(u8, f64)> {
    let taken = heard.iter().copied().collect();
    let legal = (policy.rules().calls).legal(round.state(), heard.len(), hand, taken);
    let chance = |call| match round.call_chances(hand, heard) {
        Some(mut chances) => chances
            .find(|entry| entry.0 == call)
            .map_or(0.0, |entry| entry.1),
        None => 1.0 / legal.len() as f64,
    };
    legal.iter().map(|call| (call, chance(call))).collect()
}

/// The fists that `seat` ever makes.
pub(super) fn hands_held(round: &RoundPolicy, seat: usize) -> impl Iterator<Item = u8> {
    let fists = (0..).zip(round.fist_chances(seat));
    fists.filter_map(|(hand, &held)| (held > 0.0).then_some(hand))
}

/// How each seat fills its fist in one state.
pub fn fists(round: &RoundPolicy) -> Chart {
    let state = round.state();
    let chances = |seat| numbered_from(0, round.fist_chances(seat));
    let row = |seat: usize| ((seat + 1).to_string(), chances(seat));
    let grid = Grid {
        down: PLACE,
        across: FIST,
        columns: 0..=state.tokens().iter().copied().max().unwrap_or(0),
        rows: (0..state.players()).map(row).collect(),
        measure: "probability",
    };
    let caption = "How often each player hides each number of tokens.";
    let title = format!("The fists in {state}");
    grid.chart(&format!("fists-{state}"), &title, caption)
}

/// How one seat fills its fist in every state.
pub fn fists_by_state(policy: &Policy, evaluation: &Evaluation, seat: usize) -> Chart {
    let rounds = (evaluation.states.iter()).filter_map(|entry| policy.round(entry.state));
    let rounds = rounds.filter(|round| seat < round.state().players());
    let chances = |round: &RoundPolicy| numbered_from(0, round.fist_chances(seat));
    let row = |round: &RoundPolicy| (round.state().to_string(), chances(round));
    let held = rounds.clone().map(|round| round.state().tokens()[seat]);
    let grid = Grid {
        down: STATE,
        across: FIST,
        columns: 0..=held.max().unwrap_or(0),
        rows: rounds.map(row).collect(),
        measure: "probability",
    };
    let place = PLACES[seat];
    let title = format!("The fist of the {place} caller");
    let caption =
        format!("Each row shows how often the player who calls {place} hides each number.");
    grid.chart(&format!("fists-{place}"), &title, &caption)
}

pub fn opening_calls(policy: &Policy, round: &RoundPolicy) -> Chart {
    let state = round.state();
    let row = |hand: u8| (hand.to_string(), call_mix(policy, round, &[], hand));
    let grid = Grid {
        down: FIST,
        across: CALL,
        columns: 0..=state.total(),
        rows: hands_held(round, 0).map(row).collect(),
        measure: "probability",
    };
    let caption = "Each row shows how often the opener makes each call with that fist.";
    let title = format!("The opening call in {state}");
    grid.chart(&format!("opening-{state}"), &title, caption)
}

/// The second caller's reply to each of `openings`.
pub fn replies(policy: &Policy, round: &RoundPolicy, openings: impl Iterator<Item = u8>) -> Chart {
    let state = round.state();
    let rows = |heard: u8| {
        let mix = move |hand| call_mix(policy, round, &[heard], hand);
        hands_held(round, 1).map(move |hand| (format!("{heard}, {hand}"), mix(hand)))
    };
    let grid = Grid {
        down: ("the call heard, and the fist", "heard_and_hand"),
        across: CALL,
        columns: 0..=state.total(),
        rows: openings.flat_map(rows).collect(),
        measure: "probability",
    };
    let caption = "Each row shows how often the second player makes each call, after hearing the \
        first number and holding the second.";
    let title = format!("The reply in {state}");
    grid.chart(&format!("reply-{state}"), &title, caption)
}

/// Every seat's value in every state; for two players the opener's, by both players' tokens.
pub fn state_values(evaluation: &Evaluation) -> Chart {
    let (states, name) = (&evaluation.states, "values");
    if evaluation.values.len() > 2 {
        let grid = Grid {
            down: STATE,
            across: PLACE,
            columns: 1..=evaluation.values.len() as u8,
            rows: (states
                .iter()
                .map(|entry| (entry.state.to_string(), numbered_from(1, &entry.values))))
            .collect(),
            measure: "value",
        };
        let caption = "What the rest of the game is worth to each player, from each position.";
        return grid.chart(name, "The value of each position", caption);
    }
    let most = |seat: usize| {
        let held = states.iter().map(|entry| entry.state.tokens()[seat]);
        held.max().unwrap_or(1)
    };
    let row = |tokens: u8| {
        let with_those = states
            .iter()
            .filter(|entry| entry.state.tokens()[0] == tokens);
        let cells = with_those.map(|entry| (entry.state.tokens()[1], entry.values[0]));
        (tokens.to_string(), cells.collect())
    };
    let grid = Grid {
        down: ("the opener's tokens", "opener_tokens"),
        across: ("the other player's tokens", "other_tokens"),
        columns: 1..=most(1),
        rows: (1..=most(0)).map(row).collect(),
        measure: "value",
    };
    let caption = "How often the player who calls first goes on to win, from each position.";
    grid.chart(name, "The opener's chance of winning", caption)
}

/// The worst first.
pub fn leaks(start: State, leaks: &[Leak]) -> Chart {
    let mut leaks = leaks.to_vec();
    let worst = |leak: &Leak| leak.gains.iter().copied().fold(0.0, f64::max);
    leaks.sort_by(|a, b| worst(b).total_cmp(&worst(a)));
    let row = |leak: &Leak| (leak.state.to_string(), numbered_from(1, &leak.gains));
    let grid = Grid {
        down: STATE,
        across: ("the best responder's place in the order", "place"),
        columns: 1..=start.players() as u8,
        rows: leaks.iter().map(row).collect(),
        measure: "gain",
    };
    let caption = "What a player who knows this strategy gains in each position, in games, given \
        how often the position arises. The squares add up to the NashConv.";
    let mut chart = grid.chart("leaks", "Where a best response gains", caption);
    // Rounding error must not look like a leak.
    chart.map.scale = Scale::UpTo(leaks.first().map_or(0.0, worst).max(0.01));
    chart
}
