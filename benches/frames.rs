//! What a frame of an action game costs: by the number of units, after many have come and gone, and over RPC.

mod measure;

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use skillforge::rpc::Server;
use skillforge::{Engine, Fighter, Matchup, Place, Point, Session, Side};

const FPS: u32 = 60;
const COME_AND_GONE: usize = 100_000;

/// Each unit strikes once a second. A hit rolls dice, runs a Lua hook, and leaves a buff that ticks and then expires.
const CONTENT: &str = r#"[
  { "Kind": "buff", "Id": "scorched", "DurationSeconds": 0.8, "TickSeconds": 0.5, "DamagePerTurn": 1,
    "Modifiers": [{ "Attribute": "DR", "Value": -1 }] },
  { "Kind": "ability", "Id": "scorch", "RollsToHit": true, "Defence": "3", "Damage": "2d6+STR", "DamageType": "magical",
    "CooldownMs": 900, "Effects": [{ "Buff": "scorched" }] },
  { "Kind": "skill", "Id": "zeal" },
  { "Kind": "character", "Id": "imp", "Health": 1e9, "STR": 2, "Abilities": ["scorch"], "Skills": ["zeal"] }
]"#;
const ZEAL: &str = "return { modify_damage_dealt = function(self, ctx, amount) return amount + 1 end }";

struct Crowd {
    engine: Engine,
    session: Session,
    /// Attackers and defenders by turns.
    units: Vec<Place>,
    frame: u32,
}

impl Crowd {
    /// All but the first unit have joined.
    fn of(engine: &Engine, count: usize) -> Crowd {
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.start_fight(&Matchup::new(["imp"], [""]).real_time().open_ended()).expect("the content loads");
        let sides = [Side::Defender, Side::Attacker].into_iter().cycle().take(count - 1);
        let joined = sides.map(|side| game.join_fight(side, "imp").expect("there is room"));
        let units = [Place::attacker(1)].into_iter().chain(joined).collect();
        drop(game);
        Crowd { engine: engine.clone(), session, units, frame: 0 }
    }

    fn moves(&self) -> Vec<(Place, Point)> {
        let drift = f64::from(self.frame % 100) / 50.0;
        self.units.iter().zip(0..).map(|(unit, row)| (*unit, Point::new(drift, f64::from(row)))).collect()
    }

    /// Who strikes whom in this frame.
    fn attacks(&self) -> Vec<(Place, Place)> {
        let strikers = (0..self.units.len()).skip((self.frame % FPS) as usize).step_by(FPS as usize);
        strikers.map(|striker| (self.units[striker], self.units[striker ^ 1])).collect()
    }

    fn play_frame(&mut self) {
        let (moves, attacks) = (self.moves(), self.attacks());
        let mut game = self.engine.open(&mut self.session);
        game.move_units(&moves).expect("they are all there");
        for (user, target) in attacks {
            game.cast(user, "scorch", &[target], None).expect("its cooldown is over");
        }
        game.advance_fight(Duration::from_secs(1) / FPS).expect("the fight goes on");
        assert!(game.take_events().iter().all(|event| event.diagnostic().is_none()));
        self.frame += 1;
    }

    /// Over one second of the game, so that each has the start of a round.
    fn frames_a_second(&mut self) -> f64 {
        let start = Instant::now();
        for _ in 0..FPS {
            self.play_frame();
        }
        f64::from(FPS) / start.elapsed().as_secs_f64()
    }

    fn saves_a_second(&self) -> f64 {
        let start = Instant::now();
        std::hint::black_box(self.session.save_to_string());
        1.0 / start.elapsed().as_secs_f64()
    }

    /// Replaces twenty units in each frame.
    fn churn(&mut self, count: usize) {
        for replaced in 0..count {
            let position = 1 + replaced % (self.units.len() - 1);
            let old = self.units[position];
            let mut game = self.engine.open(&mut self.session);
            game.leave_fight(old).expect("it was there");
            self.units[position] = game.join_fight(old.side, Fighter::character("imp")).expect("there is room");
            drop(game);
            if replaced % 20 == 0 {
                self.play_frame();
            }
        }
    }

    /// One frame as one batch.
    fn message(&mut self) -> String {
        let call = |method: &str, mut params: Value| {
            params["session"] = "s".into();
            params["field"] = false.into();
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
        };
        let moves: Vec<Value> = self.moves().iter().map(|(unit, to)| json!({ "unit": unit, "to": to })).collect();
        let mut batch = vec![call("move_units", json!({ "moves": moves }))];
        for (user, target) in self.attacks() {
            batch.push(call("cast", json!({ "user": user, "ability": "scorch", "targets": [target] })));
        }
        batch.push(call("advance_fight", json!({ "seconds": 1.0 / f64::from(FPS) })));
        self.frame += 1;
        Value::from(batch).to_string()
    }
}

fn main() {
    let engine =
        Engine::builder().shipped_mods().mod_files("crowd", [("crowd.json", CONTENT), ("zeal.lua", ZEAL)]).load();
    if let [word, units, frames] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && word == "child"
    {
        let mut crowd = Crowd::of(&engine, units.parse().expect("a number of units"));
        for _ in 0..frames.parse().expect("a number of frames") {
            crowd.play_frame();
        }
        return;
    }
    let count =
        |units: u32| measure::instructions(120, |frames| vec!["child".into(), units.to_string(), frames.to_string()]);
    if let Some((few, many)) = count(200).zip(count(1000)) {
        println!("instructions a frame: {few} for 200 units, {many} for 1,000: {:.1}×", many as f64 / few as f64);
    }

    let [mut few, mut many, mut churned] = [200, 1000, 200].map(|units| Crowd::of(&engine, units));
    let start = Instant::now();
    churned.churn(COME_AND_GONE);
    let churning = start.elapsed();
    let [few_ms, many_ms, churned_ms, save_ms, churned_save_ms] = measure::best_rates(|| {
        let frames = [&mut few, &mut many, &mut churned].map(Crowd::frames_a_second);
        [frames[0], frames[1], frames[2], few.saves_a_second(), churned.saves_a_second()]
    })
    .map(|rate| 1000.0 / rate);
    println!("a frame: {few_ms:.3} ms for 200 units, {many_ms:.3} ms for 1,000: {:.1}×", many_ms / few_ms);
    let bytes = [&few, &churned].map(|crowd| crowd.session.save_to_string().len() as f64);
    println!(
        "200 units, after {COME_AND_GONE} have come and gone in {:.1} s: a frame takes {:.2}×, a save {:.2}× the time and {:.2}× the bytes",
        churning.as_secs_f64(),
        churned_ms / few_ms,
        churned_save_ms / save_ms,
        bytes[1] / bytes[0]
    );

    let server = Server::new(engine);
    server.insert_session("s", few.session.clone());
    let mut reply_bytes = 0;
    let [rate] = measure::best_rates(|| {
        let messages: Vec<String> = (0..FPS).map(|_| few.message()).collect();
        let start = Instant::now();
        for message in &messages {
            let reply = server.handle(message).expect("each call has an id");
            assert!(!reply.contains("\"error\""), "{reply}");
            reply_bytes = reply.len();
        }
        [f64::from(FPS) / start.elapsed().as_secs_f64()]
    });
    println!("over RPC, a frame of 200 units in one message: {:.2} ms, and {reply_bytes} bytes back", 1000.0 / rate);
}
