//! From a silhouette to a verdict: which searches run, and what their results prove.

mod count;
mod miss;
mod options;
mod verdict;

use std::ops::ControlFlow;

pub use count::{Solutions, count};
pub(crate) use miss::closest_fit;
pub use miss::{Miss, nearest_miss};
pub use options::{Options, OptionsError, Search};
pub(crate) use verdict::rounded_up;
pub use verdict::{Answer, Reason, Verdict};

use crate::search::exact::{self, ExactFigure, ExactOutline};
use crate::search::tolerant::{self, Candidates, MARGIN, Target};
use crate::search::{Budget, Halt, octilinear};
use crate::{Placed, Silhouette, explain, verify};

/// Above this tolerance, finding nothing does not show that a figure is infeasible: sides of 1.5
/// pass for √2, and pieces fit at angles that follow no corner. Above it, the search missed 16 of
/// 60 figures that had a known fit.
pub(crate) const MAX_INFEASIBLE_TOLERANCE: f64 = 0.06;

/// A miss of up to this is taken for the rounding of a figure's coordinates.
const ROUNDING_TOLERANCE: f64 = 0.001;

/// Decides whether all the pieces make `silhouette` without overlapping.
///
/// An exactly written figure is searched exactly first. Any other, and one that has no exact
/// tiling, is searched with the tolerance.
///
/// ```
/// use parlor_tangram::{Options, Silhouette, solve};
///
/// let strip: Silhouette = "POLYGON ((0 0, 8 0, 8 1, 0 1))".parse()?;
/// let answer = solve(&strip, &Options::default());
/// assert!(answer.exact);
/// assert!(answer.verdict.to_string().starts_with("infeasible: there is no room"));
/// # Ok::<(), parlor_tangram::SilhouetteError>(())
/// ```
#[must_use]
pub fn solve(silhouette: &Silhouette, options: &Options) -> Answer {
    solve_and_work(silhouette, options).0
}

pub(crate) fn solve_and_work(silhouette: &Silhouette, options: &Options) -> (Answer, u64) {
    let mut solver = Solver::new(silhouette, options);
    let verdict = solver.verdict();
    (solver.answer(verdict), solver.budget.work.done())
}

/// The state of solving one figure.
struct Solver<'a> {
    options: &'a Options,
    target: Target<'a>,
    budget: Budget,
    /// The search that ran last.
    search: Search,
    /// Whether the verdict also holds with no tolerance.
    exact: bool,
}

impl<'a> Solver<'a> {
    fn new(silhouette: &'a Silhouette, options: &'a Options) -> Self {
        let unit = options.unit_for(silhouette);
        let tolerance = (options.tolerance_for(silhouette, unit)).max(silhouette.precision(unit));
        let budget = Budget::new(options.max_placements, options.max_work);
        Self {
            options,
            target: Target::new(
                silhouette,
                &options.pieces,
                unit,
                tolerance,
                budget.work.clone(),
            ),
            budget,
            search: Search::Tolerant,
            exact: false,
        }
    }

    fn answer(&self, verdict: Verdict) -> Answer {
        let is_without_tolerance = self.exact && self.options.tolerance == Some(0.0);
        Answer {
            verdict,
            exact: self.exact,
            tolerance: if is_without_tolerance {
                0.0
            } else {
                self.target.tolerance
            },
            unit: self.target.frame.unit,
            search: self.search,
            placements: self.budget.spent(),
        }
    }

    fn verdict(&mut self) -> Verdict {
        let mut tiling = None;
        let outcome = self.search_exactly(&mut |pieces| {
            tiling = Some(pieces);
            ControlFlow::Break(Halt::Done)
        });
        let has_no_tiling = outcome.is_some_and(|outcome| outcome.is_continue());
        let Target {
            silhouette,
            set,
            frame,
            tolerance,
            ..
        } = self.target;
        let has_gaps_to_check = self.options.touching && (tiling.is_some() || !self.is_blurred());
        let gap = (has_gaps_to_check && !self.target.has_too_many_corners())
            .then(|| explain::widest_gap(&self.target))
            .flatten();
        if let Some((gap, at)) = gap.filter(|(gap, _)| *gap > 2.0 * tolerance) {
            self.exact = self.exact_outline().is_some();
            return Verdict::Infeasible(Reason::Apart { at, gap });
        }
        if let Some(pieces) = tiling
            && verify(silhouette, set, &pieces, frame.unit, tolerance).is_ok()
        {
            self.exact =
                gap.is_none() || silhouette.exact().is_some_and(ExactOutline::is_connected);
            return Verdict::Feasible(pieces);
        }
        let verdict = match has_no_tiling && self.options.tolerance == Some(0.0) {
            true => Verdict::Infeasible(explain::infeasibility_reason(
                &self.target,
                self.budget.spent(),
            )),
            false => self.search_tolerantly(),
        };
        self.exact = matches!(verdict, Verdict::Infeasible(_))
            && (has_no_tiling || self.has_impossible_angle());
        match verdict {
            Verdict::Infeasible(_) if self.misses_only_by_rounding() => {
                Verdict::Infeasible(Reason::Rounded(ROUNDING_TOLERANCE))
            }
            verdict => verdict,
        }
    }

