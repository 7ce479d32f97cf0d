//! `GROUP BY` with a hash table, since SQLite sorts all the rows first.
//!
//! One aggregate function sees each row once, finds its group, and updates that group's
//! accumulators. A table-valued function then hands SQLite the groups in order. That is exact
//! because no accumulator depends on the rows of another group. If the groups exceed their memory
//! limit, the query is run again with SQLite's sort.

use std::hash::Hasher;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashTable;
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::ValueRef;
use rusqlite::vtab::IndexInfo;
use rusqlite::{Connection, Result};
use rustc_hash::FxHasher;

use super::aggregates::{self, GroupsAccumulator};
use super::state::{QueryState, StopReason};
use super::virtual_table::{self, RowSource, Rows, declaration};
use crate::query::sql::{AggregateCall, GroupPlan, quote_identifier};
use crate::query::value::Value;

/// Shared by all running queries.
const MAX_BYTES: usize = 200_000_000;
const BYTES_PER_RESERVATION: usize = 1 << 20;
static BYTES_RESERVED: AtomicUsize = AtomicUsize::new(0);

pub fn define(connection: &Connection, plan: &GroupPlan, state: &Arc<QueryState>) -> Result<()> {
    let groups = Arc::new(HashAggregation {
        plan: plan.clone(),
        state: state.clone(),
        finished: Mutex::default(),
    });
    state.allow(&plan.name);
    let collector = Collector(groups.clone());
    connection.create_aggregate_function(&*plan.name, -1, FunctionFlags::SQLITE_UTF8, collector)?;
    virtual_table::define(connection, &plan.name, groups)
}

/// What the two functions share.
struct HashAggregation {
    plan: GroupPlan,
    state: Arc<QueryState>,
    /// The table-valued function takes the aggregate as its argument, so that has run by then.
    finished: Mutex<Arc<SortedGroups>>,
}

#[derive(Default)]
struct SortedGroups {
    /// The keys of each group in turn.
    keys: Vec<Value>,
    /// For each aggregate, its value in each group.
    aggregates: Vec<Vec<Value>>,
    order: Vec<u32>,
}

/// An estimate of some memory in use, which counts towards [`MAX_BYTES`].
#[derive(Default)]
struct Reservation {
    used: usize,
    reserved: usize,
}

impl Reservation {
    /// Returns whether there is room.
    #[inline]
    fn grow(&mut self, bytes: isize) -> bool {
        self.used = self.used.saturating_add_signed(bytes);
        if self.used <= self.reserved {
            return true;
        }
        let more = self.used - self.reserved + BYTES_PER_RESERVATION;
        self.reserved += more;
        BYTES_RESERVED.fetch_add(more, Relaxed) + more <= MAX_BYTES
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        BYTES_RESERVED.fetch_sub(self.reserved, Relaxed);
    }
}

/// Distinct rows of values, numbered in the order in which they were first seen.
#[derive(Default)]
struct Interner {
    /// A hash and a number for each.
    table: HashTable<(u32, u32)>,
    values: Vec<Value>,
}

impl Interner {
    /// The row's number, and the bytes that it takes if it is new.
    #[inline]
    fn intern(&mut self, row: &[ValueRef]) -> (usize, Option<usize>) {
        let hash = hash(row);
        let is_match = |&(known, number): &(u32, u32)| {
            let values = &self.values[number as usize * row.len()..];
            known == hash && row.iter().zip(values).all(|(new, old)| old.eq_value_ref(*new))
        };
        // hashbrown uses both the high and the low bits of a hash.
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        if let Some(&(_, number)) = self.table.find(widened(hash), is_match) {
            return (number as usize, None);
        }
        let number = self.table.len();
        self.table
            .insert_unique(widened(hash), (hash, number as u32), |&(known, _)| widened(known));
        self.values.extend(row.iter().map(|&value| Value::from(value)));
        let values = &self.values[number * row.len()..];
        (
            number,
            Some(
                16 + values
                    .iter()
                    .map(|value| size_of::<Value>() + value.heap_bytes())
                    .sum::<usize>(),
            ),
        )
    }
}

/// An integer and an equal float have the same hash.
#[inline]
fn hash(row: &[ValueRef]) -> u32 {
    let mut hasher = FxHasher::default();
    for value in row {
        match *value {
            ValueRef::Null => hasher.write_u8(0),
            ValueRef::Integer(number) => hasher.write_i64(number),
            ValueRef::Real(number) if number as i64 as f64 == number => {
                hasher.write_i64(number as i64)
            }
            ValueRef::Real(number) => hasher.write_u64(number.to_bits().rotate_left(32)),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => hasher.write(bytes),
        }
    }
    hasher.finish() as u32
}

/// The aggregate function that fills the hash table.
struct Collector(Arc<HashAggregation>);

struct GroupTable {
    keys: Interner,
    /// For each aggregate: its accumulators, and for `DISTINCT` the pairs of a group and a value
    /// seen so far.
    aggregates: Vec<(Box<dyn GroupsAccumulator>, Interner)>,
    memory: Reservation,
}

