/* A game in C. It runs in a folder that bindings/tests/prepare has made. Its argument is a locale with a decimal comma. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "skillforge.h"

#define CHECK(condition) check(!!(condition), __LINE__, #condition)
#define EXPECT(reply, words) expect((reply), (words), __LINE__)
#define REQUEST(method, params) "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}"
#define TEAMS "\"attacker\":[\"ada\"],\"defender\":[\"troll\"],\"seed\":7"
#define ON_DISK "{\"mods\":[\"mods\"]}"

enum { LONGEST_TEXT = 1 << 16, THREADS = 3 };

static void check(int holds, int line, const char *what) {
    if (!holds) {
        fprintf(stderr, "host.c:%d: %s\n", line, what);
        exit(1);
    }
}

/* Frees the reply. */
static void expect(char *reply, const char *words, int line) {
    check(reply != NULL, line, "there is no text");
    if (!strstr(reply, words)) {
        fprintf(stderr, "host.c:%d: expected\n%s\nin\n%s\n", line, words, reply);
        exit(1);
    }
    sf_free(reply);
}

static char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    char *text = calloc(LONGEST_TEXT, 1);
    CHECK(file && text && fread(text, 1, LONGEST_TEXT - 1, file) > 0);
    fclose(file);
    return text;
}

static void expect_battle(sf_engine *engine, const char *report_file, int line) {
    char *report = read_file(report_file);
    expect(sf_call(engine, REQUEST("battle", TEAMS)), report, line);
    free(report);
}

static void bad_input_gets_errors(void) {
    const char *wrong_options[][2] = {
        {NULL, "null pointer"}, {"", "are wrong"}, {"{oops", "line 1 column 2"}, {"7", "expected an object"},
        {"{\"language\":\"\xC3\x28\"}", "not UTF-8"}, {"{\"mod\":[]}", "unknown field `mod`"},
        {"{\"mods\":[7]}", "each of `mods` is a path"}, {"{\"limits\":{\"dice\":-1}}", "are wrong"},
        {"{\"callbacks\":{\"actions\":[\"a\"]}}", "needs a callback"},
    };
    char *error = NULL;
    for (size_t at = 0; at < sizeof wrong_options / sizeof *wrong_options; at++) {
        CHECK(sf_open(wrong_options[at][0], NULL) == NULL);
        CHECK(sf_open(wrong_options[at][0], &error) == NULL);
        EXPECT(error, wrong_options[at][1]);
    }

    sf_engine *engine = sf_open("{}", &error);
    CHECK(engine && error == NULL);
    EXPECT(sf_call(engine, REQUEST("mods", "")), "\"id\":\"stardust\"");
    EXPECT(sf_call(NULL, REQUEST("mods", "")), "the engine is null");
    EXPECT(sf_call(engine, NULL), "null pointer");
    EXPECT(sf_call(engine, ""), "-32700");
    EXPECT(sf_call(engine, "{\"jsonrpc\":"), "not JSON");
    EXPECT(sf_call(engine, "\"\xC3\x28\""), "not UTF-8");
    EXPECT(sf_call(engine, REQUEST("mod", "")), "did you mean `mods`");
    EXPECT(sf_call(engine, REQUEST("new_session", "\"session\":\"a\\u0000b\"")), "a\\u0000b");
    EXPECT(sf_context_call(NULL, REQUEST("random", "")), "the context is null");
    sf_context_return(NULL, NULL);
    sf_context_fail(NULL, NULL);

    char *reply = sf_call(engine, "{\"jsonrpc\":\"2.0\",\"method\":\"mods\"}");
    CHECK(reply && reply[0] == 0);
    sf_free(reply);
    reply = sf_call(engine, REQUEST("kinds", ""));
    CHECK(strtok(reply, ",") != NULL);
    sf_free(reply);

    sf_close(engine);
    EXPECT(sf_call(engine, REQUEST("mods", "")), "has been closed");
    sf_close(engine);
    sf_close(NULL);
    sf_free(NULL);
}

static void a_saved_fight_goes_on_in_another_engine(void) {
    const char *decide = REQUEST("decide", "\"session\":\"s\",\"choice\":{\"type\":\"auto\"}");
    sf_engine *engine = sf_open(ON_DISK, NULL);
    EXPECT(sf_call(engine, REQUEST("new_session", "\"session\":\"s\"")), "\"result\"");
    EXPECT(sf_call(engine, REQUEST("start_fight", "\"session\":\"s\",\"played\":[\"attacker\"]," TEAMS)), "\"round\":1");
    EXPECT(sf_call(engine, decide), "\"round\":2");
    char *saved = sf_call(engine, REQUEST("save_session", "\"session\":\"s\""));
    sf_close(engine);

    /* The reply ends in the save, as a JSON string, and a brace. */
    char *request = malloc(strlen(saved) + 200);
    CHECK(request && strstr(saved, "\"result\":"));
    sprintf(request, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"load_session\",\"params\":{\"session\":\"s\",\"save\":%s}",
            strstr(saved, "\"result\":") + strlen("\"result\":"));
    engine = sf_open(ON_DISK, NULL);
    EXPECT(sf_call(engine, request), "\"session\":\"s\"");
    free(request);
    sf_free(saved);

    char *reply = sf_call(engine, decide);
    while (strstr(reply, "\"report\":null")) {
        sf_free(reply);
        reply = sf_call(engine, decide);
    }
    /* Its report has the teams of the fight that was never stopped. The events went out with each step. */
    char *report = read_file("before.json");
    *strstr(report, ",\"events\":") = 0;
    EXPECT(reply, report);
    free(report);
    sf_close(engine);
}

