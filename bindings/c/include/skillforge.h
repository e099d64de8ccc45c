/*
 * Skillforge's C library. docs/c.md is its manual, and docs/rpc.md lists the methods.
 *
 * All text is UTF-8 and ends in a zero byte. The library keeps no text that it is given. Each `char *` that it gives
 * is the caller's, to be freed with `sf_free`. Any thread may call any function, and any pointer may be null.
 */

#ifndef SKILLFORGE_H
#define SKILLFORGE_H

/* Generated from bindings/c/src/lib.rs by `SKILLFORGE_BLESS=1 .ci/steps/bindings header`. */

/**
 * The game while it waits for a callback. It is good only on that callback's thread, until the callback returns.
 */
typedef struct sf_context sf_context;

/**
 * A set of loaded mods, and the sessions that are open on it.
 */
typedef struct sf_engine sf_engine;

/**
 * Runs one of the host's actions or functions. `call_json` is `{"kind": "action", "name": ..., "arguments": {...}}`
 * or `{"kind": "function", "name": ..., "arguments": [...]}`.
 *
 * It must return: it may not throw or `longjmp`. Simulations call functions from several threads at once.
 */
typedef void (*sf_callback)(void *user_data, sf_context *context, const char *call_json);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0". It is not to be freed.
 */
const char *sf_version(void);

/**
 * Loads mods. The options "{}" load those that are built in.
 *
 * Gives null if the options are wrong, and then stores a message in `*error`; otherwise it stores null there.
 * A broken mod is no failure: it is left out, and the method `diagnostics` says why.
 *
 * # Safety
 * `options_json` is null or a C string. `error` is null or can be written.
 */
sf_engine *sf_open(const char *options_json, char **error);

/**
 * As `sf_open`, with a callback for the actions and functions that the option "callbacks" names.
 *
 * # Safety
 * As for `sf_open`. `callback` and `user_data` stay good until `sf_close` has returned.
 */
sf_engine *sf_open_with_callback(const char *options_json, sf_callback callback, void *user_data, char **error);

/**
 * Answers a JSON-RPC 2.0 request or batch. It never gives null: whatever is wrong gets an error reply, and a request
 * without an "id" gets an empty text.
 *
 * Calls on one session take turns, and calls on different sessions run side by side. A callback may not call this.
 *
 * # Safety
 * `request_json` is null or a C string.
 */
char *sf_call(sf_engine *engine, const char *request_json);

/**
 * Frees a text that this library gave.
 *
 * # Safety
 * `text` is null, or came from this library and has not been freed.
 */
void sf_free(char *text);

/**
 * Waits for the calls under way, stops the simulations, and frees the engine with its sessions. No callback runs
 * afterwards. To close an engine twice, or from a callback, does nothing.
 */
void sf_close(sf_engine *engine);

/**
 * In a callback: reads or changes the game. It is like `sf_call`, with the methods that docs/c.md lists.
 *
 * # Safety
 * `request_json` is null or a C string.
 */
char *sf_context_call(sf_context *context, const char *request_json);

/**
 * In a function's callback: sets its result, which is a number, a string, a boolean or null, as JSON.
 *
 * # Safety
 * `value_json` is null or a C string.
 */
void sf_context_return(sf_context *context, const char *value_json);

/**
 * In a callback: makes it fail. The message becomes a diagnostic at the line of the mod that made the call.
 *
 * # Safety
 * `message` is null or a C string.
 */
void sf_context_fail(sf_context *context, const char *message);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SKILLFORGE_H */
