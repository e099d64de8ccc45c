//! A decision and its answer as a policy's script sees them.

use super::{Action, Lacks, PolicyDecision, PolicyOption};
use crate::Diagnostic;
use crate::battle::Scene;
use crate::content::{Data, Registry};
use crate::event::Point;

impl Action {
    /// Reads what `choose` returned. Nothing passes.
    pub(super) fn from_data(scene: Scene<'_>, answer: &Data) -> Option<Action> {
        let named = answer.get("targets").entities().chain(answer.get("target").entity());
        let targets = named.filter(|unit| scene.unit(*unit).is_some()).collect();
        let aim = Point::from_data(answer.get("aim"));
        match (answer.get("ability"), answer.get("option")) {
            (Data::Text(ability), _) => return Some(Action::Use { ability: ability.clone(), targets, aim }),
            (_, Data::Number(number)) => return Some(Action::Option { number: *number as u32, targets, aim }),
            _ => {}
        }
        match (answer.get("charge"), Point::from_data(answer.get("move"))) {
            (Data::Text(ability), _) => Some(Action::Charge { ability: ability.clone() }),
            (_, Some(to)) => Some(Action::Move { to }),
            _ if answer.get("sneak").is_true() => Some(Action::Sneak),
            _ => answer.is_empty().then_some(Action::Pass),
        }
    }

    /// As `choose` would return it.
    pub(crate) fn to_data(&self) -> Data {
        match self {
            Action::Use { ability, targets, aim } => Data::object([
                ("ability", Data::Text(ability.clone())),
                ("aim", aim.map_or(Data::Nil, Point::to_data)),
                ("targets", Data::list(targets.iter().copied().map(Data::Entity))),
            ]),
            Action::Option { number, targets, aim } => Data::object([
                ("aim", aim.map_or(Data::Nil, Point::to_data)),
                ("option", Data::Number((*number).into())),
                ("targets", Data::list(targets.iter().copied().map(Data::Entity))),
            ]),
            Action::Charge { ability } => Data::object([("charge", Data::Text(ability.clone()))]),
            Action::Move { to } => Data::object([("move", to.to_data())]),
            Action::Sneak => Data::object([("sneak", Data::Bool(true))]),
            Action::Pass => Data::Nil,
        }
    }
}

impl PolicyDecision {
    pub(super) fn to_data(&self, content: &Registry) -> Data {
        let threat = self.threat.as_ref().map(|threat| {
            Data::object([
                ("ability", Data::Text(threat.ability.clone())),
                ("attacker", Data::Entity(threat.attacker)),
                ("damage", Data::Number(threat.damage)),
                ("target", Data::Entity(threat.target)),
            ])
        });
        Data::object([
            ("movement", Data::Number(self.movement)),
            ("options", Data::list(self.options.iter().map(|option| option.to_data(content)))),
            ("pass", Data::Bool(self.may_pass)),
            ("prompt", self.prompt.clone().map_or(Data::Nil, Data::Text)),
            ("threat", threat.unwrap_or_default()),
        ])
    }
}

impl PolicyOption {
    fn to_data(&self, content: &Registry) -> Data {
        let flag = |set: bool| if set { Data::Bool(true) } else { Data::Nil };
        let word = |word: Option<&str>| word.map_or(Data::Nil, |word| Data::Text(word.into()));
        Data::object([
            ("ability", word(Some(self.ability.as_str()).filter(|id| !id.is_empty()))),
            ("aimed", flag(self.aimed)),
            ("automatic", flag(self.automatic)),
            ("blocks", flag(self.blocks)),
            ("buff", word(self.buff.map(|buff| content.buffs[buff].meta.id().as_str()))),
            ("chargeable", flag(self.chargeable)),
            ("cleanses", flag(self.cleanses)),
            ("cost", Data::Number(self.cost)),
            ("count", Data::Number(self.count.into())),
            ("damage", Data::Number(self.damage)),
            ("effects", Data::Number(self.effects)),
            ("free", flag(self.free)),
            ("harmful", flag(self.harmful)),
            ("healing", Data::Number(self.healing)),
            ("intercepts", flag(self.intercepts)),
            ("label", word(self.offer.as_ref().and_then(|offer| offer.label.as_deref()))),
            ("min_range", Data::Number(self.min_range)),
            ("number", Data::Number(self.number.into())),
            ("radius", Data::Number(self.radius)),
            ("range", self.range.map_or(Data::Nil, Data::Number)),
            ("refusal", word(self.lacks.map(Lacks::name))),
            ("shape", word((self.radius > 0.0).then(|| self.shape.name()))),
            ("targets", Data::list(self.targets.iter().copied().map(Data::Entity))),
            ("team", word(Some(self.team.name()))),
            ("value", self.offer.as_ref().map(|offer| offer.value.clone()).unwrap_or_default()),
        ])
    }

    /// Reads an option that a script hands back, perhaps changed. `field` gives the value of each key.
    pub(crate) fn read(
        scene: Scene<'_>,
        mut field: impl FnMut(&str) -> crate::Result<Data>,
    ) -> crate::Result<PolicyOption> {
        fn word<T: std::str::FromStr>(data: &Data) -> Option<T> {
            data.text()?.parse().ok()
        }
        let (ability, position) = match (field("ability")?, field("number")?.number()) {
            (Data::Text(ability), number) => (ability, number.unwrap_or(0.0) as u32),
            (_, Some(number)) => (crate::Id::default(), number as u32),
            _ => {
                let error = Diagnostic::error("an option has no `ability`");
                return Err(error.with_hint("hand on those of `decision.options`"));
            }
        };
        let mut number = |key: &str| field(key).map(|value| value.number().unwrap_or(0.0));
        let [cost, count, min_range, radius, damage, healing, effects] =
            ["cost", "count", "min_range", "radius", "damage", "healing", "effects"].map(&mut number);
        let mut flag = |key: &str| field(key).map(|value| value.is_true());
        let [chargeable, free, aimed, automatic, harmful, cleanses, blocks, intercepts] =
            ["chargeable", "free", "aimed", "automatic", "harmful", "cleanses", "blocks", "intercepts"].map(&mut flag);
        Ok(PolicyOption {
            ability,
            number: position,
            offer: None,
            lacks: word(&field("refusal")?),
            chargeable: chargeable?,
            cost: cost?,
            free: free?,
            targets: field("targets")?.entities().filter(|unit| scene.unit(*unit).is_some()).collect(),
            count: count? as u32,
            team: word(&field("team")?).unwrap_or_default(),
            aimed: aimed?,
            automatic: automatic?,
            min_range: min_range?,
            range: field("range")?.number(),
            radius: radius?,
            shape: word(&field("shape")?).unwrap_or_default(),
            damage: damage?,
            healing: healing?,
            harmful: harmful?,
            effects: effects?,
            buff: field("buff")?.text().and_then(|buff| scene.content.buffs.find(buff)),
            cleanses: cleanses?,
            blocks: blocks?,
            intercepts: intercepts?,
        })
    }
}
