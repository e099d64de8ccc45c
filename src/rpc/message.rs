//! The envelope of JSON-RPC 2.0: requests, notifications, batches and their replies.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value as Json, json};

use super::error::{self, Error};

/// An entry of two bytes gets a reply of a hundred, so the size of a message alone does not bound the work.
const LARGEST_BATCH: usize = 10_000;

type Call<'a> = &'a mut dyn FnMut(&str, Option<Json>) -> Result<Json, Error>;

pub(super) fn answer(message: &[u8], limit: usize, call: Call<'_>) -> Option<String> {
    let reply = match parse(message, limit) {
        Err(error) => Some(reply(Json::Null, Err(error))),
        Ok(Json::Array(batch)) => {
            let replies: Vec<Json> = batch.into_iter().filter_map(|request| answer_one(request, call)).collect();
            (!replies.is_empty()).then_some(Json::Array(replies))
        }
        Ok(request) => answer_one(request, call),
    };
    reply.map(|reply| reply.to_string())
}

fn parse(message: &[u8], limit: usize) -> Result<Json, Error> {
    if message.len() > limit {
        return Err(invalid(format!("this message is past the limit of {limit} bytes")));
    }
    let unreadable = |reason: String| Error::new(error::PARSE, reason);
    let text = str::from_utf8(message).map_err(|error| unreadable(format!("this message is not UTF-8: {error}")))?;
    match serde_json::from_str(text.trim_start_matches('\u{FEFF}')) {
        Err(error) => Err(unreadable(format!("this message is not JSON: {error}"))),
        Ok(Json::Array(batch)) if !(1..=LARGEST_BATCH).contains(&batch.len()) => {
            Err(invalid(format!("a batch has from 1 to {LARGEST_BATCH} requests")))
        }
        Ok(parsed) => Ok(parsed),
    }
}

fn answer_one(mut request: Json, call: Call<'_>) -> Option<Json> {
    let mut take = |key: &str| request.as_object_mut()?.remove(key);
    let version = take("jsonrpc");
    let id = take("id");
    let method = take("method");
    let params = take("params");
    if matches!(id, Some(Json::Bool(_) | Json::Array(_) | Json::Object(_))) {
        return Some(reply(Json::Null, Err(invalid("`id` is a string, a number or null"))));
    }
    match checked_method(version, method, params.as_ref()) {
        // What is not a valid request is not a notification either, so it is answered.
        Err(error) => Some(reply(id.unwrap_or_default(), Err(error))),
        Ok(method) => {
            let outcome = catch_unwind(AssertUnwindSafe(|| call(&method, params)))
                .unwrap_or_else(|_| Err(Error::new(error::INTERNAL, format!("`{method}` met a fault in the server"))));
            id.map(|id| reply(id, outcome))
        }
    }
}

fn checked_method(version: Option<Json>, method: Option<Json>, params: Option<&Json>) -> Result<String, Error> {
    if version.is_none_or(|version| version != "2.0") {
        return Err(invalid(r#"a request is an object with "jsonrpc": "2.0""#));
    }
    if params.is_some_and(|params| !params.is_object() && !params.is_array()) {
        return Err(invalid("`params` is an object, or is left out"));
    }
    match method {
        Some(Json::String(method)) => Ok(method),
        _ => Err(invalid("a request needs a `method`, which is a string")),
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(error::INVALID_REQUEST, message)
}

fn reply(id: Json, outcome: Result<Json, Error>) -> Json {
    let mut reply = json!({ "jsonrpc": "2.0", "id": id });
    match outcome {
        Ok(result) => reply["result"] = result,
        Err(error) => reply["error"] = json!(error),
    }
    reply
}
