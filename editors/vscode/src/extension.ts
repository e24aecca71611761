import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { hasLaunchConfigurations, registerDebugging } from "./debugging";
import { registerGenerated } from "./generated";
import { findProgram, offerHelp } from "./program";
import { CONFIGURATIONS, allProjects } from "./projects";

let client: LanguageClient | undefined;
/** The latest change of the server. Each waits for the one before. */
let settled: Promise<void> = Promise.resolve();

/** One server handles every project. */
async function replaceServer(fileEvents: vscode.FileSystemWatcher): Promise<void> {
  if (client?.needsStop()) await client.dispose();
  client = undefined;
  const projects = await allProjects();
  await vscode.commands.executeCommand("setContext", "gdts.hasProject", projects.length > 0);
  await offerF5();
  if (projects.length === 0) return;
  const command = projects.map(findProgram).find((program) => program !== undefined);
  if (command === undefined) return void offerHelp();
  const documentSelector = [{ scheme: "file", pattern: "**/*.{ts,gd,tscn,tres}" }];
  client = new LanguageClient("gdts", { command, args: ["lsp"] }, { documentSelector, synchronize: { fileEvents } });
  await client.start();
}

function queueRestart(fileEvents: vscode.FileSystemWatcher): Promise<void> {
  // The client shows its own failures.
  settled = settled.then(() => replaceServer(fileEvents)).catch(console.error);
  return settled;
}

/** VS Code would ask which debugger is meant, since Node's takes TypeScript too. */
async function offerF5(): Promise<void> {
  const owns = !hasLaunchConfigurations() && (await allProjects()).length > 0;
  await vscode.commands.executeCommand("setContext", "gdts.ownsF5", owns);
}

export function activate(context: vscode.ExtensionContext): void {
  const configurations = vscode.workspace.createFileSystemWatcher(CONFIGURATIONS);
  // Godot's editor saves scenes and settings from outside.
  const files = vscode.workspace.createFileSystemWatcher("**/{*.ts,*.gd,*.tscn,*.tres,project.godot,gdts.json}");
  const restart = (): Promise<void> => queueRestart(files);
  context.subscriptions.push(
    files,
    ...registerDebugging(),
    ...registerGenerated(),
    vscode.commands.registerCommand("gdts.restartServer", restart),
    configurations,
    configurations.onDidCreate(() => client ?? restart()),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("gdts.path")) await restart();
      if (change.affectsConfiguration("launch")) await offerF5();
    }),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  await settled;
  if (client?.needsStop()) await client.dispose();
}
