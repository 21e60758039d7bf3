-- Numbers, enums and flags as text, in the words of `rho protocol decode`.

-- Each has its size, and the kind of field that holds it. An f32 is held as the shortest decimal that gives it, so that a filter such as "x == 0.1" matches.
local NUMBERS = {
  bool = { size = 1, field = "bool" },
  u8 = { size = 1, field = "uint8" }, i8 = { size = 1, field = "int8", signed = true },
  u16 = { size = 2, field = "uint16" }, i16 = { size = 2, field = "int16", signed = true },
  u32 = { size = 4, field = "uint32" }, i32 = { size = 4, field = "int32", signed = true },
  u64 = { size = 8, field = "uint64" }, i64 = { size = 8, field = "int64", signed = true },
  f32 = { size = 4, field = "double", float = "<f" }, f64 = { size = 8, field = "double", float = "<d" },
}

---@param number table one of NUMBERS
---@param bytes string
---@return string
local function integer_text(number, bytes)
  if number.size == 8 then
    return tostring((number.signed and Int64 or UInt64).decode(bytes, true))
  end
  local value = load_number(bytes, 0, number.size)
  if number.signed and bytes:byte(-1) >= 0x80 then value = value - 256 ^ number.size end
  return ("%.0f"):format(value)
end

--- Returns the shortest decimal that reads back as the same float, and its value.
---@param number table
---@param bytes string
---@return string, number
local function float_text(number, bytes)
  local value = Struct.unpack(number.float, bytes)
  if value ~= value then return "NaN", value end
  local magnitude = math.abs(value)
  if magnitude == math.huge then return value > 0 and "+Inf" or "-Inf", value end
  local digits, text = 0, nil
  repeat
    digits = digits + 1
    text = ("%." .. digits .. "g"):format(value)
  until digits == 17 or Struct.pack(number.float, tonumber(text)) == bytes or magnitude == 0
  if magnitude >= 1e15 then
    text = ("%." .. digits - 1 .. "e"):format(value)
  elseif magnitude >= 1 and text:find("e") then
    text = ("%.0f"):format(tonumber(text))
  end
  return text, magnitude == 0 and value or tonumber(text)
end

--- Applies a function of `bit` to each pair of bytes.
---@param a string
---@param b string
---@param operation fun(a: integer, b: integer): integer
---@return string
local function bytewise(a, b, operation)
  return (a:gsub("()(.)", function(at, byte) return string.char(operation(byte:byte(), b:byte(at))) end))
end

local function without(a, b) return bit.band(a, bit.bnot(b)) end
local function is_zero(bytes) return not bytes:find("[^\0]") end
local function has_all(bytes, mask) return is_zero(bytewise(mask, bytes, without)) end

---@param enum Type
---@param bytes string
---@return string
local function enum_text(enum, bytes)
  if enum.names[bytes] then return enum.names[bytes] end
  if enum.kind == "enum" or is_zero(bytes) then return integer_text(NUMBERS[enum.number], bytes) end
  local names, rest = {}, bytes
  for _, value in ipairs(enum.values) do
    if has_all(bytes, value[2]) and not is_zero(bytewise(rest, value[2], bit.band)) then
      names[#names + 1], rest = value[1], bytewise(rest, value[2], without)
    end
  end
  if not is_zero(rest) then
    names[#names + 1] = "0x" .. Struct.tohex(rest:reverse()):gsub("^0+", "")
  end
  return table.concat(names, "|")
end
