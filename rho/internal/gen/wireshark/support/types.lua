-- A schema's types: the fields that Wireshark filters by, and the checks that bytes must pass.

---@class Type
---@field kind "number"|"text"|"enum"|"flags"|"array"|"list"|"option"|"message"|"union"
---@field size integer
---@field name string? of a declared type
---@field element Type? of an array, a list or an option
---@field members Member[]? of a message or a union

---@class Member
---@field name string
---@field offset integer
---@field type Type
---@field tag integer? of an arm
---@field fallback string? of an extension: its bytes when it is left out, less the zeros at their end

--- A Binding holds the fields for one path, such as motor.v1.Pose.position, and for all that lies within it.
---@class Binding
---@field field userdata
---@field inner table<Member|table, Binding|userdata>

local COUNT_SIZE, TAG_SIZE = 2, 4
-- Paths can multiply with each level, so a held type with more than this many has those of its own name.
local MOST_PATHS = 256

local declared = {}

--- Replaces names with their types, and works out what the generator left unsaid.
---@param t Type|string
---@return Type
local function link(t)
  t = declared[t] or t
  if t.paths then return t end
  t.size = t.size or NUMBERS[t.number].size
  t.paths = 1
  if t.element then
    t.element = link(t.element)
    t.paths = t.element.paths
  elseif t.values then
    t.names = {}
    for _, value in ipairs(t.values) do t.names[value[2]] = value[1] end
    if t.kind == "flags" then t.paths = 1 + #t.values end
  elseif t.members then
    t.arms = {}
    for _, member in ipairs(t.members) do
      member.type = link(member.type)
      t.paths = t.paths + (member.type.paths > MOST_PATHS and 1 or member.type.paths)
      if member.tag then t.arms[member.tag] = member end
    end
  end
  return t
end

--- Returns the names that a filter may use for the numbers of an enum, or for the tags of a union.
---@param t Type
---@return table<number, string>?
local function value_names(t)
  local names = {}
  if t.kind == "union" then
    names[0] = "none"
    for tag, arm in pairs(t.arms) do names[tag] = arm.name end
  elseif t.kind == "enum" then
    for _, value in ipairs(t.values) do
      local number = tonumber(integer_text(NUMBERS[t.number], value[2]))
      if math.abs(number) < 2 ^ 53 then names[number] = value[1] end
    end
  end
  return next(names) and names or nil
end

---@param t Type
---@param path string
---@param doc string?
local function new_field(t, path, doc)
  local label, kind = path:match("[^.]*$"), t.number and NUMBERS[t.number].field
  if t.kind == "message" then return ProtoField.none(path, label, doc) end
  if t.kind == "text" then return ProtoField.string(path, label, base.UNICODE, doc) end
  if kind == "double" then return ProtoField.double(path, label, nil, doc) end
  if kind == "bool" then return ProtoField.bool(path, label, base.NONE, nil, nil, doc) end
  return ProtoField[kind or "uint32"](path, label, base.DEC, value_names(t), nil, doc)
end

--- Registers the fields of a type at a path. The elements of an array, a list or an option have the path of the whole.
---@param t Type
---@param path string
---@param doc string?
---@return Binding
local function bind(t, path, doc)
  while t.element do t = t.element end
  if path == t.name and t.binding then return t.binding end
  local binding = { inner = {} }
  if path == t.name then t.binding = binding end
  -- Wireshark refuses a name that one of its own protocols has for another type.
  if not pcall(function() binding.field = new_field(t, path, doc) end) then
    path = "rho." .. path
    binding.field = new_field(t, path, doc)
  end
  rho.fields = { binding.field }
  if t.binding ~= binding and t.paths > MOST_PATHS then
    binding.inner = bind(t, t.name).inner
    return binding
  end
  for _, member in ipairs(t.members or {}) do
    binding.inner[member] = bind(member.type, path .. "." .. member.name, member.doc)
  end
  for _, flag in ipairs(t.kind == "flags" and t.values or {}) do
    binding.inner[flag] = ProtoField.bool(path .. "." .. flag[1], flag[1])
    rho.fields = { binding.inner[flag] }
  end
  return binding
end

--- Returns how many elements of an array, a list or an option are in use, the most that may be, and where the first begins.
---@param t Type
---@param bytes string
---@param at integer
---@return integer, integer, integer
local function elements_of(t, bytes, at)
  if t.kind == "array" then return t.length, t.length, at end
  if t.kind == "list" then return load_number(bytes, at, COUNT_SIZE), t.length, at + COUNT_SIZE end
  return bytes:byte(at + 1), 1, at + 1
end

--- Returns why a value cannot be read, or nil.
---@param t Type
---@param bytes string
---@param at integer
---@return string?
local function fault_in(t, bytes, at)
  local members = t.members or {}
  if t.element then
    local count, most, first = elements_of(t, bytes, at)
    if count > most then return ("the %s's count is %d, above %d"):format(t.kind, count, most) end
    for i = 0, (t.element.number or t.element.kind == "text") and -1 or count - 1 do
      local fault = fault_in(t.element, bytes, first + i * t.element.size)
      if fault then return fault end
    end
  elseif t.kind == "union" then
    local tag = load_number(bytes, at, TAG_SIZE)
    if tag ~= 0 and not t.arms[tag] and not t.open then return ("%s has no arm with the tag %.0f"):format(t.name, tag) end
    members = { t.arms[tag] }
  elseif t.kind == "message" and bytes:byte(at + 1) ~= t.version then
    return ("the version of %s is %d, and not %d"):format(t.name, bytes:byte(at + 1), t.version)
  end
  for _, member in ipairs(members) do
    local fault = fault_in(member.type, bytes, at + member.offset)
    if fault then return member.name .. ": " .. fault end
  end
  return nil
end
