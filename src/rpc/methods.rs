//! The built-in methods. Each passes its parameters to the public API, under the same name, and holds no rules.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::time::Duration;

use serde_json::{Map, Value as Json};

use super::fights::{FIGHTS, Who};
use super::narration::{SentEvent, narrate};
use super::replies::{BattleResult, MethodInfo, PictureData, SessionInfo};
use super::table::{Body, Method, Opened, methods};
use super::{Error, Server};
use crate::content::stat_code;
use crate::{AppliesIn, Diagnostic, Engine, Fighter, Formula, Game, Id, Matchup, Mode, Session, Value, fresh_seed};

/// The entity that rolls when no character does.
const NOBODY: &str = "(roller)";

pub(super) fn all<'a>() -> impl Iterator<Item = &'a Method> {
    [CONTENT, SESSIONS, COLLECTION, ENTITIES, TRIALS, SIMULATIONS, FIGHTS, STORY, WORDS].into_iter().flatten()
}

const CONTENT: &[Method] = methods! { Server |Server { engine, added, .. }|
    methods() => {
        let built_in = all().filter(|method| !added.contains_key(method.name));
        let built_in = built_in.map(|method| MethodInfo { name: method.name.into(), params: Some(method.signature()) });
        built_in.chain(added.keys().map(|name| MethodInfo { name: name.clone(), params: None })).collect::<Vec<_>>()
    },
    mods() => engine.mods(),
    diagnostics() => engine.diagnostics(),
    mods_hash() => engine.mods_hash(),
    kinds() => engine.kinds(),
    languages() => engine.languages(),
    scenarios() => engine.scenarios(),
    ids(kind: String) => engine.ids(&kind)?,
    list(kind: String, language: Option<String>) => engine.list_in(&kind, language.as_deref())?,
    show(kind: String, id: String, language: Option<String>) => engine.show_in(&kind, &id, language.as_deref())?,
    picture(kind: String, id: String) => engine.picture(&kind, &id)?.map(PictureData::from),
    picture_named(name: String) => engine.picture_named(&name)?.map(PictureData::from),
    mod_picture(id: String) => engine.mod_picture(&id)?.map(PictureData::from),
    declare_actions(actions: Map<String, Json>) => engine.declare_actions(&actions)?,
    reload() => engine.reload(),
    poll(timeout_ms: Option<u64>) => engine.wait_for_reload(Duration::from_millis(timeout_ms.unwrap_or(0))),
    set_watching(watching: bool) => engine.set_watching(watching)?,
};

const SESSIONS: &[Method] = methods! { Server |server|
    new_session(session: Option<String>, seed: Option<u64>, language: Option<String>) => {
        let mut new = Session::new(seed.unwrap_or_else(fresh_seed));
        new.set_language(language.as_deref());
        add_session(server, session, new)?
    },
    load_session(session: Option<String>, save: String) => add_session(server, session, Session::load_from_str(&save)?)?,
    save_session(session: String) => server.sessions.with(&session, |session| session.save_to_string())?,
    fork_session(session: String, to: Option<String>, seed: Option<u64>) => {
        let fork = server.sessions.with(&session, |session| session.fork(seed.unwrap_or_else(fresh_seed)))?;
        add_session(server, to, fork)?
    },
    state_hash(session: String) => server.sessions.with(&session, |session| session.state_hash())?,
    close_session(session: String) => server.sessions.close(&session)?,
    language(session: String) => server.sessions.with(&session, |session| session.language.clone())?,
    set_language(session: String, language: Option<String>) => {
        server.sessions.with(&session, |session| session.set_language(language.as_deref()))?
    },
    sessions() => server.sessions.names(),
};

const COLLECTION: &[Method] = methods! { Game |Opened { game, .. }|
    grant_skill(skill: String, who: Option<Who>) => match who {
        Some(who) => game.grant_skill_to(&who, &skill)?,
        None => game.grant_skill(&skill)?,
    },
    remove_skill(skill: String, who: Option<Who>) => match who {
        Some(who) => game.remove_skill_from(&who, &skill)?,
        None => game.remove_skill(&skill)?,
    },
    has_skill(skill: String) => game.has_skill(&skill),
    collection() => game.collection(),
    collection_totals(only: Option<AppliesIn>) => game.collection_totals(only),
    action_pool() => game.action_pool(),
    equip_action(who: Who, ability: String) => game.equip_action(&who, &ability)?,
    party() => game.party(),
    add_to_party(who: Who) => game.add_to_party(&who)?,
    remove_from_party(who: Who) => game.remove_from_party(&who)?,
};

