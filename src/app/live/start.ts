export async function startLive(): Promise<void> {}
