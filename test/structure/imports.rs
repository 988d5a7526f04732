//! Which file of a crate takes a name from which.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};
use syn::{Item, UseTree, visit::Visit};

/// The path of a module from the root of its crate, or that of an item in one.
type Route = Vec<String>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub from: Route,
    pub to: Route,
}

/// The paths that one file writes, as it writes them.
#[derive(Default)]
struct Mentions {
    /// By the name that each `use` brings in.
    uses: BTreeMap<String, Route>,
    others: Vec<Route>,
}

struct Crate(BTreeMap<Route, Mentions>);

/// A name that is passed on by a `use` counts as taken from the file that defines it.
pub fn imports_of(folder: &Path) -> Vec<Import> {
    let mut files = Crate(BTreeMap::new());
    files.read(&folder.join("lib.rs"), folder, Route::new());
    let mut imports = BTreeSet::new();
    for (module, mentions) in &files.0 {
        for path in mentions.uses.values().chain(&mentions.others) {
            if let Some(to) = files.resolve(module.clone(), path).filter(|to| to != module) {
                imports.insert(Import { from: module.clone(), to });
            }
        }
    }
    imports.into_iter().collect()
}

impl Crate {
    /// `folder` holds the files of the module's children.
    fn read(&mut self, file: &Path, folder: &Path, module: Route) {
        let syntax = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
        for item in &syntax.items {
            if let Item::Mod(child) = item
                && child.content.is_none()
            {
                let (name, inner) = (child.ident.to_string(), folder.join(child.ident.to_string()));
                let file = if inner.is_dir() { inner.join("mod.rs") } else { inner.with_extension("rs") };
                self.read(&file, &inner, [&module[..], &[name]].concat());
            }
        }
        let mut mentions = Mentions::default();
        mentions.visit_file(&syntax);
        self.0.insert(module, mentions);
    }

    /// The module that defines what `path` names in `module`. None for another crate's item.
    fn resolve(&self, mut module: Route, path: &[String]) -> Option<Route> {
        for (position, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    return match self.0[&module].uses.get(name) {
                        Some(origin) if origin[0] != *name => {
                            self.resolve(module, &[origin, &path[position + 1..]].concat())
                        }
                        _ if position == 0 => None,
                        _ => Some(module),
                    };
                }
            }
        }
        Some(module)
    }
}

impl Mentions {
    fn add_uses(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_uses(&extended(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_uses(prefix, tree)),
            UseTree::Name(name) if name.ident == "self" => {
                _ = self.uses.insert(prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            UseTree::Name(name) => _ = self.uses.insert(name.ident.to_string(), extended(&name.ident)),
            UseTree::Rename(rename) => _ = self.uses.insert(rename.rename.to_string(), extended(&rename.ident)),
            UseTree::Glob(_) => self.others.push(prefix.to_vec()),
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_uses(&[], &item.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.others.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}
