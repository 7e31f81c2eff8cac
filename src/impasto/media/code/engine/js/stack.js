// Where the program is. The engine's own frames never show.

/**
 * @typedef {object} CallSite
 * @property {() => string | null} getScriptNameOrSourceURL
 * @property {() => boolean} isEval
 * @property {() => number} getPosition
 * @property {() => number} getLineNumber
 * @property {() => number} getColumnNumber
 * @property {() => string | null} getFunctionName
 */

const V8Error = /** @type {any} */ (Error);
/** @type {{ stack?: CallSite[] }} */
const probe = {};

/** @param {CallSite} site */
const inProgram = (site) => site.getScriptNameOrSourceURL() === "program.js" && !site.isEval();

export function installStackFormat() {
  V8Error.stackTraceLimit = 32;
  V8Error.prepareStackTrace = (/** @type {any} */ error, /** @type {CallSite[]} */ sites) => {
    const own = sites.filter(inProgram);
    if (error === probe) return own;
    const frames = own.map((site) => {
      const place = `program.js:${site.getLineNumber()}:${site.getColumnNumber()}`;
      return `\n    at ${site.getFunctionName() ?? "<anonymous>"} (${place})`;
    });
    return `${error.name}: ${error.message}${frames.join("")}`;
  };
}

/** The program's frames, innermost first. @param {Function} above Where to start looking. */
export function callSites(above = callSites) {
  V8Error.captureStackTrace(probe, above);
  // V8 gives a string while it is already formatting another stack.
  return Array.isArray(probe.stack) ? probe.stack : [];
}

export const currentLine = () => callSites().at(0)?.getLineNumber() ?? null;

/** @param {any} error */
export function lineOfError(error) {
  const match = /\(program\.js:(\d+):\d+\)/.exec(String(error?.stack));
  return match ? Number(match[1]) : null;
}
