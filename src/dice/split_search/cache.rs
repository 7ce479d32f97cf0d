//! A size-bounded cache of groups' values, shared between the sets and threads of a sweep.

use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub struct Cache<K, V> {
    /// The entries, and the bytes that they take.
    state: RwLock<(FxHashMap<K, Arc<V>>, usize)>,
    /// The cache is cleared when its entries exceed this.
    max_bytes: usize,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn new(max_bytes: usize) -> Self {
        Self { state: RwLock::default(), max_bytes }
    }

    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.state.read().unwrap_or_else(PoisonError::into_inner).0.get(key).cloned()
    }

    pub fn insert(&self, key: K, value: V, heap_bytes: usize) -> Arc<V> {
        let (entries, bytes) = &mut *self.state.write().unwrap_or_else(PoisonError::into_inner);
        if *bytes > self.max_bytes {
            entries.clear();
            *bytes = 0;
        }
        *bytes += heap_bytes + 2 * size_of::<K>() + size_of::<V>();
        entries.entry(key).or_insert_with(|| Arc::new(value)).clone()
    }
}
