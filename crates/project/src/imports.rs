//! Which file an import in TypeScript names, by the rules of `tsc` for a bundler.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;

use crate::tsconfig::{self, Texts, Tsconfig};
use crate::{manifest, paths, tstogd};

#[derive(Clone, Debug, Default)]
pub struct Imports {
    own: Tsconfig,
    /// Each `package.json`, by its folder.
    manifests: BTreeMap<String, Value>,
    /// The configuration of each shared package, by the folder that it is linked in at.
    shared: BTreeMap<String, Tsconfig>,
}

impl Imports {
    /// `home` is the folder of the project's `tsconfig.json`.
    pub fn new(home: &str, texts: Texts) -> Self {
        Self { own: Tsconfig::read(home, texts), ..Self::default() }
    }

    /// Takes in a `package.json`, if there is one at this path.
    pub fn add_manifest(&mut self, path: &str, texts: Texts) {
        let Some(text) = texts(path) else { return };
        let folder = paths::folder(path);
        self.manifests.insert(folder.to_owned(), tsconfig::parse(&text));
        if tstogd::is_shared(path) {
            self.shared.insert(folder.to_owned(), Tsconfig::read(folder, texts));
        }
    }

    /// The places of each `package.json` that has a say in an import.
    pub fn manifests_for(from: &str, specifier: &str) -> Vec<String> {
        let folder = paths::folder(from);
        let folders = match specifier.chars().next() {
            Some('.') => Vec::new(),
            Some('#') => manifest::ancestors(folder).collect(),
            _ => installed(folder, manifest::split(specifier).0).collect(),
        };
        folders.iter().map(|folder| paths::child(folder, manifest::FILE)).collect()
    }

    /// The files that an import in the file `from` may name. The first that exists is the one.
    pub fn files(&self, from: &str, specifier: &str) -> impl Iterator<Item = String> + use<> {
        self.places(from, specifier).into_iter().flat_map(|place| {
            let stem = [".d.ts", ".ts", ".js"].iter().find_map(|end| place.strip_suffix(end));
            let stem = stem.unwrap_or(&place).to_owned();
            [".ts", ".d.ts", "/index.ts", "/index.d.ts"].into_iter().map(move |ending| {
                if stem.is_empty() { ending[1..].to_owned() } else { format!("{stem}{ending}") }
            })
        })
    }

    fn places(&self, from: &str, specifier: &str) -> Vec<String> {
        let folder = paths::folder(from);
        let package = self.shared.iter().rev().find(|(root, _)| paths::is_inside(from, root));
        let options = package.map_or(&self.own, |(_, options)| options);
        if specifier.starts_with('.') {
            let place = paths::reach(folder, specifier);
            let rest = options.root_dirs.iter().find_map(|root| paths::below(&place, root));
            let others =
                options.root_dirs.iter().filter_map(|root| Some(paths::child(root, rest?)));
            return [place.clone()].into_iter().chain(others).collect();
        }
        let mut places = Vec::new();
        for options in package.map(|(_, options)| options).into_iter().chain([&self.own]) {
            let patterns = options.paths.iter().map(|(pattern, targets)| (pattern, targets));
            if let Some((targets, star)) = manifest::best_match(patterns, specifier) {
                places
                    .extend(targets.iter().map(|path| paths::reach("", &path.replace('*', star))));
            }
            places.extend(options.base_url.iter().map(|base| paths::reach(base, specifier)));
        }

        let (name, rest) = manifest::split(specifier);
        let linked = self.shared.keys().filter(|root| self.manifests[*root]["name"] == name);
        let roots: Vec<_> = match specifier.starts_with('#') {
            true => manifest::ancestors(folder).collect(),
            false => linked.cloned().chain(installed(folder, name)).collect(),
        };
        let mut found = roots.iter().filter_map(|root| self.manifests.get_key_value(root));
        if let Some((root, read)) = found.next() {
            let files = match specifier.starts_with('#') {
                true => manifest::mapped(&read["imports"], specifier, &self.own.conditions),
                false => manifest::entries(read, rest, &self.own.conditions),
            };
            places.extend(files.iter().map(|file| paths::reach(root, file)));
        }
        places
    }
}

/// Where a package may be, or else its declarations.
fn installed(folder: &str, name: &str) -> impl Iterator<Item = String> + use<> {
    let declarations = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
    manifest::folders(folder, &declarations).chain(manifest::folders(folder, name))
}

