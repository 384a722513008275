export function demand(holds: boolean, fault: string): void {
  if (!holds) throw new Error(fault);
}
