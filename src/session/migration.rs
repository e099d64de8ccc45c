//! Rewrites a save of an earlier format version as one of the next.
//!
//! Each function gives `None` where the save lacks a part. Keys that it does not know stay, for the reader to refuse.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

pub(super) fn from_version_1(mut save: Value) -> Option<Value> {
    let session = save.get_mut("session")?.as_object_mut()?;
    upgrade_random(session.get_mut("random")?)?;
    let mut world = session.remove("world")?;
    upgrade_world(&mut world)?;
    if let Some(fight) = session.get_mut("fight").filter(|fight| !fight.is_null()) {
        upgrade_fight(fight.as_object_mut()?, &mut world)?;
    }
    session.insert("world".into(), world);
    Some(save)
}

/// Takes those of these keys that an object has out of it, as an object of their own.
fn take(object: &mut Object, keys: &[&str]) -> Object {
    keys.iter().filter_map(|key| object.remove_entry(*key)).collect()
}

/// A list that is left out is empty.
fn items<'a>(value: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn upgrade_random(random: &mut Value) -> Option<()> {
    let random = random.as_object_mut()?;
    let words: [u64; 4] = serde_json::from_value(random.remove("stream")?.get("s")?.clone()).ok()?;
    let halves = words.into_iter().flat_map(|word| [word as u32, (word >> 32) as u32]);
    random.insert("state".into(), halves.collect());
    Some(())
}

fn upgrade_world(world: &mut Value) -> Option<()> {
    for entity in items(world, "entities") {
        let entity = entity.as_object_mut()?;
        let vitals = take(entity, &["pools", "dead"]);
        entity.insert("vitals".into(), vitals.into());
    }
    // Version 1 did not keep the names of the instances that are off.
    for key in world.get_mut("stores").into_iter().flat_map(|stores| items(stores, "off")) {
        *key = json!([key.take(), ""]);
    }
    let world = world.as_object_mut()?;
    let clock = take(world, &["now", "turn_length", "counts_turns", "acting"]);
    world.insert("clock".into(), clock.into());
    Some(())
}

fn upgrade_fight(fight: &mut Object, session: &mut Value) -> Option<()> {
    upgrade_random(fight.get_mut("random")?)?;
    upgrade_world(fight.get_mut("world")?)?;
    let mut opening = fight.remove("origin")?;
    upgrade_world(&mut opening)?;
    opening["signals"] = signals_of_new_passives(&opening, session);
    fight.insert("opening".into(), opening);
    let homes: Vec<Option<u64>> = serde_json::from_value(fight.remove("homes")?).ok()?;
    for &home in homes.iter().flatten() {
        let entity = session.get_mut("entities")?.get_mut(usize::try_from(home).ok()?)?;
        entity.as_object_mut()?.insert("is_away".into(), true.into());
    }

    let acting = fight["world"]["clock"]["acting"].clone();
    let battle = fight.get_mut("battle")?.as_object_mut()?;
    let is_real_time = battle.remove("real_time")?.as_bool()?;
    let played = battle.remove("played")?;
    let mut encounter = battle.remove("encounter")?;
    // Summons act last without being listed.
    encounter.get_mut("order")?.as_array_mut()?.truncate(homes.len());
    let agenda = agenda(&encounter, &acting, is_real_time)?;
    upgrade_battle(battle, encounter.as_object_mut()?, is_real_time)?;
    for (unit, home) in items(battle.get_mut("roster")?, "units").zip(homes) {
        unit.as_object_mut()?.insert("home".into(), home.into());
    }
    fight.insert("played".into(), played);
    fight.insert("agenda".into(), agenda);
    Some(())
}

/// A passive that a unit got as it entered the battle runs its `on_apply` in each attempt.
fn signals_of_new_passives(opening: &Value, session: &Value) -> Value {
    fn buffs(world: &Value) -> impl Iterator<Item = (usize, &Value)> {
        let entities = world["entities"].as_array().into_iter().flatten().enumerate();
        entities.flat_map(|(id, entity)| entity["buffs"].as_array().into_iter().flatten().map(move |buff| (id, buff)))
    }
    let brought: BTreeSet<Option<u64>> = buffs(session).map(|(_, buff)| buff["uid"].as_u64()).collect();
    let is_new = |buff: &Value| {
        buff["passive"] == true && buff["stacks"] != json!([]) && !brought.contains(&buff["uid"].as_u64())
    };
    let mut new: Vec<(usize, &Value)> = buffs(opening).filter(|(_, buff)| is_new(buff)).collect();
    new.sort_by_key(|(_, buff)| buff["uid"].as_u64());
    let signal = |(entity, buff): (usize, &Value)| json!({ "entity": entity, "number": buff["uid"], "buff": buff["buff"], "change": "activated" });
    new.into_iter().map(signal).collect()
}

/// Version 1 kept only the step that the fight was at. The agenda also has those that follow from it.
fn agenda(encounter: &Value, acting: &Value, is_real_time: bool) -> Option<Value> {
    let position = encounter["turn"].as_u64()?;
    let turn = json!({ "unit": acting, "decisions": encounter["decisions"], "moved": encounter["moved"] });
    let end_turn = json!({ "end_turn": acting });
    let next_turn = json!({ "start_turn": { "position": position.checked_add(1)? } });
    let steps = match encounter["step"].as_str()? {
        _ if is_real_time => json!([{ "real_time": { "next_round": encounter["next_round"] } }]),
        "deciding" => json!([{ "decide": turn }, end_turn, next_turn, "end_round"]),
        "using" => json!([{ "use": [encounter["using"], turn] }, end_turn, next_turn, "end_round"]),
        _ => return None,
    };
    Some(json!({ "steps": steps, "initiative": encounter["order"] }))
}

fn upgrade_battle(battle: &mut Object, encounter: &mut Object, is_real_time: bool) -> Option<()> {
    let lasting_skills = battle.remove("opening")?.get(1)?.as_u64()?;
    let mut roster = Value::from(take(battle, &["units", "skills", "suppressed"]));
    for (unit, body) in items(&mut roster, "units").zip(encounter.get("bodies")?.as_array()?) {
        unit.as_object_mut()?.insert("body".into(), body.clone());
    }
    for (index, skill) in (0..).zip(items(&mut roster, "skills")) {
        let skill = skill.as_object_mut()?;
        let fired = skill.remove("fired")?;
        skill.insert("fired".into(), json!({ "in_attempt": fired[0], "in_battle": fired[1] }));
        skill.insert("tenure".into(), if index < lasting_skills { "battle" } else { "attempt" }.into());
    }
    // Only an encounter can be paused, and only between its start and end phases.
    take(battle, &["mode", "casual"]);
    battle.insert("phase".into(), "encounter".into());
    battle.insert("resolution".into(), if is_real_time { "real_time" } else { "turns" }.into());
    battle.insert("round".into(), encounter.remove("round")?);
    battle.insert("roster".into(), roster);
    battle
        .insert("field".into(), json!({ "areas": encounter.remove("zones")?, "trails": encounter.remove("trails")? }));
    Some(())
}
