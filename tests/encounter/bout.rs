//! A fight in which the test plays both sides.

use std::time::Duration;

use serde_json::{Value, json};
use skillforge::{
    BattleReport, Choice, Decision, Engine, EngineBuilder, FightView, Fighter, Game, Matchup, Place, Point, Session,
    Side, UnitView,
};

use crate::support;

pub const A1: Place = Place { side: Side::Attacker, slot: 1 };
pub const A2: Place = Place { side: Side::Attacker, slot: 2 };
pub const D1: Place = Place { side: Side::Defender, slot: 1 };
pub const D2: Place = Place { side: Side::Defender, slot: 2 };
pub const D3: Place = Place { side: Side::Defender, slot: 3 };

/// One mod of `{kind: [items]}` and scripts, on top of the arena's effects.
pub fn mods(content: &Value, scripts: &[(&str, &str)]) -> EngineBuilder {
    let kinds = content.as_object().unwrap().iter().map(|(kind, items)| json!({"Kind": kind, "Items": items}));
    let data = Value::Array(kinds.collect()).to_string();
    let effects = [
        ("manifest.json", r#"{"id": "effects"}"#),
        ("effects.json", include_str!("../../mods/arena/effects.json")),
        ("confusion.lua", include_str!("../../mods/arena/behaviors/confusion.lua")),
        ("double_damage.lua", include_str!("../../mods/arena/behaviors/double_damage.lua")),
        ("inverted_controls.lua", include_str!("../../mods/arena/behaviors/inverted_controls.lua")),
        ("life_drain.lua", include_str!("../../mods/arena/behaviors/life_drain.lua")),
        ("thorns.lua", include_str!("../../mods/arena/behaviors/thorns.lua")),
    ];
    support::builder(&[&[("data.json", data.as_str())], scripts].concat()).mod_files("effects", effects)
}

pub fn arena() -> Engine {
    support::clean(Engine::builder().shipped_mods().disable("stardust").disable("kingdom").load())
}

/// A unit with 100 health and these abilities.
pub fn unit(id: &str, abilities: &[&str]) -> Fighter {
    abilities.iter().fold(Fighter::new(id).stat("Health", 100.0), |fighter, ability| fighter.ability(ability))
}

pub fn dummy() -> Fighter {
    unit("dummy", &[])
}

/// One field of every event of a type.
pub fn each(events: &[Value], kind: &str, field: &str) -> Vec<Value> {
    events.iter().filter(|event| event["type"] == kind).map(|event| event[field].clone()).collect()
}

pub fn amounts(events: &[Value], kind: &str) -> Vec<f64> {
    each(events, kind, "amount").iter().map(|amount| amount.as_f64().unwrap()).collect()
}

pub struct Bout {
    pub engine: Engine,
    pub session: Session,
    pub report: Option<BattleReport>,
}

impl Bout {
    pub fn of(content: Value) -> Bout {
        Bout::on(support::clean(mods(&content, &[]).load()))
    }

    pub fn scripted(content: Value, scripts: &[(&str, &str)]) -> Bout {
        Bout::on(support::clean(mods(&content, scripts).load()))
    }

    /// Content that is one ability, `it`.
    pub fn of_ability(mut ability: Value) -> Bout {
        ability["Id"] = "it".into();
        Bout::of(json!({"ability": [ability]}))
    }

    /// Content that is one data-only skill, `it`.
    pub fn of_affect(properties: Value) -> Bout {
        let wolf = json!({"Id": "wolf", "Name": "Wolf", "Health": 20, "Abilities": ["bite"]});
        let bite = json!({"Id": "bite", "Damage": 3, "DamageType": "physical"});
        let skill = json!({"name": "It", "affects": [{"properties": properties}]}).to_string();
        Bout::scripted(json!({"character": [wolf], "ability": [bite]}), &[("it.json", &skill)])
    }

    pub fn on(engine: Engine) -> Bout {
        Bout { engine, session: Session::new(1), report: None }
    }

    /// Gives what happened, or the code of the refusal. A problem in content fails the test.
    #[track_caller]
    pub fn step(
        &mut self,
        act: impl FnOnce(&mut Game<'_>) -> skillforge::Result<Option<BattleReport>>,
    ) -> Result<Vec<Value>, String> {
        let mut game = self.engine.open(&mut self.session);
        let outcome = act(&mut game);
        let events = game.take_events();
        assert!(support::problems(&events).is_empty(), "{:#?}", support::problems(&events));
        self.report = outcome.map_err(|refused| refused.code().unwrap_or(refused.message()).to_owned())?;
        Ok(events.iter().map(support::json).collect())
    }

    #[track_caller]
    pub fn start(mut self, matchup: Matchup) -> Bout {
        self.step(|game| game.start_fight(&matchup)).unwrap();
        self
    }

    #[track_caller]
    pub fn turns<const A: usize, const D: usize>(self, attackers: [Fighter; A], defenders: [Fighter; D]) -> Bout {
        self.start(Matchup::new(attackers, defenders).played_by_host(Side::Attacker).played_by_host(Side::Defender))
    }

    #[track_caller]
    pub fn real_time<const A: usize, const D: usize>(self, attackers: [Fighter; A], defenders: [Fighter; D]) -> Bout {
        self.start(Matchup::new(attackers, defenders).real_time())
    }

    /// A fight between a user of `it` and this target.
    #[track_caller]
    pub fn against(self, target: Fighter) -> Bout {
        self.turns([unit("user", &["it"])], [target])
    }

    #[track_caller]
    pub fn decide(&mut self, choice: Choice) -> Result<Vec<Value>, String> {
        self.step(|game| game.decide(&choice))
    }

    #[track_caller]
    pub fn attempt(&mut self, ability: &str, targets: &[Place]) -> Result<Vec<Value>, String> {
        self.decide(Choice::ability(ability, targets.iter().copied()))
    }

    #[track_caller]
    pub fn uses(&mut self, ability: &str, targets: &[Place]) -> Vec<Value> {
        self.attempt(ability, targets).unwrap()
    }

    #[track_caller]
    pub fn aims(&mut self, ability: &str, x: f64, y: f64) -> Vec<Value> {
        self.decide(Choice::aimed(ability, Point::new(x, y))).unwrap()
    }

    #[track_caller]
    pub fn walks(&mut self, x: f64, y: f64) -> Vec<Value> {
        self.decide(Choice::move_to(Point::new(x, y))).unwrap()
    }

    #[track_caller]
    pub fn passes(&mut self, turns: usize) -> Vec<Value> {
        let mut events = Vec::new();
        for _ in 0..turns {
            events.extend(self.decide(Choice::Pass).unwrap());
        }
        events
    }

    #[track_caller]
    pub fn waits(&mut self, ms: u64) -> Vec<Value> {
        self.step(|game| game.advance_fight(Duration::from_millis(ms))).unwrap()
    }

    /// Makes the next dice of this many sides show these faces.
    pub fn dice(&mut self, sides: u32, faces: &[u32]) -> &mut Bout {
        let draws: Vec<f64> = faces.iter().map(|face| (f64::from(*face) - 0.5) / f64::from(sides)).collect();
        self.engine.open(&mut self.session).force_draws(&draws);
        self
    }

    #[track_caller]
    pub fn view(&mut self) -> FightView {
        self.engine.open(&mut self.session).fight().unwrap()
    }

    #[track_caller]
    pub fn decision(&mut self) -> Decision {
        self.view().decision.unwrap()
    }

    #[track_caller]
    pub fn unit(&mut self, place: Place) -> UnitView {
        self.view().units.into_iter().find(|unit| unit.unit.place() == Some(place)).unwrap()
    }

    pub fn healths(&mut self) -> Vec<f64> {
        self.view().units.iter().map(|unit| unit.health.current).collect()
    }

    /// "Bleeding 2", for each buff.
    #[track_caller]
    pub fn buffs(&mut self, place: Place) -> Vec<String> {
        self.unit(place).buffs.iter().map(|buff| format!("{} {}", buff.name, buff.stacks)).collect()
    }
}
