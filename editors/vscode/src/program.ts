// Finds the gdts command.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

import * as vscode from "vscode";

const FILE = process.platform === "win32" ? "gdts.exe" : "gdts";

export const HOW_TO_GET =
  "gdts was not found. Install its npm package in the project, or put the binary from a release " +
  "on the PATH, or name it in the setting gdts.path.";

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A folder, and each above it. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

/** The npm package's own binaries, which start without Node or a shell. */
function inPackage(folder: string): string[] {
  const home = join(folder, "node_modules", "gdts");
  return [join(home, "binaries", `${process.platform}-${process.arch}`, FILE), join(home, "bin", "gdts.exe")];
}

export function findProgram(project: string): string | undefined {
  const stated = vscode.workspace.getConfiguration("gdts", vscode.Uri.file(project)).get<string>("path");
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "");
  const candidates = stated
    ? [resolve(project, stated)]
    : [
        ...ancestors(project).flatMap(inPackage),
        ...[...onPath, join(homedir(), ".cargo", "bin")].flatMap((folder) => [
          join(folder, FILE),
          ...inPackage(folder),
        ]),
      ];
  return candidates.find(isFile);
}

export async function offerHelp(): Promise<void> {
  if (await vscode.window.showWarningMessage(HOW_TO_GET, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "gdts.path");
  }
}
