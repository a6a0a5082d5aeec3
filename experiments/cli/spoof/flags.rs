//! The flags that several Spoof commands share.

use clap::Args;
use parlor_formats::parse_decimal;
use parlor_jobs::spoof::RuleSettings;
use parlor_jobs::spoof::bots::BotSettings;
use parlor_jobs::spoof::tournament::Scoring;
use parlor_spoof::{AfterDraw, AfterHit, Calls, Ending, FirstFist, OnHit, Preset};

use crate::common::one_of;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// A form of the game, which the other rule flags override. In british one right call puts you
    /// out and the last one pays; in porrinha the first fists may not be empty [default: book]
    #[arg(long = "rules", value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(Preset::ALL, Preset::name))]
    preset: Option<Preset>,
    /// Players at the table, from 2 to 12; games are solved for up to 6 [default: 2]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// Tokens each, or each seat's count with the opener first, like 3,2,1 [default: 3]
    #[arg(long, value_name = "K", value_delimiter = ',')]
    tokens: Vec<u8>,
    /// Whether the first player out wins, or the last one in loses [default: first-out]
    #[arg(long, ignore_case = true, value_parser = one_of(Ending::ALL, Ending::name))]
    ending: Option<Ending>,
    /// Who opens after a drawn round [default: same]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    #[arg(value_parser = one_of(AfterDraw::ALL, AfterDraw::name))]
    after_draw: Option<AfterDraw>,
    /// `possible` forbids a call that the caller's own fist rules out [default: any]
    #[arg(long, ignore_case = true, value_parser = one_of(Calls::ALL, Calls::name))]
    calls: Option<Calls>,
    /// Whether a right call sets one token aside, or puts the caller out [default: shed]
    #[arg(long, value_name = "WHAT", ignore_case = true, value_parser = one_of(OnHit::ALL, OnHit::name))]
    on_hit: Option<OnHit>,
    /// Who opens after a right call [default: next]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    #[arg(value_parser = one_of(AfterHit::ALL, AfterHit::name))]
    after_hit: Option<AfterHit>,
    /// `nonempty` forbids an empty fist in the game's first round [default: any]
    #[arg(long, value_name = "FIST", ignore_case = true)]
    #[arg(value_parser = one_of(FirstFist::ALL, FirstFist::name))]
    first_fist: Option<FirstFist>,
    /// Play one round only: calling the total pays 1, and a draw is shared
    #[arg(long)]
    single_round: bool,
}

impl From<RuleFlags> for RuleSettings {
    fn from(flags: RuleFlags) -> Self {
        request! { flags => Self {
            preset, players, tokens, ending, after_draw, calls, on_hit, after_hit, first_fist,
            single_round,
        } }
    }
}

#[derive(Args)]
pub struct BotFlags {
    /// An outside bot that takes longer over a move is killed, and forfeits
    #[arg(long, value_name = "SECONDS", value_parser = parse_decimal)]
    #[arg(default_value_t = BotSettings::default().move_timeout)]
    move_timeout: f64,
    /// The time that an outside bot has to start, until it reads its first question [default: as
    /// long as six moves; in a contest, 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_decimal)]
    start_timeout: Option<f64>,
}

impl From<BotFlags> for BotSettings {
    fn from(flags: BotFlags) -> Self {
        request! { flags => Self { move_timeout, start_timeout, folder: Default::default(), given: Vec::new() } }
    }
}

#[derive(Args)]
pub struct ScoringFlags {
    /// Play matches to this many games won, and score the matches; the book plays to 10
    #[arg(long, value_name = "POINTS")]
    match_to: Option<u32>,
    /// A game that lasts longer counts as never ending, and is worth 0 to all still in it
    #[arg(long, value_name = "N", default_value_t = Scoring::default().max_rounds)]
    max_rounds: u64,
}

impl From<ScoringFlags> for Scoring {
    fn from(flags: ScoringFlags) -> Self {
        request! { flags => Self { match_to, max_rounds } }
    }
}
