/* A host with a Lua of its own, which has many of the names that Luau has. Each must run its own code. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#include "skillforge.h"

static int call_skillforge(lua_State *lua) {
    char *reply = sf_call(lua_touserdata(lua, lua_upvalueindex(1)), luaL_checkstring(lua, 1));
    lua_pushstring(lua, reply);
    sf_free(reply);
    return 1;
}

int main(void) {
    /* The mod's script raises an error, which unwinds inside the library. */
    sf_engine *engine = sf_open(
        "{\"shipped_mods\":true,\"mods\":[{\"name\":\"m\",\"files\":{\"oops.json\":\"{\\\"Kind\\\":\\\"skill\\\",\\\"Id\\\":\\\"oops\\\"}\","
        "\"oops.lua\":\"return { on_battle_start = function() error('on ' .. 'purpose') end }\"}}]}", NULL);
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_pushlightuserdata(lua, engine);
    lua_pushcclosure(lua, call_skillforge, 1);
    lua_setglobal(lua, "skillforge");
    int has_failed = luaL_dostring(lua,
        "assert(_VERSION == 'Lua 5.4' and 6 & 3 == 2)\n"
        "local reply = skillforge [[{ \"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"battle\", \"params\": {\n"
        "  \"attacker\": [{ \"character\": \"agott\", \"skills\": [\"oops\"] }], \"defender\": [\"mira\"], \"seed\": 1 } }]]\n"
        "assert(reply:find('on purpose') and reply:find('\"fired\":[\"surge\"]', 1, true), reply)");
    if (has_failed) {
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    }
    lua_close(lua);
    sf_close(engine);
    return has_failed;
}
