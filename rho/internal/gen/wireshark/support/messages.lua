-- Finds the message that a payload holds: by its id, then its version byte, then its exact size.

local FAILURE_ID, FAILURE_HEADER = 0x0FFF, 5

local by_id, error_messages = {}, {}

--- Adds the types of one schema. One that another plugin has added is passed over.
---@param types Type[]
local function add_types(types)
  local fresh = {}
  for _, t in ipairs(types) do
    if not declared[t.name] then declared[t.name], fresh[#fresh + 1] = t, t end
  end
  for _, t in ipairs(fresh) do
    if link(t).kind == "message" then
      bind(t, t.name)
      by_id[t.id] = by_id[t.id] or {}
      table.insert(by_id[t.id], t)
      if t.is_error then table.insert(error_messages, t) end
    end
  end
end

local function filter(types, keep)
  local kept = {}
  for _, t in ipairs(types) do
    if keep(t) then kept[#kept + 1] = t end
  end
  return kept
end

--- Reports whether a message can be this long: whole, or up to one of its extensions.
local function may_end_at(t, size)
  return size == t.size or #filter(t.members, function(member) return member.fallback and member.offset == size end) > 0
end

--- Returns a payload with the extensions that it leaves out, or nil and why it is no such message.
---@param t Type
---@param payload string
---@return string?, string?
local function complete(t, payload)
  if #payload < t.size and not may_end_at(t, #payload) then
    return nil, ("%s takes %d bytes, and there are %d"):format(t.name, #payload < t.least and t.least or t.size, #payload)
  end
  local parts = { payload }
  for _, member in ipairs(t.members) do
    if member.offset >= #payload then parts[#parts + 1] = member.fallback .. ("\0"):rep(member.type.size - #member.fallback) end
  end
  local whole = table.concat(parts)
  local fault = fault_in(t, whole, 0)
  if fault then return nil, fault end
  return whole
end

--- Returns the messages that the preference gives an id.
local function assigned_to(id)
  local assigned = {}
  for number, name in rho.prefs.ids:gmatch("(%w+)%s*=%s*([%w_.]+)") do
    local t = declared[name]
    if tonumber(number) == id and t and t.kind == "message" then assigned[#assigned + 1] = t end
  end
  return assigned
end

---@param id integer
---@param payload string
---@return Type?, string?
local function pick(id, payload)
  local function has_version(t) return t.version == payload:byte(1) end
  local function has_size(t) return may_end_at(t, #payload) end
  local assigned = assigned_to(id)
  local named = filter(filter(assigned, has_version), has_size)
  if #named == 1 then return named[1] end
  local candidates = by_id[id] or assigned
  if #candidates == 0 then return nil, id >= 0x8000 and "sealed" or "unknown id" end
  local of_version = filter(candidates, has_version)
  local of_size = filter(of_version, has_size)
  for _, left in ipairs { candidates, of_version, of_size } do
    if #left == 1 then return left[1] end
  end
  return nil, #of_version == 0 and "wrong version" or #of_size == 0 and "wrong length" or "more than one message fits"
end

--- Shows the bytes of a range as a message, and returns the Info column's text.
local function show_whole(tree, t, whole, range)
  local spot = { bytes = whole, at = 0, label = t.name, sent = range:len(), summary = {} }
  spot.tvb = #whole > range:len() and new_tvb(whole, "With defaults") or range:tvb()
  tree:add(common.message, range, t.name):set_hidden()
  show.message(tree, t, t.binding, spot)
  if #whole > t.size then tree:add(common.extra, spot.tvb(t.size)) end
  return t.name .. " " .. table.concat(spot.summary, " ")
end

--- Shows a failed call. The frame does not say which rpc failed, so its detail is named only if one error message fits.
local function show_failure(tree, tvb, at, payload)
  local code, detail = tvb(at + 1, 4), payload:sub(FAILURE_HEADER + 1)
  tree:add_le(common.code, code)
  local info = "call failed with " .. (CODES[code:le_int()] or "code " .. code:le_int())
  local fits = filter(error_messages, function(t) return may_end_at(t, #detail) and complete(t, detail) end)
  if #fits == 1 then
    return info .. ": " .. show_whole(tree, fits[1], complete(fits[1], detail), tvb(at + FAILURE_HEADER, #detail))
  elseif #detail > 0 then
    tree:add(common.payload, tvb(at + FAILURE_HEADER, #detail))
  end
  return info
end

--- Shows a payload that lies at an offset of a frame, and returns the Info column's text.
---@param id integer
---@param at integer
---@param payload string
---@return string
local function show_payload(tree, tvb, id, at, payload)
  local t, whole, fault
  if id ~= FAILURE_ID then
    t, fault = pick(id, payload)
  elseif #payload >= FAILURE_HEADER and payload:byte(1) == 1 then
    return show_failure(tree, tvb, at, payload)
  else
    fault = "a failed call that is not a version byte of 1 and a code"
  end
  if t then whole, fault = complete(t, payload) end
  if whole then return show_whole(tree, t, whole, tvb(at, #payload)) end
  tree:add(common.payload, tvb(at, #payload)):add_proto_expert_info(undecoded, fault)
  return ("id %d: %s"):format(id, fault)
end
