// adb's packets: six little-endian words, then a payload.

export const headerSize = 24;

/** Gives a function that takes a stream's bytes as they come, and calls `use` with each whole packet. */
export function packetReader(use) {
  let rest = Buffer.alloc(0);
  return (bytes) => {
    rest = Buffer.concat([rest, bytes]);
    while (rest.length >= headerSize && rest.length >= headerSize + rest.readUInt32LE(12)) {
      const whole = rest.subarray(0, headerSize + rest.readUInt32LE(12));
      rest = rest.subarray(whole.length);
      const [kind, first] = [whole.toString("latin1", 0, 4), whole.readUInt32LE(4)];
      use({ kind, first, payload: whole.subarray(headerSize), whole });
    }
  };
}

export function packet(kind, first, second, text = "") {
  const [header, payload] = [Buffer.alloc(headerSize), Buffer.from(text)];
  header.write(kind, "latin1");
  [first, second, payload.length].forEach((word, at) => header.writeUInt32LE(word, 4 + 4 * at));
  header.writeInt32LE(~header.readInt32LE(0), 20);
  return Buffer.concat([header, payload]);
}

/** The command that a host's packet starts, if any, without the mark of its exit code. */
export function commandOf({ kind, payload }) {
  return kind === "OPEN" ? /^exec:(.*); echo "#\$\?"\0?$/s.exec(payload.toString())?.[1] : undefined;
}

/** Whether a command does more than read. */
export const acts = (command) => /^(input|am|monkey|sleep 3|ime (enable|set|disable))\b/.test(command);
