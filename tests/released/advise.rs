//! Solves the book's game, and asks what to call holding 1 after the opener has called 3.

use parlor_spoof::{Question, Rules, SolveOptions, advise, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::new(&[3, 3])?;
    let solution = solve(&rules, &SolveOptions::default())?;
    println!("values {:.6?}", solution.evaluation.values);
    let (hand, calls) = (1, &[3]);
    for call in advise(&rules, &solution.policy, Question::Call { hand, calls })?.actions {
        println!("call {}: worth {:.4}", call.action, call.worth);
    }
    Ok(())
}
