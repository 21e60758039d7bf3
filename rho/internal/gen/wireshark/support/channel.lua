-- A channel's own messages, which have the id 0.

-- Each has its name, and then its fields. "data" takes the rest, and "build" as many bytes as the field before it says.
local OWN = {
  [0x01] = { "HELLO", "number", "revision" },
  [0x81] = {
    "ANNOUNCE", "number", "revision", "slots", "max_payload", "queue", "piece", "description_size", "description_check", "build_size", "build",
  },
  [0x02] = { "CONFIRM" },
  [0x03] = { "DESCRIBE", "offset", "frames" },
  [0x83] = { "DESCRIPTION", "offset", "data" },
  [0x04] = { "WORKING", "ticket" },
  [0x84] = { "WORKING", "ticket" },
  [0x85] = { "LATE", "ticket", "msg_id", "data" },
  [0x06] = { "PIECE", "serial", "offset", "data" },
  [0x86] = { "PIECE", "serial", "offset", "data" },
  [0x07] = { "PULL", "serial", "offset", "wanted" },
  [0x87] = { "PROGRESS", "serial", "offset", "held" },
  [0x08] = { "END", "serial", "size", "check" },
  [0x09] = { "CANCEL" },
}
local OWN_SIZES = {
  revision = 1, slots = 1, build_size = 1, frames = 1, serial = 1, held = 1,
  max_payload = 2, queue = 2, piece = 2, ticket = 2, msg_id = 2, wanted = 2,
  number = 4, description_size = 4, description_check = 4, offset = 4, size = 4, check = 4,
}

local own_names = {}
for kind, own in pairs(OWN) do own_names[kind] = own[1] end
local own_fields = {
  kind = ProtoField.uint8("rho.channel.kind", "Kind", base.HEX, own_names),
  data = ProtoField.bytes("rho.channel.data", "data"),
  build = ProtoField.string("rho.channel.build", "build"),
}
for name in pairs(OWN_SIZES) do own_fields[name] = ProtoField.uint32("rho.channel." .. name, name) end
rho.fields = own_fields

--- Returns the Info column's text.
---@param at integer
---@param payload string
---@return string
local function show_own(tree, tvb, at, payload)
  local own = OWN[payload:byte(1) or 0]
  if not own then
    tree:add(common.payload, tvb(at, #payload))
    return "a channel's message of an unknown kind"
  end
  local item, info, done, last = tree:add(own_fields.kind, tvb(at, 1)), own[1], 1, 0
  for i = 2, #own do
    local name = own[i]
    local size = OWN_SIZES[name] or name == "build" and last or #payload - done
    if done + size > #payload then
      item:add_proto_expert_info(undecoded, "too short")
      return info .. ", too short"
    elseif name == "data" and own[1] == "LATE" then
      return "LATE " .. show_payload(tree, tvb, last, at + done, payload:sub(done + 1))
    elseif OWN_SIZES[name] then
      last = load_number(payload, done, size)
      info = ("%s %s=%.0f"):format(info, name, last)
    end
    if size > 0 then item:add_le(own_fields[name], tvb(at + done, size)) end
    done = done + size
  end
  return info
end
