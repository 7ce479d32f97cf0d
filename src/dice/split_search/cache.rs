//! What groups make, shared between the sets and threads of a sweep.

use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// When the entries pass this many bytes the cache starts afresh.
const MAX_BYTES: usize = 200 << 20;

pub struct Cache<K, V>(RwLock<(FxHashMap<K, Arc<V>>, usize)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).0.get(key).cloned()
    }

    pub fn insert(&self, key: K, value: V, heap_bytes: usize) -> Arc<V> {
        let (entries, bytes) = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        if *bytes > MAX_BYTES {
            entries.clear();
            *bytes = 0;
        }
        *bytes += heap_bytes + 2 * size_of::<K>() + size_of::<V>();
        entries.entry(key).or_insert_with(|| Arc::new(value)).clone()
    }
}