    /// Whether an exact tiling was asked of a figure with long decimals, and it all but has one.
    fn misses_only_by_rounding(&self) -> bool {
        let silhouette = self.target.silhouette;
        let is_long = |exact: &ExactOutline| exact.scale as f64 * ROUNDING_TOLERANCE >= 1.0;
        self.options.tolerance == Some(0.0) && silhouette.exact().is_none_or(is_long) && {
            let mut looser = self.options.clone();
            looser.tolerance = Some(ROUNDING_TOLERANCE);
            solve(silhouette, &looser).verdict.pieces().is_some()
        }
    }

    /// Whether rounding has raised the tolerance so far that a fit would mean nothing.
    fn is_blurred(&self) -> bool {
        let Target {
            silhouette,
            frame,
            tolerance,
            ..
        } = self.target;
        let asked = self.options.tolerance_for(silhouette, frame.unit);
        tolerance > asked.max(MAX_INFEASIBLE_TOLERANCE) || silhouette.rounding() > frame.unit
    }

    /// The limit that stopped a search.
    fn limit_reached(&self) -> Reason {
        let is_out_of_placements = self.budget.spent() == self.budget.limit();
        match self.target.is_over_limit() {
            true if self.target.is_detailed() => Reason::TooRagged,
            _ if is_out_of_placements => Reason::Budget(self.budget.limit()),
            _ => Reason::TooMuchWork,
        }
    }

    /// The exact outline, if there is one and the options allow an exact search.
    fn exact_outline(&self) -> Option<&'a ExactOutline> {
        let outline = self.target.silhouette.exact();
        outline.filter(|_| self.options.first_search < Search::Tolerant)
    }

    /// Whether some convex corner is provably no multiple of 45°.
    fn has_impossible_angle(&self) -> bool {
        self.exact_outline()
            .is_some_and(exact::has_impossible_angle)
    }

    /// Passes each exact tiling to `visit`. `None` if neither exact search applies.
    fn search_exactly(
        &mut self,
        visit: &mut dyn FnMut(Vec<Placed>) -> ControlFlow<Halt>,
    ) -> Option<ControlFlow<Halt>> {
        let (outline, set) = (self.exact_outline()?, self.target.set);
        if let Some(unit) = self.options.unit
            && !exact::has_area(outline, set, unit.exact)?
        {
            return Some(ControlFlow::Continue(()));
        }
        let figure = ExactFigure::new(outline, set)?;
        let may_use_lattice = self.options.first_search == Search::Lattice;
        let (outcome, search) = figure.search(may_use_lattice, &mut self.budget, visit)?;
        self.search = search;
        Some(outcome)
    }

    fn search_tolerantly(&mut self) -> Verdict {
        self.search = Search::Tolerant;
        let target = &self.target;
        if let Some(reason) = explain::impossible_area(target) {
            return Verdict::Infeasible(reason);
        } else if self.is_blurred() {
            return Verdict::Undecided(Reason::TooFar);
        } else if !target.is_detailed()
            && !target.is_too_coarse()
            && explain::too_narrow(target).is_some()
        {
            return Verdict::Infeasible(explain::infeasibility_reason(target, self.budget.spent()));
        }
        let budget = &mut self.budget;
        let (quick, mut found, mut is_close) =
            Candidates::fit(target, |visit| octilinear::search(target, budget, visit));
        let mut outcome = quick.map_continue(drop);
        if found.is_none() && quick.continue_value().is_some_and(|all| !all || is_close) {
            // It starts afresh, since a layout that failed there may fit from another start.
            let general = Candidates::fit(target, |visit| tolerant::search(target, budget, visit));
            (outcome, found, is_close) = (general.0, general.1, is_close || general.2);
        }
        if let Some(pieces) = found {
            return Verdict::Feasible(pieces);
        } else if target.is_too_coarse() {
            return Verdict::Undecided(Reason::TooFar);
        } else if outcome.is_break() || target.is_over_limit() {
            // A figure of thin lines wastes the work on layouts, but this proof needs none.
            let may_prove = target.work.is_spent() && !target.has_too_many_corners();
            let proof = may_prove.then(|| explain::no_room(target)).flatten();
            return proof.map_or(
                Verdict::Undecided(self.limit_reached()),
                Verdict::Infeasible,
            );
        }
        if is_close {
            return Verdict::Undecided(Reason::TooClose(MARGIN * target.tolerance));
        }
        if target.tolerance > MAX_INFEASIBLE_TOLERANCE {
            // The default is this loose only for a coarse image. The caller asked for no particular
            // tolerance, so search again at one where finding nothing is an answer.
            let precision = target.silhouette.precision(target.frame.unit);
            if self.options.tolerance.is_none() && precision <= MAX_INFEASIBLE_TOLERANCE {
                self.target = target.at_tolerance(MAX_INFEASIBLE_TOLERANCE);
                return self.search_tolerantly();
            }
            let too_loose = Verdict::Undecided(Reason::TooLoose(MAX_INFEASIBLE_TOLERANCE));
            return explain::no_room(target).map_or(too_loose, Verdict::Infeasible);
        }
        Verdict::Infeasible(explain::infeasibility_reason(
            &self.target,
            self.budget.spent(),
        ))
    }
}
