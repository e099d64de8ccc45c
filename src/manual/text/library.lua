-- The standard library as the sandbox has it. `.luarc.json` switches lua-language-server's own off.

---@generic T
---@param value T?
---@param message any
---@return T
function assert(value, message, ...) end

---@param message any
---@param level integer?
function error(message, level) end

---@generic T: table, V
---@param list T
---@return fun(list: V[], index?: integer): integer, V
---@return T
---@return integer
function ipairs(list) end

---Goes through the keys in sorted order.
---@generic T: table, K, V
---@param source T
---@return fun(source: table<K, V>, key?: K): K, V
---@return T
function pairs(source) end

---@generic K, V
---@param source table<K, V>
---@param key K?
---@return K?, V?
function next(source, key) end

---@param source table
---@param metatable table?
---@return table
function setmetatable(source, metatable) end

---@param body function
---@return boolean, any ...
function pcall(body, ...) end

---@param body function
---@param handler function
---@return boolean, any ...
function xpcall(body, handler, ...) end

---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"thread"|"userdata"
function type(value) end

---@type fun(value: any): table?
getmetatable = nil
---Writes to the log.
---@type fun(...: any)
print = nil
---@type fun(a: any, b: any): boolean
rawequal = nil
---@type fun(source: table, key: any): any
rawget = nil
---@type fun(value: table|string): integer
rawlen = nil
---@type fun(target: table, key: any, value: any): table
rawset = nil
---@type fun(index: integer|"#", ...: any): ...: any
select = nil
---@type fun(value: any, base?: integer): number?
tonumber = nil
---@type fun(value: any): string
tostring = nil
---@type fun(value: any): string
typeof = nil
---@type fun(list: table, first?: integer, last?: integer): ...: any
unpack = nil
---@type string
_VERSION = nil

---@class mathlib
---@field abs fun(x: number): number
---@field acos fun(x: number): number
---@field asin fun(x: number): number
---@field atan fun(y: number, x?: number): number
---@field atan2 fun(y: number, x: number): number
---@field ceil fun(x: number): integer
---@field clamp fun(x: number, low: number, high: number): number
---@field cos fun(x: number): number
---@field cosh fun(x: number): number
---@field deg fun(x: number): number
---@field e number
---@field exp fun(x: number): number
---@field floor fun(x: number): integer
---@field fmod fun(x: number, y: number): number
---@field frexp fun(x: number): number, integer
---@field huge number
---@field isfinite fun(x: number): boolean
---@field isinf fun(x: number): boolean
---@field isnan fun(x: number): boolean
---@field ldexp fun(x: number, exponent: integer): number
---@field lerp fun(from: number, to: number, share: number): number
---@field log fun(x: number, base?: number): number
---@field log10 fun(x: number): number
---@field map fun(x: number, low: number, high: number, new_low: number, new_high: number): number
---@field max fun(x: number, ...: number): number
---@field maxinteger integer
---@field min fun(x: number, ...: number): number
---@field mininteger integer
---@field modf fun(x: number): integer, number
---@field nan number
---@field noise fun(x: number, y?: number, z?: number): number
---@field phi number
---@field pi number
---@field pow fun(x: number, y: number): number
---@field rad fun(x: number): number
---@field random fun(low?: number, high?: number): number
---@field round fun(x: number): integer
---@field sign fun(x: number): integer
---@field sin fun(x: number): number
---@field sinh fun(x: number): number
---@field sqrt fun(x: number): number
---@field sqrt2 number
---@field tan fun(x: number): number
---@field tanh fun(x: number): number
---@field tau number
---@field tointeger fun(value: any): integer?
---@field type fun(value: any): "integer"|"float"|nil
---@field ult fun(a: integer, b: integer): boolean
math = {}

---@class stringlib
---@field byte fun(text: string, first?: number, last?: number): ...: integer
---@field char fun(...: number): string
---@field find fun(text: string, pattern: string, start?: number, plain?: boolean): integer?, integer?, ...: any
---@field format fun(format: string, ...: any): string
---@field gmatch fun(text: string, pattern: string, start?: number): fun(): string, ...: any
---@field gsub fun(text: string, pattern: string, with: string|number|table|function, most?: number): string, integer
---@field len fun(text: string): integer
---@field lower fun(text: string): string
---@field match fun(text: string, pattern: string, start?: number): ...: any
---@field pack fun(format: string, ...: any): string
---@field packsize fun(format: string): integer
---@field rep fun(text: string, times: number, separator?: string): string
---@field reverse fun(text: string): string
---@field split fun(text: string, separator?: string): string[]
---@field sub fun(text: string, first: number, last?: number): string
---@field unpack fun(format: string, data: string, start?: number): ...: any
---@field upper fun(text: string): string
string = {}

---@class tablelib
---@field clear fun(target: table)
---@field clone fun(source: table): table
---@field concat fun(list: table, separator?: string, first?: number, last?: number): string
---@field create fun(count: number, value?: any): table
---@field find fun(list: table, value: any, start?: number): integer?
---@field freeze fun(source: table): table
---@field getn fun(list: table): integer
---@field insert fun(list: table, position_or_value: any, value?: any)
---@field isfrozen fun(source: table): boolean
---@field maxn fun(list: table): integer
---@field move fun(source: table, first: number, last: number, to: number, target?: table): table
---@field pack fun(...: any): table
---@field remove fun(list: table, position?: number): any
---@field sort fun(list: table, before?: fun(a: any, b: any): boolean)
---@field unpack fun(list: table, first?: number, last?: number): ...: any
table = {}

---@class utf8lib
---@field char fun(...: number): string
---@field charpattern string
---@field codepoint fun(text: string, first?: number, last?: number): ...: integer
---@field codes fun(text: string): fun(): integer, integer
---@field len fun(text: string, first?: number, last?: number): integer?, integer?
---@field offset fun(text: string, count: number, start?: number): integer?
utf8 = {}

---@class bit32lib
---@field arshift fun(x: number, bits: number): integer
---@field band fun(...: number): integer
---@field bnot fun(x: number): integer
---@field bor fun(...: number): integer
---@field btest fun(...: number): boolean
---@field bxor fun(...: number): integer
---@field byteswap fun(x: number): integer
---@field countlz fun(x: number): integer
---@field countrz fun(x: number): integer
---@field extract fun(x: number, first: number, width?: number): integer
---@field lrotate fun(x: number, bits: number): integer
---@field lshift fun(x: number, bits: number): integer
---@field replace fun(x: number, value: number, first: number, width?: number): integer
---@field rrotate fun(x: number, bits: number): integer
---@field rshift fun(x: number, bits: number): integer
bit32 = {}

---@class coroutinelib
---@field close fun(routine: thread): boolean, any
---@field create fun(body: function): thread
---@field isyieldable fun(): boolean
---@field resume fun(routine: thread, ...: any): boolean, ...: any
---@field running fun(): thread?
---@field status fun(routine: thread): "running"|"suspended"|"normal"|"dead"
---@field wrap fun(body: function): function
---@field yield fun(...: any): ...: any
coroutine = {}
