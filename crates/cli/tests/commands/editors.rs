//! `open-editor` and the language server.

use std::io::BufReader;

use gdts_roundtrip::Files;
use lsp_server::Message;
use serde_json::{Value, json};

use crate::{command, read, succeeds, write};

#[cfg(unix)]
#[test]
fn open_editor_goes_to_the_typescript_line() {
    let class = "export class _A extends Node {\n\n\n  go() {\n    print(1);\n  }\n}\n";
    let project = Files::new(&[("ts/my $(game).ts", class)]).write();
    let root = project.path().canonicalize().unwrap();
    succeeds(&root, &["build"]);
    let script = read(&root, "my $(game).gd");
    let open = |line: usize| {
        let arguments = [
            "open-editor",
            "-f",
            "res://my $(game).gd",
            "-l",
            &line.to_string(),
            "-c",
            "0",
            "-e",
            "printf '%s|' {tsFile} {tsLine}:{tsCol}",
        ];
        succeeds(&root, &arguments).output.replace(root.to_str().unwrap(), "")
    };
    let last = script.lines().count();
    assert_eq!(open(last), "/ts/my $(game).ts|5:5|");

    write(&root, "my $(game).gd", &(script + "func _on_hit():\n\tpass\n"));
    assert_eq!(open(last + 2), format!("/my $(game).gd|{}:1|", last + 2));
}

#[test]
fn the_server_checks_unsaved_text_and_offers_fixes() {
    let project =
        Files::new(&[("ts/größe.ts", "export class Size extends Node { width: int = 1; }")])
            .write();
    let uri = format!("file://{}/ts/new%20file.ts", project.path().display());
    let text = "import { Size } from \"./größe\";\nexport class _New extends Size {\n  half = [\"😀\", this.width / 2];\n}\n";
    let mut server = command(project.path(), &["lsp"]).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message: Value| {
        serde_json::from_value::<Message>(message).unwrap().write(&mut input).unwrap()
    };
    let mut receive = || json!(Message::read(&mut output).unwrap().unwrap());

    send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }));
    assert!(receive()["result"]["capabilities"]["codeActionProvider"].is_object());
    send(json!({ "method": "initialized", "params": {} }));
    send(
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "version": 1, "text": text } } }),
    );
    let found = receive()["params"]["diagnostics"][0].clone();
    assert_eq!(
        (&found["code"], &found["range"]["start"]),
        (&json!("different-meaning"), &json!({ "line": 2, "character": 16 }))
    );

    send(
        json!({ "id": 2, "method": "textDocument/codeAction", "params": { "textDocument": { "uri": uri }, "range": found["range"] } }),
    );
    let first = receive()["result"][0]["edit"]["changes"][&uri][0].clone();
    assert_eq!(
        (&first["newText"], &first["range"]["start"]),
        (&json!("float("), &found["range"]["start"])
    );

    let changes = json!([{ "text": text.replace("/ 2", "/ 2.0") }]);
    send(
        json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": uri, "version": 2 }, "contentChanges": changes } }),
    );
    assert_eq!(receive()["params"]["diagnostics"], json!([]));
    send(json!({ "id": 3, "method": "shutdown" }));
    receive();
    send(json!({ "method": "exit" }));
    assert!(server.wait().unwrap().success());
}

#[test]
fn a_large_project_is_checked_against_its_scenes_in_a_pause_and_at_the_end() {
    let padding = "# Padding.\n".repeat(30_000);
    let settings = "config_version=5\n[input]\njump={}\n";
    let project = Files::new(&[("project.godot", settings), ("large.gd", &padding)]).write();
    let uri = format!("file://{}/ts/hero.ts", project.path().display());
    let key = |version: u8, action: &str| {
        let text = format!("export class _Hero {{ f() {{ Input.action_press(\"{action}\"); }} }}");
        let document = json!({ "uri": uri, "version": version, "text": text });
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } })
    };
    let mut server = command(project.path(), &["lsp"]).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message: Value| {
        serde_json::from_value::<Message>(message).unwrap().write(&mut input).unwrap()
    };
    let mut warning = || {
        let mut sent = std::iter::from_fn(|| Message::read(&mut output).unwrap());
        let first =
            |sent| json!(sent)["params"]["diagnostics"][0]["message"].as_str().map(String::from);
        sent.find_map(first).unwrap()
    };

    send(json!({ "id": 1, "method": "initialize", "params": {} }));
    send(key(1, "jmup"));
    assert!(warning().contains("jmup"));
    send(key(2, "jupm"));
    send(json!({ "id": 2, "method": "shutdown" }));
    send(json!({ "method": "exit" }));
    assert!(warning().contains("jupm"));
    assert!(server.wait().unwrap().success());
}

#[test]
fn the_server_checks_modern_code() {
    let project = gdts_roundtrip::modern_module().write();
    let uri = format!("file://{}/ts/chest.ts", project.path().display());
    let text = "import { describe } from \"./loot\";\nexport const half = (sizes?: int[]) =>\n  \
        describe(null, [...(sizes ?? [])]).length / 2;\n";
    let messages = [
        json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "text": text } } }),
        json!({ "id": 2, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ];
    let framed =
        messages.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.to_string().len()));
    let output = crate::piped(project.path(), &["lsp"], &framed.concat()).output;
    let bodies = output.split("Content-Length").filter_map(|part| part.split_once("\r\n\r\n"));
    let mut sent = bodies.map(|(_, body)| body.parse::<Value>().unwrap());
    let published = sent.find(|message| message["params"]["uri"] == uri).unwrap();
    let found = published["params"]["diagnostics"].as_array().unwrap().iter();
    let found: Vec<_> =
        found.map(|one| json!([one["code"], one["range"]["start"]["line"]])).collect();
    assert_eq!(found, [json!(["different-meaning", 2])]);
}

#[test]
fn the_server_outlives_bad_messages_and_broken_projects() {
    let project = Files::new(&[("other/project.godot", ""), ("other/gdts.json", "{")]).write();
    let open = |start: &str, path: &str, comment: &str| {
        let uri = format!("{start}{}/{path}", project.path().display());
        format!(
            r#"{{"method":"textDocument/didOpen","params":{{"textDocument":{{"uri":"{uri}","text":"export class _A {{ f() {{ throw 1; }} }} // {comment}"}}}}}}"#
        )
    };
    let request = |id: u8, method: &str| json!({ "id": id, "method": method }).to_string();
    let bodies = [
        request(1, "shutdown"),
        request(2, "initialize"),
        "{ not JSON".into(),
        "[]".into(),
        open("file://", "other/ts/a.ts", ""),
        open("file:", "ts/a.ts", r"\ud83d \\ud83d \ud83d\ude00"),
        request(3, "shutdown"),
        request(4, "textDocument/codeAction"),
        json!({ "method": "exit" }).to_string(),
    ];
    let framed = bodies.map(|body| format!("Content-Length: {}\r\n\r\n{body}\n", body.len()));
    let run = crate::piped(project.path(), &["lsp"], &framed.concat());
    let bodies = run.output.split("Content-Length").filter_map(|part| part.split_once("\r\n\r\n"));
    let messages: Vec<Value> = bodies.map(|(_, body)| body.parse().unwrap()).collect();
    let codes: Vec<_> = messages.iter().filter_map(|sent| sent["error"]["code"].as_i64()).collect();
    assert_eq!((run.status, codes), (0, vec![-32002, -32700, -32600, -32600]));
    assert!(run.output.contains("unsupported") && run.output.contains("gdts.json is not valid"));
}
