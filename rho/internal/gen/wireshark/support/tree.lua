-- Shows a value that has passed its checks.

--- A Spot is where a value lies, and what to call it.
---@class Spot
---@field tvb userdata
---@field bytes string the same bytes
---@field at integer
---@field label string
---@field unit string?

local show = {}

---@param spot Spot
---@param at integer
---@param label string
---@param unit string?
---@return Spot
local function within(spot, at, label, unit)
  return { tvb = spot.tvb, bytes = spot.bytes, at = at, label = label, unit = unit }
end

local function bytes_of(t, spot) return spot.bytes:sub(spot.at + 1, spot.at + t.size) end
local function range_of(t, spot) return spot.tvb(spot.at, t.size) end

--- Labels an item with its value.
local function say(item, spot, text)
  return item:set_text(spot.label .. ": " .. text .. (spot.unit and " " .. spot.unit or "")), text
end

-- Each of these takes a tree, a Type, its Binding and a Spot. It returns its item, and for a short value the text.

function show.number(tree, t, binding, spot)
  local number, bytes, range = NUMBERS[t.number], bytes_of(t, spot), range_of(t, spot)
  if number.float then
    local text, value = float_text(number, bytes)
    return say(tree:add(binding.field, range, value), spot, text)
  end
  return say(tree:add_le(binding.field, range), spot, t.number == "bool" and tostring(bytes ~= "\0") or integer_text(number, bytes))
end

function show.enum(tree, t, binding, spot)
  return say(tree:add_le(binding.field, range_of(t, spot)), spot, enum_text(t, bytes_of(t, spot)))
end

function show.flags(tree, t, binding, spot)
  local item, text = show.enum(tree, t, binding, spot)
  local bytes = bytes_of(t, spot)
  for _, flag in ipairs(t.values) do
    local is_set = has_all(bytes, flag[2]) and (not is_zero(flag[2]) or is_zero(bytes))
    item:add(binding.inner[flag], range_of(t, spot), is_set)
  end
  return item, text
end

function show.text(tree, t, binding, spot)
  -- Wireshark makes this label itself, and escapes what it must.
  local item = tree:add_packet_field(binding.field, spot.tvb(spot.at, #bytes_of(t, spot):match("^[^\0]*")), ENC_UTF_8)
  if spot.label:sub(1, 1) == "[" then item:prepend_text(spot.label .. " ") end
  return item
end

function show.option(tree, t, binding, spot)
  local count, _, first = elements_of(t, spot.bytes, spot.at)
  if count == 0 then return tree:add(range_of(t, spot), spot.label .. ": none"), "none" end
  return show[t.element.kind](tree, t.element, binding, within(spot, first, spot.label, spot.unit))
end

function show.array(tree, t, binding, spot)
  local count, _, first = elements_of(t, spot.bytes, spot.at)
  local item = tree:add(range_of(t, spot), ("%s: %d item%s"):format(spot.label, count, count == 1 and "" or "s"))
  for i = 0, count - 1 do
    show[t.element.kind](item, t.element, binding, within(spot, first + i * t.element.size, "[" .. i .. "]", spot.unit))
  end
  return item
end

show.list = show.array

local function show_member(tree, member, binding, spot)
  return show[member.type.kind](tree, member.type, binding.inner[member], within(spot, spot.at + member.offset, member.name, member.unit))
end

function show.union(tree, t, binding, spot)
  local tag = load_number(spot.bytes, spot.at, TAG_SIZE)
  local arm, item = t.arms[tag], tree:add(binding.field, range_of(t, spot), tag)
  if arm then
    show_member(item, arm, binding, spot)
  elseif tag ~= 0 then
    item:add(common.unknown_arm, spot.tvb(spot.at + TAG_SIZE, t.size - TAG_SIZE))
  end
  return say(item, spot, arm and arm.name or tag == 0 and "none" or ("%.0f"):format(tag))
end

--- A message that stands alone also has `sent`, the offset from which its bytes are defaults, and `summary`, which gets its short fields.
function show.message(tree, t, binding, spot)
  local item = tree:add(binding.field, range_of(t, spot)):set_text(spot.label)
  for _, member in ipairs(t.members) do
    local inner, text = show_member(item, member, binding, spot)
    if spot.sent and member.offset >= spot.sent then inner:set_generated() end
    if spot.summary and text then table.insert(spot.summary, member.name .. "=" .. text) end
  end
  return item
end
