export async function openEmbedded(): Promise<void> {}
