// Emscripten's output, which the build puts beside the compiled scripts.

export default function createModule(settings: object): Promise<Record<string, unknown>>;
