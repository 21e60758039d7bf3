// What the types must allow and refuse. It is compiled, and never run.
import { ResetError } from "./gen/geometry/v2/protocol.js";
import { enumName, Mode, MotorClient, Numbers, Path, SetSpeedError, Status, type Command } from "./gen/motor/v1/protocol.js";

export function speedOf(command: Command): number {
  switch (command?.kind) {
    case "goal":
      return command.value.x;
    case "rpm":
      return command.value;
    case undefined:
      return 0;
  }
}

export async function use(motor: MotorClient, signal: AbortSignal | undefined): Promise<unknown[]> {
  const status = Status.create({ mode: 7 });
  const name: "IDLE" | "RUN" | "FAULT" | undefined = enumName(Mode, status.mode);
  await fetch("/", { method: "POST", body: Status.encode(status) });
  try {
    await motor.setSpeed({ rpm: 1 }, { signal });
    await motor.reset();
    await motor.update({ tag: [1, 2, 3] }, Uint8Array.of(1));
    await motor.readLog({ size: 1 }, (piece) => new Blob([piece]));
  } catch (error) {
    if (SetSpeedError.is(error)) return [error.detail.serial + 1n, error.status];
    if (ResetError.is(error)) return [error.detail.code];
  }
  for await (const sample of motor.telemetry({ signal })) return [sample.uptimeUs + 1n];

  // @ts-expect-error A 64-bit integer is a bigint.
  Numbers.create({ g: 1 });
  // @ts-expect-error The arm rpm holds a number.
  Path.create({ next: { kind: "rpm", value: { x: 1, y: 2 } } });
  // @ts-expect-error The field rpm has no default.
  await motor.setSpeed({ rampMs: 1 });
  // @ts-expect-error An option may be null.
  return [name, status.inletKpa + 1];
}