const ENTITIES: &[Method] = methods! { Game |Opened { game, .. }|
    spawn(id: String, entity_type: String) => game.spawn(&id, &entity_type)?,
    spawn_character(id: String, character: String) => game.spawn_character(&id, &character)?,
    despawn(who: Who) => game.despawn(&who)?,
    entities() => game.entities(),
    stat(who: Who, code: String) => game.stat(&who, &code)?,
    stats(who: Who) => game.stats(&who)?.into_iter().collect::<BTreeMap<_, _>>(),
    set_stat(who: Who, code: String, value: f64) => game.set_stat(&who, &code, value)?,
    contributions(who: Who, code: String) => game.contributions(&who, &code)?,
    add_buff(who: Who, buff: String) => game.add_buff(&who, &buff)?,
    remove_buff(who: Who, buff: String) => game.remove_buff(&who, &buff)?,
    deactivate_buff(who: Who, buff: String) => game.deactivate_buff(&who, &buff)?,
    stacks(who: Who, buff: String) => game.stacks(&who, &buff)?,
    emit(who: Who, event: String, fields: Option<Map<String, Json>>) => {
        let fields = fields.iter().flatten().map(|(key, field)| Ok((key.as_str(), plain_value(key, field)?)));
        game.emit(&who, &event, &fields.collect::<Result<Vec<_>, Error>>()?)?
    },
    link(from: Who, to: Who, pull: Option<bool>) => game.link(&from, &to, pull.unwrap_or(true))?,
    unlink(from: Who, to: Who) => game.unlink(&from, &to)?,
    health(who: Who) => game.health(&who)?,
    damage(who: Who, amount: f64) => game.damage(&who, amount)?,
    heal(who: Who, amount: f64) => game.heal(&who, amount)?,
    resource(who: Who, resource: String) => game.resource(&who, &resource)?,
    set_resource(who: Who, resource: String, amount: f64) => game.set_resource(&who, &resource, amount)?,
    equip(who: Who, item: String) => game.equip(&who, &item)?,
    unequip(who: Who, item: String) => game.unequip(&who, &item)?,
    set_rank(who: Who, id: String, rank: u32) => game.set_rank(&who, &id, rank)?,
    grant_ability(who: Who, ability: String) => game.grant_ability(&who, &ability)?,
    remove_ability(who: Who, ability: String) => game.remove_ability(&who, &ability)?,
    status(who: Who) => game.status(&who)?,
    describe(who: Who, kind: String, id: String) => game.describe(&who, &kind, &id)?,
    restore(who: Who) => game.restore(&who)?,
    abilities(who: Who) => game.abilities(&who)?,
    use_ability(who: Who, ability: String, target: Option<Who>) => {
        game.use_ability(&who, &ability, target.as_deref())?
    },
    now() => game.now().as_secs_f64(),
    set_time(seconds: f64) => game.set_time(duration(seconds)?),
    advance_clock(seconds: f64) => game.advance_clock(duration(seconds)?),
    force_draws(draws: Vec<f64>) => {
        if !draws.iter().all(|draw| (0.0..=1.0).contains(draw)) {
            return Err(Error::invalid_params("each of `draws` must be from 0 to 1"));
        }
        game.force_draws(&draws)
    },
};

