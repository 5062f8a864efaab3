export function drawTimeline(): void
