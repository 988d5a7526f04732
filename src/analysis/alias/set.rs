//! Asks a question of many pieces of storage in constant time.
//!
//! An answer of [`Aliases`] depends only on whether the two have one object or one class, and on the
//! [`Sort`] of each. To have either in common never turns "may" into "no". So it is enough to ask the
//! member with the same object, one member of each sort in the same class, and one of each sort overall.

use super::{
    classes::Class,
    query::{Aliases, Object, Storage},
};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::mem::{Discriminant, discriminant};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sort<'m> {
    object: Option<Discriminant<Object<'m>>>,
    is_exposed: bool,
    has_dummy: bool,
}

pub struct StorageSet<'a, 'm> {
    aliases: Aliases<'a, 'm>,
    by_object: FxHashMap<Object<'m>, Storage<'m>>,
    by_class: FxHashMap<Class, IndexMap<Sort<'m>, Storage<'m>>>,
    by_sort: IndexMap<Sort<'m>, Storage<'m>>,
}

impl<'a, 'm> StorageSet<'a, 'm> {
    pub fn new(aliases: Aliases<'a, 'm>) -> Self {
        Self { aliases, by_object: FxHashMap::default(), by_class: FxHashMap::default(), by_sort: IndexMap::new() }
    }

    pub fn insert(&mut self, storage: Storage<'m>) {
        let traits = self.aliases.classes.traits(storage.class);
        let object = storage.object.as_ref().map(discriminant);
        let sort = Sort { object, is_exposed: traits.is_exposed, has_dummy: traits.has_dummy };
        self.by_object.extend(storage.object.map(|object| (object, storage)));
        self.by_class.entry(storage.class).or_default().insert(sort, storage);
        self.by_sort.insert(sort, storage);
    }

    /// Whether [`Aliases::may_alias`] holds for any member.
    pub fn may_alias(&self, storage: Storage<'m>) -> bool {
        self.witnesses(storage).any(|member| self.aliases.may_alias(member, storage))
    }

    /// Whether [`Aliases::may_share`] holds for any member.
    pub fn may_share(&self, storage: Storage<'m>) -> bool {
        self.witnesses(storage).any(|member| self.aliases.may_share(member, storage))
    }

    fn witnesses(&self, storage: Storage<'m>) -> impl Iterator<Item = Storage<'m>> {
        let same_object = storage.object.and_then(|object| self.by_object.get(&object));
        let same_class = self.by_class.get(&storage.class).into_iter().flat_map(IndexMap::values);
        same_object.into_iter().chain(same_class).chain(self.by_sort.values()).copied()
    }
}

impl<'m> Extend<Storage<'m>> for StorageSet<'_, 'm> {
    fn extend<T: IntoIterator<Item = Storage<'m>>>(&mut self, all: T) {
        all.into_iter().for_each(|storage| self.insert(storage));
    }
}
