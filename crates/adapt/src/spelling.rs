//! Writes an inferred type as an annotation.

use gdts_core_ir::*;
use gdts_sema::{ClassId, EnumId, Language, MemberId, Place, Role, Symbol, Ty};

use crate::Context;

/// `None` for a class without a `class_name` that the file does not import. The typings make every
/// other class a global.
pub fn class_path(context: &Context, class: ClassId) -> Option<Vec<Name>> {
    let program = context.program;
    let info = program.class(class);
    if let Some(outer) = info.outer {
        return member_path(context, program.own_member(outer, info.name.as_ref()?)?);
    }
    let own = program.typescript_name(info.file);
    let mut imports = program.file(context.file).module.imports.iter();
    let imported =
        imports.find(|import| program.imported_class_file(context.file, import) == Some(info.file));
    let is_global = info.name.as_ref() == Some(&own)
        && program.global_class(&own) == Some(class)
        && !names::is_typescript_global(&own);
    Some(vec![
        imported
            .map(|import| import.local_name().clone())
            .or((is_global || info.file == context.file).then_some(own))?,
    ])
}

fn member_path(context: &Context, member: MemberId) -> Option<Vec<Name>> {
    let (program, info) = (context.program, context.program.member(member));
    if let Some(name) = names::untagged(&info.name) {
        let imports = program
            .file(context.file)
            .module
            .imports
            .iter()
            .map(|import| import.local_name().as_str());
        let place = Place::of(program.file_class(context.file));
        let means_it = |name: &&str| {
            program.lookup(Language::TypeScript, place, name, false).symbol
                == Symbol::Member(member)
        };
        if let Some(name) = [name].into_iter().chain(imports).find(means_it) {
            return Some(vec![name.into()]);
        }
        program.name_in_class(member)?;
    }
    let mut path = class_path(context, info.class)?;
    path.push(context.program.typescript_member_name(member));
    Some(path)
}

pub fn spell(context: &Context, ty: &Ty) -> Option<Type> {
    let named =
        |path, arguments| Some(Type::new(TypeKind::Named { path, arguments }, Span::default()));
    let generic = |name: &str, parts: &[Ty]| match parts.iter().all(Ty::is_dynamic) {
        true => named(vec![name.into()], Vec::new()),
        false => named(
            vec![name.into()],
            parts.iter().map(|part| spell(context, part)).collect::<Option<_>>()?,
        ),
    };
    match ty {
        Ty::Variant => Some(Type::new(TypeKind::Any, Span::default())),
        Ty::Engine(class) => named(vec![class.name.into()], Vec::new()),
        Ty::Scene(_) => named(vec!["PackedScene".into()], Vec::new()),
        Ty::Script(class) => named(class_path(context, *class)?, Vec::new()),
        Ty::Enum(EnumId::Engine(name)) => {
            named(name.split('.').map(Name::from).collect(), Vec::new())
        }
        Ty::Enum(EnumId::Script(member)) if context.program.member(*member).role == Role::Enum => {
            named(member_path(context, *member)?, Vec::new())
        }
        Ty::Array(element) => generic("Array", std::slice::from_ref(element)),
        Ty::Dictionary(types) => generic("Dictionary", &**types),
        _ => named(vec![ty.built_in_name()?.into()], Vec::new()),
    }
}
