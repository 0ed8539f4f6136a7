//! Which decisions and notes of two merged sides must take other numbers.

use std::collections::HashMap;

use super::citation::Number;
use super::numbered::{Catalog, Numbered};

/// The memory at each point of a merge. Side 0 is the one merged into, or rebased onto.
pub struct Catalogs {
    pub sides: [Catalog; 2],
    /// Where they parted.
    pub base: Catalog,
    /// The working tree, with both halves of each conflict.
    pub merged: Catalog,
    /// The branches whose numbers others rely on, the most public first.
    pub published: Vec<Catalog>,
    /// The files that are in conflict, from the root.
    pub disputed: Vec<String>,
    /// Side 1 was built on side 0, so what both have is side 0's.
    pub is_stacked: bool,
}

pub struct Move {
    pub side: usize,
    /// As that side has it.
    pub item: Numbered,
    pub to: u64,
    /// False if the item has its new number already, and only citations may lag.
    pub is_new: bool,
    /// The title of what stays under the old number.
    pub rival: Option<String>,
}

#[derive(Default)]
pub struct Renumbering {
    pub moves: Vec<Move>,
    by_number: HashMap<(usize, Number), usize>,
}

impl Catalogs {
    /// Each pair is side 0's and side 1's.
    pub fn contests(&self) -> impl Iterator<Item = [&Numbered; 2]> {
        let [first, second] = &self.sides;
        // A number that both inherited is one decision, however each edited it.
        let is_inherited = |item: &Numbered| !self.base.at(&item.number).is_empty();
        let own = second.iter().filter(move |item| !first.has(item) && !is_inherited(item));
        own.filter_map(|item| match first.at(&item.number) {
            [rival] => Some([rival, item]),
            _ => None,
        })
    }

    /// The side whose item of that number this is more like, and that item.
    pub fn owner(&self, item: &Numbered) -> Option<(usize, &Numbered)> {
        let likest = self
            .sides
            .each_ref()
            .map(|catalog| catalog.at(&item.number).iter().max_by_key(|own| own.likeness(item)));
        let [first, second] = likest.map(|own| own.map_or(0, |own| own.likeness(item)));
        let side = usize::from(second > first);
        (first != second || (self.is_stacked && first > 0)).then_some((side, likest[side]?))
    }

    /// The higher number under which an earlier run, here or on the other side, has put an item.
    fn moved_before(&self, side: usize, item: &Numbered) -> Option<u64> {
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        // If it is under both numbers, the two must be halves of one conflict.
        let stays = self.merged.has(item);
        let is_it = |found: &&Numbered| {
            found.number.date == item.number.date
                && found.number > item.number
                && found.reads_as(item)
                && !own.has(found)
                && (!stays
                    || (found.path == item.path
                        && self.disputed.contains(&item.path)
                        && !other.has(item)))
        };
        self.merged.iter().find(is_it).map(|found| found.number.value)
    }

    /// The side whose item gives way.
    fn loser(&self, [first, second]: [&Numbered; 2]) -> usize {
        let verdicts = self.published.iter().map(|branch| {
            (branch.has_rather_than(first, second), branch.has_rather_than(second, first))
        });
        let verdict =
            verdicts.into_iter().find(|(has_first, has_second)| *has_first || *has_second);
        usize::from(verdict != Some((false, true)))
    }
}

impl Renumbering {
    /// `fresh` gives a number of that kind that nothing has, a higher one each time.
    pub fn plan<E>(
        catalogs: &Catalogs,
        mut fresh: impl FnMut(&Number) -> Result<u64, E>,
    ) -> Result<Self, E> {
        let contests: HashMap<&Number, _> =
            catalogs.contests().map(|pair| (&pair[0].number, pair)).collect();
        let sides = catalogs.sides.iter().enumerate();
        let mut items: Vec<_> =
            sides.flat_map(|(side, all)| all.iter().map(move |item| (side, item))).collect();
        items.sort_by(|(_, a), (_, b)| a.number.cmp(&b.number));

        let mut plan = Self::default();
        for (side, item) in items {
            let contest = contests.get(&item.number).filter(|pair| std::ptr::eq(pair[side], item));
            if contest.is_none() && catalogs.sides[1 - side].has(item) {
                continue;
            }
            let gives_way = |pair: &[&Numbered; 2]| {
                let rival = pair[1 - side];
                catalogs.loser(*pair) == side
                    && catalogs.merged.has_rather_than(item, rival)
                    && catalogs.merged.has_rather_than(rival, item)
                    && catalogs.moved_before(1 - side, rival).is_none()
            };
            let is_overtaken = || {
                let is_above =
                    |older: &Number| plan.new_value(side, older) > Some(item.number.value);
                !plan.moves.is_empty()
                    && catalogs.base.at(&item.number).is_empty()
                    && catalogs.merged.has(item)
                    && item.predecessors().iter().any(is_above)
            };
            let (to, is_new) = match catalogs.moved_before(side, item) {
                Some(to) => (to, false),
                None if contest.is_some_and(gives_way) || is_overtaken() => {
                    (fresh(&item.number)?, true)
                }
                None => continue,
            };
            let rival = contest.map(|pair| pair[1 - side].title.clone());
            plan.by_number.insert((side, item.number.clone()), plan.moves.len());
            plan.moves.push(Move { side, item: item.clone(), to, is_new, rival });
        }
        Ok(plan)
    }

    pub fn find(&self, side: usize, number: &Number) -> Option<&Move> {
        self.by_number.get(&(side, number.clone())).map(|at| &self.moves[*at])
    }

    pub fn new_value(&self, side: usize, number: &Number) -> Option<u64> {
        self.find(side, number).map(|found| found.to)
    }
}
