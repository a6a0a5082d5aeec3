//! Who sits at which table, and in what order.

/// The entrants at each table: every choice of `players` different ones. With too few for that,
/// every mix in which each is seated at least once.
/// `None` if there are more than `limit`.
pub(super) fn tables(entrants: usize, players: usize, limit: usize) -> Option<Vec<Vec<usize>>> {
    let is_short = entrants < players;
    let mut tables: Vec<Vec<usize>> = vec![Vec::new()];
    for seat in 0..players {
        let mut longer = Vec::new();
        for table in &tables {
            let choices = match (table.last(), is_short) {
                (None, true) => 0..1,
                (Some(&last), true) => last..(last + 2).min(entrants),
                // Enough entrants must be left for the remaining seats.
                (last, false) => last.map_or(0, |last| last + 1)..entrants + seat + 1 - players,
            };
            longer.extend(choices.map(|entrant| [table.as_slice(), &[entrant]].concat()));
            if longer.len() > limit {
                return None;
            }
        }
        tables = longer;
    }
    tables.retain(|table| !is_short || table.last() == Some(&(entrants - 1)));
    Some(tables)
}

/// Which of a table's bots takes each seat in a lap, which is one game with each seat opening.
///
/// With three or more it matters who calls after whom, so the laps go through every order round
/// the table.
pub(super) fn seating(players: usize, lap: u64) -> Vec<usize> {
    let mut unseated: Vec<usize> = (1..players).collect();
    let (mut order, mut rest) = (vec![0], lap);
    while !unseated.is_empty() {
        let choices = unseated.len() as u64;
        order.push(unseated.remove((rest % choices) as usize));
        rest /= choices;
    }
    order
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_combination_gets_a_table() {
        assert_eq!(tables(3, 2, 9).unwrap(), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(tables(6, 3, 20).unwrap().len(), 20);
        assert_eq!(tables(6, 3, 19), None);
        assert_eq!(tables(2, 3, 9).unwrap(), [[0, 0, 1], [0, 1, 1]]);
    }

    #[test]
    fn laps_go_through_every_order() {
        let orders: BTreeSet<Vec<usize>> = (0..24).map(|lap| seating(5, lap)).collect();
        assert_eq!(orders.len(), 24);
    }
}
