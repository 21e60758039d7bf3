-- The protocol, and the fields that every schema has.

local rho = Proto("rho", "Rho link")

local SIDES = { [0] = "node", "host" }
local REASONS = {
  [0] = "damaged", "bad COBS encoding", "shorter than a header and check", "wrong length in the header", "wrong check",
  "message id 0", "larger than a frame can be", "cut off by the end of the stream", "bad packing", "bad head", "of a newer format",
}
local CODES = {
  [-1] = "FAIL", [-2] = "INVALID_ARG", [-3] = "TIMEOUT", [-4] = "NO_MEM", [-5] = "NOT_SUPPORTED", [-6] = "BUSY",
  [-7] = "NOT_FOUND", [-8] = "IO", [-9] = "PROTOCOL", [-10] = "STATE", [-100] = "UNKNOWN",
}

local common = {
  from = ProtoField.uint8("rho.from", "From", base.DEC, SIDES),
  format = ProtoField.uint8("rho.format", "Frame format"),
  seq = ProtoField.uint8("rho.seq", "Seq", base.DEC, nil, 0x3F),
  id = ProtoField.uint16("rho.id", "Id", base.DEC_HEX),
  tx_id = ProtoField.uint16("rho.tx_id", "Tx id"),
  message = ProtoField.string("rho.message", "Message"),
  code = ProtoField.int32("rho.code", "Call failed with", base.DEC, CODES),
  payload = ProtoField.bytes("rho.payload", "Payload"),
  extra = ProtoField.bytes("rho.extra", "Bytes after the message"),
  unknown_arm = ProtoField.bytes("rho.unknown_arm", "Unknown arm"),
  damage = ProtoField.uint8("rho.damage", "Damage", base.DEC, REASONS),
  noise = ProtoField.string("rho.noise", "As text"),
  state = ProtoField.string("rho.state", "Stream"),
}
rho.fields = common

local damaged = ProtoExpert.new("rho.damaged", "No good frame", expert.group.CHECKSUM, expert.severity.WARN)
local undecoded = ProtoExpert.new("rho.undecoded", "Not decoded", expert.group.UNDECODED, expert.severity.WARN)
rho.experts = { damaged, undecoded }

rho.prefs.ids = Pref.string("Ids", "", "Ids that the schema does not give, as in: 513=motor.v1.Sample 0x202=motor.v1.Fault")

--- Reads a little-endian number, which is exact up to 53 bits. Offsets count from 0.
---@param bytes string
---@param offset integer
---@param size integer
---@return number
local function load_number(bytes, offset, size)
  local number = size > 4 and 0.0 or 0
  for at = offset + size, offset + 1, -1 do
    number = number * 256 + bytes:byte(at)
  end
  return number
end

--- Returns bytes that Wireshark shows in a tab of their own.
---@param bytes string
---@param title string
local function new_tvb(bytes, title)
  return ByteArray.new(bytes, true):tvb(title)
end

--- Returns a device's text for the Info column.
---@param text string
---@return string
local function printable(text)
  return (text:sub(1, 200):gsub("[^ -~]", "."))
end
