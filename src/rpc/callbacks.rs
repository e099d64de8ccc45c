//! The methods for a host's action or function in another language, while the game waits for it.

use serde_json::{Map, Value as Json};

use super::methods::{plain_value, with_words};
use super::table::{CallbackBody as Body, Method, Scope, methods};
use super::{Error, MESSAGE_BYTES, by_name, message};
use crate::Result;
use crate::native::{Context, Unit};

pub(super) const METHODS: &[Method<Body>] = methods! { Callback |context|
    holder() => context.id(context.holder()?)?,
    stat(code: String, who: Option<String>) => on_unit(context, who, |context, unit| context.stat(unit, &code))?,
    health(who: Option<String>) => on_unit(context, who, |context, unit| context.health(unit))?,
    stacks(buff: String, who: Option<String>) => on_unit(context, who, |context, unit| context.stacks(unit, &buff))?,
    flag(name: String) => context.flag(&name),
    random() => context.random(),
    damage(who: String, amount: f64) => on_unit(context, Some(who), |context, unit| context.damage(unit, amount))?,
    heal(who: String, amount: f64) => on_unit(context, Some(who), |context, unit| context.heal(unit, amount))?,
    add_buff(who: String, buff: String) => on_unit(context, Some(who), |context, unit| context.add_buff(unit, &buff))?,
    remove_buff(who: String, buff: String) => {
        on_unit(context, Some(who), |context, unit| context.remove_buff(unit, &buff))?
    },
    log(text: String) => context.log(&text)?,
    set_flag(name: String, value: Option<Json>) => {
        context.set_flag(&name, plain_value("value", &value.unwrap_or_default())?)?
    },
    run_action(name: String, arguments: Option<Map<String, Json>>) => {
        with_words(arguments, |words| context.run(&name, words))?
    },
};

/// Answers a message from a host's action or function, as [`Server::handle`](super::Server::handle) does between
/// calls. `docs/c.md` lists the methods.
pub fn handle_in_context(context: &mut Context<'_, '_>, message: impl AsRef<[u8]>) -> Option<String> {
    message::answer(message.as_ref(), MESSAGE_BYTES, &mut |name, params| {
        let Some(method) = METHODS.iter().find(|method| method.name == name) else {
            return Err(Error::no_method(name, METHODS.iter().map(|method| method.name)));
        };
        let Body::Callback(body) = method.body;
        body(context, method.accept(Scope::Callback, by_name(params)?)?)
    })
}

/// Acts on the entity `who`, or without one on the holder.
fn on_unit<T>(
    context: &mut Context<'_, '_>,
    who: Option<String>,
    act: impl FnOnce(&mut Context<'_, '_>, Unit) -> Result<T>,
) -> Result<T> {
    let unit = match who {
        Some(who) => context.entity(&who)?,
        None => context.holder()?,
    };
    act(context, unit)
}
