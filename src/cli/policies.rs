//! The flags that say what decides for the units of an encounter.

use skillforge::{BalanceOptions, Matchup};

#[derive(clap::Args, Clone)]
pub struct Policies {
    /// What decides in an encounter: `random`, `lookahead`, `lookahead:PLAYOUTS` or a mod's script [default: the mods' own]
    #[arg(long, value_name = "NAME")]
    pub policy: Option<String>,
    /// The same for the attackers alone
    #[arg(long, value_name = "NAME")]
    pub attacker_policy: Option<String>,
    /// The same for the defenders alone
    #[arg(long, value_name = "NAME")]
    pub defender_policy: Option<String>,
}

impl Policies {
    pub fn apply(&self, mut matchup: Matchup) -> Matchup {
        if let Some(name) = &self.policy {
            matchup = matchup.policy(name);
        }
        if let Some(name) = &self.attacker_policy {
            matchup = matchup.attacker_policy(name);
        }
        if let Some(name) = &self.defender_policy {
            matchup = matchup.defender_policy(name);
        }
        matchup
    }

    pub fn apply_to_ranking(&self, mut options: BalanceOptions) -> BalanceOptions {
        if let Some(name) = &self.policy {
            options = options.policy(name);
        }
        if let Some(name) = &self.attacker_policy {
            options = options.attacker_policy(name);
        }
        if let Some(name) = &self.defender_policy {
            options = options.defender_policy(name);
        }
        options
    }

    /// Each flag that was given, with its value.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let flags = [
            ("--policy", &self.policy),
            ("--attacker-policy", &self.attacker_policy),
            ("--defender-policy", &self.defender_policy),
        ];
        flags.into_iter().filter_map(|(flag, name)| Some((flag, name.as_deref()?)))
    }
}
