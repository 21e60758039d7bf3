<?xml version="1.0"?>
<!-- A dialect for tests. -->
<mavlink>
  <include>base.xml</include>
  <dialect>7</dialect>
  <enums>
    <enum name="DRONE_CMD">
      <entry value="300" name="DRONE_CMD_SPRAY" hasLocation="false">
        <description>Opens the nozzle.</description>
        <param index="1" label="Flow" units="ml/s">How much.</param>
      </entry>
    </enum>
  </enums>
  <messages>
    <!-- Sent each second. -->
    <message id="11000" name="TANK_STATUS">
      <description>The tank,
        in two lines: */ &lt;b&gt; \</description>
      <field type="uint8_t" name="faults" enum="TANK_FAULT">The low faults.</field>
      <field type="uint16_t" name="level" units="ml" minValue="0" maxValue="5000">What is left.</field>
      <field type="int16_t" name="tilt" minValue="-90" maxValue="90" invalid="INT16_MAX"/>
      <field type="char[4]" name="label"/>
      <field type="uint16_t[2]" name="queue" enum="DRONE_CMD"/>
      <extensions/>
      <field type="uint32_t" name="all_faults" enum="TANK_FAULT"/>
      <field type="uint8_t" name="nozzle" minValue="1"/>
      <field type="float" name="rate" default="0.5" units="m" multiplier="1E-2"/>
    </message>
  </messages>
</mavlink>
