//! How each seat calls along the lines of play that really occur, and what its call gives away.

use maud::{Markup, html};
use parlor_jobs::store::Files;
use parlor_spoof::{Line, Policy, RoundPolicy, State};

use super::grid::{CALL, Chart, FIST, Grid, Row};
use super::words::{NEVER, PLACES, how_often, mix, percent};
use crate::page::rows_file;

/// The lines that are followed, and those that a table lists.
const MAX_LINES: usize = 20_000;
const LISTED: usize = 14;

/// One seat's calls in one state.
pub struct Caller<'a> {
    policy: &'a Policy,
    state: State,
    seat: usize,
    fists: &'a [f64],
    lines: Vec<Line>,
    /// The chance of each hand together with each call, over all the lines.
    joint: Vec<Vec<f64>>,
}

impl<'a> Caller<'a> {
    /// In calling order.
    pub fn all(policy: &'a Policy, round: &'a RoundPolicy) -> Vec<Self> {
        let state = round.state();
        let caller = |(seat, lines): (usize, Vec<Line>)| {
            let fists = round.fist_chances(seat);
            let covered: f64 = lines.iter().map(|it| it.chance).sum();
            let mut joint = vec![vec![0.0; usize::from(state.total()) + 1]; fists.len()];
            for (line, hand) in lines
                .iter()
                .flat_map(|line| (0..fists.len()).map(move |it| (line, it)))
            {
                let chances = policy.call_chances(state, hand as u8, &line.calls);
                for (sum, chance) in joint[hand].iter_mut().zip(chances) {
                    *sum += line.chance / covered * fists[hand] * chance;
                }
            }
            Self {
                policy,
                state,
                seat,
                fists,
                lines,
                joint,
            }
        };
        policy
            .lines(state, MAX_LINES)
            .into_iter()
            .enumerate()
            .map(caller)
            .collect()
    }

