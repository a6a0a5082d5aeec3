//! Solves a silhouette that is given by its corners, and prints where each piece lies.

use parlor_tangram::{Options, Silhouette, Verdict, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let triangle = Silhouette::from_points([[0., 0.], [4., 0.], [4., 4.]])?;
    match solve(&triangle, &Options::default()).verdict {
        Verdict::Feasible(pieces) => {
            for placed in pieces {
                let corners: Vec<_> = placed.vertices.iter().map(|at| at.to_string()).collect();
                println!("{:16}{}", placed.piece, corners.join(" "));
            }
        }
        Verdict::Infeasible(reason) | Verdict::Undecided(reason) => println!("{reason}"),
    }
    Ok(())
}
