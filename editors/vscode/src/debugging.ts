// Starts `gdts dap`, with or without a launch.json.

import { resolve } from "node:path";

import * as vscode from "vscode";

import { HOW_TO_GET, findProgram } from "./program";
import { chooseProject } from "./projects";

const PLAY = { type: "gdts", request: "launch", name: "Play" };

const provider: vscode.DebugConfigurationProvider = {
  // It is empty where there is no launch.json.
  resolveDebugConfiguration: (_folder, configuration) => ({ ...PLAY, ...configuration }),

  async resolveDebugConfigurationWithSubstitutedVariables(folder, configuration) {
    const stated: unknown = configuration.project;
    const project =
      typeof stated === "string" ? resolve(folder?.uri.fsPath ?? "", stated) : await chooseProject(folder);
    return project === undefined ? undefined : { ...configuration, project };
  },
};

const factory: vscode.DebugAdapterDescriptorFactory = {
  createDebugAdapterDescriptor(session) {
    const project = String(session.configuration.project);
    const program = findProgram(project);
    if (program === undefined) throw new Error(HOW_TO_GET);
    const godot = vscode.workspace.getConfiguration("gdts", vscode.Uri.file(project)).get<string>("godotPath");
    return new vscode.DebugAdapterExecutable(program, ["dap"], { env: godot ? { GODOT_PATH: godot } : {} });
  },
};

async function start(noDebug: boolean): Promise<void> {
  const project = await chooseProject();
  if (project === undefined) return;
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(project));
  await vscode.debug.startDebugging(folder, { ...PLAY, project }, { noDebug });
}

/** Where the user has a launch.json, F5 keeps its usual meaning. */
export function hasLaunchConfigurations(): boolean {
  return (vscode.workspace.workspaceFolders ?? []).some(
    (folder) => vscode.workspace.getConfiguration("launch", folder).get<unknown[]>("configurations")?.length,
  );
}

export function registerDebugging(): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugConfigurationProvider("gdts", provider),
    vscode.debug.registerDebugAdapterDescriptorFactory("gdts", factory),
    vscode.commands.registerCommand("gdts.debug", () => start(false)),
    vscode.commands.registerCommand("gdts.play", () => start(true)),
  ];
}