impl Aggregate<GroupTable, Value> for Collector {
    fn init(&self, _: &mut Context) -> Result<GroupTable> {
        let HashAggregation { plan, state, .. } = &*self.0;
        let start = |call: &AggregateCall| {
            let accumulators = aggregates::groups_accumulator(&call.function, state);
            Ok((accumulators.ok_or(rusqlite::Error::InvalidQuery)?, Interner::default()))
        };
        let aggregates = plan.aggregates.iter().map(start).collect::<Result<_>>()?;
        Ok(GroupTable { keys: Interner::default(), aggregates, memory: Reservation::default() })
    }

    fn step(&self, call: &mut Context, groups: &mut GroupTable) -> Result<()> {
        // Most calls have few arguments, which then need no allocation.
        let (mut on_stack, mut on_heap) = ([ValueRef::Null; 12], Vec::new());
        let row = on_stack.get_mut(..call.len()).unwrap_or_else(|| {
            on_heap.resize(call.len(), ValueRef::Null);
            &mut on_heap
        });
        row.iter_mut().enumerate().for_each(|(index, value)| *value = call.get_raw(index));

        let HashAggregation { plan, state, .. } = &*self.0;
        let (key, mut rest) = row.split_at(plan.descending.len());
        let (group, new_bytes) = groups.keys.intern(key);
        let mut growth = new_bytes.unwrap_or(0) as isize;
        for (call, (accumulators, seen)) in plan.aggregates.iter().zip(&mut groups.aggregates) {
            if new_bytes.is_some() {
                growth += accumulators.add_group() as isize;
            }
            let inputs;
            (inputs, rest) = rest.split_at(call.arguments + usize::from(call.has_filter));
            let (arguments, filter) = inputs.split_at(call.arguments);
            if filter.first().is_some_and(|passes| *passes != ValueRef::Integer(1)) {
                continue;
            }
            if call.is_distinct {
                let pair = [ValueRef::Integer(group as i64), arguments[0]];
                let (_, Some(bytes)) = seen.intern(&pair) else { continue };
                growth += bytes as isize;
            }
            growth += accumulators.update(group, arguments)?;
        }
        if groups.memory.grow(growth) { Ok(()) } else { Err(state.stop(StopReason::TooManyGroups)) }
    }

    fn finalize(&self, _: &mut Context, groups: Option<GroupTable>) -> Result<Value> {
        let HashAggregation { plan, state, finished } = &*self.0;
        let groups = groups.filter(|_| !state.has_stopped());
        *finished.lock().unwrap_or_else(PoisonError::into_inner) =
            Arc::new(groups.map(|groups| groups.finish(&plan.descending)).unwrap_or_default());
        Ok(Value::Integer(1))
    }
}

impl GroupTable {
    fn finish(self, descending: &[bool]) -> SortedGroups {
        let Interner { table, values: keys } = self.keys;
        let key = |group: u32| &keys[group as usize * descending.len()..];
        let mut order: Vec<u32> = (0..table.len() as u32).collect();
        order.sort_by(|&a, &b| {
            let pairs = key(a).iter().zip(key(b)).zip(descending);
            let mut orders = pairs
                .map(|((a, b), &is_descending)| if is_descending { b.cmp(a) } else { a.cmp(b) });
            orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        });
        let aggregates =
            self.aggregates.into_iter().map(|(accumulators, _)| accumulators.finish()).collect();
        SortedGroups { keys, aggregates, order }
    }
}

impl RowSource for HashAggregation {
    type Rows<'a> = GroupRows;

    /// The keys and aggregates, a group's position, and the function's argument.
    fn declarations(&self) -> Vec<String> {
        let name = |index| GroupPlan::column(&self.plan.name, index);
        let values = self.plan.types.iter().enumerate().map(|(index, cell_type)| {
            cell_type.map_or_else(
                || quote_identifier(&name(index)),
                |cell_type| declaration(&name(index), cell_type),
            )
        });
        let [position, argument] =
            [0, 1].map(|more| quote_identifier(&name(self.plan.types.len() + more)));
        values.chain([position, argument + " hidden"]).collect()
    }

    fn plan(&self, info: &mut IndexInfo) -> Result<bool> {
        let argument = self.plan.types.len() as i32 + 1;
        let given =
            info.constraints().position(|term| term.column() == argument && term.is_usable());
        let Some(mut usage) = given.map(|index| info.constraint_usage(index)) else {
            return Ok(false);
        };
        usage.set_argv_index(1);
        usage.set_omit(true);
        // It is only ever grouped by the position.
        info.set_order_by_consumed(true);
        Ok(true)
    }

    fn rows(&self) -> Result<GroupRows> {
        let groups = self.finished.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Ok(GroupRows { groups, key_count: self.plan.descending.len(), position: 0 })
    }
}

struct GroupRows {
    groups: Arc<SortedGroups>,
    key_count: usize,
    /// Counts from 1.
    position: usize,
}

impl Rows for GroupRows {
    fn advance(&mut self) -> Result<bool> {
        self.position += 1;
        Ok(self.position <= self.groups.order.len())
    }

    fn value(&mut self, column: usize) -> ValueRef<'_> {
        let SortedGroups { keys, aggregates, order } = &*self.groups;
        let group = order[self.position - 1] as usize;
        match column.checked_sub(self.key_count).map(|index| aggregates.get(index)) {
            None => keys[group * self.key_count + column].as_value_ref(),
            Some(Some(values)) => values[group].as_value_ref(),
            Some(None) => ValueRef::Integer(self.position as i64),
        }
    }
}
