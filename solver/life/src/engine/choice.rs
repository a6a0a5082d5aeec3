//! The automatic choice between the tiles and HashLife.
//!
//! The tiles' cost for a generation is steady, and so can be measured. HashLife's is several times
//! that at first, and falls only if it meets the same squares again. So HashLife gets a credit,
//! which is a small share of what the tiles would still cost. It keeps the pattern until it has lost
//! that much against them, and then waits for the tiles to do several times as much work.
//!
//! Costs are in tile steps. The constants were fitted to Golly's patterns, and affect only speed.

/// Moving a tile or a ship from one engine to the other, and a live cell where those are not known.
const TILE_WORK: f64 = 12.0;
const CELL_WORK: f64 = 12.0;
/// One of HashLife's first steps, for each node that the pattern starts with.
const NODE_WORK: f64 = 40.0;
/// The tile steps that a unit of HashLife's work takes. It waits for memory more than the tiles do.
const TREE_WEIGHT: f64 = 1.3;
/// HashLife may lose this share of the tiles' work.
const CREDIT_SHARE: f64 = 1.0 / 6.0;
/// What HashLife loses before it has learnt a regular pattern, in generations of the tiles' work:
/// at least, and at most.
const LEARNING: [f64; 2] = [900.0, 6000.0];
/// The least credit with which a trial can show anything.
const MIN_CREDIT: f64 = 1024.0;

/// What is known of the two engines' costs on one pattern.
#[derive(Clone, Default)]
pub(super) struct Choice {
    /// The work that the tiles have done, and that they do before HashLife's next trial.
    tile_work: f64,
    wait: f64,
    /// Their generations and work since their rate was last taken.
    sample: [f64; 2],
    /// Their latest work for a generation, for each live cell.
    tile_rate: Option<f64>,
    /// The work of moving the pattern, for each live cell.
    cell_work: f64,
    peak_population: f64,
    /// Whether the pattern is chaos that is burning out, and so will not go on at that rate.
    is_fading: bool,
    /// What HashLife has lost since it was last ahead. Until the tiles have run, that is all its work.
    loss: f64,
    /// Its work for a generation in its last step, which is infinite if that was given up.
    tree_rate: f64,
}

/// A pattern, and how many generations it has still to run.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub population: f64,
    pub left: f64,
}

impl Choice {
    pub fn new(population: f64) -> Self {
        Self {
            peak_population: population,
            tree_rate: f64::INFINITY,
            cell_work: CELL_WORK,
            ..Self::default()
        }
    }

    /// Whether a pattern that comes as a tree of so many `nodes` should start on the tiles.
    pub fn starts_on_tiles(&self, outlook: Outlook, nodes: usize) -> bool {
        let steps = f64::from((outlook.left as u128 / 64).max(1).ilog2());
        self.tile_rate.is_none()
            && NODE_WORK * nodes as f64 * steps > CELL_WORK * outlook.population
    }

    /// Takes a slice of the tiles' work.
    pub fn ran_tiles(&mut self, generations: u64, work: u64) {
        let [generations, work] = [generations, work].map(|it| it as f64);
        // The first steps take off the ships and let the still lifes fall asleep.
        if self.sample[0] >= 4.0 || generations > 8.0 {
            self.sample[1] += work;
        }
        self.sample[0] += generations;
        (self.tile_work, self.wait) = (self.tile_work + work, self.wait - work);
    }

    /// Whether it is time to ask [`leaves_tiles`](Self::leaves_tiles).
    pub fn is_due(&self) -> bool {
        self.sample[0] >= 16.0 && self.wait <= 0.0
    }

    /// What the tiles would cost for a generation.
    fn tile_rate(&self, outlook: Outlook) -> Option<f64> {
        Some(self.tile_rate? * (outlook.population + 1.0))
    }

    fn credit(&self, outlook: Outlook, rate: f64) -> f64 {
        let spare = match self.is_fading {
            true => CREDIT_SHARE * self.tile_work,
            false => LEARNING[1] * rate + self.tile_work,
        };
        let credit = spare.min(CREDIT_SHARE * rate * outlook.left);
        // With so little, HashLife can win only by the pattern's repeats in space.
        if credit < LEARNING[0] * rate {
            credit / 2.0
        } else {
            credit
        }
    }

    /// Whether HashLife should have a trial, when there are so many tiles and ships.
    pub fn leaves_tiles(&mut self, outlook: Outlook, size: usize) -> bool {
        let [generations, work] = std::mem::take(&mut self.sample);
        let (rate, moving) = (work / generations, TILE_WORK * size as f64);
        let is_first = self.tile_rate.is_none();
        self.tile_rate = Some(rate / (outlook.population + 1.0));
        self.peak_population = self.peak_population.max(outlook.population);
        self.is_fading = outlook.population < 0.6 * self.peak_population - 100.0;
        self.cell_work = moving / (outlook.population + 1.0);
        // A pattern that started on HashLife has had its trial, and the tiles have just won it.
        if is_first && self.loss > 0.0 && rate < self.tree_rate {
            self.wait = self.loss / CREDIT_SHARE;
            return false;
        }
        (self.loss, self.wait) = (2.0 * moving, self.tile_work / 8.0);
        let saving = (rate - 2.0 * self.tree_rate) * outlook.left;
        saving.max(self.credit(outlook, rate)) > MIN_CREDIT + 2.0 * self.loss
    }

    /// The work after which a step of HashLife is given up.
    pub fn step_limit(&self, outlook: Outlook, generations: f64) -> u64 {
        let limit =
            |rate| (self.credit(outlook, rate) - self.loss).max(0.0) + 3.0 * rate * generations;
        let moving = self.cell_work * outlook.population;
        let work = |rate| (limit(rate) + moving + MIN_CREDIT) / TREE_WEIGHT;
        self.tile_rate(outlook)
            .map_or(u64::MAX, |it| work(it) as u64)
    }

    /// Takes a step of HashLife, which went no generation if it was given up. Returns whether the
    /// pattern should go to the tiles.
    pub fn ran_tree(&mut self, outlook: Outlook, generations: f64, work: u64) -> bool {
        let (work, moving) = (
            TREE_WEIGHT * work as f64,
            self.cell_work * outlook.population,
        );
        let before = std::mem::replace(&mut self.tree_rate, work / generations);
        let is_learning = self.tree_rate < 0.6 * before;
        let Some(rate) = self.tile_rate(outlook) else {
            // The tiles are tried once that costs little beside the rest.
            self.loss += work;
            let rest = self.tree_rate * outlook.left;
            return self.loss > moving && !is_learning && CREDIT_SHARE * rest > moving;
        };
        self.loss = (self.loss + work - rate * generations).max(0.0);
        let is_spent = self.loss > self.credit(outlook, rate);
        // At this pace it is ahead within a step or two.
        let is_catching_up =
            is_learning && self.tree_rate < 3.0 * rate && outlook.left > 8.0 * generations;
        let leaves = is_spent && !is_catching_up && (self.tree_rate - rate) * outlook.left > moving;
        if leaves {
            self.wait = self.loss / CREDIT_SHARE;
        }
        leaves
    }
}
