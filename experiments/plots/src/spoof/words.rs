//! Rules and chances in plain words.

use maud::{Markup, html};
use parlor_spoof::{AfterDraw, AfterHit, Calls, Ending, OnHit, Rules};

pub const PLACES: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
/// A smaller chance is shown as never. A solver leaves such traces on actions that it does not use.
pub const NEVER: f64 = 5e-4;

pub fn rules(rules: &Rules) -> String {
    let tokens = match rules.start.tokens() {
        [1, rest @ ..] if rest.iter().all(|&it| it == 1) => "one token each".to_owned(),
        [first, rest @ ..] if rest.iter().all(|it| it == first) => format!("{first} tokens each"),
        _ => format!("the tokens {}, opener first", rules.start.starred(false)),
    };
    let result = match (rules.on_hit, rules.ending) {
        _ if rules.single_round => "One round is played, and a draw is shared.",
        (OnHit::Shed, Ending::FirstOut) => {
            "A right call sheds a token, and the first with none wins."
        }
        (OnHit::Shed, _) => "A right call sheds a token, and the last with any loses.",
        (_, Ending::FirstOut) => "The first right call wins.",
        _ => "A right call puts you out, and the last one in loses.",
    };
    let opener = match (rules.after_hit, rules.after_draw) {
        _ if rules.single_round => "",
        (AfterHit::Next, AfterDraw::Next) => " The opening moves left after every round.",
        (AfterHit::Next, _) => " The opening moves left, except after a draw.",
        (_, AfterDraw::Next) => {
            " A round's winner opens the next, and after a draw the opening moves left."
        }
        _ => " A round's winner opens the next, and a draw is played again.",
    };
    let calls =
        (rules.calls == Calls::Possible).then_some(" No call may be one that your fist rules out.");
    let first =
        (rules.start.is_starred()).then_some(" No fist is empty in the first round, marked *.");
    format!(
        "{} players, with {tokens}. {result}{opener}{}{}",
        rules.start.players(),
        calls.unwrap_or_default(),
        first.unwrap_or_default()
    )
}

pub fn percent(share: f64) -> String {
    format!("{:.0}", 100.0 * share)
}

pub fn how_often(chance: f64) -> String {
    match chance {
        ..NEVER => "never".to_owned(),
        ..0.0095 => format!("{:.1}%", 100.0 * chance),
        _ => format!("{}%", percent(chance)),
    }
}

/// The calls that have a chance, each with `share` of it in small type unless they are even.
/// `mark` is put after a call.
pub fn mix(
    chances: &[f64],
    share: impl Fn(f64) -> String,
    mark: impl Fn(u8) -> &'static str,
) -> Markup {
    let calls = Vec::from_iter(
        (0..)
            .zip(chances.iter().copied())
            .filter(|it| it.1 >= 0.005),
    );
    let is_even = calls
        .windows(2)
        .all(|pair| (pair[0].1 - pair[1].1).abs() < 0.005);
    html! {
        @for (call, chance) in calls {
            span { (call) (mark(call)) @if !is_even { small { (share(chance)) } } } " "
        }
    }
}
