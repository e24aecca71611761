// Finds the Godot projects that gdts is set up in.

import { dirname, join } from "node:path";

import * as vscode from "vscode";

import { ancestors, isFile } from "./program";

export const CONFIGURATIONS = "**/{gdts,tstogd}.json";

export function projectAround(file: vscode.Uri | undefined): string | undefined {
  const isProject = (folder: string): boolean =>
    ["gdts.json", "tstogd.json"].some((name) => isFile(join(folder, name)));
  return file?.scheme === "file" ? ancestors(file.fsPath).find(isProject) : undefined;
}

/** Those in one folder of the workspace or in all, outermost first. A folder may also lie inside one. */
export async function allProjects(folder?: vscode.WorkspaceFolder): Promise<string[]> {
  const pattern = folder ? new vscode.RelativePattern(folder, CONFIGURATIONS) : CONFIGURATIONS;
  const files = await vscode.workspace.findFiles(pattern, "**/{node_modules,tstogd_modules}/**");
  const folders = folder ? [folder] : (vscode.workspace.workspaceFolders ?? []);
  const around = folders.flatMap(({ uri }) => projectAround(uri) ?? []);
  const found = new Set([...around, ...files.map((file) => dirname(file.fsPath))]);
  return [...found].sort((left, right) => left.length - right.length);
}

/** That of the open file, or the only one, or the one that the user picks. */
export async function chooseProject(folder?: vscode.WorkspaceFolder): Promise<string | undefined> {
  const open = projectAround(vscode.window.activeTextEditor?.document.uri);
  const all = await allProjects(folder);
  if (open !== undefined && (folder === undefined || all.includes(open))) return open;
  if (all.length === 0) {
    throw new Error("There is no gdts.json here. Run `gdts init` or `gdts migrate` in the Godot project.");
  }
  return all.length === 1 ? all[0] : vscode.window.showQuickPick(all, { title: "Which game?" });
}