typedef struct {
    sf_engine *engine;
    sf_context *stale;
    int toasts;
} Game;

static void serve(void *user_data, sf_context *context, const char *call) {
    Game *game = user_data;
    if (strstr(call, "\"name\":\"season\"")) {
        sf_context_return(context, "3");
    } else if (strstr(call, "\"name\":\"nonsense\"")) {
        sf_context_return(context, "[\xFF");
    } else if (strstr(call, "\"name\":\"spill\"")) {
        sf_context_fail(context, "the ale is spilt");
    } else {
        CHECK(strstr(call, "{\"kind\":\"action\",\"name\":\"toast\",\"arguments\":{"));
        CHECK(strstr(call, "\"to\":\"ada\"") && strstr(call, "\"cups\":2"));
        EXPECT(sf_context_call(context, REQUEST("set_flag", "\"name\":\"merry\",\"value\":true")), "\"result\":null");
        EXPECT(sf_context_call(context, NULL), "null pointer");
        EXPECT(sf_context_call(game->stale, REQUEST("random", "")), "not that of the running callback");
        EXPECT(sf_call(game->engine, REQUEST("sessions", "")), "a callback cannot call the engine");
        sf_close(game->engine);
        game->stale = context;
        game->toasts++;
    }
}

static void mods_from_memory_call_the_host(void) {
    const char *options =
        "{\"mods\":[{\"name\":\"inn\",\"files\":{\"inn.json\":"
        "\"{\\\"Kind\\\":\\\"character\\\",\\\"Id\\\":\\\"guest\\\",\\\"Health\\\":9,\\\"Power\\\":1}\"}}],"
        "\"scenarios\":[{\"name\":\"feast\",\"text\":"
        "\"action toast to=ada cups=2\\naction toast to=ada cups=2\\naction spill\"}],"
        "\"callbacks\":{\"actions\":[\"toast\",\"spill\"],\"functions\":[\"season\",\"nonsense\"]}}";
    Game game = {NULL, NULL, 0};
    sf_engine *engine = game.engine = sf_open_with_callback(options, serve, &game, NULL);
    EXPECT(sf_call(engine, REQUEST("diagnostics", "")), "\"result\":[]");
    EXPECT(sf_call(engine, REQUEST("new_session", "\"session\":\"s\"")), "\"result\"");
    EXPECT(sf_call(engine, REQUEST("health", "\"session\":\"s\",\"who\":\"guest\"")), "\"value\":9");
    EXPECT(sf_call(engine, REQUEST("roll", "\"formula\":\"10 * season()\"")), "\"value\":30");
    EXPECT(sf_call(engine, REQUEST("roll", "\"formula\":\"nonsense()\"")), "must return a number");
    EXPECT(sf_call(engine, REQUEST("start_scenario", "\"session\":\"s\",\"name\":\"feast\"")), "the ale is spilt");
    EXPECT(sf_call(engine, REQUEST("flag", "\"session\":\"s\",\"name\":\"merry\"")), "\"value\":true");
    CHECK(game.toasts == 2);
    EXPECT(sf_context_call(game.stale, REQUEST("random", "")), "not that of the running callback");
    /* Closing stops this, and waits for it. */
    EXPECT(sf_call(engine, REQUEST("start_simulation", "\"simulation\":\"x\",\"battles\":1000000000000,"
                                                       "\"attacker\":[\"guest\"],\"defender\":[\"guest\"]")), "\"result\"");
    sf_close(engine);
}

static void *fight_until_closed(void *engine) {
    char *report = read_file("before.json");
    for (char *reply;;) {
        reply = sf_call(engine, REQUEST("battle", TEAMS));
        int is_closed = strstr(reply, "has been closed") != NULL;
        EXPECT(reply, is_closed ? "-32600" : report);
        if (is_closed) {
            free(report);
            return NULL;
        }
    }
}

static void threads_share_an_engine_while_it_closes(void) {
    sf_engine *engine = sf_open(ON_DISK, NULL);
    pthread_t threads[THREADS];
    for (int at = 0; at < THREADS; at++) {
        CHECK(pthread_create(&threads[at], NULL, fight_until_closed, engine) == 0);
    }
    for (int round = 0; round < 2; round++) {
        expect_battle(engine, "before.json", __LINE__);
    }
    sf_close(engine);
    for (int at = 0; at < THREADS; at++) {
        CHECK(pthread_join(threads[at], NULL) == 0);
    }
}

static void results_match_the_command_line_in_any_locale_and_after_an_edit(const char *locale) {
    sf_engine *engine = sf_open(ON_DISK, NULL);
    expect_battle(engine, "before.json", __LINE__);
    CHECK(setlocale(LC_ALL, locale) && *localeconv()->decimal_point == ',');
    expect_battle(engine, "before.json", __LINE__);

    char *edit = read_file("courage.lua");
    FILE *script = fopen("mods/tavern/courage.lua", "wb");
    CHECK(script && fputs(edit, script) >= 0 && fclose(script) == 0);
    free(edit);
    EXPECT(sf_call(engine, REQUEST("poll", "\"timeout_ms\":60000")), "\"applied\":true");
    expect_battle(engine, "after.json", __LINE__);
    CHECK(*localeconv()->decimal_point == ',');
    sf_close(engine);
    setlocale(LC_ALL, "C");
}

int main(int count, char **arguments) {
    CHECK(count == 2 && strchr(sf_version(), '.'));
    a_saved_fight_goes_on_in_another_engine();
    threads_share_an_engine_while_it_closes();
    results_match_the_command_line_in_any_locale_and_after_an_edit(arguments[1]);
    mods_from_memory_call_the_host();
    bad_input_gets_errors();
    puts("The C program passed.");
    return 0;
}
