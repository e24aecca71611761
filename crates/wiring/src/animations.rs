//! The animations of a player or a sprite.

use gdts_project::resource;

use crate::document::{Part, joined, quoted, string};
use crate::tree::Spot;
use crate::{Files, Site};

pub struct Animation<'a> {
    /// With its library's, as `play` takes it.
    pub name: String,
    pub site: Site,
    /// Absent for a sprite's, and for one in a file that cannot be read.
    pub tracks: Option<Part<'a>>,
}

/// Those of a `SpriteFrames` or an `AnimationLibrary`.
pub fn in_resource<'a>(files: &'a Files, part: Part<'a>, library: &str) -> Vec<Animation<'a>> {
    let animation = |name: &str, tracks| {
        let site = part.site_of(quoted(name)?);
        Some(Animation { name: joined(library, &string(name)?), site, tracks })
    };
    match (part.class(), part.property("animations"), part.property("_data")) {
        (Some("SpriteFrames"), Some(list), _) => resource::items(list)
            .filter_map(|item| animation(resource::entry(item, "name")?, None))
            .collect(),
        (Some("SpriteFrames"), None, _) => {
            vec![Animation { name: "default".into(), site: part.site(), tracks: None }]
        }
        (Some("AnimationLibrary"), _, Some(table)) => resource::entries(table)
            .filter_map(|(name, value)| animation(name, files.resource(part, value)))
            .collect(),
        _ => Vec::new(),
    }
}

/// The name and the value of each library that a section gives its node.
pub fn libraries(node: Part<'_>) -> Vec<(String, &str)> {
    let table = resource::entries(node.property("libraries").unwrap_or_default());
    let listed = table.filter_map(|(name, value)| Some((string(name)?, value)));
    let single = node.properties().filter_map(|property| {
        Some((property.name.strip_prefix("libraries/")?.to_owned(), property.value))
    });
    listed.chain(single).collect()
}

impl Files {
    /// `None` for a node of another class, and for one whose animations cannot all be read.
    pub(crate) fn animations(&self, spot: &Spot) -> Option<Vec<Animation<'_>>> {
        if let Some((part, frames)) = self.stored(spot, "sprite_frames") {
            return Some(in_resource(self, self.resource(part, frames)?, ""));
        }
        let sections = self.sections(spot);
        let is_player = sections.last()?.class() == Some("AnimationPlayer");
        let mut all = is_player.then(Vec::new)?;
        for part in sections {
            for (name, value) in libraries(part) {
                all.extend(in_resource(self, self.resource(part, value)?, &name));
            }
        }
        Some(all)
    }
}
