//! The one dispatcher of hooks. It owns the limits on chains, and what becomes of a hook that fails.

use super::encounter::{Body, Casting, Watch};
use super::rulebook::Subject;
use super::{Battle, Doer, Fight, Record, Scene, SkillIndex, Source};
use crate::content::{Answer, Binding, BindingId, Data, Hook, Item, Kind, Purity, Ruleset};
use crate::event::{Event, Outcome, Step};
use crate::id::EntityId;
use crate::world::{BuffNumber, Cx, Functions, StoreKey, StoreOwner, World};
use crate::{Diagnostic, Id, Result};

/// How many of a failed hook's last lines of the log its error shows.
const LINES_QUOTED: usize = 5;
/// How much deeper than other hooks the rules may go, so that they still apply at the end of a chain.
const DEPTH_FOR_THE_RULES: usize = 4;

/// Whatever runs behaviours.
pub(crate) trait Scripts: Functions {
    fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data>;

    /// Runs a scenario action that a mod or the host adds. `None` if there is none of that name.
    fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>>;

    /// Whether a mod or the host adds a scenario action of this name.
    fn has_action(&self, _name: &str) -> bool {
        false
    }

    /// The same for a function of expressions.
    fn has_function(&self, _name: &str) -> bool {
        false
    }

    /// The Lua steps taken since this was last asked, which a scenario counts towards its own limit.
    fn take_steps(&self) -> u64 {
        0
    }

    /// The same without starting to count anew.
    fn steps_so_far(&self) -> u64 {
        0
    }
}

/// One hook of one running instance of a behaviour.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Call {
    pub binding: BindingId,
    pub hook: Hook,
    /// Only the rules can run without one.
    pub owner: Option<EntityId>,
    pub role: Role,
    /// Its hook's, unless a question has led to it.
    pub purity: Purity,
    /// For [`Hook::Named`].
    pub named: Option<NamedFunction>,
}

/// A step, or the answer to a declared hook.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NamedFunction {
    /// Among its binding's functions.
    pub position: u32,
    pub answer: Answer,
}

/// Which of its owner's things a behaviour is running as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Skill(SkillIndex),
    Buff(BuffNumber),
    /// One of an ability's affects; past the last, its own script.
    Ability(u32),
    /// Its position among the unit's policies: its own, the ruleset's, the built-in one, and one that the matchup names.
    Policy(u32),
    /// The ruleset's script.
    Rules,
}

#[derive(Clone, Copy)]
pub(crate) enum Arg<'a> {
    Number(f64),
    Outcome(Outcome),
    Data(&'a Data),
    Record(&'a Record<'a>),
    Records(&'a [Record<'a>]),
}

/// A scenario action that a script asked for, to be run when the script has returned.
pub(crate) struct Request {
    pub action: Id,
    pub arguments: Data,
}

/// Whose world a stage has.
pub(crate) enum Venue<'a> {
    /// A session's own, with the fight that is paused meanwhile.
    Session(Option<&'a mut Fight>),
    Battle(&'a mut Battle),
}

/// A world together with all that running its hooks needs.
pub(crate) struct Stage<'a> {
    pub cx: Cx<'a>,
    pub scripts: &'a dyn Scripts,
    pub rules: &'a Item<Ruleset>,
    pub world: &'a mut World,
    pub venue: Venue<'a>,
    /// In a host's call on one unit of a battle: what a retry rewinds `world` to.
    pub(super) opening: Option<&'a mut World>,
    /// In a trial: what is being measured.
    pub(super) watch: Option<Box<Watch>>,
    pub requests: Vec<Request>,
    pub(super) activity: Activity,
    /// The steps that scripts have given for a number, until the rule that works it out takes them.
    pub explained: Vec<Step>,
    /// What the rule that a rulebook is standing in for is about.
    pub(super) subject: Option<Subject>,
    /// The use that the running affect belongs to.
    pub(super) casting: Option<Box<Casting>>,
    /// The hooks under way, outermost first.
    pub(super) chain: smallvec::SmallVec<[Call; 4]>,
    /// The hooks that the outermost one has led to.
    chain_length: u32,
}

/// The most that the running hook has done.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Activity {
    #[default]
    Read,
    /// It called something that may have changed the game.
    Acted,
    Spoke,
}

impl Call {
    #[inline]
    pub fn new(binding: BindingId, hook: Hook, owner: impl Into<Option<EntityId>>, role: Role) -> Call {
        Call { binding, hook, owner: owner.into(), role, purity: hook.purity(), named: None }
    }

    pub fn source(&self) -> Source {
        Source { unit: self.owner, doer: Doer::Behavior(self.binding) }
    }

