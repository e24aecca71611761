// Shows what a TypeScript file becomes, and follows its saves. Nothing is written.

import { execFile } from "node:child_process";

import * as vscode from "vscode";

import { HOW_TO_GET, findProgram } from "./program";
import { projectAround } from "./projects";

const SCHEME = "gdts-generated";

function convert(source: vscode.Uri): Promise<string> {
  const project = projectAround(source);
  if (project === undefined) return Promise.reject(new Error("This file is in no gdts project."));
  const program = findProgram(project);
  if (program === undefined) return Promise.reject(new Error(HOW_TO_GET));
  return new Promise((resolve) => {
    const options = { cwd: project, maxBuffer: Infinity };
    execFile(program, ["to-gd", source.fsPath], options, (error, script, messages) => {
      resolve(error ? (messages || error.message).trimEnd().replace(/^/gm, "# ") : script);
    });
  });
}

async function show(source = vscode.window.activeTextEditor?.document.uri): Promise<void> {
  if (!source?.path.endsWith(".ts")) throw new Error("Open a TypeScript file first.");
  const view = vscode.Uri.from({ scheme: SCHEME, path: source.path.replace(/ts$/, "gd"), query: source.toString() });
  const document = await vscode.workspace.openTextDocument(view);
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
}

export function registerGenerated(): vscode.Disposable[] {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  return [
    changes,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: (view) => convert(vscode.Uri.parse(view.query)),
    }),
    // A script also depends on the files that its source imports.
    vscode.workspace.onDidSaveTextDocument(() => {
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme === SCHEME) changes.fire(uri);
      }
    }),
    vscode.commands.registerCommand("gdts.showGenerated", show),
  ];
}