const TRIALS: &[Method] = methods! { AnyGame |opened|
    roll(formula: String, who: Option<String>, stats: Option<BTreeMap<String, f64>>, seed: Option<u64>) => {
        let (formula, who) = prepare_roll(opened, &formula, who, stats, seed)?;
        opened.game.roll(&formula, who.as_deref())?
    },
    distribution(formula: String, who: Option<String>, stats: Option<BTreeMap<String, f64>>, seed: Option<u64>) => {
        let (formula, who) = prepare_roll(opened, &formula, who, stats, seed)?;
        opened.game.distribution(&formula, who.as_deref())?
    },
    battle(
        attacker: Vec<Fighter>, defender: Vec<Fighter>, mode: Option<Mode>, rules: Option<String>, seed: Option<u64>,
        explain: Option<bool>, policy: Option<String>,
        attacker_policy: Option<String>, defender_policy: Option<String>
    ) => {
        let report = opened.game.battle(&matchup(attacker, defender, mode, rules, seed, [policy, attacker_policy, defender_policy]))?;
        if explain == Some(true) { BattleResult::explained(report) } else { BattleResult::plain(report) }
    },
    simulate(
        attacker: Vec<Fighter>, defender: Vec<Fighter>, mode: Option<Mode>, rules: Option<String>, seed: Option<u64>,
        battles: NonZeroU64, policy: Option<String>,
        attacker_policy: Option<String>, defender_policy: Option<String>
    ) => {
        let policies = [policy, attacker_policy, defender_policy];
        let prepared = opened.game.simulation(&matchup(attacker, defender, mode, rules, seed, policies))?;
        opened.caller.simulate(&prepared, battles.get())?
    },
    start_simulation(
        simulation: String, attacker: Vec<Fighter>, defender: Vec<Fighter>, mode: Option<Mode>, rules: Option<String>,
        seed: Option<u64>, battles: NonZeroU64, lease_ms: Option<u64>, policy: Option<String>,
        attacker_policy: Option<String>, defender_policy: Option<String>
    ) => {
        let prepared = opened.game.simulation(&matchup(attacker, defender, mode, rules, seed, [policy, attacker_policy, defender_policy]))?;
        opened.server.simulations.start(simulation, prepared, battles.get(), lease_ms.map(Duration::from_millis))?
    },
};

const SIMULATIONS: &[Method] = methods! { Server |Server { simulations, .. }|
    poll_simulation(simulation: String, timeout_ms: Option<u64>) => {
        simulations.poll(&simulation, Duration::from_millis(timeout_ms.unwrap_or(0)))?
    },
    stop_simulation(simulation: String) => simulations.stop(&simulation)?,
};

const STORY: &[Method] = methods! { Game |Opened { game, .. }|
    start_scenario(name: String, play_fights: Option<bool>) => with_play_fights(game, play_fights).start_scenario(&name)?,
    start_scene(scene: String, play_fights: Option<bool>) => with_play_fights(game, play_fights).start_scene(&scene)?,
    choose(number: usize, play_fights: Option<bool>) => with_play_fights(game, play_fights).choose(number)?,
    answer_action(result: Option<Json>, number: Option<u64>, play_fights: Option<bool>) => {
        let result = plain_value("result", &result.unwrap_or_default())?;
        with_play_fights(game, play_fights).answer_action(number, result)?
    },
    resume(play_fights: Option<bool>) => with_play_fights(game, play_fights).resume(),
    run_action(name: String, arguments: Option<Map<String, Json>>) => {
        with_words(arguments, |words| game.run_action(&name, words))?
    },
    flag(name: String) => game.flag(&name),
    set_flag(name: String, value: Option<Json>) => {
        game.set_flag(&name, plain_value("value", &value.unwrap_or_default())?)
    },
};

const WORDS: &[Method] = methods! { AnyGame |opened|
    narrate(events: Vec<SentEvent>, language: Option<String>, explain: Option<bool>, itemize: Option<bool>) => {
        narrate(opened, events, language, explain, itemize).iter().map(ToString::to_string).collect::<Vec<_>>()
    },
    narrate_styled(events: Vec<SentEvent>, language: Option<String>, explain: Option<bool>, itemize: Option<bool>) => {
        narrate(opened, events, language, explain, itemize)
    },
};

fn add_session(server: &Server, name: Option<String>, session: Session) -> Result<SessionInfo, Error> {
    let seed = session.seed();
    Ok(SessionInfo { session: server.sessions.add(name, session)?, seed })
}

pub(super) fn duration(seconds: f64) -> Result<Duration, Error> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|error| Error::invalid_params(format!("the parameter `seconds` is wrong: {error}")))
}