    /// The name of the function that it runs.
    pub fn name<'b>(&self, binding: &'b Binding) -> &'b str {
        self.named.map_or(self.hook.name(), |named| &binding.functions[named.position as usize])
    }

    #[inline]
    pub fn answer(&self) -> Answer {
        self.named.map_or(self.hook.answer(), |named| named.answer)
    }

    /// Where its instance keeps its data.
    #[inline]
    pub fn key(&self, scene: Scene<'_>) -> StoreKey {
        let id = || scene.content.binding(self.binding).id.clone();
        let owner = match self.role {
            Role::Skill(skill) => {
                StoreOwner::Skill(id(), scene.battle.map_or(0, |battle| battle.roster().skill(skill).copy))
            }
            // A character's script has one store, whether it hears a hook or plays the unit.
            Role::Buff(_) if scene.content.binding(self.binding).kind == Kind::Character => StoreOwner::Policy(0),
            Role::Buff(number) => StoreOwner::Buff(number),
            Role::Ability(affect) => StoreOwner::Ability(id(), affect),
            Role::Policy(rank) => StoreOwner::Policy(rank),
            Role::Rules => return StoreKey::rules(id()),
        };
        StoreKey { entity: self.owner, owner }
    }

    /// Whether this is the hook of a buff that has left its holder since the hook began.
    #[inline]
    pub fn has_outlived_its_buff(&self, world: &World) -> bool {
        let is_about_leaving = matches!(self.hook, Hook::OnApply | Hook::OnRemove);
        let (Role::Buff(number), Some(owner)) = (self.role, self.owner) else { return false };
        !is_about_leaving && world.entity(owner).buff(number).is_none()
    }
}

