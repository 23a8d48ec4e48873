import { ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Readable, Writable } from "node:stream";

const PATIENCE_MS = 2000;

/**
 * A backend that stays running, so that a keystroke need not start Python.
 * The protocol is described in launcher/resident/over_stdio.py.
 */
export class Resident {
  hasAnswered = false;
  hasEnded = false;
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly waiting = new Map<number, (output: string) => void>();
  private lastId = 0;

  constructor(
    launcher: string,
    readonly env: NodeJS.ProcessEnv,
  ) {
    const command = [launcher, "resident", "stdio"];
    this.child = spawn("/bin/sh", command, { env, stdio: ["pipe", "pipe", "ignore"] });
    this.child.on("error", () => this.end()).on("exit", () => this.end());
    this.child.stdin.on("error", () => this.end());
    createInterface(this.child.stdout).on("line", (line) => this.receive(line));
  }

  /** The backend's output. Empty if it declines, ends or hangs, or the request is abandoned. */
  ask(request: string[], signal?: AbortSignal): Promise<string> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.end(), PATIENCE_MS);
      const abandon = () => {
        this.send({ id });
        settle("");
      };
      const settle = (output: string) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abandon);
        this.waiting.delete(id);
        resolve(output);
      };
      signal?.addEventListener("abort", abandon);
      this.waiting.set(id, settle);
      this.send({ id, arguments: request });
    });
  }

  end() {
    this.hasEnded = true;
    this.child.kill("SIGKILL");
    this.waiting.forEach((settle) => settle(""));
  }

  private send(message: object) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private receive(line: string) {
    try {
      const { id, output } = JSON.parse(line);
      this.waiting.get(id)?.(output);
      this.hasAnswered = true;
    } catch {
      this.end();
    }
  }
}
