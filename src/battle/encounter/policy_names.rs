//! The policies that a matchup can ask for by name, and which one each side has.

use serde::{Deserialize, Serialize};

use crate::battle::Matchup;
use crate::content::Registry;
use crate::diagnostic::one_of;
use crate::event::Side;
use crate::{Diagnostic, Id, Result};

const OWN: &str = "default";
const RANDOM: &str = "random";
const LOOKAHEAD: &str = "lookahead";

const DEFAULT_EFFORT: u32 = 64;
/// Two playouts each for the policy's own choice and one other.
const LEAST_EFFORT: u32 = 4;
const MOST_EFFORT: u32 = 100_000;

/// What decides for the units of one side that the host does not play.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Id", try_from = "Id")]
pub(crate) enum Policy {
    /// Whatever the mods give each.
    #[default]
    Own,
    Random,
    /// `effort` is the most playouts for one decision.
    Lookahead {
        effort: u32,
    },
    /// A behaviour that has a `choose`.
    Script(Id),
}

/// By [`Side`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Policies(pub [Policy; 2]);

impl Policies {
    pub fn of(content: &Registry, matchup: &Matchup) -> Result<Policies> {
        let policy = |own: &Option<Id>| Policy::named(content, own.as_ref().or(matchup.policy.as_ref()));
        Ok(Policies([policy(&matchup.attacker_policy)?, policy(&matchup.defender_policy)?]))
    }

    #[inline]
    pub fn on(&self, side: Side) -> &Policy {
        &self.0[side as usize]
    }

    pub fn are_own(&self) -> bool {
        self.0.iter().all(|policy| *policy == Policy::Own)
    }

    /// Whether a battle takes hundreds of times as long as it otherwise would.
    pub fn look_ahead(&self) -> bool {
        self.0.iter().any(|policy| matches!(policy, Policy::Lookahead { .. }))
    }
}

impl Policy {
    /// The policy of this name. Without one, the mods' own.
    fn named(content: &Registry, name: Option<&Id>) -> Result<Policy> {
        let policy = name.cloned().map_or(Ok(Policy::Own), Policy::try_from)?;
        match &policy {
            Policy::Script(name) if !content.policies.contains_key(name) => {
                let known = || [OWN, RANDOM, LOOKAHEAD].into_iter().chain(content.policies.keys().map(Id::as_str));
                let hint = format!("try {}; a mod's policy is a script with a `choose`", one_of(known()));
                Err(Diagnostic::unknown("policy", name, known()).or_hint(hint))
            }
            _ => Ok(policy),
        }
    }
}

impl TryFrom<Id> for Policy {
    type Error = Diagnostic;

    fn try_from(name: Id) -> Result<Policy> {
        match (name.as_str(), name.split_once(':')) {
            (OWN, _) => Ok(Policy::Own),
            (RANDOM, _) => Ok(Policy::Random),
            (LOOKAHEAD, _) => Ok(Policy::Lookahead { effort: DEFAULT_EFFORT }),
            (_, Some((LOOKAHEAD, effort))) => match effort.parse() {
                Ok(effort @ LEAST_EFFORT..=MOST_EFFORT) => Ok(Policy::Lookahead { effort }),
                _ => {
                    let message = format!(
                        "the effort of `{name}` is not a whole number from {LEAST_EFFORT} to the limit of {MOST_EFFORT}"
                    );
                    Err(Diagnostic::error(message)
                        .with_hint("write the playouts for a decision, as in `lookahead:200`"))
                }
            },
            _ => Ok(Policy::Script(name)),
        }
    }
}

impl From<Policy> for Id {
    fn from(policy: Policy) -> Id {
        match policy {
            Policy::Own => OWN.into(),
            Policy::Random => RANDOM.into(),
            Policy::Lookahead { effort } => format!("{LOOKAHEAD}:{effort}").into(),
            Policy::Script(name) => name,
        }
    }
}