    pub fn place(&self) -> &'static str {
        PLACES[self.seat]
    }

    pub fn is_last(&self) -> bool {
        self.seat + 1 == self.state.players()
    }

    /// How often it makes `call`.
    pub fn share(&self, call: u8) -> f64 {
        self.joint.iter().map(|it| it[usize::from(call)]).sum()
    }

    fn hands(&self) -> impl Iterator<Item = (u8, f64)> + Clone {
        let hands = (0..).zip(self.fists.iter().copied());
        hands.filter(|it| self.state.legal_fists(self.seat).contains(it.0))
    }

    /// Its call by its fist, whatever it has heard.
    pub fn by_fist(&self) -> Chart {
        let (state, place) = (self.state, self.place());
        let row = |(hand, held): (u8, f64)| {
            let legal =
                (self.policy.rules().calls).legal(state, self.seat, hand, Default::default());
            let share = |call: u8| {
                (
                    call,
                    self.joint[usize::from(hand)][usize::from(call)] / held,
                )
            };
            Row::new(hand, legal.iter().filter(|_| held >= NEVER).map(share)).reached(held)
        };
        let grid = Grid {
            down: FIST,
            across: CALL,
            columns: 0..=state.total(),
            rows: self.hands().map(row).collect(),
            measure: "probability",
        };
        let caption =
            "Beside each fist is how often it is made. Its row shows the calls made with it.";
        match self.seat {
            0 => grid.chart(
                &format!("opening-{state}"),
                &format!("The opening call in {state}"),
                caption,
            ),
            _ => grid.chart(
                &format!("calls-{place}-{state}"),
                &format!("The {place} call in {state}"),
                caption,
            ),
        }
    }

    /// The chance of each fist, given the call.
    pub fn reveals(&self) -> Chart {
        let (state, place) = (self.state, self.place());
        let row = |call: u8| {
            let made = self.share(call);
            let share = |(hand, _)| {
                (
                    hand,
                    self.joint[usize::from(hand)][usize::from(call)] / made,
                )
            };
            Row::new(call, self.hands().filter(|_| made >= NEVER).map(share)).reached(made)
        };
        let mut made = (0..=state.total()).filter(|&call| self.share(call) >= NEVER);
        let lowest = made.next().unwrap_or_default();
        let highest = made.next_back().unwrap_or(lowest);
        let grid = Grid {
            down: CALL,
            across: FIST,
            columns: 0..=state.tokens()[self.seat],
            rows: (lowest..=highest).map(row).collect(),
            measure: "probability",
        };
        let caption = "Beside each call is how often it is made; lower and higher ones never are. Its \
            row shows what the caller is then likely to hold. A row like the usual mix of fists gives nothing away.";
        let title = format!("What the {place} call reveals in {state}");
        grid.chart(&format!("reveals-{place}-{state}"), &title, caption)
    }

    /// What to call after each of the commonest lines. Adds a CSV of all of them to `files`.
    pub fn table(&self, prefix: &str, files: &mut Files) -> Markup {
        let heard = |line: &Line| Vec::from_iter(line.calls.iter().map(u8::to_string));
        let chances = |line: &Line, hand| self.policy.call_chances(self.state, hand, &line.calls);
        let occurring = || self.lines.iter().filter(|it| it.chance >= NEVER / 500.0);
        let rows = occurring().flat_map(|line| {
            self.hands().flat_map(move |(hand, _)| {
                let calls = (0u8..)
                    .zip(chances(line, hand))
                    .filter(|it| it.1 >= NEVER / 500.0);
                calls.map(move |(call, it)| (heard(line).join("-"), line.chance, hand, call, it))
            })
        });
        let name = format!("{prefix}lines-{}-{}.csv", self.place(), self.state)
            .replace('*', "-first-round");
        let data = rows_file(
            files,
            &name,
            &["calls", "line_chance", "hand", "call", "probability"],
            rows,
        );
        let listed = Vec::from_iter(
            self.lines
                .iter()
                .take(LISTED)
                .filter(|it| it.chance >= NEVER),
        );
        let covered: f64 = listed.iter().map(|it| it.chance).sum();
        let hidden = |line: &Line| {
            (0..)
                .zip(&line.hidden)
                .map(|(sum, it)| f64::from(sum) * it)
                .sum::<f64>()
        };
        // The last caller is often sure that the total has been called already.
        let is_too_late = |line: &Line, hand: u8| {
            let taken = (hand..)
                .zip(&line.hidden)
                .filter(|it| line.calls.contains(&it.0));
            self.is_last() && taken.map(|it| it.1).sum::<f64>() > 1.0 - NEVER
        };
        html! {
            figure.whole.lines {
                b { "What the " (self.place()) " caller says in " (self.state) }
                div.scroll { table {
                    tr {
                        th { "Calls heard" } th { "How often" } th { "They hide about" }
                        @for (hand, held) in self.hands() { th { "Holding " (hand) " " small { (how_often(held)) } } }
                    }
                    @for line in &listed {
                        tr {
                            th { @if self.seat == 0 { "none" } (heard(line).join(", ")) }
                            td { (how_often(line.chance)) }
                            td { (format!("{:.1}", hidden(line))) }
                            @for (hand, held) in self.hands() {
                                td.never[held < NEVER] {
                                    @if is_too_late(line, hand) { i { "any: the total is taken" } }
                                    @else { (mix(&chances(line, hand), |it| percent(it) + "%", |_| "")) }
                                }
                            }
                        }
                    }
                } }
                figcaption {
                    "Find the calls that you heard, and read your call under your fist. Where there are \
                     several, mix them evenly or by the small numbers. The third column is what the earlier \
                     callers hold between them, on average. These lines are " (percent(covered))
                    "% of rounds. Those that occur once in a million or more, up to " (MAX_LINES) ", are in " (data) "."
                }
            }
        }
    }
}
