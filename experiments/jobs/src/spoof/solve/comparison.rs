//! Brief extra solves that set a solution beside other methods and smaller tables.

use parlor_spoof::{CfrVariant, ConvergencePoint, Evaluation, Method, SolveOptions, State};

use super::{Solved, solve};
use crate::{Context, Error, Result};

/// Other methods are run on tables of up to this many players, and tokens in all.
const MAX_PLAYERS: usize = 3;
const MAX_TOKENS: u8 = 10;
/// The sweeps given to each extra solve.
const SWEEPS: u32 = 3;

pub struct Comparison {
    /// How each named method converged, this solve first.
    pub histories: Vec<(String, Vec<ConvergencePoint>)>,
    /// From a table of two up to this solve's.
    pub tables: Vec<Evaluation>,
}

/// Once cancelled, it starts no more solves.
pub fn compare(solved: &Solved, context: &Context) -> Result<Comparison> {
    let (rules, goes_on) = (solved.evaluated.rules, || !context.observer.is_cancelled());
    let mut brief = SolveOptions::default();
    (brief.max_sweeps, brief.seed) = (Some(SWEEPS), solved.options.seed);
    // All of the extra solves together must not take much longer than the one that was asked for.
    brief.time_limit = solved.options.time_limit.map(|limit| limit / 10);
    let history = |method, variant, target| {
        let mut options = brief.clone();
        (options.method, options.cfr_variant, options.target) = (method, variant, Some(target));
        solve(&rules, &options, context).map(|solution| solution.history)
    };
    let mut histories = vec![("this solve".to_owned(), solved.history.clone())];
    if rules.start.players() <= MAX_PLAYERS && rules.start.total() <= MAX_TOKENS && goes_on() {
        // The path goes to its target in one sweep, so its line comes from several targets.
        let (mut path, usual) = (Vec::new(), CfrVariant::default());
        for target in [1e-1, 1e-3, 1e-5] {
            path.extend(history(Method::Path, usual, target)?.last());
        }
        histories.push(("path".to_owned(), path));
        for &variant in CfrVariant::ALL {
            let name = format!("cfr, {variant}");
            histories.push((name, history(Method::Cfr, variant, 0.0)?));
        }
        histories.push(("mccfr".to_owned(), history(Method::Mccfr, usual, 0.0)?));
    }
    histories.retain(|(_, history)| !history.is_empty());
    let (mut tables, mut smaller) = (Vec::new(), rules);
    for players in (2..rules.start.players()).take_while(|_| goes_on()) {
        let start = State::new(&rules.start.tokens()[..players]).map_err(Error::failed)?;
        smaller.start = start.starred(rules.start.is_starred());
        tables.push(solve(&smaller, &brief, context)?.evaluation);
    }
    tables.push(solved.evaluated.evaluation.clone());
    Ok(Comparison { histories, tables })
}
