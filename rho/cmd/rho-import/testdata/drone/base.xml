<?xml version="1.0"?>
<mavlink>
  <version>3</version>
  <enums>
    <enum name="DRONE_CMD">
      <description>What to do.</description>
      <entry name="DRONE_CMD_LAND"/>
      <entry value="0x10" name="DRONE_CMD_3D_SCAN">
        <deprecated since="2020-01" replaced_by="DRONE_CMD_LAND">It never worked.</deprecated>
      </entry>
    </enum>
    <enum name="TANK_FAULT" bitmask="true">
      <entry value="1" name="TANK_FAULT_DRY"/>
      <entry value="0b10" name="TANK_FAULT_HOT"><wip/></entry>
      <entry value="2**16" name="TANK_FAULT_BURST"/>
    </enum>
  </enums>
  <messages>
    <message id="0" name="PULSE">
      <description>Says that it is there.</description>
      <field type="uint16_t" name="last" enum="DRONE_CMD" default="1"/>
      <field type="uint8_t_mavlink_version" name="mavlink_version"/>
    </message>
  </messages>
</mavlink>
