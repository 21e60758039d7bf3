// Returns the number with the fewest digits that is the same f32: 0.1 for 0.10000000149011612.
export function rhoShortestF32(value: number): number {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const short = value.toPrecision(digits);
    if (rhoNearestF32(short) === value) return Number(short);
  }
  return value;
}

// Returns the f32 nearest to a decimal. Math.fround alone would round twice, which goes wrong where the f64 lies midway between two.
export function rhoNearestF32(decimal: string): number {
  const wide = Number(decimal);
  const near = Math.fround(wide);
  const other = 2 * wide - near;
  if (near === wide || !Number.isFinite(near) || Math.fround(other) !== other) return near;
  const [written, midway] = [rhoSignificant(decimal), rhoSignificant(wide.toExponential(100))];
  if (written === midway) return near;
  return written > midway === Math.abs(near) > Math.abs(other) ? near : other;
}

function rhoSignificant(decimal: string): string {
  return rhoWithoutLastZeros(decimal.replace(/e.*|\D/gi, "").replace(/^0+/, ""));
}

export function rhoWithoutLastZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}