pub(super) fn plain_value(key: &str, json: &Json) -> Result<Value, Error> {
    match json {
        Json::Null => Ok(Value::Unset),
        Json::Bool(truth) => Ok((*truth).into()),
        Json::Number(number) => Ok(number.as_f64().map(Value::from).unwrap_or_default()),
        Json::String(text) => Ok(text.as_str().into()),
        _ => Err(Error::invalid_params(format!("`{key}` must be a number, a string, a boolean or null"))),
    }
}

/// Gives an action's arguments to `run`.
pub(super) fn with_words<T>(
    arguments: Option<Map<String, Json>>,
    run: impl FnOnce(&[(&str, &str)]) -> Result<T, Diagnostic>,
) -> Result<T, Error> {
    let words = arguments.iter().flatten().map(|(key, argument)| Ok((key.as_str(), word(key, argument)?)));
    let words = words.collect::<Result<Vec<_>, Error>>()?;
    Ok(run(&words.iter().map(|(key, word)| (*key, word.as_str())).collect::<Vec<_>>())?)
}

/// An argument as a scenario would spell it.
fn word(key: &str, json: &Json) -> Result<String, Error> {
    match json {
        Json::String(text) => Ok(text.clone()),
        // `1.0` is how some hosts write 1.
        Json::Number(number) if number.is_f64() => Ok(number.as_f64().unwrap_or_default().to_string()),
        Json::Bool(_) | Json::Number(_) => Ok(json.to_string()),
        _ => Err(Error::invalid_params(format!("`{key}` must be a number, a string or a boolean"))),
    }
}

/// Parses a formula, and gives the entity that rolls it, with `stats` set.
fn prepare_roll(
    opened: &mut Opened<'_>,
    text: &str,
    who: Option<String>,
    stats: Option<BTreeMap<String, f64>>,
    seed: Option<u64>,
) -> Result<(Formula, Option<String>), Error> {
    let engine = &opened.server.engine;
    let formula = engine.formula(text)?;
    let stats = stats.unwrap_or_default();
    if !opened.is_throwaway {
        if seed.is_some() || !stats.is_empty() {
            return Err(Error::invalid_params(
                "a session has its own `seed` and `stats`: leave out these, or `session`",
            ));
        }
        return Ok((formula, who));
    }
    engine.check_stats(&formula, &stats.keys().map(String::as_str).collect::<Vec<_>>())?;
    let who = match who {
        Some(who) => who,
        None => {
            opened.game.spawn(NOBODY, "Unit")?;
            NOBODY.to_owned()
        }
    };
    for (code, value) in &stats {
        let code = stat_code(if code == "lvl" { "Level" } else { code });
        opened.warnings.extend(unknown_stat(engine, &formula, &code));
        opened.game.set_stat(&who, &code, *value)?;
    }
    Ok((formula, Some(who)))
}

/// The warning for a stat that neither the formula nor any mod knows, so that setting it does nothing.
fn unknown_stat(engine: &Engine, formula: &Formula, code: &Id) -> Option<Diagnostic> {
    let read = formula.stats();
    let alone = engine.formula(code).ok().filter(|alone| alone.stats() == [code.clone()]);
    if read.contains(code) || alone.is_some_and(|alone| engine.check_stats(&alone, &[]).is_ok()) {
        return None;
    }
    let warning = Diagnostic::unknown("stat", code, read.iter().map(Id::as_str)).into_warning();
    Some(warning.or_hint("neither the formula nor any mod uses it, so it changes nothing"))
}

pub(super) fn matchup(
    attacker: Vec<Fighter>,
    defender: Vec<Fighter>,
    mode: Option<Mode>,
    rules: Option<String>,
    seed: Option<u64>,
    policies: [Option<String>; 3],
) -> Matchup {
    let [policy, attacker_policy, defender_policy] = policies.map(|name| name.map(Id::from));
    let rules = rules.map(Id::from);
    Matchup { mode, rules, seed, policy, attacker_policy, defender_policy, ..Matchup::new(attacker, defender) }
}

fn with_play_fights<'g, 's>(game: &'g mut Game<'s>, play_fights: Option<bool>) -> &'g mut Game<'s> {
    if let Some(play) = play_fights {
        game.play_scenario_fights(play);
    }
    game
}