/// Where a file has the paths that it imports from, without their quotes. It need not parse.
pub fn specifiers(typescript: &str) -> impl Iterator<Item = Range<usize>> {
    let is_space = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
    typescript.match_indices(['"', '\'']).filter_map(move |(at, quote)| {
        let before = typescript[..at].trim_end();
        let is_import = match before.strip_suffix("from") {
            Some(names) => {
                let statement = names.rsplit(['\n', ';']).next()?.trim_start_matches(is_space);
                statement.starts_with('}')
                    || ["import", "export"].iter().any(|word| statement.starts_with(word))
                        && !statement.contains(['"', '\'', '`'])
            }
            None => before.strip_suffix('(').unwrap_or(before).strip_suffix("import").is_some_and(
                |rest| rest.chars().next_back().is_none_or(|last| is_space(last) || last == '<'),
            ),
        };
        let rest = is_import.then(|| &typescript[at + 1..])?;
        let length = rest.find(quote).filter(|end| !rest[..*end].contains('\n'))?;
        Some(at + 1..at + 1 + length)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_imports_have_specifiers() {
        let text = "\u{feff}import { A } from './a'; import type {\n  B,\n} from \"./b.ts\";\n\
            export * from \"c\";\nimport \"./d\";\ntype E = import(\"./e\").E;\n\
            print(\"a letter from\", 'from \"./f\"', reimport(\"./g\"), \"import\");\n";
        let found: Vec<_> = specifiers(text).map(|range| &text[range]).collect();
        assert_eq!(found, ["./a", "./b.ts", "c", "./d", "./e"]);
    }

    #[test]
    fn an_import_leads_where_tsc_goes() {
        let files = BTreeMap::from([
            ("tsconfig.json", r#"{ "extends": ["@team/rules", "./config/base"] }"#),
            (
                "../node_modules/@team/rules/tsconfig.json",
                r#"{ "compilerOptions": { "customConditions": ["godot"] } }"#,
            ),
            (
                "config/base.json",
                r#"{ "extends": "./base.json", "compilerOptions": { "baseUrl": "../ts", "paths": {
                    "@/*": ["gone/*", "*"], "@/ui/*": ["${configDir}/ts/menus/*.view.ts"], "hud": ["menus/hud.view"] } } }"#,
            ),
            ("package.json", r##"{ "imports": { "#data/*": "./data/*.js" } }"##),
            (
                "tstogd_modules/mounted/package.json",
                r#"{ "name": "@farm/kit", "exports": { ".": { "node": "./a.js", "godot": "./src/b.ts" }, "./tools/*": "./src/*.ts" } }"#,
            ),
            (
                "tstogd_modules/mounted/tsconfig.json",
                r#"{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }"#,
            ),
            ("node_modules/wire/package.json", r#"{ "types": "lib/wire.d.ts" }"#),
        ]);
        let texts = |path: &str| files.get(path).map(|text| (*text).to_owned());
        let mut imports = Imports::new("", &texts);
        let manifests = files.keys().filter(|path| path.ends_with(manifest::FILE));
        manifests.for_each(|path| imports.add_manifest(path, &texts));

        const SHARED: &str = "tstogd_modules/mounted/src/b.ts";
        let cases = [
            ("ts/a.ts", "../../shared", "../shared/index.ts"),
            ("../shared/index.ts", "./order.js", "../shared/order.d.ts"),
            ("ts/a.ts", "@/b", "ts/b.ts"),
            ("ts/a.ts", "b", "ts/b.ts"),
            ("ts/a.ts", "@/ui/hud", "ts/menus/hud.view.ts"),
            ("ts/a.ts", "hud", "ts/menus/hud.view.ts"),
            ("ts/a.ts", "#data/item", "data/item.ts"),
            ("ts/a.ts", "@farm/kit", SHARED),
            ("ts/a.ts", "@farm/kit/tools/b", SHARED),
            ("ts/a.ts", "@farm/kit/src/b", SHARED),
            ("tstogd_modules/mounted/src/c.ts", "@/b", SHARED),
            ("ts/a.ts", "wire", "node_modules/wire/lib/wire.d.ts"),
        ];
        for (from, specifier, expected) in cases {
            let exists = |path: &String| cases.iter().any(|(.., file)| file == path);
            assert_eq!(imports.files(from, specifier).find(exists).as_deref(), Some(expected));
        }
    }
}