impl<'a> Stage<'a> {
    #[inline]
    pub fn new(
        cx: Cx<'a>,
        scripts: &'a dyn Scripts,
        rules: &'a Item<Ruleset>,
        world: &'a mut World,
        venue: Venue<'a>,
    ) -> Stage<'a> {
        Stage {
            cx,
            scripts,
            rules,
            world,
            venue,
            opening: None,
            watch: None,
            requests: Vec::new(),
            activity: Activity::Read,
            explained: Vec::new(),
            subject: None,
            casting: None,
            chain: smallvec::SmallVec::new(),
            chain_length: 0,
        }
    }

    #[inline]
    pub fn scene(&self) -> Scene<'_> {
        let battle = if let Venue::Battle(battle) = &self.venue { Some(&**battle) } else { None };
        Scene { content: self.cx.content, rules: self.rules, world: self.world, battle }
    }

    #[inline]
    pub(super) fn battle_mut(&mut self) -> Option<&mut Battle> {
        if let Venue::Battle(battle) = &mut self.venue { Some(battle) } else { None }
    }

    /// Outside a battle nobody has a body, and nothing is done.
    #[inline]
    pub(super) fn edit_body(&mut self, unit: EntityId, edit: impl FnOnce(&mut Body)) {
        if let Some(battle) = self.battle_mut() {
            edit(battle.body_mut(unit));
        }
    }

    /// Logs an event, building it only if someone will read it.
    #[inline]
    pub fn log_event(&mut self, event: impl FnOnce(Scene<'_>) -> Event) {
        if self.cx.log.recording {
            self.build_and_log(event);
        }
    }

    #[cold]
    #[inline(never)]
    fn build_and_log(&mut self, event: impl FnOnce(Scene<'_>) -> Event) {
        let event = event(self.scene());
        self.cx.log.push(|| event);
    }

    /// Runs one hook. If it fails, all that it did is undone, its instance is switched off, and the answer is nil.
    /// If that is the rules, the battle fails.
    pub fn call(&mut self, call: Call, arguments: &[Arg<'_>]) -> Data {
        if self.is_off(&call) || !self.may_extend_chain(&call) {
            return Data::Nil;
        }
        let savepoint = self.savepoint();
        let callers_activity = std::mem::take(&mut self.activity);
        self.chain.push(call);
        let answer = self.scripts.run(self, &call, arguments);
        self.chain.pop();
        let activity = std::mem::replace(&mut self.activity, callers_activity);
        match answer {
            Ok(answer) => {
                if call.purity == Purity::Answers {
                    self.cx.random.rewind(savepoint.dice());
                }
                let has_fired = match activity {
                    Activity::Spoke => true,
                    Activity::Acted if self.has_changed_since(&savepoint) => true,
                    _ => makes_a_difference(call.hook, arguments, &answer),
                };
                self.commit(savepoint);
                self.after_success(&call, has_fired);
                answer
            }
            Err(fault) => {
                let undone = self.roll_back(savepoint);
                self.switch_off(&call, quote_log(fault, &undone));
                Data::Nil
            }
        }
    }

    /// Runs a scenario action that a mod or the host adds, and gives what it asked to have run. If it fails, all that it
    /// did is undone. `None` if there is none of that name.
    pub fn act(&mut self, name: &str, arguments: &Data) -> Option<Result<Vec<Request>>> {
        let savepoint = self.savepoint();
        match self.scripts.act(self, name, arguments) {
            Some(Err(fault)) => {
                let undone = self.roll_back(savepoint);
                Some(Err(quote_log(fault, &undone)))
            }
            outcome => {
                self.commit(savepoint);
                outcome.map(|_| Ok(std::mem::take(&mut self.requests)))
            }
        }
    }

    #[inline]
    pub(super) fn is_off(&self, call: &Call) -> bool {
        match call.role {
            Role::Rules => self.has_failed(),
            _ => self.world.is_off(|| call.key(self.scene())),
        }
    }

    /// Whether the battle's rules have failed, so that nothing of it will last.
    #[inline]
    pub(super) fn has_failed(&self) -> bool {
        matches!(&self.venue, Venue::Battle(battle) if battle.fault.is_some())
    }

    #[inline]
    fn after_success(&mut self, call: &Call, has_fired: bool) {
        match call.role {
            Role::Skill(skill) if has_fired => {
                if let Some(battle) = self.battle_mut() {
                    battle.mark_fired(skill);
                }
            }
            Role::Buff(number) if call.has_outlived_its_buff(self.world) => {
                self.world.forget_buff(call.owner.unwrap_or_default(), number);
            }
            _ => {}
        }
    }

    #[cold]
    pub(super) fn switch_off(&mut self, call: &Call, fault: Diagnostic) {
        let binding = self.cx.content.binding(call.binding);
        if let (Role::Rules, Venue::Battle(battle)) = (call.role, &mut self.venue) {
            let note = "these are the battle's rules, so it ends here and changes nothing";
            battle.fault.get_or_insert(fault.at(&binding.span).with_code("rules").with_note(note));
            return;
        }
        self.world.switch_off(call.key(self.scene()), binding.id.clone());
        self.cx.log.report(fault.at(&binding.span));
    }

    #[inline]
    fn may_extend_chain(&mut self, next: &Call) -> bool {
        let limits = &self.cx.content.limits;
        if next.role == Role::Rules {
            return self.may_apply_rules(next);
        }
        self.chain_length = if self.chain.is_empty() { 0 } else { self.chain_length.saturating_add(1) };
        if self.chain.len() < limits.chain_depth as usize && self.chain_length < limits.chain_length {
            return true;
        }
        if self.chain_length <= limits.chain_length {
            self.report_chain(next.binding);
            self.chain_length = self.cx.content.limits.chain_length;
        }
        false
    }

    /// The rules are never left out, so only their own recursion stops them.
    fn may_apply_rules(&mut self, next: &Call) -> bool {
        if self.chain.is_empty() {
            self.chain_length = 0;
        }
        let limit = self.cx.content.limits.chain_depth as usize + DEPTH_FOR_THE_RULES;
        if self.chain.len() < limit {
            return true;
        }
        let binding = self.cx.content.binding(next.binding);
        let message = format!("`{}` sets itself off past the limit of {limit} deep", next.name(binding));
        let hint = "have it ignore what it caused itself, or go on in a step with `ctx:queue`";
        self.switch_off(next, Diagnostic::error(message).with_hint(hint).at(&binding.span_of(next.name(binding))));
        false
    }

    #[cold]
    fn report_chain(&mut self, next: BindingId) {
        let content = self.cx.content;
        let bindings = self.chain.iter().map(|call| call.binding).chain([next]);
        let involved: std::collections::BTreeSet<&Id> = bindings.map(|binding| &content.binding(binding).id).collect();
        let names: Vec<String> = involved.iter().map(|id| format!("`{id}`")).collect();
        let limit = if self.chain.len() >= content.limits.chain_depth as usize {
            format!("{} deep", content.limits.chain_depth)
        } else {
            format!("{} from one cause", content.limits.chain_length)
        };
        let message = format!(
            "the hooks of {} set each other off past the limit of {limit}; the chain ends here",
            names.join(" and ")
        );
        let hint = "have a hook ignore what it caused itself, for example when `hit.reflected` is set";
        let culprit = self.chain.first().map_or(next, |call| call.binding);
        self.cx.log.report(Diagnostic::error(message).with_hint(hint).at(content.binding(culprit).script_span()));
    }
}

/// Whether a hook's answer changes what would have happened without it.
#[inline]
fn makes_a_difference(hook: Hook, arguments: &[Arg<'_>], answer: &Data) -> bool {
    match (hook, answer, arguments.first()) {
        (_, Data::Nil, _) | (Hook::AllowUse | Hook::AllowBuff, Data::Bool(true), _) => false,
        (Hook::GetPowerModifier, Data::Number(factor), _) => *factor != 1.0,
        (_, Data::Number(after), Some(Arg::Number(before) | Arg::Data(Data::Number(before)))) => after != before,
        _ => true,
    }
}

/// The log of a failed hook is undone with the rest, so its last lines go into the error.
#[cold]
fn quote_log(fault: Diagnostic, undone: &[Event]) -> Diagnostic {
    let lines: Vec<&String> =
        undone.iter().filter_map(|event| if let Event::Log { text, .. } = event { Some(text) } else { None }).collect();
    let last = &lines[lines.len().saturating_sub(LINES_QUOTED)..];
    last.iter().fold(fault, |fault, line| fault.with_note(format!("it had logged: {line}")))
}
