//! Tells which new TypeScript file is an old script's, under another name.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use gdts::header;

/// The least score of two files that are one.
const THRESHOLD: f32 = 0.7;
const SAME_CLASS: f32 = 1.0;
const SAME_FILE_NAME: f32 = 0.3;
/// For each part that two paths share. It only breaks ties.
const SAME_FOLDER: f32 = 0.001;

/// What either language spells out and the other does not.
const KEYWORDS: &str = "class class_name const constructor elif else export extends from func gd \
    import let new of in ops pass self this ts var void";

#[derive(Default)]
pub struct Features {
    path: String,
    class: Option<String>,
    /// Without those that any script has. Absent for TypeScript that does not build.
    lines: Option<BTreeSet<String>>,
    words: BTreeSet<String>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The word after `keyword`, in the first line that has it and is no comment.
fn declared<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let code = text.lines().filter(|line| !line.starts_with(['#', '/', ' ', '\t']));
    code.filter_map(|line| {
        words(line.split('#').next()?).skip_while(|word| *word != keyword).nth(1)
    })
    .next()
}

pub fn class_name(script: &str) -> Option<&str> {
    declared(script, "class_name")
}

fn telling_words(text: &str) -> BTreeSet<String> {
    let mut all: BTreeSet<_> = words(text).collect();
    KEYWORDS.split(' ').for_each(|keyword| _ = all.remove(keyword));
    all.into_iter().map(str::to_owned).collect()
}

impl Features {
    pub fn of_script(path: &str, text: &str) -> Self {
        let restored = header::restored(text);
        let body = header::strip(&restored);
        let plain = |line: &str| line.replace("self.", "").split_whitespace().collect::<String>();
        let lines = body.lines().map(plain);
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("class_name"));
        let is_stock = |line: &String| {
            ["pass", "return", "else:", "@tool"].contains(&line.as_str())
                || [
                    "extends",
                    "func_ready(",
                    "func_init(",
                    "func_process(",
                    "func_physics_process(",
                ]
                .iter()
                .any(|start| line.starts_with(start))
        };
        let (stock, own): (BTreeSet<_>, BTreeSet<_>) = lines.partition(is_stock);
        Self {
            path: path.to_owned(),
            class: class_name(body).map(str::to_owned),
            lines: Some(if own.is_empty() { [String::from_iter(stock)].into() } else { own }),
            words: telling_words(body),
        }
    }

    /// For a file with an error, as a moved one has until its imports are mended.
    pub fn of_typescript(script: &str, text: &str) -> Self {
        let name = declared(text, "class").unwrap_or_default();
        let code: Vec<_> = text.lines().filter(|line| !line.starts_with("import ")).collect();
        let mut words = telling_words(&code.join("\n"));
        let class = (!name.starts_with('_')).then(|| name.to_owned());
        words.retain(|word| class.is_some() || word != name);
        Self { path: script.to_owned(), class, lines: None, words }
    }

    /// `shared` counts the lines that both have, or else the words.
    fn score(&self, new: &Self, shared: usize) -> f32 {
        let both = match (&self.lines, &new.lines) {
            (Some(old), Some(new)) => old.len() + new.len(),
            _ => self.words.len() + new.words.len(),
        };
        let is_same_class = self.class.is_some() && self.class == new.class;
        let share = 2.0 * shared as f32 / both.max(1) as f32;
        let score = share + if is_same_class { SAME_CLASS } else { 0.0 };
        if score + SAME_FILE_NAME < THRESHOLD {
            return score;
        }
        let is_same_name = Path::new(&self.path).file_name() == Path::new(&new.path).file_name();
        let parts = self.path.split('/').filter(|part| new.path.split('/').any(|own| own == *part));
        score + if is_same_name { SAME_FILE_NAME } else { 0.0 } + SAME_FOLDER * parts.count() as f32
    }
}

/// The highest score so far, and who has it, unless several do.
#[derive(Clone, Copy, Default)]
struct Best(f32, Option<usize>);

impl Best {
    fn offer(&mut self, score: f32, position: usize) {
        if score >= self.0.max(THRESHOLD) {
            *self = Self(score, (score > self.0).then_some(position));
        }
    }
}

/// For each old script, the new file that fits it best and that it fits best, if that is well enough.
pub fn heirs(old: &[Features], new: &[Features]) -> Vec<Option<usize>> {
    let mut holders: HashMap<(bool, &str), Vec<usize>> = HashMap::new();
    for (position, file) in new.iter().enumerate() {
        for part in file.lines.as_ref().unwrap_or(&file.words) {
            holders.entry((file.lines.is_some(), part)).or_default().push(position);
        }
    }
    let (mut of_old, mut of_new) =
        (vec![Best::default(); old.len()], vec![Best::default(); new.len()]);
    for (position, script) in old.iter().enumerate() {
        let lines = script.lines.iter().flatten().map(|line| (true, line.as_str()));
        let parts = lines.chain(script.words.iter().map(|word| (false, word.as_str())));
        let mut shared = vec![0; new.len()];
        parts.filter_map(|part| holders.get(&part)).flatten().for_each(|file| shared[*file] += 1);
        for (other, file) in new.iter().enumerate() {
            let score = script.score(file, shared[other]);
            of_old[position].offer(score, other);
            of_new[other].offer(score, position);
        }
    }
    let mutual =
        |(position, best): (usize, Best)| best.1.filter(|heir| of_new[*heir].1 == Some(position));
    of_old.into_iter().enumerate().map(mutual).collect()
}
