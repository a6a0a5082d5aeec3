//! Rounds a second on one core, through a whole tournament: `cargo bench --bench rounds`.

use divan::counter::ItemsCount;
use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Tournament, TournamentOptions};

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1);
    one_thread.build_global().expect("rayon has not started");
    divan::main();
}

/// Each is a bot against itself, and the size of the table.
#[divan::bench(args = [("nash", 2), ("nash", 3), ("random", 2), ("random", 6)], sample_count = 10)]
fn rounds(bencher: divan::Bencher, (bot, players): (&str, usize)) {
    let rules = Rules::new(&vec![3; players]).expect("the book has this table");
    let entrant = Entrant::built_in(bot, &rules).expect("the bot is built in");
    let mut options = TournamentOptions::default();
    options.games = 50_000;
    let tournament = Tournament::new(rules, vec![entrant; players], &options);
    let tournament = tournament.expect("the options are in range");
    let rounds = tournament.run(|_| {}).rounds;
    (bencher.counter(ItemsCount::new(rounds))).bench_local(|| tournament.run(|_| {}));
}
