//! The libraries' API as it was first released. The modules are that release's examples, unchanged,
//! and the test is that they compile.

#![expect(dead_code, unused_imports, reason = "nothing here needs to run")]

mod advise;
mod census;
mod classify;
mod custom_bot;
mod hard_puzzles;
mod solve_from_points;

mod life_names {
    use parlor_life::{
        Bounds, Cell, Census, Contact, Count, Cycle, Engine, Fate, Format, Growth, Kind, Lifespan,
        Limits, Move, OutOfRoom, ParseError, Pattern, Period, Rotor, Rule, RuleError, Seen,
        Symmetry, Tally, Universe, UnknownSymmetry,
        catalogue::{name_of_object, name_of_start, pattern_called},
        classify, polyominoes,
    };
}

mod spoof_names {
    use parlor_spoof::{
        ActionAdvice, Advice, AdviceError, AfterDraw, Belief, CallSet, Calls, CfrVariant, Decision,
        Efg, EfgError, Ending, Evaluation, Fate, Leak, MAX_PLAYERS, MAX_TOKENS, MAX_TOTAL, Method,
        Milestone, Policy, PolicyBuilder, PolicyError, PolicyFileError, Progress, Question,
        RoundPolicy, Row, RowError, Rules, Solution, SolveError, SolveOptions, Solver, State,
        StateError, StateValues, TooLarge, Transition, UnknownName, Watcher, advise,
        estimate_memory, evaluate, leaks, solve,
    };
}

mod strategies_names {
    use parlor_strategies::{
        BUILT_IN, Bot, BotRng, BuiltIn, Check, CommandError, Comparison, Entrant, Estimate, Fault,
        Game, GameStart, Parameter, Portrait, Program, Results, Round, Schedule, SequentialTest,
        Shard, SpecError, Standing, Table, Tell, Totals, Tournament, TournamentError,
        TournamentOptions, Turn, Verdict, View,
    };
}

mod tangram_names {
    use parlor_tangram::{
        Answer, Coordinate, Difficulty, EnumerateError, Family, Figures, Fill, Generated,
        Generator, Miss, Options, OptionsError, Piece, PieceSet, PieceSetError, Placed, Point,
        Reason, Search, Silhouette, SilhouetteError, Solutions, Style, SyntaxError, Verdict,
        Violation, count, enumerate, nearest_miss, solve, verify,
    };
}

/// A renamed item must still work by its old name wherever a name can stand.
#[test]
fn old_names_work_in_patterns_bounds_and_errors() {
    use parlor_spoof::{Fate, Milestone, Watcher};
    use parlor_strategies::{Portrait, Shard, TournamentError};

    struct Impatient;
    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            true
        }
    }
    use Fate::*;
    let Milestone { nash_conv, .. } = Milestone::default();
    let shard: Result<Shard, TournamentError> = "3/2".parse();
    let portrait = Portrait::new(parlor_spoof::Rules::new(&[1, 1]).unwrap());
    assert_eq!(
        (nash_conv, shard.is_err(), portrait.rounds()),
        (0.0, true, 0)
    );
}
